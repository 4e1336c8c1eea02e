/* The closed loop: suggest, run, record, repeat. */
#ifndef BGO_RUN_LOOP_H
#define BGO_RUN_LOOP_H

#include "run/files.h"

/* What was not asked for is 0, or NaN for `stop_at`. */
typedef struct {
    size_t budget, patience;
    size_t jobs, batch;
    double stop_at;
    double seconds, timeout;
    bool allow_options;
} LoopSettings;

typedef struct {
    /* Is shown the files before anything runs, and may refuse to go on. */
    bool (*vet)(void *context, const Study *study, Error *error);
    /* Is told of each experiment that is recorded, and why the loop ends. */
    void (*note)(void *context, const char *topic, const char *text);
    /* Is told what must not be missed: a command's errors, and results that the log lacks. */
    void (*alert)(void *context, const char *text);
    void *context;
} Audience;

typedef struct {
    const RunFiles *files;
    const Strategy *strategy;
    LoopSettings settings;
    Names command;
    Audience audience;
} Plan;

/* No experiment outlives it. If a signal ended it, it fails and job_pool_signal says which. */
bool loop_run(const Plan *plan, const Runtime *runtime, Error *error);

#endif
