/* The log as a run's only memory. A row is marked before its experiment starts, and is found again
 * by its settings, so that people may sort and edit the file meanwhile. Each call reads it afresh,
 * and changes all that was asked or nothing. */
#ifndef BGO_RUN_LOGBOOK_H
#define BGO_RUN_LOGBOOK_H

#include "platform/job_pool.h"
#include "run/layout.h"

/* Starts as {0}. */
typedef struct {
    size_t finished;  /* rows that are measured or failed */
    Trials waiting;   /* rows that a run has marked, and that no job is working on */
    Trials ruled_out; /* marked rows that are not to be run; the caller sets these */
} Backlog;

bool logbook_survey(const Layout *layout, const JobPool *job_pool, const Runtime *runtime,
                    Backlog *backlog, Error *error);

/* Gives each trial a marked, running row. */
bool logbook_claim(const Layout *layout, const Trials *trials, const Runtime *runtime,
                   Error *error);

/* Puts each trial's results in its row or, if that has gone or was filled in, in a new one. */
bool logbook_record(const Layout *layout, const Trials *trials, const Runtime *runtime,
                    Error *error);

/* Records again each of these trials whose result the log no longer has. */
bool logbook_restore(const Layout *layout, const Trials *trials, const Runtime *runtime,
                     Error *error);

#endif
