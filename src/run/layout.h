/* Which of a log's columns go to the command, and which come back from it. */
#ifndef BGO_RUN_LAYOUT_H
#define BGO_RUN_LAYOUT_H

#include "run/files.h"
#include "run/trial.h"

typedef struct {
    bool feature;
    bool quantity; /* a numeric feature */
    bool words;    /* some of its cells are not numbers */
} Setting;

/* Settings are the candidates' columns that the log has too. They have the candidates' spelling. */
typedef struct {
    const char *path;
    const StudySettings *study;
    TableSettings table; /* for the log */
    Names names;         /* of the settings */
    Setting *settings;
    Names measured;       /* the outcomes, then any noise column */
    size_t outcome_count; /* of those */
    bool labelled;        /* the first outcome is a label */
    bool one_sheet;       /* the candidates are the log's own empty rows */
    bool from_space;
    Dialect source; /* of the candidate file, or else of the log */
    char **storage;
} Layout;

Layout layout_new(const RunFiles *files, const Study *study);
void layout_release(Layout *layout);

/* Names each column that may tell candidates apart and that the log lacks. */
void layout_warn_of_unrecorded(const Layout *layout, const Study *study, const Runtime *runtime);

/* Whether a setting's cells that look like numbers are numbers, in a file with this mark. Beside
 * decimal points, 64,32 is a label. */
bool layout_respells(const Layout *layout, size_t setting, DecimalMark mark);

/* The settings of one of a search's rows. Release the trial also after a failure. */
bool layout_read_candidate(const Layout *layout, const Study *study, const Ranking *rows,
                           size_t row, Trial *trial, Error *error);

/* Appends "name=value" for each feature. */
void layout_describe_settings(const Layout *layout, const Trial *trial, Buffer *text);

/* Appends "name=value" for each measured column, or the reason for a failure. */
void layout_describe_results(const Layout *layout, const Trial *trial, Buffer *text);

#endif
