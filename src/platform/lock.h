/* One run at a time on a log. The lock is on a file beside it, since the log is replaced at every
 * step and by editors. */
#ifndef BGO_PLATFORM_LOCK_H
#define BGO_PLATFORM_LOCK_H

#include "base/error.h"

typedef struct Lock Lock;

/* Fails at once if a run is alive, and waits while a dead run's experiments are being ended: each
 * process that is forked from here on keeps the next run waiting until it exits or execs.
 * A change to the log that the last holder left half made is undone. */
Lock *lock_take(const char *log, Error *error);

void lock_free(Lock *lock);

#endif
