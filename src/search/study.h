/* A campaign's files, read and made ready for the search. */
#ifndef BGO_SEARCH_STUDY_H
#define BGO_SEARCH_STUDY_H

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
    bool samples_only;
    uint64_t seed; /* for drawing candidates from a space */
} StudyInputs;

typedef struct {
    Table *sample_table;
    Table *candidate_table; /* the same table if there is no candidate file */
    SpaceSource *space;     /* or NULL */
    Sheet sample_sheet, candidate_sheet;
    Goals goals;
    Domain domain;
    Samples samples; /* sorted */
    Problem problem;

    Filter where;
    size_t *candidate_columns; /* each feature's */
    SheetPool sheet_pool;
    size_t *same_axes;
    const char **candidate_names;
    size_t candidate_width;
} Study;

Study *study_open(const StudyInputs *inputs, const StudySettings *settings, const Runtime *runtime,
                  Error *error);
void study_free(Study *study);

/* The columns that describe a candidate: those of its file, or the space's parameters. */
static inline Names study_candidate_names(const Study *study)
{
    return (Names){study->candidate_names, study->candidate_width};
}

/* One candidate's cells as they were typed. Starts as {0}; each thread needs its own. */
typedef struct {
    Record record;
    Buffer *texts;
    size_t count;
} Cells;

bool study_read_cells(const Study *study, uint64_t id, const double *point, Cells *cells,
                      Error *error);
Text cells_at(const Cells *cells, size_t column);
void cells_release(Cells *cells);

/* Appends the text of a boundary's class, as a suggestion's details give it. */
void study_class_name(const Study *study, Value class, Buffer *name);

#endif
