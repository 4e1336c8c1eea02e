/* The experiments that are under way, and the signals that end them. */
#ifndef BGO_RUN_JOB_POOL_H
#define BGO_RUN_JOB_POOL_H

#include <sys/types.h>

#include "run/supervisor.h"
#include "run/trial.h"

enum { MOST_JOBS = 1000 };

typedef struct {
    Trial trial;
    pid_t supervisor;
    int report;
} Job;

typedef struct {
    Job jobs[MOST_JOBS];
    size_t count;
    int lifeline[2];
} JobPool;

/* From now on SIGINT, SIGTERM and SIGHUP recall every job. There can be one job pool at a time. */
JobPool *job_pool_new(Error *error);

/* It must have no jobs. */
void job_pool_free(JobPool *job_pool);

/* The signal that recalled the jobs, or 0. */
int job_pool_signal(void);

/* On success, takes over the trial. */
bool job_pool_start(JobPool *job_pool, const Launch *launch, Trial *trial, Error *error);

/* Hands back the trial of a job that has ended, if any has; with `wait`, as soon as one does. */
bool job_pool_collect(JobPool *job_pool, bool wait, Trial *trial, SupervisorReport *report);

#endif
