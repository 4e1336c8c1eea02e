#include "run/job_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal handler has no other way to leave word or to find the lifeline. */
static volatile sig_atomic_t caught, tug = -1;

/* The supervisors hear at once, even in the middle of a long fit. A second signal is fatal. */
static void recall(int signal_number)
{
    const int saved = errno;
    caught = signal_number;
    (void)!write(tug, "", 1);
    errno = saved;
}

static bool fail_to_start(Error *error)
{
    return FAIL(error, STATUS_DATA, "cannot start an experiment: %s; try a smaller --jobs",
                strerror(errno));
}

JobPool *job_pool_new(Error *error)
{
    JobPool *job_pool = allocate(1, sizeof *job_pool);
    if (pipe2(job_pool->lifeline, O_CLOEXEC) != 0) {
        fail_to_start(error);
        free(job_pool);
        return NULL;
    }
    tug = job_pool->lifeline[1];
    signal(SIGCHLD, SIG_DFL);
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction handler = {.sa_handler = recall,
                                      .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction current;
        /* Under nohup, a hangup stays ignored. */
        if (sigaction(fatal[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN)
            sigaction(fatal[i], &handler, NULL);
    }
    return job_pool;
}

void job_pool_free(JobPool *job_pool)
{
    if (!job_pool)
        return;
    tug = -1;
    close(job_pool->lifeline[0]);
    close(job_pool->lifeline[1]);
    free(job_pool);
}

int job_pool_signal(void)
{
    return caught;
}

bool job_pool_start(JobPool *job_pool, const Launch *launch, Trial *trial, Error *error)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return fail_to_start(error);
    const pid_t supervisor = fork();
    if (supervisor == 0) {
        /* Only bgo may hold these ends, so that its death closes them. */
        tug = -1;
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
    job_pool->jobs[job_pool->count++] = (Job){*trial, supervisor, report[0]};
    *trial = (Trial){0};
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

bool job_pool_collect(JobPool *job_pool, bool wait, Trial *trial, SupervisorReport *report)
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
        *trial = job_pool->jobs[i].trial;
        job_pool->jobs[i] = job_pool->jobs[--job_pool->count];
        return true;
    }
    return false;
}
