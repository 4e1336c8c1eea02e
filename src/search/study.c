#include "search/study.h"

#include <stdlib.h>

#include "schema/bookkeeping.h"
#include "schema/descriptors.h"
#include "schema/features.h"

typedef struct {
    Study *study;
    const StudyInputs *inputs;
    const StudySettings *settings;
    const Runtime *runtime;
    Error *error;
    const char *reserved[MOST_OUTCOMES + 1]; /* the outcomes, then any noise column */
    size_t reserved_count;
    size_t noise_column;
    TableSettings table;
    NameList labelled; /* the column of each --descriptors, then the --categorical ones */
    bool *outside;     /* of the space, for each sample */
} Loader;

NameList study_measured_names(const StudySettings *settings)
{
    NameList names = {0};
    const GoalSettings *goals = &settings->goals;
    for (size_t i = 0; i < goals->count; i++) {
        const char *text = goals->items[i].text;
        const bool valued = aim_has_value(goals->items[i].aim);
        const char *equals = valued ? strrchr(text, '=') : NULL;
        name_list_add(&names,
                      text_trim(equals ? (Text){text, (size_t)(equals - text)} : text_of(text)));
    }
    for (size_t i = 0; i < goals->requirements.count; i++)
        expression_list_names(goals->requirements.items[i], &names);
    if (settings->noise_column)
        name_list_add(&names, text_trim(text_of(settings->noise_column)));
    return names;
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
    study->space = space_read(&settings->space, settings->where, loader->error);
    if (!study->space)
        return false;
    loader->table.tuples = names_of(&study->space->tuples);
    study->space_source = space_source_open(study->space, loader->error);
    return study->space_source != NULL;
}

/* Whether a goal's column is missing, and no other's name is like it. */
static bool lacks_target(const Table *table, Names measured)
{
    return measured.count && names_find(table->columns, measured.items[0]) == NOT_FOUND &&
           !names_nearest(table->columns, measured.items[0]);
}

static bool open_sample_table(const Loader *loader)
{
    Study *study = loader->study;
    const Table *table = loader->inputs->sample_table;
    NameList measured = study_measured_names(loader->settings);
    if (!table)
        table = study->opened_samples =
            table_open(loader->inputs->samples, &loader->table, names_of(&measured),
                       loader->runtime, loader->error);
    study->sample_table = study->candidate_table = table;
    const bool ok =
        table && goals_resolve(&study->goals, &loader->settings->goals, table, loader->error);
    if (table && !ok && loader->error->status == STATUS_DATA && !loader->inputs->samples_only &&
        lacks_target(table, names_of(&measured)))
        error_append(loader->error, "; to start a campaign, add it as an empty column");
    name_list_release(&measured);
    return ok;
}

static bool find_noise_column(Loader *loader)
{
    const Study *study = loader->study;
    const StudySettings *settings = loader->settings;
    loader->noise_column = NOT_FOUND;
    if ((settings->noise_column || !isnan(settings->noise)) &&
        (study->goals.objectives > 1 || study->goals.items[0].aim == AIM_LABELS))
        return FAIL(loader->error, STATUS_USAGE,
                    "a given noise is in the units of one numeric target; leave it out, and each "
                    "column's is learned");
    if (!settings->noise_column)
        return true;
    if (!table_column(study->sample_table, settings->noise_column, &loader->noise_column,
                      loader->error))
        return false;
    const char *name = study->sample_table->columns.items[loader->noise_column];
    for (size_t i = 0; i < loader->reserved_count; i++)
        if (loader->reserved[i] == name)
            return FAIL(loader->error, STATUS_USAGE,
                        "column \"%s\" cannot be both a result and its noise", name);
    loader->reserved[loader->reserved_count++] = name;
    return true;
}

static bool open_samples(Loader *loader)
{
    Study *study = loader->study;
    if (!open_sample_table(loader))
        return false;
    Sheet *sheet = &study->sample_sheet;
    *sheet = (Sheet){.table = study->sample_table,
                     .choice = loader->inputs->candidates || study->space ? ROWS_ALL : ROWS_STARTED,
                     .outcome_count = study->goals.count};
    for (size_t i = 0; i < study->goals.count; i++) {
        sheet->outcomes[i] = study->goals.items[i].column;
        loader->reserved[loader->reserved_count++] = study->goals.items[i].name;
    }
    return find_noise_column(loader) && sheet_summarise(sheet, loader->runtime, loader->error);
}

