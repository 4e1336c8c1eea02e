#include "platform/runtime.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/address_space.h"

enum { KEPT_BYTES = 16 << 20 };

/* To start one thread. A job runs alone until it has taken as long as starting them all would. */
static const double seconds_to_start = 5e-5;

struct Team {
    double alone_until;
    bool started;
};

typedef struct {
    const Runtime *runtime;
    const char *stage;
    size_t count;
    Task *task;
    void *job;
    atomic_size_t next, first_failure;
    Error *error;
} Queue;

/* Not omp_get_max_threads, which the way that OpenBLAS is loaded and set up can change. */
static size_t default_threads(void)
{
    const char *variable = getenv("OMP_NUM_THREADS");
    const long asked = variable ? strtol(variable, NULL, 10) : 0;
    return (size_t)(asked > 0 ? asked : omp_get_num_procs());
}

/* The serial flavour of OpenBLAS gives wrong results when threads call it at once. The others have
 * buffers for as many as they were built for. */
static size_t most_threads(void)
{
    static const char key[] = "MAX_THREADS=";
    const char *found = strstr(openblas_get_config(), key);
    return found && openblas_get_parallel() != OPENBLAS_SEQUENTIAL
               ? strtoul(found + strlen(key), NULL, 10)
               : 1;
}

Runtime *runtime_new(size_t threads, Monitor monitor)
{
    const size_t wanted = threads ? threads : default_threads();
    Runtime *runtime = allocate(1, sizeof *runtime);
    /* Work is split above BLAS, in pieces that do not depend on the number of threads. Which of
     * these OpenBLAS heeds depends on its flavour and version. */
    openblas_set_num_threads(1);
    omp_set_num_threads(1);
    runtime->threads = address_space_admit(MIN(wanted, most_threads()));
    gsl_set_error_handler_off();
    /* Each pick of a batch frees and takes megabytes, which should not be faulted in each time. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 4);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_TOP_PAD, KEPT_BYTES / 4);
    runtime->scratch = allocate(runtime->threads, sizeof *runtime->scratch);
    runtime->monitor = monitor;
    runtime->team = allocate(1, sizeof *runtime->team);
    if (!threads)
        runtime->team->alone_until = seconds_now() + (double)runtime->threads * seconds_to_start;
    return runtime;
}

void runtime_free(Runtime *runtime)
{
    if (!runtime)
        return;
    for (size_t i = 0; i < runtime->threads; i++)
        scratch_release(&runtime->scratch[i]);
    free(runtime->scratch);
    free(runtime->team);
    free(runtime);
}

Runtime runtime_within(const Worker *worker)
{
    return (Runtime){.threads = 1, .scratch = worker->scratch};
}

void runtime_warn(const Runtime *runtime, const char *format, ...)
{
    if (!runtime->monitor.warn)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    runtime->monitor.warn(runtime->monitor.context, message);
}

void runtime_progress(const Runtime *runtime, const char *stage, double share)
{
    if (stage && runtime->monitor.progress)
        runtime->monitor.progress(runtime->monitor.context, stage, share);
}

static void record_failure(Queue *queue, size_t task, const Error *error)
{
#pragma omp critical(record_failure)
    if (task < queue->first_failure) {
        queue->first_failure = task;
        if (queue->error)
            *queue->error = *error;
    }
}

static void work(Queue *queue, size_t index, double until)
{
    Error error;
    const Worker worker = {index, &queue->runtime->scratch[index], &error};
    const size_t depth = worker.scratch->depth;
    while (isinf(until) || seconds_now() < until) {
        const size_t task = queue->next++;
        if (task >= queue->first_failure)
            break;
        if (index == 0)
            runtime_progress(queue->runtime, queue->stage, (double)task / (double)queue->count);
        if (!queue->task(queue->job, task, &worker))
            record_failure(queue, task, &error);
        worker.scratch->depth = depth;
    }
}

/* Linux may queue a new or woken thread behind the first one, which then spins for milliseconds
 * as it waits for it. So the others keep off its core. To let them get that far, there is one
 * too many of them at first, which makes OpenMP sleep where it would spin. */
static void start_team(const Runtime *runtime)
{
    runtime->team->started = true;
    cpu_set_t others;
    if (sched_getaffinity(0, sizeof others, &others) != 0 ||
        (size_t)CPU_COUNT(&others) < runtime->threads)
        return;
    CPU_CLR((size_t)sched_getcpu(), &others);
#pragma omp parallel num_threads((int)runtime->threads + 1)
    if (omp_get_thread_num() > 0)
        sched_setaffinity(0, sizeof others, &others);
}

bool run_tasks(const Runtime *runtime, const char *stage, size_t count, Task *task, void *job,
               Error *error)
{
    Queue queue = {runtime, stage, count, task, job, 0, count, error};
    work(&queue, 0, runtime->threads > 1 && count > 1 ? runtime->team->alone_until : HUGE_VAL);
    if (queue.next < queue.first_failure) {
        if (!runtime->team->started)
            start_team(runtime);
            /* A smaller team would end the spare threads, and a larger one start them again. */
#pragma omp parallel num_threads((int)runtime->threads)
        if ((size_t)omp_get_thread_num() < count)
            work(&queue, (size_t)omp_get_thread_num(), HUGE_VAL);
    }
    return queue.first_failure == count;
}

void unbind_thread(void)
{
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int place = 0; place < omp_get_num_places(); place++) {
        const size_t count = (size_t)omp_get_place_num_procs(place);
        int *cores = allocate(count, sizeof *cores);
        omp_get_place_proc_ids(place, cores);
        for (size_t i = 0; i < count; i++)
            CPU_SET((size_t)cores[i], &all);
        free(cores);
    }
    if (CPU_COUNT(&all))
        sched_setaffinity(0, sizeof all, &all);
}

double seconds_now(void)
{
    return omp_get_wtime();
}
