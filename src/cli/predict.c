#include "cli/findings.h"
#include "schema/naming.h"

typedef struct {
    const Schema *schema;
    const OutcomeModel *models[MOST_OUTCOMES];
    Margin margins[MOST_OUTCOMES];
    size_t count;
} Stream;

void name_prediction(NameList *header, const char *target, Names sampled, Names carried)
{
    static const char *const added[] = {"mean", "std", "low", "high"};
    for (size_t i = 0; i < COUNT_OF(added); i++)
        name_list_take(header, added_name(target, added[i], sampled, carried));
}

void pen_prediction(Pen *pen, Prediction prediction)
{
    const int digits = number_digits(prediction.mean, prediction.std);
    pen_number(pen, prediction.mean, digits);
    pen_number(pen, prediction.std, USUAL_DIGITS);
    pen_number(pen, prediction.low, digits);
    pen_number(pen, prediction.high, digits);
}

static bool write_part(void *job, size_t index, Pen *pen, const Worker *worker)
{
    const Stream *stream = job;
    const Schema *schema = stream->schema;
    const Table *table = schema->tables[CANDIDATES];
    const TablePart *part = &table->parts[index];
    double *points = scratch_take(worker->scratch, BLOCK * schema->axes.count, sizeof *points);
    const Rows rows = table_rows(table, index, worker->scratch);
    Buffer text = {0};
    Record record = {0};
    const bool ok = source_read(table->source, part->offset, part->length, &text, worker->error) &&
                    source_check_unchanged(table->source, worker->error);
    for (size_t start = 0; ok && start < rows.count; start += BLOCK) {
        const size_t count = MIN(rows.count - start, BLOCK);
        for (size_t i = 0; i < count; i++)
            schema_encode_any(schema, CANDIDATES, rows_at(&rows, start + i),
                              points + i * schema->axes.count);
        Prediction predictions[MOST_OUTCOMES][BLOCK];
        for (size_t k = 0; k < stream->count; k++)
            predict_block(stream->models[k], stream->margins[k], points, count, worker->scratch,
                          predictions[k]);
        for (size_t i = 0; i < count; i++) {
            const RowId id = rows.ids[start + i];
            const Text line = {text.bytes + (row_offset(id) - part->offset), row_length(id)};
            record_split(&record, line, table->dialect.separator);
            for (size_t column = 0; column < table->width; column++)
                pen_cell(pen, table, column, record_cell(&record, column));
            for (size_t k = 0; k < stream->count; k++)
                pen_prediction(pen, predictions[k][i]);
            pen_end_row(pen);
        }
    }
    record_release(&record);
    buffer_release(&text);
    return ok;
}

static void note_extrapolation(Console *console, const Schema *schema)
{
    FOR_EACH_FEATURE (feature, schema) {
        const ColumnStats *stats = schema_stats(schema, feature, CANDIDATES);
        const double low = feature->zero > 0 ? 0 : feature->low;
        if (feature->scale != SCALE_CATEGORY && (stats->low < low || stats->high > feature->high))
            console_note(console, "beyond", "%s runs from %g to %g, and the model from %g to %g",
                         feature->name, stats->low, stats->high, low, feature->high);
    }
}

/* Of a saved model's outcomes, --target may choose some. */
static bool predict_all(const Invocation *invocation, const Predictor *predictor,
                        const Schema *schema, Names chosen, Error *error)
{
    const Options *options = &invocation->options;
    const Table *table = schema->tables[CANDIDATES];
    const Names carried = table_headings(table);
    Stream stream = {schema};
    NameList header = {0};
    for (size_t i = 0; i < carried.count; i++)
        name_list_add(&header, text_of(carried.items[i]));
    for (size_t i = 0; i < predictor->targets.count; i++) {
        const char *target = predictor->targets.items[i];
        if (chosen.count && names_find(chosen, target) == NOT_FOUND)
            continue;
        const bool bare = chosen.count ? chosen.count == 1 : i == 0 && predictor->one_target;
        name_prediction(&header, bare ? NULL : target, names_of(&predictor->columns), carried);
        stream.models[stream.count] = &predictor->models[i];
        stream.margins[stream.count++] =
            calibration_margin(&predictor->calibrations[i], options->level);
    }
    note_extrapolation(invocation->console, schema);
    const Destination destination = destination_like(options->output, table, NULL);
    const bool ok = write_rows(destination, names_of(&header), table->part_count, write_part,
                               &stream, invocation->runtime, error);
    name_list_release(&header);
    return ok;
}

