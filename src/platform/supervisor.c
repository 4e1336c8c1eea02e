#include "platform/job_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <omp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "platform/io.h"
#include "platform/runtime.h"

static const double grace_seconds = 5;  /* between SIGTERM and SIGKILL */
static const double linger_seconds = 2; /* for output to end after the command has */
static const double tick_seconds = 0.02;

enum { OUTPUT, ERRORS, SIGNALS, LIFELINE, WATCHED, STREAMS = SIGNALS };
enum { READ_SIZE = 1 << 16, TAIL_KEPT = 2 * LONGEST_RESULT };

typedef struct {
    pid_t command; /* also its process group */
    int status;
    bool exited, childless, recalled;
    struct pollfd watched[WATCHED]; /* a descriptor is -1 once it has nothing more to say */
    Buffer tails[STREAMS];
} Supervisor;

Text last_line(Text text)
{
    for (size_t end = text.length;;) {
        size_t start = end;
        while (start && text.bytes[start - 1] != '\n' && text.bytes[start - 1] != '\r')
            start--;
        const Text line = text_trim((Text){text.bytes + start, end - start});
        if (line.length || start == 0)
            return line;
        end = start - 1;
    }
}

/* The cores that bgo was given, noted before OpenMP can bind its first thread to one of them. */
static cpu_set_t given_cores;

static void note_cores(void)
{
    sched_getaffinity(0, sizeof given_cores, &given_cores);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_openmp)(void) = note_cores;

_Noreturn static void exit_unstarted(const Launch *launch, JobReport *report)
{
    report->ending = ENDING_UNSTARTED;
    snprintf(report->errors, sizeof report->errors, "cannot run %s: %s%s",
             launch->arguments.items[0], explain_errno(errno),
             errno == ENOENT ? " (for a script, check its #! line too)" : "");
    _exit(EXIT_SUCCESS);
}

/* Returns only if it fails. */
static void become_command(Launch *launch, int output, int errors)
{
    /* bgo ignores or handles these, and an ignored signal would stay so across exec. */
    static const int changed[] = {SIGPIPE, SIGXFSZ, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        signal(changed[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (omp_get_num_places())
        sched_setaffinity(0, sizeof given_cores, &given_cores);
    for (size_t i = 0; i < launch->variables.count; i++)
        putenv(launch->variables.items[i]);
    name_list_take(&launch->arguments, NULL);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
        freopen("/dev/null", "r", stdin))
        execvp(launch->arguments.items[0], launch->arguments.items);
}

static void drain(struct pollfd *stream, Buffer *tail)
{
    if (tail->length > 2 * (size_t)TAIL_KEPT) {
        memmove(tail->bytes, tail->bytes + tail->length - TAIL_KEPT, TAIL_KEPT);
        tail->length = TAIL_KEPT;
    }
    const ssize_t got = read(stream->fd, buffer_extend(tail, READ_SIZE), READ_SIZE);
    tail->length -= READ_SIZE - (size_t)MAX(got, 0);
    if (got <= 0)
        stream->fd = -1;
}

static void reap(Supervisor *supervisor)
{
    int status = 0;
    pid_t child = 0;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (child == supervisor->command) {
            supervisor->status = status;
            supervisor->exited = true;
        }
    }
    supervisor->childless = child < 0;
}

/* Deals with whatever happens next, waiting no longer than this. */
static void attend(Supervisor *supervisor, double seconds)
{
    struct pollfd *watched = supervisor->watched;
    if (poll(watched, WATCHED, (int)ceil(1000 * clamp(seconds, 0, 3600))) <= 0)
        return;
    for (size_t stream = 0; stream < STREAMS; stream++)
        if (watched[stream].revents)
            drain(&watched[stream], &supervisor->tails[stream]);
    if (watched[LIFELINE].revents) {
        supervisor->recalled = true;
        watched[LIFELINE].fd = -1;
    }
    struct signalfd_siginfo caught;
    while (watched[SIGNALS].revents && read(watched[SIGNALS].fd, &caught, sizeof caught) > 0)
        supervisor->recalled |= caught.ssi_signo != SIGCHLD;
    reap(supervisor);
}

/* Signals the descendants that have left the group, as setsid(1) and timeout(1) do. */
static void signal_strays(pid_t parent, pid_t group, int signal_number)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", (int)parent);
    glob_t lists = {0};
    glob(pattern, GLOB_NOSORT, NULL, &lists);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "r");
        for (pid_t child = 0; list && fscanf(list, "%d", &child) == 1 && child > 0;) {
            signal_strays(child, group, signal_number);
            if (getpgid(child) != group)
                kill(child, signal_number);
        }
        if (list)
            fclose(list);
    }
    globfree(&lists);
}

