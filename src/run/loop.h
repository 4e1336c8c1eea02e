/* The closed loop: suggest, run, record, repeat. */
#ifndef BGO_RUN_LOOP_H
#define BGO_RUN_LOOP_H

#include "platform/rewrite.h"
#include "search/problem.h"

/* The prefix keeps it from being a feature in any command. */
#define REASON_COLUMN "bgo_reason"

/* The log, locked and made if it is missing, and the inputs that are read again at each step. */
typedef struct {
    StudyInputs inputs;
    StudySettings settings;
    const Runtime *runtime;
    Space *space; /* as it was at the start, or NULL */
    Lock lock;
    bool existed;       /* the log, perhaps empty */
    size_t header_size; /* of a log that was started here, or 0 */
} RunFiles;

/* Close them also after a failure. */
bool run_files_open(RunFiles *files, StudyInputs inputs, const StudySettings *settings,
                    const Runtime *runtime, Error *error);
void run_files_close(RunFiles *files);

/* The files as they are now. */
Study *run_files_study(const RunFiles *files, Error *error);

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
    void (*alert)(void *context, const char *prefix, const char *text);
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
bool loop_run(const Plan *plan, Error *error);

/* How far a campaign has come; see progress.c. Starts as {0}. */
typedef struct {
    bool has_looked;
    uint64_t front;     /* a hash of the best results at the last look */
    size_t improved_at; /* how many rows had finished when they were found */
} Progress;

/* Fails on a rule that means nothing for these goals. */
bool progress_suits(const LoopSettings *rules, const Goals *goals, Error *error);

/* Why no more should be started, or NULL. */
const char *progress_verdict(Progress *progress, const LoopSettings *rules, const Study *study);

/* The rows to show for a campaign, as an allocated array: the first that is best, the best
 * compromise, the Pareto front or, for a boundary, all that are measured. NULL on failure. */
RowId *progress_best_rows(const Study *study, const Strategy *strategy, const Runtime *runtime,
                          size_t *count, Error *error);

#endif