static bool is_filled_in(const Sheet *sheet, const char *name)
{
    const size_t column = names_find(sheet->table->columns, name);
    return column != NOT_FOUND && sheet->row_count &&
           sheet->stats[column].numbers == sheet->row_count;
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
        any_unknown |= column == NOT_FOUND || is_sparse(sheet, column);
        known = goal > study->goals.items && is_filled_in(sheet, goal->name) ? goal : known;
    }
    return !known || !any_unknown ||
           FAIL(error, STATUS_USAGE,
                "%s gives \"%s\" for every candidate, so it is no result to predict; limit it with "
                "--where or, if it is measured, take it out of that file",
                sheet->table->name, known->name);
}

static bool open_candidates(const Loader *loader)
{
    Study *study = loader->study;
    Sheet *sheet = &study->candidate_sheet;
    if (study->space)
        return true;
    if (loader->inputs->candidates) {
        study->candidate_table = study->opened_candidates =
            table_open(loader->inputs->candidates, &loader->table, study->sample_table->columns,
                       loader->runtime, loader->error);
        *sheet = (Sheet){.table = study->candidate_table};
    } else {
        *sheet = study->sample_sheet;
        sheet->stats = NULL;
        sheet->choice = loader->inputs->samples_only ? ROWS_STARTED : ROWS_UNSTARTED;
    }
    return sheet->table && sheet_summarise(sheet, loader->runtime, loader->error) &&
           (!loader->inputs->candidates || check_outcomes_unknown(study, loader->error));
}

/* A column with descriptors holds labels, whatever they look like. */
static bool choose_features(Loader *loader)
{
    Study *study = loader->study;
    const Names descriptors = loader->settings->descriptors;
    ColumnSettings settings = loader->settings->columns;
    for (size_t i = 0; i < descriptors.count; i++) {
        const char *equals = strchr(descriptors.items[i], '=');
        if (!equals)
            return FAIL(loader->error, STATUS_USAGE, "--descriptors: \"%s\" is not COL=FILE",
                        descriptors.items[i]);
        name_list_add(&loader->labelled,
                      (Text){descriptors.items[i], (size_t)(equals - descriptors.items[i])});
    }
    for (size_t i = 0; i < settings.categorical.count; i++)
        name_list_add(&loader->labelled, text_of(settings.categorical.items[i]));
    settings.categorical = names_of(&loader->labelled);

    const Names reserved = {loader->reserved, loader->reserved_count};
    if (study->space) {
        loader->outside = allocate(study->sample_sheet.row_count, sizeof(bool));
        return space_add_features(study->space, &study->sample_sheet, &settings, reserved,
                                  loader->runtime, &study->domain, loader->outside, loader->error);
    }
    /* With no candidates, the samples alone must show what the columns are. */
    const Sheet *sheet = &study->candidate_sheet;
    const bool alone = loader->inputs->samples_only ||
                       (sheet->row_count == 0 && sheet->table == study->sample_table);
    return columns_choose(&study->sample_sheet, alone ? &study->sample_sheet : sheet, &settings,
                          reserved, loader->runtime, &study->domain, loader->error);
}

Feature *study_feature(const Study *study, size_t column)
{
    for (size_t i = 0; i < study->domain.count; i++)
        if (names_find(study->sample_table->columns, study->domain.features[i].name) == column)
            return &study->domain.features[i];
    return NULL;
}

/* Fails if the samples have no such column. */
static bool find_feature(const Loader *loader, const char *name, Feature **feature)
{
    const Study *study = loader->study;
    size_t column = 0;
    if (!table_column(study->sample_table, name, &column, loader->error))
        return false;
    *feature = study_feature(study, column);
    return true;
}

static bool make_domain(Loader *loader)
{
    Study *study = loader->study;
    const Names descriptors = loader->settings->descriptors;
    if (!choose_features(loader))
        return false;
    for (size_t i = 0; i < descriptors.count; i++) {
        Feature *feature = NULL;
        if (!find_feature(loader, loader->labelled.items[i], &feature))
            return false;
        if (feature && feature->descriptors)
            return FAIL(loader->error, STATUS_USAGE, "--descriptors: \"%s\" is given two tables",
                        feature->name);
        if (feature && !descriptors_read(feature, strchr(descriptors.items[i], '=') + 1,
                                         &loader->table, loader->runtime, loader->error))
            return false;
    }
    return domain_finish(&study->domain, loader->error) &&
           descriptors_check(&study->domain, &study->sample_sheet, loader->runtime, loader->error);
}

