/* The experiments that are under way, and the signals that end them. A process of its own, the
 * supervisor, looks after each one. Being apart from bgo, it drains output and keeps time while a
 * model is being fitted, and ends the experiment even if bgo is killed outright. */
#ifndef BGO_PLATFORM_JOB_POOL_H
#define BGO_PLATFORM_JOB_POOL_H

#include <sys/types.h>

#include "base/names.h"

enum { MOST_JOBS = 1000, LONGEST_RESULT = 1 << 16, COMPLAINT_KEPT = 1 << 11 };

typedef struct {
    NameList arguments;
    NameList variables; /* each NAME=VALUE, added to the environment */
    double timeout;     /* in seconds; infinite for none */
} Launch;

typedef enum {
    ENDING_RECALLED,  /* by a signal to bgo, which says nothing about the experiment */
    ENDING_UNSTARTED, /* `errors` says why */
    ENDING_EXITED,    /* the code is the exit status */
    ENDING_KILLED,    /* the code is the signal */
    ENDING_TIMED_OUT
} Ending;

typedef struct {
    Ending ending;
    int code;
    bool line_unfit;                 /* too long, or not text */
    char line[LONGEST_RESULT + 1];   /* the last of standard output that is not blank */
    char errors[COMPLAINT_KEPT + 1]; /* the end of standard error */
} JobReport;

typedef struct {
    void *task; /* the caller's */
    pid_t supervisor;
    JobReport *report; /* in memory that the supervisor shares */
} Job;

/* Starts as {0}. A process can have only one. */
typedef struct {
    Job jobs[MOST_JOBS];
    size_t count;
} JobPool;

/* From now on SIGINT, SIGTERM and SIGHUP recall every job. Call it once, before starting any. */
bool job_pool_prepare(Error *error);

/* The signal that recalled the jobs, or 0. */
int job_pool_signal(void);

bool job_pool_start(JobPool *job_pool, Launch *launch, void *task, Error *error);

/* The task of a job that has ended, or NULL; with `wait`, as soon as one does. */
void *job_pool_collect(JobPool *job_pool, bool wait, JobReport *report);

/* supervisor.c: the whole life of a new process. It fills in the report, and ends the experiment
 * early once `lifeline` can be read or is closed. */
_Noreturn void supervisor_main(Launch *launch, int lifeline, JobReport *report);

/* supervisor.c: the last line that is not blank, trimmed. A carriage return ends a line too. */
Text last_line(Text text);

#endif
