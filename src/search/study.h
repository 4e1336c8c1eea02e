/* A campaign's files, read and made ready for the search. */
#ifndef BGO_SEARCH_STUDY_H
#define BGO_SEARCH_STUDY_H

#include "schema/columns.h"
#include "search/search.h"
#include "search/space_source.h"

typedef struct {
    GoalSettings goals;
    TableSettings table;
    ColumnSettings columns;
    SpaceSettings space;
    Names descriptors; /* each COL=FILE */
    Names where;
    Names same;   /* the columns whose value a batch shares */
    double noise; /* NaN to learn it */
    const char *noise_column;
} StudySettings;

/* With no candidate file and no space, the candidates are the samples file's rows that have no
 * result, unless `samples_only` says that there are none. */
typedef struct {
    const char *samples, *candidates;
    const Table *sample_table; /* borrowed, if `samples` has been opened already */
    bool samples_only;
    uint64_t seed; /* for drawing candidates from a space */
} StudyInputs;

typedef struct {
    const Table *sample_table;
    const Table *candidate_table; /* the same table if there is no candidate file */
    Space *space;                 /* or NULL */
    Sheet sample_sheet, candidate_sheet;
    Goals goals;
    Domain domain;
    Samples samples; /* sorted */
    Problem problem;
    Names candidate_names; /* the columns of their file, or the space's parameters */

    Table *opened_samples, *opened_candidates; /* or NULL */
    SpaceSource *space_source;
    Filter where;
    size_t *candidate_columns; /* each feature's */
    SheetPool sheet_pool;
    size_t *same_axes;
} Study;

Study *study_open(const StudyInputs *inputs, const StudySettings *settings, const Runtime *runtime,
                  Error *error);
void study_free(Study *study);

/* The columns that the goals, their limits and the noise are to be read from. */
NameList study_measured_names(const StudySettings *settings);

/* The feature that a column of the samples is, or NULL. */
Feature *study_feature(const Study *study, size_t column);

/* One candidate's cells as they were typed. Starts as {0}; each thread needs its own. */
typedef struct {
    Record record;
    Buffer *texts;
    size_t count;
} Cells;

bool study_read_cells(const Study *study, uint64_t id, Cells *cells, Error *error);
Text cells_at(const Cells *cells, size_t column);
void cells_release(Cells *cells);

/* Writes the text of each of a boundary's classes, and returns how many there are. */
size_t study_class_names(const Study *study, const ModelList *models, Buffer names[MOST_CLASSES]);

#endif
