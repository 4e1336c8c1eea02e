#include "platform/job_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/io.h"
#include "platform/process.h"

/* A signal handler has no other way to leave word or to find the lifeline. */
static volatile sig_atomic_t caught, lifeline_end = -1;

/* The supervisors hear at once, even in the middle of a long fit. A second signal is fatal. */
static void recall(int signal_number)
{
    const int saved = errno;
    caught = signal_number;
    (void)!write(lifeline_end, "", 1);
    errno = saved;
}

static bool fail_to_start(Error *error)
{
    return FAIL(error, STATUS_DATA, "cannot start an experiment: %s", explain_errno(errno));
}

JobPool *job_pool_new(size_t jobs, Error *error)
{
    /* To run out later would keep the log from being opened for the results. */
    enum { OTHER_FILES = 15 };
    if ((size_t)sysconf(_SC_OPEN_MAX) < jobs + OTHER_FILES) {
        error_set(error, STATUS_DATA, "--jobs %zu needs more open files; raise ulimit -n to %zu",
                  jobs, jobs + OTHER_FILES);
        return NULL;
    }
    JobPool *job_pool = allocate(1, sizeof *job_pool);
    if (pipe2(job_pool->lifeline, O_CLOEXEC) != 0) {
        fail_to_start(error);
        free(job_pool);
        return NULL;
    }
    lifeline_end = job_pool->lifeline[1];
    signal(SIGCHLD, SIG_DFL);
    process_catch_endings(recall, true);
    return job_pool;
}

void job_pool_free(JobPool *job_pool)
{
    if (!job_pool)
        return;
    lifeline_end = -1;
    close(job_pool->lifeline[0]);
    close(job_pool->lifeline[1]);
    free(job_pool);
}

int job_pool_signal(void)
{
    return caught;
}

bool job_pool_start(JobPool *job_pool, const Launch *launch, void *task, Error *error)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return fail_to_start(error);
    const pid_t supervisor = fork();
    if (supervisor == 0) {
        /* Only bgo may hold these ends, so that its death closes them. */
        lifeline_end = -1;
        close(job_pool->lifeline[1]);
        close(report[0]);
        for (size_t i = 0; i < job_pool->count; i++)
            close(job_pool->jobs[i].report);
        supervisor_main(launch, job_pool->lifeline[0], report[1]);
    }
    const bool started = supervisor > 0 || fail_to_start(error);
    close(report[1]);
    if (!started) {
        close(report[0]);
        return false;
    }
    job_pool->jobs[job_pool->count++] = (Job){task, supervisor, report[0]};
    return true;
}

/* A supervisor that was killed has taken its command with it. */
static void read_report(const Job *job, SupervisorReport *report)
{
    FILE *stream = allocated(fdopen(job->report, "r"));
    if (fread(report, sizeof *report, 1, stream) != 1)
        report->ending = ENDING_RECALLED;
    fclose(stream);
    waitpid(job->supervisor, NULL, 0);
}

void *job_pool_collect(JobPool *job_pool, bool wait, SupervisorReport *report)
{
    struct pollfd reports[MOST_JOBS];
    for (size_t i = 0; i < job_pool->count; i++)
        reports[i] = (struct pollfd){.fd = job_pool->jobs[i].report, .events = POLLIN};
    while (job_pool->count && poll(reports, job_pool->count, wait ? -1 : 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < job_pool->count; i++) {
        if (!reports[i].revents)
            continue;
        read_report(&job_pool->jobs[i], report);
        void *task = job_pool->jobs[i].task;
        job_pool->jobs[i] = job_pool->jobs[--job_pool->count];
        return task;
    }
    return NULL;
}
