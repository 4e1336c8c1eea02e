/* The experiments that are under way, and the signals that end them. */
#ifndef BGO_PLATFORM_JOB_POOL_H
#define BGO_PLATFORM_JOB_POOL_H

#include <sys/types.h>

#include "base/error.h"
#include "platform/supervisor.h"

enum { MOST_JOBS = 1000 };

typedef struct {
    void *task; /* the caller's */
    pid_t supervisor;
    int report;
} Job;

typedef struct {
    Job jobs[MOST_JOBS];
    size_t count;
    int lifeline[2];
} JobPool;

/* From now on SIGINT, SIGTERM and SIGHUP recall every job. There can be one job pool at a time. */
JobPool *job_pool_new(size_t jobs, Error *error);

/* It must have no jobs. */
void job_pool_free(JobPool *job_pool);

/* The signal that recalled the jobs, or 0. */
int job_pool_signal(void);

bool job_pool_start(JobPool *job_pool, const Launch *launch, void *task, Error *error);

/* The task of a job that has ended, or NULL; with `wait`, as soon as one does. */
void *job_pool_collect(JobPool *job_pool, bool wait, SupervisorReport *report);

#endif