static bool read_samples(const Loader *loader)
{
    Study *study = loader->study;
    const StudySettings *settings = loader->settings;
    /* A condition on a column that only the candidates have says nothing about a sample. */
    Filter where = {0};
    Error ignored;
    for (size_t i = 0; i < settings->where.count; i++)
        filter_parse(&where, (Names){settings->where.items + i, 1}, study->sample_table->columns,
                     &ignored);
    const SampleColumns columns = {loader->noise_column, study->goals.items[0].aim == AIM_LABELS,
                                   &where, loader->outside, loader->inputs->candidates != NULL};
    study->samples = (Samples){.axes = study->domain.axes};
    const bool ok = filter_collate(&where, &study->sample_sheet, loader->runtime, loader->error) &&
                    samples_read(&study->samples, &study->sample_sheet, &study->domain, &columns,
                                 loader->runtime, loader->error);
    filter_release(&where);
    for (size_t i = 0; !isnan(settings->noise) && i < study->samples.count; i++)
        study->samples.items[i].noise = settings->noise;
    samples_sort(&study->samples);
    return ok;
}

static const Pool *make_sheet_pool(const Loader *loader)
{
    Study *study = loader->study;
    const Sheet *sheet = &study->candidate_sheet;
    const Table *table = sheet->table;
    study->candidate_names = table_headings(table);
    if (!filter_parse(&study->where, loader->settings->where, table->columns, loader->error)) {
        error_prefix(loader->error, "--where ");
        return NULL;
    }
    study->candidate_columns = domain_bind(&study->domain, table, loader->error);
    study->sheet_pool = sheet_pool(sheet, &study->domain, study->candidate_columns, &study->where);
    const bool ok = study->candidate_columns &&
                    filter_check(&study->where, sheet, loader->runtime, loader->error) &&
                    descriptors_check(&study->domain, sheet, loader->runtime, loader->error);
    return ok ? &study->sheet_pool.base : NULL;
}

static const Pool *make_space_pool(const Loader *loader)
{
    Study *study = loader->study;
    study->candidate_names = space_names(study->space);
    return space_source_pool(study->space_source, &study->domain, &study->samples,
                             loader->inputs->seed, loader->error);
}

/* A column that is no feature because it never varies is the same in any batch. */
static bool is_constant(const Study *study, const char *name)
{
    const size_t column = names_find(study->candidate_table->columns, name);
    if (study->space || column == NOT_FOUND)
        return study->space && names_find(study->candidate_names, name) != NOT_FOUND;
    const ColumnStats *stats = &study->candidate_sheet.stats[column];
    return stats->words == 0 && !column_stats_varies(stats);
}

static bool make_problem(const Loader *loader)
{
    Study *study = loader->study;
    const Names same = loader->settings->same;
    study->same_axes = allocate(same.count, sizeof(size_t));
    study->problem =
        (Problem){.goals = &study->goals,
                  .samples = &study->samples,
                  .pool = study->space ? make_space_pool(loader) : make_sheet_pool(loader),
                  .same = {study->same_axes, 0, NULL}};
    for (size_t i = 0; study->problem.pool && i < same.count; i++) {
        Feature *feature = NULL;
        if (!find_feature(loader, same.items[i], &feature))
            return false;
        if (feature)
            study->same_axes[study->problem.same.count++] = feature->axis;
        else if (!is_constant(study, same.items[i]))
            return FAIL(loader->error, STATUS_USAGE, "--same: \"%s\" is not a feature that varies",
                        same.items[i]);
    }
    return study->problem.pool != NULL;
}

Study *study_open(const StudyInputs *inputs, const StudySettings *settings, const Runtime *runtime,
                  Error *error)
{
    Loader loader = {.study = allocate(1, sizeof(Study)),
                     .inputs = inputs,
                     .settings = settings,
                     .runtime = runtime,
                     .error = error,
                     .table = settings->table};
    const bool ok = open_space(&loader) && open_samples(&loader) && open_candidates(&loader) &&
                    make_domain(&loader) && read_samples(&loader) && make_problem(&loader);
    name_list_release(&loader.labelled);
    free(loader.outside);
    if (ok)
        return loader.study;
    study_free(loader.study);
    return NULL;
}

void study_free(Study *study)
{
    if (!study)
        return;
    table_free(study->opened_samples);
    table_free(study->opened_candidates);
    space_source_free(study->space_source);
    space_free(study->space);
    sheet_release(&study->sample_sheet);
    sheet_release(&study->candidate_sheet);
    domain_release(&study->domain);
    samples_release(&study->samples);
    filter_release(&study->where);
    free(study->candidate_columns);
    free(study->same_axes);
    free(study);
}
