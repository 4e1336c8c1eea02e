/* The experiments that are under way, and the signals that end them. */
#ifndef BGO_RUN_CREW_H
#define BGO_RUN_CREW_H

#include <sys/types.h>

#include "run/keeper.h"
#include "run/trial.h"

enum { MOST_JOBS = 1000 };

typedef struct {
    Trial trial;
    pid_t keeper;
    int report;
} Job;

typedef struct {
    Job jobs[MOST_JOBS];
    size_t count;
    int lifeline[2];
} Crew;

/* From now on SIGINT, SIGTERM and SIGHUP recall every job. There can be one crew at a time. */
Crew *crew_new(Error *error);

/* It must have no jobs. */
void crew_free(Crew *crew);

/* The signal that recalled the jobs, or 0. */
int crew_signal(void);

/* On success, takes over the trial. */
bool crew_start(Crew *crew, const Launch *launch, Trial *trial, Error *error);

/* Hands back the trial of a job that has ended, if any has; with `wait`, as soon as one does. */
bool crew_collect(Crew *crew, bool wait, Trial *trial, KeeperReport *report);

#endif
