#include "base/runtime.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <omp.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/output.h"

enum { BLAS_BUFFER = 128 << 20 };

typedef struct {
    const Runtime *runtime;
    const char *stage;
    size_t count;
    Task *task;
    void *job;
    atomic_size_t next, first_failure;
    Error *error;
} Queue;

/* OpenBLAS reserves a buffer for each thread as it loads and one more in use, and if `ulimit -v`
 * forbids that, it tries for ever. This runs before any library has started, so without getenv. */
static void check_address_space(int count, char **arguments, char **environment)
{
    static const char variable[] = "OMP_NUM_THREADS=";
    (void)count;
    (void)arguments;
    struct rlimit limit;
    cpu_set_t cores;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
        sched_getaffinity(0, sizeof cores, &cores) != 0)
        return;
    size_t threads = (size_t)CPU_COUNT(&cores);
    for (; *environment; environment++)
        if (text_starts_with(text_of(*environment), variable))
            threads = MIN(threads, strtoul(*environment + strlen(variable), NULL, 10));
    const size_t bytes = (threads + 1) * BLAS_BUFFER;
    void *trial = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED) {
        write_whole(STDERR_FILENO, text_of("bgo: ulimit -v is too low: OpenBLAS reserves 128 MiB "
                                           "for each core; raise it, or set OMP_NUM_THREADS=1\n"));
        _exit(STATUS_DATA);
    }
    munmap(trial, bytes);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = check_address_space;

Runtime *runtime_new(size_t threads, Monitor monitor)
{
    Runtime *runtime = allocate(1, sizeof *runtime);
    runtime->threads = threads ? threads : (size_t)omp_get_max_threads();
    /* The serial flavour of OpenBLAS gives wrong results when threads call it at once. */
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL)
        runtime->threads = 1;
    /* Work is split above BLAS, in pieces that do not depend on the number of threads. */
    openblas_set_num_threads(1);
    gsl_set_error_handler_off();
    runtime->scratch = allocate(runtime->threads, sizeof *runtime->scratch);
    runtime->monitor = monitor;
    return runtime;
}

void runtime_free(Runtime *runtime)
{
    if (!runtime)
        return;
    for (size_t i = 0; i < runtime->threads; i++)
        scratch_release(&runtime->scratch[i]);
    free(runtime->scratch);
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

static void work(Queue *queue, size_t index)
{
    Error error;
    const Worker worker = {index, &queue->runtime->scratch[index], &error};
    const size_t depth = worker.scratch->depth;
    for (size_t task = queue->next++; task < queue->first_failure; task = queue->next++) {
        if (index == 0)
            runtime_progress(queue->runtime, queue->stage, (double)task / (double)queue->count);
        if (!queue->task(queue->job, task, &worker))
            record_failure(queue, task, &error);
        worker.scratch->depth = depth;
    }
}

bool run_tasks(const Runtime *runtime, const char *stage, size_t count, Task *task, void *job,
               Error *error)
{
    Queue queue = {runtime, stage, count, task, job, 0, count, error};
    const int threads = (int)MIN(runtime->threads, count);
    if (threads > 1) {
#pragma omp parallel num_threads(threads)
        work(&queue, (size_t)omp_get_thread_num());
    } else {
        work(&queue, 0);
    }
    return queue.first_failure == count;
}

double seconds_now(void)
{
    return omp_get_wtime();
}
