#include "data/study.h"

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

static bool open_sample_table(Study *study, const StudyInputs *inputs,
                              const StudySettings *settings, const Runtime *runtime, Error *error)
{
    NameList measured = study_measured_names(settings);
    const Table *table = study->sample_table = study->candidate_table =
        table_open(inputs->samples, &settings->table, names_of(&measured), runtime, error);
    const bool ok = table && goals_resolve(&study->goals, &settings->goals, table, error);
    if (table && !ok && measured.count && inputs->purpose == STUDY_TO_SUGGEST &&
        names_find(table->columns, measured.items[0]) == NOT_FOUND &&
        !names_nearest(table->columns, measured.items[0]) && error->status == STATUS_DATA)
        error_append(error, "; to start a campaign, add it as an empty column");
    name_list_release(&measured);
    return ok;
}

static bool find_noise_column(const Study *study, const StudySettings *settings, size_t *column,
                              Error *error)
{
    const Goals *goals = &study->goals;
    if ((settings->noise_column || !isnan(settings->noise)) &&
        (goals->targets != 1 || goals->items[0].aim == AIM_LABELS))
        return FAIL(error, STATUS_USAGE,
                    "a given noise is in the units of one numeric target; leave it out, and each "
                    "column's is learned");
    if (settings->noise_column &&
        !table_column(study->sample_table, settings->noise_column, column, error))
        return false;
    for (size_t i = 0; i < goals->count; i++)
        if (goals->items[i].column == *column)
            return FAIL(error, STATUS_USAGE, "column \"%s\" cannot be both a result and its noise",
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

static bool open_sheets(Study *study, const StudyInputs *inputs, const TableSettings *settings,
                        Error *error)
{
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
            table_open(inputs->candidates, settings, study->sample_table->columns,
                       study->sample_table->runtime, error);
        *candidates = (Sheet){.table = study->candidate_table};
    }
    if (!study->space && candidates->table)
        sheet_summarise(candidates);
    return candidates->table != NULL;
}

static bool infer_schema(Study *study, const StudyInputs *inputs, const StudySettings *settings,
                         size_t noise_column, Error *error)
{
    const Purpose purpose = inputs->purpose;
    const bool alone = !study->space && !inputs->candidates &&
                       (purpose == STUDY_TO_REPLAY || study->candidate_sheet.row_count == 0);
    Sheet *candidates = alone ? &study->sample_sheet : &study->candidate_sheet;
    study->schema = (Schema){
        .tables = {study->sample_table, study->space ? NULL : study->candidate_table},
        .sheets = {&study->sample_sheet, study->space ? NULL : candidates},
        .space = study->space,
        .scaled_by_samples = purpose == STUDY_TO_PREDICT || (purpose == STUDY_TO_CHECK && alone)};
    NameList filtered = {0};
    for (size_t i = 0; i < settings->where.count; i++)
        expression_list_names(settings->where.items[i], &filtered);
    const Inference inference = {.schema = &study->schema,
                                 .settings = &settings->columns,
                                 .table = &settings->table,
                                 .filtered = names_of(&filtered),
                                 .noise_column = noise_column,
                                 .labelled = study->goals.items[0].aim == AIM_LABELS,
                                 .may_guess = alone && purpose == STUDY_TO_SUGGEST,
                                 .error = error};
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
    return !inputs->candidates || check_outcomes_unknown(study, error);
}

static bool bind_where(Study *study, Names conditions, Error *error)
{
    const Table *table = study->candidate_table;
    study->candidate_names = table_headings(table);
    for (size_t i = 0; i < conditions.count; i++) {
        if (!filter_parse(&study->where, conditions.items[i], table->columns, error)) {
            error_prefix(error, "--where ");
            return false;
        }
    }
    return filter_bind(&study->where, study->schema.sheets[CANDIDATES], true, error);
}

static bool read_samples(Study *study, Purpose purpose, const StudySettings *settings,
                         size_t noise_column, Error *error)
{
    /* A condition on a column that only the candidates have says nothing about a sample. */
    Filter where = {0};
    Error ignored;
    for (size_t i = 0; !study->space && i < settings->where.count; i++)
        filter_parse(&where, settings->where.items[i], study->sample_table->columns, &ignored);
    study->samples = study->nominal = (Samples){.axes = study->schema.axes};
    filter_bind(&where, &study->sample_sheet, false, &ignored);
    const bool ok = samples_read(&study->samples, &study->schema, &where, noise_column, error);
    if (ok && purpose == STUDY_TO_SUGGEST)
        nominal_find(&study->nominal, &study->samples, &study->schema);
    filter_release(&where);
    for (size_t i = 0; !isnan(settings->noise) && i < study->samples.count; i++)
        study->samples.items[i].noise = settings->noise;
    if (ok && study->candidate_table != study->sample_table && !study->schema.scaled_by_samples &&
        study->candidate_sheet.row_count > 1)
        unlike_exclude(&study->samples, &study->schema);
    samples_sort(&study->samples);
    return ok;
}

Study *study_open(const StudyInputs *inputs, const StudySettings *settings, const Runtime *runtime,
                  Error *error)
{
    Study *study = allocate(1, sizeof *study);
    /* The space comes first, since it says how some of the samples' cells are to be read. */
    const bool spaced = space_is_given(&settings->space);
    if (spaced && inputs->candidates)
        error_set(error, STATUS_USAGE, "give a candidate file or a space, not both");
    else if (spaced)
        study->space = study_read_space(settings, error);
    StudySettings own = *settings;
    if (study->space) {
        study->candidate_names = space_names(study->space);
        study->stock.width = study->space->count;
        own.table.tuples = names_of(&study->space->tuples);
    }
    size_t noise_column = NOT_FOUND;
    if ((!spaced || study->space) && open_sample_table(study, inputs, &own, runtime, error) &&
        find_noise_column(study, &own, &noise_column, error) &&
        open_sheets(study, inputs, &own.table, error) &&
        infer_schema(study, inputs, &own, noise_column, error) &&
        (study->space || bind_where(study, own.where, error)) &&
        read_samples(study, inputs->purpose, &own, noise_column, error))
        return study;
    study_free(study);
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
    free(study->sample_sheet.stats);
    free(study->candidate_sheet.stats);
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
