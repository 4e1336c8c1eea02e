/* What long computations borrow from their caller: threads, scratch memory, and a monitor. */
#ifndef BGO_PLATFORM_RUNTIME_H
#define BGO_PLATFORM_RUNTIME_H

#include "base/error.h"
#include "base/memory.h"

/* Either function may be NULL. `progress` is called on the first thread only. */
typedef struct {
    void (*warn)(void *context, const char *message);
    void (*progress)(void *context, const char *stage, double share);
    void *context;
} Monitor;

typedef struct Team Team;

typedef struct {
    size_t threads;
    Scratch *scratch; /* one for each thread; the caller's is the first */
    Monitor monitor;
    Team *team; /* NULL in a runtime made inside a task */
} Runtime;

typedef struct {
    size_t index;
    Scratch *scratch;
    Error *error;
} Worker;

/* Does one of a job's tasks, or sets `worker->error` and returns false. */
typedef bool Task(void *job, size_t task, const Worker *worker);

/* With 0 threads, uses as many as OpenMP would. OpenBLAS or a ulimit may allow fewer. */
Runtime *runtime_new(size_t threads, Monitor monitor);
void runtime_free(Runtime *runtime);

/* A silent, single-threaded runtime for work inside a task. It owns nothing. */
Runtime runtime_within(const Worker *worker);

void runtime_warn(const Runtime *runtime, const char *format, ...) PRINTF_LIKE(2);
void runtime_progress(const Runtime *runtime, const char *stage, double share);

/* Runs tasks 0 to count - 1 on all threads, reporting progress if `stage` is not NULL. Scratch
 * that a task takes is given back for it. The error is that of the first task that fails, as on
 * one thread; `error` may be NULL if none can. */
bool run_tasks(const Runtime *runtime, const char *stage, size_t count, Task *task, void *job,
               Error *error);

/* Seconds on a clock that never goes back. */
double seconds_now(void);

#endif
