/* A campaign's files, read and made ready for the search. */
#ifndef BGO_SEARCH_STUDY_H
#define BGO_SEARCH_STUDY_H

#include "acquire/goals.h"
#include "search/pool.h"
#include "space/columns.h"

typedef enum {
    CANDIDATES_IN_FILE,
    CANDIDATES_IN_SHEET, /* the samples file's rows that have no result */
    CANDIDATES_NONE      /* one table, all samples */
} CandidateSource;

typedef struct {
    TableSettings table;
    ColumnSettings columns;
    Names where;
    double noise; /* NaN to learn it */
    const char *noise_column;
} StudySettings;

typedef struct {
    const char *samples, *candidates;
    CandidateSource source;
} StudyFiles;

typedef struct {
    Table *sample_table, *candidate_table; /* the same table if there is no candidate file */
    Sheet sample_sheet, candidate_sheet;
    Domain domain;
    Samples samples; /* sorted */
    const Pool *pool;
    Filter where;
    size_t *candidate_columns; /* each feature's */
    SheetPool sheet_pool;
} Study;

Study *study_open(const StudyFiles *files, const Goals *goals, const StudySettings *settings,
                  const Runtime *runtime, Error *error);
void study_free(Study *study);

/* A goal's column as the samples file spells it. */
const char *study_outcome_name(const Study *study, size_t outcome);

#endif
