#include <stdlib.h>

#include "cli/predictions.h"
#include "cli/target.h"
#include "diagnose/sharing.h"
#include "diagnose/vetting.h"

typedef struct {
    TargetOptions target;
    const char *load;
} PredictOptions;

typedef struct {
    const Predictor *predictor;
    const Table *table;
    const size_t *columns;
    Margin margin;
} Stream;

static const Option load_options[] = {
    {"load", "FILE", "use a model from bgo check --save, in place of the samples", set_text,
     .offset = offsetof(PredictOptions, load), .names_input = true},
};

static const Section load_section = {"Target", load_options, COUNT_OF(load_options)};

static const Placement placements[] = {{&target_section, 0}, {&load_section, 0}, TARGET_PLACEMENTS};

static bool write_part(void *job, size_t index, Pen *pen, const Worker *worker)
{
    const Stream *stream = job;
    const Table *table = stream->table;
    const TablePart *part = &table->parts[index];
    const Domain *domain = &stream->predictor->domain;
    double *points = scratch_take(worker->scratch, BLOCK * domain->axes.count, sizeof *points);
    Rows rows;
    Buffer text = {0};
    Record record = {0};
    const bool ok = table_rows(table, index, worker->scratch, &rows, worker->error) &&
                    source_read(table->source, part->offset, part->length, &text, worker->error) &&
                    source_check_unchanged(table->source, worker->error);
    for (size_t start = 0; ok && start < rows.count; start += BLOCK) {
        const size_t count = MIN(rows.count - start, BLOCK);
        for (size_t i = 0; i < count; i++)
            domain_encode_any(domain, stream->columns, rows_at(&rows, start + i),
                              points + i * domain->axes.count);
        Prediction predictions[BLOCK];
        predict_block(&stream->predictor->outcome_model, stream->margin, points, count,
                      worker->scratch, predictions);
        for (size_t i = 0; i < count; i++) {
            const RowId id = rows.ids[start + i];
            const Text line = {text.bytes + (row_offset(id) - part->offset), row_length(id)};
            record_split(&record, line, table->dialect.separator);
            pen_prediction(pen, table, &record, predictions[i]);
            pen_end_row(pen);
        }
    }
    record_release(&record);
    buffer_release(&text);
    return ok;
}

static bool write_predictions(const Invocation *invocation, Stream *stream, Error *error)
{
    const Table *table = stream->table;
    NameList header = {0};
    name_predictions(&header, table,
                     (Names){stream->predictor->columns, stream->predictor->column_count});
    const Destination destination =
        destination_like(((const GeneralOptions *)invocation->settings)->output, table, NULL);
    const bool ok = write_rows(&destination, names_of(&header), table->part_count, write_part,
                               stream, invocation->runtime, error);
    name_list_release(&header);
    return ok;
}

static void note_extrapolation(Console *console, const Stream *stream, const Sheet *sheet)
{
    const Domain *domain = &stream->predictor->domain;
    for (size_t i = 0; i < domain->count; i++) {
        const Feature *feature = &domain->features[i];
        const ColumnStats *stats = &sheet->stats[stream->columns[i]];
        if (feature->scale != SCALE_CATEGORY &&
            (stats->low < feature->low || stats->high > feature->high))
            console_note(console, "beyond", "%s runs from %g to %g, and the samples from %g to %g",
                         feature->name, stats->low, stats->high, feature->low, feature->high);
    }
}

static void note_carried(Console *console, const Stream *stream)
{
    const Names names = stream->table->columns;
    Buffer list = {0};
    for (size_t column = 0; console->talkative && column < names.count; column++) {
        bool used = !*names.items[column];
        for (size_t i = 0; i < stream->predictor->domain.count; i++)
            used |= stream->columns[i] == column;
        if (!used && list.length < MESSAGE_SIZE)
            buffer_format(&list, "%s%s", list.length ? ", " : "", names.items[column]);
    }
    if (list.length)
        console_note(console, "not used", "%s in %s", list.bytes, stream->table->name);
    buffer_release(&list);
}

static bool predict_all(const Invocation *invocation, const Predictor *predictor,
                        const Sheet *sheet, Error *error)
{
    const TargetOptions *options = invocation->settings;
    size_t *columns =
        vet_candidates(predictor, sheet, &options->study.columns, invocation->runtime, error);
    if (!columns)
        return false;
    Stream stream = {predictor, sheet->table, columns,
                     calibration_margin(&predictor->calibration, options->level)};
    note_carried(invocation->console, &stream);
    note_extrapolation(invocation->console, &stream, sheet);
    const bool ok = write_predictions(invocation, &stream, error);
    free(columns);
    return ok;
}

/* The caller frees the table, also after a failure. */
static bool open_sheet(const Invocation *invocation, const char *path, Names expected, Sheet *sheet,
                       Table **table, Error *error)
{
    const TargetOptions *options = invocation->settings;
    sheet->table = *table =
        table_open(path, &options->study.table, expected, invocation->runtime, error);
    return *table && sheet_summarise(sheet, invocation->runtime, error);
}

