#include "platform/job_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/io.h"
#include "platform/process.h"

/* A signal handler has no other way to leave word or to find the pipe to the supervisors. */
static volatile sig_atomic_t caught;
static int lifeline[2];

/* The supervisors hear at once, even in the middle of a long fit. A second signal is fatal. */
static void recall(int signal_number)
{
    const int saved = errno;
    caught = signal_number;
    (void)!write(lifeline[1], "", 1);
    errno = saved;
}

static bool fail_to_start(Error *error)
{
    return FAIL(error, STATUS_DATA, "cannot start an experiment: %s", explain_errno(errno));
}

bool job_pool_prepare(Error *error)
{
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return fail_to_start(error);
    signal(SIGCHLD, SIG_DFL);
    process_catch_endings(recall, true);
    return true;
}

int job_pool_signal(void)
{
    return caught;
}

bool job_pool_start(JobPool *job_pool, Launch *launch, void *task, Error *error)
{
    JobReport *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED)
        return fail_to_start(error);
    const pid_t supervisor = fork();
    if (supervisor == 0) {
        /* Only bgo may hold this end, so that its death closes it. */
        close(lifeline[1]);
        supervisor_main(launch, lifeline[0], report);
    }
    if (supervisor < 0) {
        munmap(report, sizeof *report);
        return fail_to_start(error);
    }
    job_pool->jobs[job_pool->count++] = (Job){task, supervisor, report};
    return true;
}

void *job_pool_collect(JobPool *job_pool, bool wait, JobReport *report)
{
    int status = 0;
    /* Not every child is a job: bgo may have inherited some, as from <(...) in a shell. */
    for (pid_t child; job_pool->count && (child = waitpid(-1, &status, wait ? 0 : WNOHANG)) > 0;) {
        for (size_t i = 0; i < job_pool->count; i++) {
            const Job job = job_pool->jobs[i];
            if (job.supervisor != child)
                continue;
            *report = *job.report;
            /* A supervisor that was killed has taken its command with it. */
            if (status != 0)
                report->ending = ENDING_RECALLED;
            munmap(job.report, sizeof *report);
            job_pool->jobs[i] = job_pool->jobs[--job_pool->count];
            return job.task;
        }
    }
    return NULL;
}
