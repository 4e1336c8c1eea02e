/* bgo run: kills, interrupts, timeouts and overlapping runs. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/random.h"
#include "cli/loop.h"

/* In a process group of its own, as a shell with job control would start it. */
static pid_t start(const char *line)
{
    const char *whole = formatted("exec %s < /dev/null > out 2> err", line);
    const pid_t pid = fork();
    ck_assert_int_ge(pid, 0);
    if (pid == 0) {
        setpgid(0, 0);
        signal(SIGINT, SIG_DFL);
        signal(SIGHUP, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
        execl("/bin/sh", "sh", "-c", whole, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    setpgid(pid, pid);
    return pid;
}

static int finish(pid_t pid)
{
    int status = 0;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static void await_lines(const char *path, size_t count)
{
    while (access(path, F_OK) != 0 || occurrences(read_file(path), "\n") < count)
        poll(NULL, 0, 5);
}

/* Three processes that would last: the command, its child, and an orphan in another session. */
static void write_family(void)
{
    write_peak();
    write_file("family.sh", "sleep 100 & echo $! >> pids\n"
                            "(setsid sh -c 'echo $$ >> pids; exec sleep 100' &)\n"
                            "echo $$ >> pids; wait");
}

static void assert_all_gone(void)
{
    ck_assert_str_eq(output_of("for p in $(cat pids); do [ ! -e /proc/$p ] || echo $p; done"), "");
}

TEST_EACH(a_signal_ends_every_descendant_and_the_run_resumes, 3)
{
    const int signal_number = (const int[]){SIGINT, SIGTERM, SIGHUP}[_i];
    write_family();
    const pid_t run = start(RUN "--budget 5 -j 2 -- sh family.sh");
    await_lines("pids", 6);
    kill(-run, signal_number);
    ck_assert_int_eq(finish(run), -signal_number);
    assert_all_gone();
    assert_contains(read_file("err"), "the same command resumes");
    const char *left = read_file("log.csv");
    ck_assert_uint_eq(occurrences(left, ",running,"), 2);
    output_of(RUN "--budget 5 -j 2 -- " PEAK);
    assert_peak_log(5);
    for (size_t row = 0; row < 2; row++)
        ck_assert_str_eq(csv_text(read_file("log.csv"), row, "x"), csv_text(left, row, "x"));
}

TEST(a_timeout_ends_every_descendant_even_one_that_ignores_it)
{
    write_family();
    write_file("log.csv", "x,y\n1,1\n");
    output_of(RUN "--budget 2 --timeout 1 -- sh -c 'trap \"\" TERM; echo 5; sh family.sh'");
    assert_all_gone();
    assert_contains(read_file("log.csv"), ",failed,timed out after 1 s\n");
}

TEST(a_background_job_does_not_hold_up_or_outlive_its_experiment)
{
    write_peak();
    output_of(RUN "--budget 1 -- sh -c 'sleep 1000 & echo $! >> pids; " PEAK "'");
    output_of(RUN "--budget 2 -- sh -c 'sleep 1000 > /dev/null & echo $! >> pids; " PEAK "'");
    output_of(RUN "--budget 3 -- sh -c '(sleep 0.1; " PEAK ") & echo 0'");
    assert_all_gone();
    assert_peak_log(3);
}

TEST(a_killed_runs_experiments_end_before_the_next_run_starts_any)
{
    write_peak();
    write_file("tidy.sh", "trap 'sleep 0.5; echo ended >> story; exit' TERM\n"
                          "echo began >> story; sleep 100 & wait");
    const pid_t run = start(RUN "--budget 1 -- sh tidy.sh");
    await_lines("story", 1);
    kill(-run, SIGKILL);
    finish(run);
    output_of(RUN "--budget 1 -- sh -c 'echo resumed >> story; " PEAK "'");
    ck_assert_str_eq(read_file("story"), "began\nended\nresumed\n");
    assert_peak_log(1);
}

TEST(an_experiment_whose_supervisor_is_killed_is_not_a_failure)
{
    write_peak();
    assert_refused(1, "ended from outside",
                   RUN "--budget 3 -- sh -c 'kill -9 $PPID; sleep 0.3; touch survived'");
    output_of("sleep 0.5; ! test -e survived");
    output_of(RUN "--budget 3 -- " PEAK);
    assert_peak_log(3);
}

/* Asserts that a log is whole, and still has every result that it had before. */
static void assert_nothing_lost(const char *log, const char *before)
{
    ck_assert(log[strlen(log) - 1] == '\n');
    ck_assert_uint_le(occurrences(log, "running"), 4);
    size_t whole_rows = 0;
    for (int x = 1; x <= 40; x++) {
        const char *done = formatted("\n%d,%d,\n", x, peak_at(x));
        const char *running = formatted("\n%d,running,started by bgo run\n", x);
        ck_assert(strstr(log, done) || !strstr(before, done));
        ck_assert(strstr(log, done) || strstr(log, running) || !strstr(before, running));
        whole_rows += strstr(log, done) || strstr(log, running);
    }
    ck_assert_uint_eq(whole_rows, csv_rows(log));
}

TEST_EACH(kills_at_random_moments_lose_nothing, 4)
{
    static const char line[] =
        RUN "--budget 36 -j 4 -- sh -c 'grep -q ^$BGO_x,running log.csv || echo $BGO_x >> again; "
            "sleep 0.0$((BGO_x % 4)); " PEAK "'";
    write_peak();
    write_file("again", "");
    gsl_rng *random = random_new((uint64_t)_i);
    const char *log = "";
    size_t kills = 0;
    /* The moments grow later, so that a slow machine gets there too. */
    for (int status = -SIGKILL; status != 0; kills += status != 0) {
        const pid_t run = start(line);
        usleep((useconds_t)gsl_rng_uniform_int(random, 20000 + 2000 * kills));
        kill(kills % 2 ? run : -run, SIGKILL);
        status = finish(run);
        ck_assert_msg(status == 0 || status == -SIGKILL, "%s", read_file("err"));
        if (!*log && access("log.csv", F_OK) != 0)
            continue;
        const char *before = log;
        log = read_file("log.csv");
        assert_nothing_lost(log, before);
    }
    gsl_rng_free(random);
    ck_assert_uint_ge(kills, 3);
    assert_peak_log(36);
    ck_assert_str_eq(read_file("again"), "");
}

TEST(a_second_run_is_turned_away_under_any_name_for_the_log)
{
    write_peak();
    const pid_t run = start(RUN "--budget 6 -j 2 -- sh -c "
                                "'echo >> began; until [ -e go ]; do sleep 0.02; done; " PEAK "'");
    await_lines("began", 2);
    const char *log = read_file("log.csv");
    const char *message = formatted("another bgo run is using it (process %d)", (int)run);
    assert_refused(1, message, RUN "--budget 6 -- touch ran");
    assert_refused(1, message,
                   "ln -s log.csv link; bgo run link x.csv --maximize y --budget 6 -- touch ran");
    ck_assert_str_eq(read_file("log.csv"), log);
    output_of("! test -e ran && touch go");
    ck_assert_int_eq(finish(run), 0);
    assert_peak_log(6);
}

TEST(runs_that_race_for_a_new_log_run_each_experiment_once)
{
    write_peak();
    shell("for job in 1 2 3 4; do for try in 1 2 3 4; do " RUN "--budget $((3 * try)) -j 2 -- "
          "sh -c 'echo >> calls; " PEAK "'; done & done; wait");
    output_of(RUN "--budget 12 -- sh -c 'echo >> calls; " PEAK "'");
    assert_peak_log(12);
    ck_assert_uint_eq(strlen(read_file("calls")), 12);
}

TEST(a_child_that_bgo_inherits_is_not_taken_for_an_experiment)
{
    write_peak();
    write_file("slow.sh", ": > begun; while [ ! -e ended ]; do sleep 0.01; done; " PEAK);
    write_file("start.sh", "(while [ ! -e begun ]; do sleep 0.01; done; : > ended) &\n"
                           "exec " RUN "--budget 3 -- sh slow.sh\n");
    output_of("sh start.sh");
    assert_peak_log(3);
}
