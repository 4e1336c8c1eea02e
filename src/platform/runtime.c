#include "platform/runtime.h"

#include <cblas.h>
#include <ctype.h>
#include <gsl/gsl_errno.h>
#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/process.h"

enum { KEPT_BYTES = 16 << 20, STACK_BYTES = 8 << 20 };

/* To start one thread. A job runs alone until it has taken as long as starting them all would. */
static const double seconds_to_start = 5e-5;

struct Team {
    double alone_until;
    size_t size; /* 0 until it has started */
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
        const bool ok = queue->task(queue->job, task, &worker);
        worker.scratch->depth = depth;
        if (ok)
            continue;
#pragma omp critical(record_failure)
        if (task < queue->first_failure) {
            queue->first_failure = task;
            if (queue->error)
                *queue->error = error;
        }
    }
}

/* What libgomp will ask for. Unless it is told, that is the default, which is ours to set. */
static size_t stack_bytes(void)
{
    static const char units[] = "BKMG";
    const char *given =
        getenv("OMP_STACKSIZE") ? getenv("OMP_STACKSIZE") : getenv("GOMP_STACKSIZE");
    char *rest = NULL;
    const size_t count = strtoul(given ? given : "", &rest, 10);
    rest += strspn(rest, " ");
    const char *unit = strchr(units, *rest ? toupper((unsigned char)*rest) : 'K');
    return count && unit ? count << 10 * (unit - units) : STACK_BYTES;
}

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void *wait_at_gate(void *id)
{
    *(pid_t *)id = gettid();
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    return NULL;
}

/* How many more threads the limits on processes and memory allow; libgomp would just exit. */
static size_t try_threads(size_t wanted)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes());
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    struct {
        pthread_t thread;
        pid_t id;
    } *tried = allocate(wanted, sizeof *tried);
    size_t count = 0;
    pthread_mutex_lock(&gate);
    while (count < wanted &&
           pthread_create(&tried[count].thread, NULL, wait_at_gate, &tried[count].id) == 0)
        count++;
    pthread_mutex_unlock(&gate);
    for (size_t i = 0; i < count; i++) {
        pthread_join(tried[i].thread, NULL);
        /* It counts against the limit for a moment longer. */
        while (tgkill(getpid(), tried[i].id, 0) == 0)
            sched_yield();
    }
    free(tried);
    return count;
}

/* Linux may queue a new or woken thread behind the first one, which then spins for milliseconds
 * as it waits for it. So the others keep off its core. To let them get that far, there is one
 * too many of them at first, which makes OpenMP sleep where it would spin. */
static void start_team(const Runtime *runtime)
{
    /* Near a limit, half of the room is left for the data and for commands. */
    const size_t possible = try_threads(runtime->threads);
    runtime->team->size = possible < runtime->threads ? 1 + possible / 2 : runtime->threads;
    cpu_set_t others;
    if (possible < runtime->threads || sched_getaffinity(0, sizeof others, &others) != 0 ||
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
        if (!runtime->team->size)
            start_team(runtime);
            /* A smaller team would end the spare threads, and a larger one start them again. */
#pragma omp parallel num_threads((int)runtime->team->size)
        if ((size_t)omp_get_thread_num() < count)
            work(&queue, (size_t)omp_get_thread_num(), HUGE_VAL);
    }
    return queue.first_failure == count;
}

double seconds_now(void)
{
    return omp_get_wtime();
}