static void signal_all(const Supervisor *supervisor, bool strays, int signal_number)
{
    if (strays)
        signal_strays(getpid(), supervisor->command, signal_number);
    kill(-supervisor->command, signal_number);
}

static bool any_left(const Supervisor *supervisor, bool strays)
{
    return !supervisor->childless && (strays || kill(-supervisor->command, 0) == 0);
}

/* Gives up in the end on what cannot be killed, such as another user's process. */
static void end_processes(Supervisor *supervisor, bool strays)
{
    if (!any_left(supervisor, strays))
        return;
    const double began = seconds_now();
    signal_all(supervisor, strays, SIGTERM);
    signal_all(supervisor, strays, SIGCONT);
    while (any_left(supervisor, strays) && seconds_now() < began + 2 * grace_seconds) {
        if (seconds_now() > began + grace_seconds)
            signal_all(supervisor, strays, SIGKILL);
        attend(supervisor, tick_seconds);
    }
}

static void write_down_output(const Supervisor *supervisor, JobReport *report)
{
    const Text line = last_line(buffer_text(&supervisor->tails[OUTPUT]));
    report->line_unfit = line.length > LONGEST_RESULT || memchr(line.bytes, '\0', line.length);
    if (!report->line_unfit)
        memcpy(report->line, line.bytes, line.length);
    const Text errors = buffer_text(&supervisor->tails[ERRORS]);
    for (size_t i = errors.length - MIN(errors.length, COMPLAINT_KEPT), kept = 0; i < errors.length;
         i++)
        if (errors.bytes[i])
            report->errors[kept++] = errors.bytes[i];
}

static void watch(Supervisor *supervisor, double timeout, JobReport *report)
{
    double deadline = seconds_now() + timeout;
    while (!supervisor->exited && !supervisor->recalled && seconds_now() < deadline)
        attend(supervisor, deadline - seconds_now());
    const bool exited = supervisor->exited;
    deadline = seconds_now() + (exited ? linger_seconds : 0);
    while (supervisor->watched[OUTPUT].fd >= 0 && !supervisor->recalled && seconds_now() < deadline)
        attend(supervisor, deadline - seconds_now());
    attend(supervisor, 0);
    if (report->ending == ENDING_UNSTARTED)
        return;

    const bool complete = exited && supervisor->watched[OUTPUT].fd < 0;
    const int status = supervisor->status;
    report->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    report->ending = supervisor->recalled && !complete ? ENDING_RECALLED
                     : !exited                         ? ENDING_TIMED_OUT
                     : WIFEXITED(status)               ? ENDING_EXITED
                                                       : ENDING_KILLED;
    write_down_output(supervisor, report);
    /* A daemon that a finished command left behind, such as ssh's shared connection, is meant. */
    end_processes(supervisor, !complete);
}

void supervisor_main(Launch *launch, int lifeline, JobReport *report)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    /* With no terminal, a password prompt fails and does not stop the command for ever. */
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    int output[2];
    int errors[2];
    const int caught = signalfd(-1, &awaited, SFD_CLOEXEC | SFD_NONBLOCK);
    if (caught < 0 || pipe2(output, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC) != 0)
        exit_unstarted(launch, report);
    const pid_t command = fork();
    /* Both processes make the group, so that it is there whichever runs first. */
    if (command >= 0)
        setpgid(command, command);
    if (command == 0)
        become_command(launch, output[1], errors[1]);
    if (command <= 0)
        exit_unstarted(launch, report);
    close(output[1]);
    close(errors[1]);
    Supervisor supervisor = {
        .command = command,
        .watched = {
            {output[0], POLLIN}, {errors[0], POLLIN}, {caught, POLLIN}, {lifeline, POLLIN}}};
    watch(&supervisor, launch->timeout, report);
    _exit(EXIT_SUCCESS);
}
