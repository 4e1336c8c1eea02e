#include "data/study.h"

#include <stdlib.h>

typedef struct {
    Study *study;
    const StudyInputs *inputs;
    const StudySettings *settings;
    const Runtime *runtime;
    Error *error;
    size_t noise_column;
    TableSettings table;
} Loader;

NameList study_measured_names(const StudySettings *settings)
{
    NameList names = {0};
    const GoalSettings *goals = &settings->goals;
    for (size_t i = 0; i < goals->count; i++) {
        const char *text = goals->items[i].text;
        const char *equals = aim_has_value(goals->items[i].aim) ? strrchr(text, '=') : NULL;
        name_list_add(&names,
                      text_trim(equals ? (Text){text, (size_t)(equals - text)} : text_of(text)));
    }
    for (size_t i = 0; i < goals->targets.count; i++)
        name_list_add(&names, text_trim(text_of(goals->targets.items[i])));
    for (size_t i = 0; i < goals->requirements.count; i++)
        expression_list_names(goals->requirements.items[i], &names);
    if (settings->noise_column)
        name_list_add(&names, text_trim(text_of(settings->noise_column)));
    return names;
}

Space *study_read_space(const StudySettings *settings, Error *error)
{
    const ColumnSettings *columns = &settings->columns;
    NameList labelled = {0};
    for (size_t i = 0; i < columns->categorical.count; i++) {
        name_list_add(&labelled, text_of(columns->categorical.items[i]));
        name_list_split(&labelled, columns->categorical.items[i], ',');
    }
    for (size_t i = 0; i < columns->descriptors.count; i++) {
        const char *option = columns->descriptors.items[i];
        name_list_add(&labelled, (Text){option, strcspn(option, "=")});
    }
    const SpaceSettings given = {settings->space.file, settings->space.parameters,
                                 names_of(&labelled)};
    Space *space = space_read(&given, settings->where, error);
    name_list_release(&labelled);
    return space;
}

/* The space comes first, since it says how some of the samples' cells are to be read. */
static bool open_space(Loader *loader)
{
    Study *study = loader->study;
    const StudySettings *settings = loader->settings;
    if (!space_is_given(&settings->space))
        return true;
    if (loader->inputs->candidates)
        return FAIL(loader->error, STATUS_USAGE, "give a candidate file or a space, not both");
    study->space = study_read_space(settings, loader->error);
    if (!study->space)
        return false;
    loader->table.tuples = names_of(&study->space->tuples);
    study->candidate_names = space_names(study->space);
    study->stock.width = study->space->count;
    return true;
}

static bool open_sample_table(const Loader *loader)
{
    Study *study = loader->study;
    NameList measured = study_measured_names(loader->settings);
    const Table *table = study->sample_table = study->candidate_table =
        table_open(loader->inputs->samples, &loader->table, names_of(&measured), loader->runtime,
                   loader->error);
    const bool ok =
        table && goals_resolve(&study->goals, &loader->settings->goals, table, loader->error);
    if (table && !ok && measured.count && loader->inputs->purpose == STUDY_TO_SUGGEST &&
        names_find(table->columns, measured.items[0]) == NOT_FOUND &&
        !names_nearest(table->columns, measured.items[0]) && loader->error->status == STATUS_DATA)
        error_append(loader->error, "; to start a campaign, add it as an empty column");
    name_list_release(&measured);
    return ok;
}

static bool find_noise_column(Loader *loader)
{
    const Goals *goals = &loader->study->goals;
    const StudySettings *settings = loader->settings;
    if ((settings->noise_column || !isnan(settings->noise)) &&
        (!goals_have_one_target(goals) || goals->items[0].aim == AIM_LABELS))
        return FAIL(loader->error, STATUS_USAGE,
                    "a given noise is in the units of one numeric target; leave it out, and each "
                    "column's is learned");
    if (settings->noise_column && !table_column(loader->study->sample_table, settings->noise_column,
                                                &loader->noise_column, loader->error))
        return false;
    for (size_t i = 0; i < goals->count; i++)
        if (goals->items[i].column == loader->noise_column)
            return FAIL(loader->error, STATUS_USAGE,
                        "column \"%s\" cannot be both a result and its noise",
                        goals->items[i].name);
    return true;
}

