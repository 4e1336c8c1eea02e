/* Which of a log's columns go to the command, and which come back from it. */
#ifndef BGO_RUN_LAYOUT_H
#define BGO_RUN_LAYOUT_H

#include "run/files.h"
#include "run/trial.h"

typedef struct {
    bool feature;
    bool quantity; /* a numeric feature */
    bool labels;   /* its cells go as they were typed, even those that look like numbers */
    bool tuples;   /* among them are some such as 64,32 */
    bool units;    /* a cell such as 10 mg is a number */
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
    NameList setting_names, measured_names, tuples, quantities; /* behind the Names above */
} Layout;

Layout layout_new(const RunFiles *files, const Study *study);
void layout_release(Layout *layout);

/* Names each column that may tell candidates apart and that the log lacks. */
void layout_warn_of_unrecorded(const Layout *layout, const Study *study, const Runtime *runtime);

/* A setting as it is typed in a table or, for NULL, in the space. */
Datum layout_datum(const Layout *layout, size_t setting, Text typed, const Table *table);

/* The settings of one of a search's rows. Release the trial also after a failure. */
bool layout_read_candidate(const Layout *layout, const Study *study, const Ranking *rows,
                           size_t row, Trial *trial, Error *error);

/* Appends "name=value" for each feature. */
void layout_describe_settings(const Layout *layout, const Trial *trial, Buffer *text);

/* Appends "name=value" for each measured column, or the reason for a failure. */
void layout_describe_results(const Layout *layout, const Trial *trial, Buffer *text);

#endif