/* A saved model has settled all that these options are about. */
static bool check_load_options(const Invocation *invocation, Error *error)
{
    if (invocation->operands.count > 1)
        return FAIL(error, STATUS_USAGE, "--load takes the place of the samples; give one file");
    for (const Given *given = invocation->given;
         given < invocation->given + invocation->given_count; given++) {
        const Section *section = given->placement->section;
        const char *name = given->option->name;
        if (section == &model_section || section == &noise_section ||
            (section == &column_section && strcmp(name, "ignore") != 0 &&
             strcmp(name, "categorical") != 0))
            return FAIL(error, STATUS_USAGE,
                        "--%s cannot change a saved model; give it to bgo check --save", name);
    }
    return true;
}

static bool check_model_suits(const TargetOptions *options, const Predictor *predictor,
                              Error *error)
{
    const Names columns = {predictor->columns, predictor->column_count};
    if (options->target && names_find((Names){&predictor->target, 1}, options->target) == NOT_FOUND)
        return FAIL(error, STATUS_USAGE, "the saved model predicts \"%s\", not \"%s\"",
                    predictor->target, options->target);
    unsigned *declared = declarations_of(&options->study.columns, columns);
    bool ok = true;
    for (size_t i = 0; ok && i < predictor->domain.count; i++) {
        const Feature *feature = &predictor->domain.features[i];
        const size_t column = names_find(columns, feature->name);
        const unsigned changes =
            DECLARED_IGNORED | (feature->scale == SCALE_CATEGORY ? 0 : DECLARED_CATEGORY);
        if (column != NOT_FOUND && (declared[column] & changes))
            ok = FAIL(error, STATUS_USAGE,
                      "the saved model has settled how \"%s\" is used; give the option to bgo "
                      "check --save",
                      feature->name);
    }
    free(declared);
    return ok;
}

static bool predict_from_file(const Invocation *invocation, Error *error)
{
    const PredictOptions *options = invocation->settings;
    Predictor *predictor = predictor_load(options->load, invocation->runtime, error);
    Table *table = NULL;
    Sheet sheet = {0};
    const bool ok =
        predictor && check_model_suits(&options->target, predictor, error) &&
        open_sheet(invocation, invocation->operands.items[0],
                   (Names){predictor->columns, predictor->column_count}, &sheet, &table, error) &&
        predict_all(invocation, predictor, &sheet, error);
    sheet_release(&sheet);
    table_free(table);
    predictor_free(predictor);
    return ok;
}

static void warn_of_winsorised(const Target *target, const Runtime *runtime)
{
    RowId first = NO_ROW;
    for (size_t row = 0; row < target->outcome_model.data.count; row++)
        if (fitted_is_winsorised(&target->fitted, row))
            first = MIN(first, fitted_sample(&target->fitted, row)->row);
    if (first == NO_ROW)
        return;
    table_warn(target->study->sample_table, first, target->study->goals.items[0].column, runtime,
               "is far beyond the other results; it counts as just beyond them, and the "
               "intervals do not allow for its like (bgo check lists such rows)");
}

static Predictor *fit_predictor(const Invocation *invocation, const Table *samples,
                                const ColumnSettings *columns, Error *error)
{
    Target target;
    cJSON *document = NULL;
    if (target_fit(&target, invocation, samples, columns, error)) {
        warn_of_winsorised(&target, invocation->runtime);
        document = target_describe(&target, invocation->runtime, error);
    }
    target_release(&target);
    return document ? predictor_new(document, invocation->runtime, error) : NULL;
}

static bool predict_from_samples(const Invocation *invocation, Error *error)
{
    const TargetOptions *options = invocation->settings;
    const Names operands = invocation->operands;
    Table *tables[2] = {NULL, NULL};
    Sheet samples = {0};
    Sheet candidates = {0};
    Sharing sharing = {.columns = options->study.columns};
    Predictor *predictor = NULL;
    if (open_sheet(invocation, operands.items[0], (Names){&options->target, 1}, &samples,
                   &tables[0], error) &&
        open_sheet(invocation, operands.items[1], tables[0]->columns, &candidates, &tables[1],
                   error) &&
        sharing_find(&sharing, &samples, &candidates, options->target, options->study.noise_column,
                     invocation->runtime, error))
        predictor = fit_predictor(invocation, tables[0], &sharing.columns, error);
    const bool ok = predictor && predict_all(invocation, predictor, &candidates, error);
    predictor_free(predictor);
    free(sharing.storage);
    sheet_release(&samples);
    sheet_release(&candidates);
    table_free(tables[0]);
    table_free(tables[1]);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    const PredictOptions *options = invocation->settings;
    if (options->load)
        return check_load_options(invocation, error) && predict_from_file(invocation, error);
    if (invocation->operands.count < 2)
        return FAIL(error, STATUS_USAGE, "a file is missing: bgo predict %s",
                    predict_command.usage);
    return target_options_check(invocation, error) && predict_from_samples(invocation, error);
}

const Command predict_command = {
    .name = "predict",
    .summary = "Predict every candidate's result, with an interval",
    .usage = "{SAMPLES --target COL | --load MODEL} CANDIDATES [OPTION...]",
    .examples = "  bgo predict runs.csv candidates.csv --target yield\n"
                "  bgo predict runs.csv candidates.csv --target purity --level 0.8\n",
    .placements = placements,
    .placement_count = COUNT_OF(placements),
    .settings_size = sizeof(PredictOptions),
    .fewest_operands = 1,
    .most_operands = 2,
    .run = run};