/* Candidates may come from a table with results in it. But if they lack some and fill in a further
 * goal or limit, that is known beforehand, and a model of it would only be wrong. */
static bool check_outcomes_unknown(const Study *study, Error *error)
{
    const Sheet *sheet = &study->candidate_sheet;
    const Goal *known = NULL;
    bool any_unknown = false;
    for (const Goal *goal = study->goals.items; goal < study->goals.items + study->goals.count;
         goal++) {
        const size_t column = names_find(sheet->table->columns, goal->name);
        any_unknown |= column == NOT_FOUND || sheet_is_sparse(sheet, column);
        if (goal > study->goals.items && column != NOT_FOUND && sheet->row_count &&
            sheet->stats[column].numbers == sheet->row_count)
            known = goal;
    }
    return !known || !any_unknown ||
           FAIL(error, STATUS_USAGE,
                "%s gives \"%s\" for every candidate, so it is no result to predict; limit it with "
                "--where or, if it is measured, take it out of that file",
                sheet->table->name, known->name);
}

static bool open_sheets(const Loader *loader)
{
    Study *study = loader->study;
    const StudyInputs *inputs = loader->inputs;
    Sheet *samples = &study->sample_sheet;
    Sheet *candidates = &study->candidate_sheet;
    const bool apart = study->space || (inputs->candidates && inputs->purpose != STUDY_TO_PREDICT);
    *samples = (Sheet){.table = study->sample_table,
                       .choice = apart ? ROWS_ALL : ROWS_STARTED,
                       .outcome_count = study->goals.count};
    for (size_t i = 0; i < study->goals.count; i++)
        samples->outcomes[i] = study->goals.items[i].column;
    *candidates = *samples;
    candidates->choice = ROWS_UNSTARTED;
    sheet_summarise(samples);
    if (inputs->candidates) {
        study->candidate_table =
            table_open(inputs->candidates, &loader->table, study->sample_table->columns,
                       loader->runtime, loader->error);
        *candidates = (Sheet){.table = study->candidate_table};
    }
    if (!study->space && candidates->table)
        sheet_summarise(candidates);
    return candidates->table != NULL;
}

static bool infer_schema(const Loader *loader)
{
    Study *study = loader->study;
    const Purpose purpose = loader->inputs->purpose;
    const bool alone = !study->space && !loader->inputs->candidates &&
                       (purpose == STUDY_TO_REPLAY || study->candidate_sheet.row_count == 0);
    study->schema = (Schema){
        .tables = {study->sample_table, study->space ? NULL : study->candidate_table},
        .sheets = {&study->sample_sheet, study->space ? NULL
                                         : alone      ? &study->sample_sheet
                                                      : &study->candidate_sheet},
        .scaled_by_samples = purpose == STUDY_TO_PREDICT || (purpose == STUDY_TO_CHECK && alone)};
    NameList filtered = {0};
    for (size_t i = 0; i < loader->settings->where.count; i++)
        expression_list_names(loader->settings->where.items[i], &filtered);
    const Inference inference = {.schema = &study->schema,
                                 .space = study->space,
                                 .settings = &loader->settings->columns,
                                 .table = &loader->table,
                                 .filtered = names_of(&filtered),
                                 .noise_column = loader->noise_column,
                                 .labelled = study->goals.items[0].aim == AIM_LABELS,
                                 .may_guess = alone && purpose == STUDY_TO_SUGGEST,

                                 .error = loader->error};
    const bool ok = schema_infer(&inference);
    name_list_release(&filtered);
    if (!ok)
        return false;
    for (Goal *goal = study->goals.items; goal < study->goals.items + study->goals.count; goal++) {
        const Column *column = schema_column_at(&study->schema, SAMPLES, goal->column);
        goal->scale = column->scale;
        goal->scale_is_given = column->declared & (DECLARED_LOG | DECLARED_LINEAR);
        goal->range_low = column->low;
        goal->range_high = column->high;
    }
    return !loader->inputs->candidates || check_outcomes_unknown(study, loader->error);
}

