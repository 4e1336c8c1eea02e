#include "search/study.h"

#include <stdlib.h>

typedef struct {
    Study *study;
    const StudyFiles *files;
    const Goals *goals;
    const StudySettings *settings;
    const Runtime *runtime;
    Error *error;
    const char *reserved[MOST_OUTCOMES + 1]; /* the outcomes, then any noise column */
    size_t reserved_count;
    size_t noise_column;
} Loader;

const char *study_outcome_name(const Study *study, size_t outcome)
{
    return study->sample_table->columns.items[study->sample_sheet.outcomes[outcome]];
}

static bool find_measured_columns(Loader *loader)
{
    const Table *table = loader->study->sample_table;
    size_t columns[MOST_OUTCOMES + 1] = {0};
    for (size_t i = 0; i < loader->reserved_count; i++) {
        if (!table_column(table, loader->reserved[i], &columns[i], loader->error))
            return false;
        loader->reserved[i] = table->columns.items[columns[i]];
        for (size_t j = 0; j < i; j++)
            if (columns[i] == columns[j])
                return FAIL(loader->error, STATUS_USAGE, "column \"%s\" is given two uses",
                            loader->reserved[i]);
    }
    Sheet *sheet = &loader->study->sample_sheet;
    *sheet =
        (Sheet){.table = table,
                .choice = loader->files->source == CANDIDATES_IN_FILE ? ROWS_ALL : ROWS_STARTED,
                .outcome_count = loader->goals->count};
    memcpy(sheet->outcomes, columns, sheet->outcome_count * sizeof *columns);
    loader->noise_column =
        loader->settings->noise_column ? columns[sheet->outcome_count] : NOT_FOUND;
    return true;
}

static bool open_samples(Loader *loader)
{
    for (size_t i = 0; i < loader->goals->count; i++)
        loader->reserved[loader->reserved_count++] = loader->goals->items[i].column;
    if (loader->settings->noise_column)
        loader->reserved[loader->reserved_count++] = loader->settings->noise_column;
    Study *study = loader->study;
    study->sample_table = study->candidate_table = table_open(
        loader->files->samples, &loader->settings->table,
        (Names){loader->reserved, loader->reserved_count}, loader->runtime, loader->error);
    return study->sample_table && find_measured_columns(loader) &&
           sheet_survey(&study->sample_sheet, loader->runtime, loader->error);
}

static bool open_candidates(const Loader *loader)
{
    Study *study = loader->study;
    Sheet *sheet = &study->candidate_sheet;
    if (loader->files->source == CANDIDATES_IN_FILE) {
        study->candidate_table =
            table_open(loader->files->candidates, &loader->settings->table,
                       study->sample_table->columns, loader->runtime, loader->error);
        *sheet = (Sheet){.table = study->candidate_table};
    } else {
        *sheet = study->sample_sheet;
        sheet->surveys = NULL;
        sheet->choice =
            loader->files->source == CANDIDATES_IN_SHEET ? ROWS_UNSTARTED : ROWS_STARTED;
    }
    return sheet->table && sheet_survey(sheet, loader->runtime, loader->error);
}

static bool make_pool(const Loader *loader)
{
    Study *study = loader->study;
    const Sheet *sheet = &study->candidate_sheet;
    /* With no candidates, the samples alone must show what the columns are. */
    const bool alone = loader->files->source == CANDIDATES_NONE ||
                       (sheet->row_count == 0 && sheet->table == study->sample_table);
    if (!columns_choose(&study->sample_sheet, alone ? &study->sample_sheet : sheet,
                        &loader->settings->columns,
                        (Names){loader->reserved, loader->reserved_count}, loader->runtime,
                        &study->domain, loader->error))
        return false;
    if (!filter_parse(&study->where, loader->settings->where, sheet->table->columns,
                      loader->error)) {
        error_prefix(loader->error, "--where ");
        return false;
    }
    study->candidate_columns = domain_bind(&study->domain, sheet->table, loader->error);
    study->sheet_pool = sheet_pool(sheet, &study->domain, study->candidate_columns, &study->where);
    study->pool = &study->sheet_pool.base;
    return study->candidate_columns &&
           filter_check(&study->where, sheet, loader->runtime, loader->error);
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
    const SampleColumns columns = {.noise_column = loader->noise_column, .where = &where};
    study->samples = (Samples){.axes = study->domain.axes};
    const bool ok = samples_read(&study->samples, &study->sample_sheet, &study->domain, &columns,
                                 loader->runtime, loader->error);
    filter_release(&where);
    for (size_t i = 0; !isnan(settings->noise) && i < study->samples.count; i++)
        study->samples.items[i].noise = settings->noise;
    samples_sort(&study->samples);
    return ok;
}

Study *study_open(const StudyFiles *files, const Goals *goals, const StudySettings *settings,
                  const Runtime *runtime, Error *error)
{
    Loader loader = {.study = allocate(1, sizeof(Study)),
                     .files = files,
                     .goals = goals,
                     .settings = settings,
                     .runtime = runtime,
                     .error = error};
    if (open_samples(&loader) && open_candidates(&loader) && make_pool(&loader) &&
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
    sheet_release(&study->sample_sheet);
    sheet_release(&study->candidate_sheet);
    domain_release(&study->domain);
    samples_release(&study->samples);
    filter_release(&study->where);
    free(study->candidate_columns);
    free(study);
}
