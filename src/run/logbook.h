/* The log as a run's only memory. A row is marked before its experiment starts, and is found again
 * by its settings, so that people may sort and edit the file meanwhile. Each call reads it afresh,
 * and changes all that was asked or nothing. */
#ifndef BGO_RUN_LOGBOOK_H
#define BGO_RUN_LOGBOOK_H

#include "run/trial.h"

/* Starts as {0}. */
typedef struct {
    size_t finished;  /* rows that are measured or failed */
    Trials waiting;   /* rows that a run has marked, and that no job is working on */
    Trials ruled_out; /* marked rows that are not to be run; the caller sets these */
} Backlog;

bool logbook_survey(const Layout *layout, const JobPool *job_pool, Backlog *backlog, Error *error);

typedef enum {
    ENTRY_CLAIM,  /* a marked, running row */
    ENTRY_RESULT, /* in its row or, if that has gone or was filled in, in a new one */
    ENTRY_RESULT_IF_LOST
} LogEntry;

/* Makes one entry for each trial. */
bool logbook_write(const Layout *layout, LogEntry entry, const Trials *trials, Error *error);

#endif
