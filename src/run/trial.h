/* One experiment: which of a log's columns go to the command and come back from it, and their
 * values, free of any file's way of writing them. */
#ifndef BGO_RUN_TRIAL_H
#define BGO_RUN_TRIAL_H

#include "platform/job_pool.h"
#include "run/loop.h"

typedef struct {
    char *text;  /* a number has a point, and no grouping or percent sign */
    Value value; /* as a table would read it */
    bool number; /* and not a label that only looks like one */
    bool percent;
    char *name; /* of a finding's column */
} Datum;

/* Starts as {0}. */
typedef struct {
    Datum *settings; /* in the order of the layout */
    size_t setting_count;
    Datum *findings;
    size_t finding_count;
    char *failure; /* the reason, or NULL */
} Trial;

/* Starts as {0}. */
typedef struct {
    Trial *items;
    size_t count;
} Trials;

typedef struct {
    size_t source; /* its column among the candidates', when the run began */
    bool feature;
    bool quantity; /* a numeric feature */
    bool labels;   /* its cells go as they were typed, even those that look like numbers */
    CellReading reading;
    bool named;   /* it has a placeholder */
    bool guarded; /* a value from a file would be taken for an option */
    bool clashes; /* its variable would be another's too, so it has none */
} Setting;

/* Settings are the candidates' columns that the log has too. They have the candidates' spelling. */
typedef struct {
    const RunFiles *files;
    const char *path;    /* of the log */
    TableSettings table; /* for the log */
    Names names;         /* of the settings */
    Setting *settings;
    Names measured;       /* the outcomes, then any noise column */
    size_t outcome_count; /* of those */
    bool labelled;        /* the first outcome is a label */
    bool one_sheet;       /* the candidates are the log's own empty rows */
    Dialect source;       /* of the candidate file, or else of the log */
    NameList setting_names, measured_names, tuples, quantities; /* behind the Names above */
} Layout;

/* Whether the text is a finite number that any program would read in the same way. */
bool is_plain_number(const char *text);

/* As typed, unless it is a number and `respell` is set. */
Datum datum_read(Text typed, DecimalMark mark, bool respell);

/* Adds the next setting, as it is typed in a table or, for NULL, in the space. */
Datum *trial_add_setting(Trial *trial, const Layout *layout, Text typed, const Table *table);

/* An allocated "name=value" for each feature, and then for each result if there are any. */
char *trial_describe(const Trial *trial, const Layout *layout);

void trial_release(Trial *trial);

/* Takes over the trial, and returns its new place. */
Trial *trials_add(Trials *trials, Trial trial);
void trials_release(Trials *trials);

/* layout.c */
Layout layout_new(const RunFiles *files, const Study *study);
void layout_release(Layout *layout);

/* layout.c: names each column that may tell candidates apart and that the log lacks. */
void layout_warn_of_unrecorded(const Layout *layout, const Study *study);

/* layout.c: adds the settings of one of a search's rows to an empty trial. */
bool layout_read_candidate(const Layout *layout, const Study *study, uint64_t id, Trial *trial,
                           Error *error);

/* layout.c: whether the space, or the first study's candidates and --where, allow the trial. */
bool layout_allows(const Layout *layout, const Study *study, const Trial *trial);

/* template.c: notes how the command uses each setting. Fails on all that can be known before it
 * runs: a missing program, a {name} that is no setting, a label that would be an option. */
bool template_check(const Plan *plan, Layout *layout, const Study *study, Error *error);

/* template.c: fills in the arguments and variables, which the caller releases. */
bool template_fill(Names words, const Layout *layout, const Trial *trial, Launch *launch,
                   Error *error);

/* Starts as {0}. */
typedef struct {
    size_t finished;  /* rows that are measured or failed */
    Trials waiting;   /* rows that a run has marked, and that no job is working on */
    Trials ruled_out; /* marked rows that are not to be run; the caller sets these */
} Backlog;

/* logbook.c: this and the next read the log afresh, and change all that was asked or nothing. */
bool logbook_survey(const Layout *layout, const JobPool *job_pool, Backlog *backlog, Error *error);

typedef enum {
    ENTRY_CLAIM,  /* a marked, running row */
    ENTRY_RESULT, /* in its row or, if that has gone or was filled in, in a new one */
    ENTRY_RESULT_IF_LOST
} LogEntry;

/* Makes one entry for each trial. */
bool logbook_write(const Layout *layout, LogEntry entry, const Trials *trials, Error *error);

/* result.c: takes the findings from what a command printed, or else the reason for a failure, which
 * is one short line of text that the log's encoding can hold. */
void result_read(const Layout *layout, const JobReport *report, double timeout, Trial *trial);

#endif
