/* A campaign's files, read: its goals, its schema, its samples, and where its candidates are. Every
 * command that fits a model starts here. */
#ifndef BGO_DATA_STUDY_H
#define BGO_DATA_STUDY_H

#include "data/goals.h"
#include "schema/infer.h"
#include "space/draw.h"

typedef struct {
    GoalSettings goals;
    TableSettings table;
    ColumnSettings columns;
    SpaceSettings space;
    Names where;
    Names same;   /* the columns whose value a batch shares */
    double noise; /* NaN to learn it */
    const char *noise_column;
} StudySettings;

/* The choices of a categorical parameter stay labels, though they have a unit. */
Space *study_read_space(const StudySettings *settings, Error *error);

/* What the rows with no result are, if there is neither a candidate file nor a space. */
typedef enum {
    STUDY_TO_SUGGEST, /* the candidates */
    STUDY_TO_CHECK,   /* the same if there are any; otherwise the samples stand alone */
    STUDY_TO_PREDICT, /* nothing; and candidates say which columns are settings, but no more */
    STUDY_TO_REPLAY   /* nothing; the samples are their own candidates */
} Purpose;

typedef struct {
    const char *samples, *candidates;
    Purpose purpose;
} StudyInputs;

typedef struct {
    Table *sample_table;
    Table *candidate_table; /* the same table if there is no candidate file */
    Space *space;           /* or NULL */
    Sheet sample_sheet, candidate_sheet;
    Goals goals;
    Schema schema;
    Samples samples;       /* sorted */
    Samples nominal;       /* the candidates that samples with slightly other numbers stand for */
    Filter where;          /* on the candidates' sheet */
    Names candidate_names; /* the columns of their file, or the space's parameters */
    Stock stock;           /* the rows of a space that have been candidates, by their ids */
} Study;

Study *study_open(const StudyInputs *inputs, const StudySettings *settings, const Runtime *runtime,
                  Error *error);
void study_free(Study *study);

/* The columns that the goals, their limits and the noise are to be read from. */
NameList study_measured_names(const StudySettings *settings);

/* The feature that a column of the samples is, or NULL. */
const Column *study_feature(const Study *study, size_t column);

/* One candidate's cells as they were typed. */
bool study_read_cells(const Study *study, uint64_t id, Record *cells, Error *error);

#endif
