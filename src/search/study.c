#include "search/study.h"

#include <stdlib.h>

#include "space/descriptors.h"

typedef struct {
    Study *study;
    const StudyInputs *inputs;
    const StudySettings *settings;
    const Runtime *runtime;
    Error *error;
    const char *reserved[MOST_OUTCOMES + 1]; /* the outcomes, then any noise column */
    size_t reserved_count;
    size_t noise_column;
    char **described; /* the column of each --descriptors, then the --categorical ones */
} Loader;

static bool has_space(const Loader *loader)
{
    return loader->settings->space.file || loader->settings->space.parameters.count;
}

static bool open_sample_table(const Loader *loader)
{
    const GoalSettings *goals = &loader->settings->goals;
    char *names[MOST_OBJECTIVES];
    for (size_t i = 0; i < goals->count; i++) {
        const char *text = goals->items[i].text;
        const char *equals = goals->items[i].aim == AIM_MATCH || goals->items[i].aim == AIM_CONTOUR
                                 ? strrchr(text, '=')
                                 : NULL;
        names[i] = text_copy(equals ? (Text){text, (size_t)(equals - text)} : text_of(text));
    }
    Study *study = loader->study;
    study->sample_table = study->candidate_table = table_open(
        loader->inputs->samples, &loader->settings->table,
        (Names){(const char *const *)names, goals->count}, loader->runtime, loader->error);
    for (size_t i = 0; i < goals->count; i++)
        free(names[i]);
    return study->sample_table &&
           goals_resolve(&study->goals, goals, study->sample_table, loader->error);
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
    *sheet =
        (Sheet){.table = study->sample_table,
                .choice = loader->inputs->candidates || has_space(loader) ? ROWS_ALL : ROWS_STARTED,
                .outcome_count = study->goals.count};
    for (size_t i = 0; i < study->goals.count; i++) {
        sheet->outcomes[i] = study->goals.items[i].column;
        loader->reserved[loader->reserved_count++] = study->goals.items[i].name;
    }
    return find_noise_column(loader) && sheet_survey(sheet, loader->runtime, loader->error);
}

static bool open_candidates(const Loader *loader)
{
    Study *study = loader->study;
    Sheet *sheet = &study->candidate_sheet;
    if (has_space(loader)) {
        if (loader->inputs->candidates)
            return FAIL(loader->error, STATUS_USAGE, "give a candidate file or a space, not both");
        study->space =
            space_source_open(&loader->settings->space, loader->settings->where, loader->error);
        return study->space != NULL;
    }
    if (loader->inputs->candidates) {
        study->candidate_table =
            table_open(loader->inputs->candidates, &loader->settings->table,
                       study->sample_table->columns, loader->runtime, loader->error);
        *sheet = (Sheet){.table = study->candidate_table};
    } else {
        *sheet = study->sample_sheet;
        sheet->surveys = NULL;
        sheet->choice = loader->inputs->samples_only ? ROWS_STARTED : ROWS_UNSTARTED;
    }
    return sheet->table && sheet_survey(sheet, loader->runtime, loader->error);
}

/* A column with descriptors holds labels, whatever they look like. */
static bool choose_features(Loader *loader)
{
    Study *study = loader->study;
    const Names descriptors = loader->settings->descriptors;
    ColumnSettings settings = loader->settings->columns;
    loader->described =
        allocate(descriptors.count + settings.categorical.count + 1, sizeof(char *));
    for (size_t i = 0; i < descriptors.count; i++) {
        const char *equals = strchr(descriptors.items[i], '=');
        if (!equals)
            return FAIL(loader->error, STATUS_USAGE, "--descriptors: \"%s\" is not COL=FILE",
                        descriptors.items[i]);
        loader->described[i] =
            text_copy((Text){descriptors.items[i], (size_t)(equals - descriptors.items[i])});
    }
    for (size_t i = 0; i < settings.categorical.count; i++)
        loader->described[descriptors.count + i] =
            text_copy(text_of(settings.categorical.items[i]));
    settings.categorical = (Names){(const char *const *)loader->described,
                                   descriptors.count + settings.categorical.count};

    const Names reserved = {loader->reserved, loader->reserved_count};
    if (study->space)
        return space_source_add_features(study->space, &study->sample_sheet, &settings, reserved,
                                         loader->runtime, &study->domain, loader->error);
    /* With no candidates, the samples alone must show what the columns are. */
    const Sheet *sheet = &study->candidate_sheet;
    const bool alone = loader->inputs->samples_only ||
                       (sheet->row_count == 0 && sheet->table == study->sample_table);
    return columns_choose(&study->sample_sheet, alone ? &study->sample_sheet : sheet, &settings,
                          reserved, loader->runtime, &study->domain, loader->error);
}

/* The feature of a samples column; NULL if the column is not one. */
static bool find_feature(const Loader *loader, const char *name, Feature **feature)
{
    const Study *study = loader->study;
    size_t column = 0;
    if (!table_column(study->sample_table, name, &column, loader->error))
        return false;
    *feature = NULL;
    for (size_t i = 0; i < study->domain.count; i++)
        if (names_find(study->sample_table->columns, study->domain.features[i].name) == column)
            *feature = &study->domain.features[i];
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
        if (!find_feature(loader, loader->described[i], &feature))
            return false;
        if (feature && feature->descriptors)
            return FAIL(loader->error, STATUS_USAGE, "--descriptors: \"%s\" is given two tables",
                        feature->name);
        if (feature && !descriptors_read(feature, strchr(descriptors.items[i], '=') + 1,
                                         &loader->settings->table, loader->runtime, loader->error))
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
                                   &where};
    study->samples = (Samples){.axes = study->domain.axes};
    const bool ok = samples_read(&study->samples, &study->sample_sheet, &study->domain, &columns,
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
    study->candidate_width = table->width;
    study->candidate_names = allocate(table->width, sizeof(char *));
    for (size_t column = 0; column < table->width; column++)
        study->candidate_names[column] = record_cell(&table->header, column).bytes;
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
    const Names names = space_source_names(study->space);
    study->candidate_width = names.count;
    study->candidate_names = duplicate(names.items, names.count, sizeof(char *));
    return space_source_pool(study->space, &study->domain, &study->samples, loader->inputs->seed,
                             loader->runtime, loader->error);
}

/* A column that is no feature because it never varies is the same in any batch. */
static bool is_constant(const Study *study, const char *name)
{
    const size_t column = names_find(study->candidate_table->columns, name);
    if (study->space || column == NOT_FOUND)
        return study->space && names_find(study_candidate_names(study), name) != NOT_FOUND;
    const Survey *survey = &study->candidate_sheet.surveys[column];
    return survey->words == 0 && !survey_varies(survey);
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
                     .error = error};
    const bool ok = open_samples(&loader) && open_candidates(&loader) && make_domain(&loader) &&
                    read_samples(&loader) && make_problem(&loader);
    for (char **name = loader.described; name && *name; name++)
        free(*name);
    free(loader.described);
    if (ok)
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
    space_source_free(study->space);
    sheet_release(&study->sample_sheet);
    sheet_release(&study->candidate_sheet);
    domain_release(&study->domain);
    samples_release(&study->samples);
    filter_release(&study->where);
    free(study->candidate_columns);
    free(study->same_axes);
    free(study->candidate_names);
    free(study);
}
