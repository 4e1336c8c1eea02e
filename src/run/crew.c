#include "run/crew.h"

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

/* The keepers hear at once, even in the middle of a long fit. A second signal is fatal. */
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

Crew *crew_new(Error *error)
{
    Crew *crew = allocate(1, sizeof *crew);
    if (pipe2(crew->lifeline, O_CLOEXEC) != 0) {
        fail_to_start(error);
        free(crew);
        return NULL;
    }
    tug = crew->lifeline[1];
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
    return crew;
}

void crew_free(Crew *crew)
{
    if (!crew)
        return;
    tug = -1;
    close(crew->lifeline[0]);
    close(crew->lifeline[1]);
    free(crew);
}

int crew_signal(void)
{
    return caught;
}

bool crew_start(Crew *crew, const Launch *launch, Trial *trial, Error *error)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return fail_to_start(error);
    const pid_t keeper = fork();
    if (keeper == 0) {
        /* Only bgo may hold these ends, so that its death closes them. */
        tug = -1;
        close(crew->lifeline[1]);
        close(report[0]);
        for (size_t i = 0; i < crew->count; i++)
            close(crew->jobs[i].report);
        keeper_main(launch, crew->lifeline[0], report[1]);
    }
    const bool started = keeper > 0 || fail_to_start(error);
    close(report[1]);
    if (!started) {
        close(report[0]);
        return false;
    }
    crew->jobs[crew->count++] = (Job){*trial, keeper, report[0]};
    *trial = (Trial){0};
    return true;
}

/* A keeper that was killed has taken its command with it. */
static void read_report(const Job *job, KeeperReport *report)
{
    FILE *stream = allocated(fdopen(job->report, "r"));
    if (fread(report, sizeof *report, 1, stream) != 1)
        report->ending = ENDING_RECALLED;
    fclose(stream);
    waitpid(job->keeper, NULL, 0);
}

bool crew_collect(Crew *crew, bool wait, Trial *trial, KeeperReport *report)
{
    struct pollfd reports[MOST_JOBS];
    for (size_t i = 0; i < crew->count; i++)
        reports[i] = (struct pollfd){.fd = crew->jobs[i].report, .events = POLLIN};
    while (crew->count && poll(reports, crew->count, wait ? -1 : 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < crew->count; i++) {
        if (!reports[i].revents)
            continue;
        read_report(&crew->jobs[i], report);
        *trial = crew->jobs[i].trial;
        crew->jobs[i] = crew->jobs[--crew->count];
        return true;
    }
    return false;
}
