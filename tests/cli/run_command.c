/* bgo run: what a command is given, and what is made of its output. */
#include <stdlib.h>

#include "cli/loop.h"

/* Runs a script on a second row, so that a failure is not the whole run's, and returns that row. */
static const char *row_after(const char *goals, const char *script)
{
    write_file("x.csv", "x\n1\n2\n");
    write_file("log.csv", "x,y,z,CO\n1,0,1,\n");
    write_file("script.sh", script);
    output_of("bgo run log.csv x.csv %s --budget 2 -- sh script.sh", goals);
    return strstr(read_file("log.csv"), "\n2,") + 1;
}

TEST(the_last_line_is_the_result_or_the_reason_for_none)
{
    static const char *const cases[][2] = {
        {"echo 1; echo ' 2.50 '; echo; echo", "2.50,,,"},
        {"printf '10%%\\r90%%\\r-1e-3\\r\\n'", "-1e-3,,,"},
        {"echo 85%", "85%,,,"},
        {"echo warning >&2; cat; printf 4", "4,,,"},
        {"head -c 30000000 /dev/zero | tee /dev/stderr; echo; echo 5", "5,,,"},
        {"echo '{\"Y\": 0.30000000000000004, \"z\": \"=a,b\", \"Co\": 1, \"x\": 9}'",
         "0.30000000000000004,\"'=a,b\",,"},
        {"echo '{\"z\": NaN, \"a\": [-Infinity, nan], \"CO\": \"NaN \\\" inf\", \"y\": 2}'",
         "2,NaN,\"NaN \"\" inf\","},
        {"printf %s '{\"y\": 2, \"z\": \"a\\nb\", \"CO\": [1, true]}'", "2,a\\x0ab,\"[1,true]\","},
        {"printf %s '{\"y\": 2, \"z\": \"\\udce9\\udce9\\ud83e\\uddea\"}'",
         "2,\\udce9\\udce9\U0001F9EA,,"},
        {"echo '{\"y\":NaN}'",
         "failed,,,\"no number for y in the last line of output: {\"\"y\"\":NaN}\""},
        {"echo 7; echo first >&2; echo 'no \"pump\"' >&2; exit 3",
         "failed,,,\"exit status 3: no \"\"pump\"\"\""},
        {"printf '\\033[2J\\377\\0!' >&2; exit 1", "failed,,,exit status 1: \\x1b[2J?!"},
        {"echo 7; kill -9 $$", "failed,,,killed by signal 9 (Killed)"},
        {"true", "failed,,,no output"},
        {"echo nan", "failed,,,no number for y in the last line of output: nan"},
        {"echo 1e999", "failed,,,no number for y in the last line of output: 1e999"},
        {"echo running", "failed,,,no number for y in the last line of output: running"},
        {"echo 1 234", "failed,,,no number for y in the last line of output: 1 234"},
        {"echo 3,5", "failed,,,\"no number for y in the last line of output: 3,5\""},
        {"echo {} 1", "failed,,,invalid JSON in the last line of output: {} 1"},
        {"echo {}", "failed,,,no key y in the last line of output: {}"},
        {"printf '1\\0002'", "failed,,,\"the last line of output is too long, or is not text\""},
        {"head -c 500000 /dev/zero | tr '\\0' 0",
         "failed,,,\"the last line of output is too long, or is not text\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_str_eq(row_after("--maximize y", cases[i][0]), formatted("2,%s\n", cases[i][1]));
}

TEST(several_results_come_as_an_object)
{
    static const char two[] = "--maximize y --minimize z";
    ck_assert_str_eq(row_after(two, "echo '{\"z\": 2, \"y\": \"1\"}'"), "2,1,2,,\n");
    ck_assert_str_eq(row_after(two, "echo '{\"z\": null, \"y\": 1}'"), "2,1,,,\n");
    assert_contains(row_after(two, "echo 1"), "2,failed,failed,,no JSON object");
    assert_contains(row_after(two, "echo '{\"y\": 1}'"), "no key z");
    assert_contains(row_after(two, "echo '{\"y\": 1, \"z\": [2]}'"), "no number for z");
    assert_contains(row_after(two, "echo '{\"y\": 1e999, \"z\": 2}'"), "no number for y");
    assert_contains(row_after(two, "echo '{\"y\": 1, \"z\": 2, \"y\": 3}'"), "two keys y");
    assert_contains(row_after(two, "echo '{\"y\": null, \"z\": null}'"), "every result is null");
    static const char noisy[] = "--maximize y --noise-column z";
    ck_assert_str_eq(row_after(noisy, "echo '{\"y\": 3, \"z\": 0.5}'"), "2,3,0.5,,\n");
    ck_assert_str_eq(row_after(noisy, "echo '{\"y\": 3, \"z\": NaN}'"), "2,3,,,\n");
    ck_assert_str_eq(row_after(noisy, "echo '{\"y\": 3, \"z\": null}'"), "2,3,,,\n");
    assert_contains(row_after(noisy, "echo '{\"y\": 3, \"z\": -1}'"), "no standard deviation");
    ck_assert_str_eq(row_after("--boundary y", "echo '=1+1'"), "2,'=1+1,,,\n");
    assert_contains(row_after("--boundary y", "echo pending"), "no label for y");
}

TEST(a_command_that_only_fails_stops_the_run_and_shows_its_error)
{
    write_peak();
    const Outcome outcome =
        shell(RUN "--budget 30 -- sh -c 'seq 99 >&2; echo no pump >&2; exit 4'");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "bgo: 99\nbgo: no pump\nbgo: every experiment failed (5 of them)");
    ck_assert_uint_eq(occurrences(outcome.err, "\n"), 11);
    ck_assert_uint_eq(occurrences(read_file("log.csv"), "failed,exit status 4: no pump\n"), 5);
    assert_refused(1, "exit status 1", "rm log.csv; " RUN "--budget 2 -- false");
}

TEST(quick_failures_do_not_stop_a_run_whose_slow_experiment_succeeds)
{
    write_peak();
    write_file("slow.sh", "mkdir first || exit 1\n"
                          "until [ $(grep -c failed log.csv) -ge 5 ]; do sleep 0.02; done; echo 1");
    output_of(RUN "--budget 12 -j 2 --timeout 1m -- sh slow.sh");
    ck_assert_uint_eq(occurrences(read_file("log.csv"), "failed"), 11);
}

TEST(a_command_that_cannot_start_is_no_failed_experiment)
{
    write_peak();
    assert_refused(1, "put ./ before it", RUN "--budget 2 -- peak.sh");
    assert_refused(1, "Permission denied", RUN "--budget 2 -- ./peak.sh");
    assert_refused(1, "a word of its own", RUN "--budget 2 -- '" PEAK "'");
    output_of("! test -e log.csv");
    write_file("bad", "#!/no/such/shell\n");
    assert_refused(1, "check its #! line", "chmod +x bad; " RUN "--budget 2 -- ./bad");
    output_of(RUN "--budget 2 -- " PEAK);
    assert_peak_log(2);
}

static const char *arguments_for(const char *candidates, const char *options, const char *words)
{
    write_file("x.csv", candidates);
    write_file("show.sh",
               "printf '<%s>' \"$@\" > got; env | grep ^BGO_ | LC_ALL=C sort > env; echo 1");
    output_of("rm -f log.csv; " RUN "--budget 1 %s -- sh show.sh %s", options, words);
    return read_file("got");
}

TEST(values_reach_the_command_as_text_and_never_as_code)
{
    static const char candidates[] = "x,T (K),name\n-5,007,\"a 'b'; $(touch hit) {x}\"\n";
    ck_assert_str_eq(arguments_for(candidates, "", "{x} -t={X}/'{T (K)}' {name} ''"),
                     "<-5><-t=-5/007><a 'b'; $(touch hit) {x}><>");
    ck_assert_str_eq(read_file("env"),
                     "BGO_T__K_=007\nBGO_name=a 'b'; $(touch hit) {x}\nBGO_x=-5\n");
    ck_assert_str_eq(arguments_for(candidates, "", "'{{x}} ${x} {} {2} {a b} {\"k\":{x}} {x:-9}{'"),
                     "<{x} ${x} {} {2} {a b} {\"k\":-5} -5{>");
    output_of("rm log.csv; " RUN "--budget 1 -- sh -c 'printf %%s {name:q} > got; echo 1'");
    ck_assert_str_eq(read_file("got"), "a 'b'; $(touch hit) {x}");
    output_of("! test -e hit");
}

TEST(numbers_reach_the_command_with_a_point_and_labels_as_typed)
{
    ck_assert_str_eq(arguments_for("x;a;b;c\n0,50;1.234,5;85%;2,4-D\n", "", "{x} {a} {b} {c}"),
                     "<0.50><1234.5><85><2,4-D>");
    ck_assert_str_eq(
        arguments_for("x,n\n1,\"64,32\"\n2,\"64,16\"\n", "--categorical n --where 'x < 2'", "{n}"),
        "<64,32>");
}

TEST(a_slip_in_a_name_is_refused)
{
    write_file("x.csv", "rate,note\n1,a\n2,a\n");
    assert_refused(2, "did you mean \"rate\"?", RUN "--budget 1 -- echo {rat}");
    write_file("log.csv", "rate,y\n");
    assert_refused(1, "no column \"note\" to record", RUN "--budget 1 -- echo {note}");
    assert_contains(shell(RUN "--budget 1 -- echo 1").err, "so the command is not given it");
    output_of(RUN "--budget 2 --ignore note -- echo 1");
}

TEST(names_that_would_share_a_variable_do_not)
{
    write_file("x.csv", "a b,a_b\n1,2\n");
    const Outcome outcome = shell(RUN "--budget 1 -- printenv BGO_a_b");
    assert_contains(outcome.err, "\"a b\" is given only as {a b}");
    ck_assert_str_eq(outcome.out, "a b,a_b,y\n1,2,2\n");
}

TEST(a_label_does_not_become_an_option_unasked)
{
    static const char candidates[] = "x\n--force\n";
    write_file("x.csv", "x\nmild\n--force\n");
    assert_refused(1, "x.csv:3: column \"x\": \"--force\" would reach the command as an option",
                   RUN "--budget 1 -- echo {x}");
    write_file("x.csv", "x\nmild\n");
    assert_refused(1, "as an option",
                   RUN "--budget 2 -- sh -c 'echo --force >> x.csv; echo 1' sh {x}");
    ck_assert_str_eq(arguments_for(candidates, "", "--x={x} -- {x}"), "<--x=--force><--><--force>");
    ck_assert_str_eq(arguments_for(candidates, "--allow-options", "{x}"), "<--force>");
}

TEST(a_command_has_ordinary_signals_and_none_of_bgos_files)
{
    write_peak();
    write_file("probe.sh", "sh -c 'kill -PIPE $$'; a=$?; sh -c 'ulimit -c 0; kill -XFSZ $$'; b=$?\n"
                           "ls -l /proc/$$/fd > fds; echo $a.$b");
    ck_assert_str_eq(csv_text(output_of(RUN "--budget 1 -- sh probe.sh"), 0, "y"), "141.153");
    ck_assert_uint_eq(occurrences(read_file("fds"), ".csv"), 0);
}

TEST(a_command_may_use_every_core_though_openmp_binds_threads)
{
    output_of("OMP_PROC_BIND=true bgo run log.csv --param x=0:1 --maximize y --budget 2 -- nproc");
    assert_near(csv_number(read_file("log.csv"), 1, "y"), strtod(output_of("nproc"), NULL), 0);
}