static bool bind_where(const Loader *loader)
{
    Study *study = loader->study;
    if (study->space)
        return true;
    const Table *table = study->candidate_table;
    study->candidate_names = table_headings(table);
    if (!filter_parse(&study->where, loader->settings->where, table->columns, loader->error)) {
        error_prefix(loader->error, "--where ");
        return false;
    }
    return filter_check(&study->where, study->schema.sheets[CANDIDATES], loader->error);
}

bool study_fixes(const Study *study, const Column *feature, Value *value)
{
    const GroupCounts *offered = &feature->values[CANDIDATES];
    const bool fixed = offered->count == 1 && !study->schema.scaled_by_samples &&
                       (study->space || (study->candidate_table != study->sample_table &&
                                         study->candidate_sheet.row_count > 1));
    *value = fixed ? group_next(offered, NULL)->value : value_empty();
    return fixed;
}

/* A sample that no candidate can be like is no result to beat. */
static void exclude_unlike(Study *study)
{
    double *point = allocate(study->schema.axes.count, sizeof *point);
    for (size_t i = 0; i < study->schema.feature_count; i++) {
        const Column *feature = &study->schema.columns[i];
        Value value = 0;
        if (!study_fixes(study, feature, &value))
            continue;
        column_encode(feature, value, point);
        for (size_t k = 0; k < study->samples.count; k++)
            study->samples.items[k].excluded |= !coordinates_agree(
                samples_point(&study->samples, k)[feature->axis], point[feature->axis]);
    }
    free(point);
}

static bool read_samples(const Loader *loader)
{
    Study *study = loader->study;
    const StudySettings *settings = loader->settings;
    /* A condition on a column that only the candidates have says nothing about a sample. */
    Filter where = {0};
    Error ignored;
    for (size_t i = 0; !study->space && i < settings->where.count; i++)
        filter_parse(&where, (Names){settings->where.items + i, 1}, study->sample_table->columns,
                     &ignored);
    const SampleColumns columns = {loader->noise_column, study->goals.items[0].aim == AIM_LABELS,
                                   &where, loader->inputs->candidates != NULL};
    study->samples = study->nominal = (Samples){.axes = study->schema.axes};
    filter_collate(&where, &study->sample_sheet);
    const bool ok = samples_read(&study->samples, &study->schema, &columns, loader->error);
    if (ok && loader->inputs->purpose == STUDY_TO_SUGGEST)
        nominal_find(&study->nominal, &study->samples, &study->schema);
    filter_release(&where);
    for (size_t i = 0; !isnan(settings->noise) && i < study->samples.count; i++)
        study->samples.items[i].noise = settings->noise;
    exclude_unlike(study);
    samples_sort(&study->samples);
    return ok;
}

Study *study_open(const StudyInputs *inputs, const StudySettings *settings, const Runtime *runtime,
                  Error *error)
{
    Loader loader = {
        allocate(1, sizeof(Study)), inputs, settings, runtime, error, NOT_FOUND, settings->table};
    if (open_space(&loader) && open_sample_table(&loader) && find_noise_column(&loader) &&
        open_sheets(&loader) && infer_schema(&loader) && bind_where(&loader) &&
        read_samples(&loader))
        return loader.study;
    study_free(loader.study);
    return NULL;
}

void study_free(Study *study)
{
    if (!study)
        return;
    if (study->candidate_table != study->sample_table)
        table_free(study->candidate_table);
    table_free(study->sample_table);
    space_free(study->space);
    sheet_release(&study->sample_sheet);
    sheet_release(&study->candidate_sheet);
    schema_release(&study->schema);
    samples_release(&study->samples);
    samples_release(&study->nominal);
    filter_release(&study->where);
    stock_release(&study->stock);
    free(study);
}

const Column *study_feature(const Study *study, size_t column)
{
    const Column *found = schema_column_at(&study->schema, SAMPLES, column);
    return found && column_is_feature(found) ? found : NULL;
}

bool study_read_cells(const Study *study, uint64_t id, Record *cells, Error *error)
{
    if (!study->space)
        return table_record(study->candidate_table, id, cells, error);
    const Value *row = stock_row(&study->stock, id);
    cells->count = cells->bytes.length = 0;
    for (size_t i = 0; i < study->space->count; i++) {
        Numeral numeral;
        record_add(cells, parameter_text(space_parameter(study->space, i), row[i], &numeral));
    }
    return true;
}
