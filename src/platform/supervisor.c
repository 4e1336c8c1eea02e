#include "platform/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"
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

static Text tail_of(Text text, size_t length)
{
    return text_after(text, text.length - MIN(length, text.length));
}

/* Returns only if it fails. */
static void become_command(const Launch *launch, int output, int errors)
{
    /* bgo ignores or handles these, and an ignored signal would stay so across exec. */
    static const int changed[] = {SIGPIPE, SIGXFSZ, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        signal(changed[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    unbind_thread();
    for (char **variable = launch->variables; *variable; variable++)
        putenv(*variable);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
        freopen("/dev/null", "r", stdin))
        execvp(launch->arguments[0], launch->arguments);
}

/* Returns 0, or the errno that kept the command from starting. */
static int start(Supervisor *supervisor, const Launch *launch)
{
    int output[2];
    int errors[2];
    int verdict[2];
    if (supervisor->watched[SIGNALS].fd < 0 || pipe2(output, O_CLOEXEC) != 0 ||
        pipe2(errors, O_CLOEXEC) != 0 || pipe2(verdict, O_CLOEXEC) != 0)
        return errno;
    supervisor->command = fork();
    if (supervisor->command < 0)
        return errno;
    int fault = 0;
    if (supervisor->command == 0) {
        become_command(launch, output[1], errors[1]);
        fault = errno;
        write_whole(verdict[1], (Text){(const char *)&fault, sizeof fault});
        _exit(EXIT_FAILURE);
    }
    close(output[1]);
    close(errors[1]);
    close(verdict[1]);
    supervisor->watched[OUTPUT] = (struct pollfd){.fd = output[0], .events = POLLIN};
    supervisor->watched[ERRORS] = (struct pollfd){.fd = errors[0], .events = POLLIN};
    return read(verdict[0], &fault, sizeof fault) > 0 ? fault : 0;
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
    char *word = NULL;
    size_t room = 0;
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "r");
        if (!list)
            continue;
        while (getdelim(&word, &room, ' ', list) > 0) {
            const pid_t child = (pid_t)strtol(word, NULL, 10);
            if (child <= 0)
                continue;
            signal_strays(child, group, signal_number);
            if (getpgid(child) != group)
                kill(child, signal_number);
        }
        fclose(list);
    }
    free(word);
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

static void write_down_output(const Supervisor *supervisor, SupervisorReport *report)
{
    const Text line = last_line(buffer_text(&supervisor->tails[OUTPUT]));
    report->line_unfit = line.length > LONGEST_RESULT || memchr(line.bytes, '\0', line.length);
    if (!report->line_unfit)
        memcpy(report->line, line.bytes, line.length);
    const Text errors = tail_of(buffer_text(&supervisor->tails[ERRORS]), COMPLAINT_KEPT);
    for (size_t i = 0, kept = 0; i < errors.length; i++)
        if (errors.bytes[i])
            report->errors[kept++] = errors.bytes[i];
}

static void watch(Supervisor *supervisor, double timeout, SupervisorReport *report)
{
    double deadline = seconds_now() + timeout;
    while (!supervisor->exited && !supervisor->recalled && seconds_now() < deadline)
        attend(supervisor, deadline - seconds_now());
    const bool exited = supervisor->exited;
    deadline = seconds_now() + (exited ? linger_seconds : 0);
    while (supervisor->watched[OUTPUT].fd >= 0 && !supervisor->recalled && seconds_now() < deadline)
        attend(supervisor, deadline - seconds_now());
    attend(supervisor, 0);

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

void supervisor_main(const Launch *launch, int lifeline, int report_to)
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

    Supervisor supervisor = {0};
    supervisor.watched[LIFELINE] = (struct pollfd){.fd = lifeline, .events = POLLIN};
    supervisor.watched[SIGNALS] =
        (struct pollfd){.fd = signalfd(-1, &awaited, SFD_CLOEXEC | SFD_NONBLOCK), .events = POLLIN};
    SupervisorReport report = {.ending = ENDING_UNSTARTED, .code = start(&supervisor, launch)};
    if (report.code == 0)
        watch(&supervisor, launch->timeout, &report);
    else if (supervisor.command > 0)
        waitpid(supervisor.command, NULL, 0);
    write_whole(report_to, (Text){(const char *)&report, sizeof report});
    _exit(EXIT_SUCCESS);
}