/* A saved model has settled all that these options are about. */
static bool check_load_options(const Invocation *invocation, Error *error)
{
    if (invocation->operands.count > 1)
        return FAIL(error, STATUS_USAGE, "--load takes the place of the samples; give one file");
    static const char *const settled[] = {"Goal", "Model", "Columns"};
    static const char *const allowed[] = {"ignore", "categorical"};
    for (size_t i = 0; i < invocation->given_count; i++) {
        const char *name = invocation->given[i].option->name;
        if (text_is_among(text_of(invocation->given[i].option->section), NAMES_OF(settled)) &&
            !text_is_among(text_of(name), NAMES_OF(allowed)))
            return FAIL(error, STATUS_USAGE,
                        "--%s cannot change a saved model; give it to bgo check --save", name);
    }
    return true;
}

static bool check_targets_saved(const Predictor *predictor, Names targets, Error *error)
{
    for (size_t i = 0; i < targets.count; i++) {
        if (names_find(names_of(&predictor->targets), targets.items[i]) != NOT_FOUND)
            continue;
        error_set(error, STATUS_USAGE, "the saved model does not predict \"%s\"", targets.items[i]);
        return names_suggest(names_of(&predictor->targets), targets.items[i], error);
    }
    return true;
}

static bool predict_from_file(const Invocation *invocation, Error *error)
{
    const Options *options = &invocation->options;
    const StudySettings *settings = &options->study;
    const Runtime *runtime = invocation->runtime;
    Predictor predictor = {0};
    Schema schema = {0};
    Sheet sheet = {0};
    if (predictor_load(&predictor, &schema, options->load, runtime, error) &&
        check_targets_saved(&predictor, settings->goals.targets, error))
        sheet.table = schema.tables[CANDIDATES] =
            table_open(invocation->operands.items[0], &settings->table,
                       names_of(&predictor.columns), runtime, error);
    schema.sheets[CANDIDATES] = &sheet;
    if (sheet.table)
        sheet_summarise(&sheet);
    bool ok = sheet.table && schema_bind(&schema, &settings->columns, error);
    if (ok)
        summarise_schema(invocation->console, &schema);
    ok = ok && predict_all(invocation, &predictor, &schema, settings->goals.targets, error);
    free(sheet.stats);
    table_free(schema.tables[CANDIDATES]);
    predictor_release(&predictor);
    schema_release(&schema);
    return ok;
}

static void warn_of_winsorised(const Study *study, const OutcomeModel *fitted)
{
    RowId first = NO_ROW;
    for (size_t row = 0; row < fitted->data.count; row++)
        if (outcome_model_winsorises(fitted, row))
            first = MIN(first, fitted->ids[row]);
    if (first != NO_ROW)
        table_warn(study->sample_table, first, study->goals.items[fitted->outcome].column,
                   "is far beyond the other results; it counts as just beyond them, and the "
                   "intervals do not allow for its like (bgo check lists such rows)");
}

static bool run(Invocation *invocation, Error *error)
{
    const Options *options = &invocation->options;
    if (options->load)
        return check_load_options(invocation, error) && predict_from_file(invocation, error);
    if (invocation->operands.count < 2)
        return FAIL(error, STATUS_USAGE, "a file is missing: bgo predict %s",
                    predict_command.usage);
    if (!invocation_open(invocation, STUDY_TO_PREDICT, error))
        return false;
    const Runtime *runtime = invocation->runtime;
    const Study *study = invocation->study;
    Predictor predictor = {0};
    bool ok = predictor_fit(&predictor, study, &options->strategy.model, runtime, error);
    for (size_t i = 0; ok && i < study->goals.count; i++)
        warn_of_winsorised(study, &predictor.models[i]);
    ok = ok && predictor_calibrate(&predictor, runtime, error) &&
         predict_all(invocation, &predictor, &study->schema, (Names){0}, error);
    predictor_release(&predictor);
    return ok;
}

const Command predict_command = {
    .name = "predict",
    .summary = "Predict every candidate's result, with an interval",
    .usage = "{SAMPLES --target COL | --load MODEL} CANDIDATES [OPTION...]",
    .examples =
        "  bgo predict runs.csv candidates.csv --target yield\n"
        "  bgo predict runs.csv candidates.csv --target yield --target purity --level 0.8\n",
    .bit = FOR_PREDICT,
    .most_operands = 2,
    .run = run};
