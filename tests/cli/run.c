/* bgo run: the loop, its goals, and when it stops. */
#include "cli/loop.h"

#define REACTION "bgo run log.csv candidates.csv "

TEST(it_finds_the_peak_and_prints_the_best_row)
{
    write_peak();
    ck_assert_str_eq(output_of(RUN "--budget 15 -- " PEAK), "x,y\n27,1000\n");
    assert_peak_log(15);
    ck_assert_str_eq(output_of("LC_ALL=C ls -A"), "log.csv\npeak.sh\nx.csv\n");
}

TEST(a_run_in_stages_is_the_same_as_one_and_a_spent_budget_runs_nothing)
{
    write_peak();
    output_of(RUN "--budget 8 --threads 2 -- " PEAK " && mv log.csv whole.csv");
    output_of("for n in 2 5 8; do " RUN "--budget $n --threads 1 -- " PEAK "; done");
    output_of(RUN "--budget 8 -- touch ran && ! test -e ran");
    ck_assert_str_eq(read_file("log.csv"), read_file("whole.csv"));
}

TEST(it_runs_what_suggest_puts_first)
{
    copy_examples();
    const char *first = output_of("bgo suggest runs.csv candidates.csv --maximize yield --top 1");
    output_of("bgo run runs.csv candidates.csv --maximize yield --budget 25 -- sh reaction.sh");
    static const char *const settings[] = {"temperature", "catalyst", "hours", "solvent"};
    for (size_t i = 0; i < 4; i++)
        ck_assert_str_eq(csv_text(read_file("runs.csv"), 24, settings[i]),
                         csv_text(first, 0, settings[i]));
}

TEST(it_stops_when_no_candidate_is_left)
{
    write_peak();
    ck_assert_str_eq(output_of(RUN "--budget 9 -j 2 --where 'x <= 5' -- " PEAK), "x,y\n5,516\n");
    assert_peak_log(5);
    const Outcome none = shell("rm log.csv; " RUN "--budget 9 --where 'x < 0' -- " PEAK);
    ck_assert_int_eq(none.status, 3);
    ck_assert_str_eq(none.out, "x,y\n");
}

TEST_EACH(it_stops_at_the_first_result_that_is_good_enough, 3)
{
    static const struct {
        const char *goal;
        double low, high;
    } cases[] = {{"--maximize y --stop-at 999", 999, 1000},
                 {"--minimize y --stop-at 375", 0, 375},
                 {"--match y=600 --stop-at 40", 560, 640}};
    write_peak();
    output_of("bgo run log.csv x.csv %s -- " PEAK, cases[_i].goal);
    const char *log = read_file("log.csv");
    for (size_t row = 0; row < csv_rows(log); row++) {
        const double y = csv_number(log, row, "y");
        ck_assert((y >= cases[_i].low && y <= cases[_i].high) == (row + 1 == csv_rows(log)));
    }
}

TEST(a_result_that_breaks_a_limit_does_not_stop_it)
{
    write_peak();
    write_file("log.csv", "x,y,z\n1,50,0\n");
    const char *best =
        output_of(RUN "--require 'z > 1' --stop-at 5 -- echo '{\"y\": 7, \"z\": 2}'");
    ck_assert_uint_eq(csv_rows(read_file("log.csv")), 2);
    ck_assert_str_eq(csv_text(best, 0, "y"), "7");
}

TEST(patience_counts_from_the_last_improvement_across_runs)
{
    write_peak();
    write_file("next.sh", "echo >> count; echo 1 2 1 5 5 4 3 9 9 | cut -d' ' -f$(wc -l < count)");
    output_of(RUN "--patience 3 --budget 5 -- sh next.sh");
    for (int again = 0; again < 2; again++) {
        const char *best = output_of(RUN "--patience 3 -- sh next.sh");
        ck_assert_uint_eq(csv_rows(read_file("log.csv")), 7);
        ck_assert_str_eq(csv_text(best, 0, "x"), csv_text(read_file("log.csv"), 3, "x"));
    }
}

TEST(it_stops_when_little_is_expected_or_time_is_up)
{
    write_peak();
    assert_contains(shell(RUN "--stop-below 1e9 -v -- " PEAK).err, "reaches --stop-below");
    assert_peak_log(3);
    output_of(RUN "--time 1s -- sh -c 'sleep 1; " PEAK "'");
    assert_peak_log(4);
}

TEST(several_goals_give_the_front_of_rows_that_meet_the_limits)
{
    write_file("x.csv", "x\n1\n2\n3\n4\n5\n6\n");
    write_file("all.sh", "set -- 1,1,0 5,2,0 4,3,0 6,4,0 9,1,7 7,9,0; shift $((BGO_x - 1))\n"
                         "IFS=,; printf '{\"y\": %s, \"c\": %s, \"p h\": %s}' $1\n");
    static const char goals[] = "--minimize c --require '`p h` < sqrt(4e0) and y > -pi' --budget 6";
    ck_assert_str_eq(output_of(RUN "%s -- sh all.sh", goals),
                     "x,y,c,p h\n6,7,9,0\n4,6,4,0\n2,5,2,0\n1,1,1,0\n");
    ck_assert_str_eq(output_of(RUN "%s --weights 1,1 -- false", goals), "x,y,c,p h\n2,5,2,0\n");
    ck_assert_str_eq(output_of(RUN "%s --weights 1,0 -- false", goals), "x,y,c,p h\n6,7,9,0\n");
    assert_refused(1, "no best row", RUN "--require 'c > 100' --budget 6 -o best.csv -- false");
    output_of("! test -e best.csv");
}

TEST_EACH(a_boundary_is_mapped, 2)
{
    static const char *const lines[] = {
        "--boundary y -- sh -c '[ $BGO_x -gt 13 ] && echo passed || echo failed'",
        "--boundary y=13.5 -- echo {x}"};
    write_peak();
    const char *rows = output_of("bgo run log.csv x.csv --budget 16 %s", lines[_i]);
    ck_assert_uint_eq(csv_rows(rows), 16);
    assert_contains(rows, _i ? "\n13,13\n" : "\n13,failed\n");
    assert_contains(rows, _i ? "\n14,14\n" : "\n14,passed\n");
}

TEST(descriptors_and_tpe_and_piped_candidates_work_at_every_step)
{
    copy_examples();
    write_file("solvents.csv", "solvent,boils\nDMF,153\nTHF,66\ntoluene,111\nethanol,78\n");
    const Outcome outcome =
        shell("cat candidates.csv | bgo run log.csv - --maximize yield --model tpe -v "
              "--descriptors solvent=solvents.csv --budget 8 -j 2 -- sh reaction.sh");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "described");
    assert_contains(outcome.err, "8/8");
    ck_assert_uint_eq(csv_rows(read_file("log.csv")), 8);
}

TEST_EACH(a_plate_shares_a_value_and_finishes_before_the_next, 2)
{
    copy_examples();
    output_of(REACTION "--maximize yield --batch 4 --same temperature --budget 10 %s -- sh -c "
                       "'echo $(($(wc -l < log.csv) - 1)) >> seen; sh reaction.sh'",
              _i ? "-j 3" : "");
    ck_assert_str_eq(read_file("seen"), "4\n4\n4\n4\n8\n8\n8\n8\n10\n10\n");
    const char *log = read_file("log.csv");
    for (size_t row = 0; row < 10; row++)
        ck_assert_str_eq(csv_text(log, row, "temperature"),
                         csv_text(log, row / 4 * 4, "temperature"));
}

TEST(jobs_run_side_by_side_and_never_more)
{
    write_peak();
    write_file("meet.sh", "mkdir on.$BGO_x; echo on.* | wc -w >> crowd\n"
                          "until [ $(wc -l < crowd) -ge 3 ]; do sleep 0.02; done\n"
                          "rmdir on.$BGO_x; " PEAK);
    output_of(RUN "--budget 10 -j 3 --timeout 1m -- sh meet.sh");
    assert_peak_log(10);
    ck_assert_str_eq(output_of("sort -n crowd | tail -n 1"), "3\n");
}

TEST(closed_streams_neither_swallow_the_answer_nor_end_the_run)
{
    write_peak();
    assert_refused(1, "standard output: cannot write", RUN "--budget 1 -- " PEAK " >&-");
    output_of(RUN "--budget 4 -v -o best.csv -- " PEAK " <&- >&- 2>&-");
    assert_peak_log(4);
}

TEST(a_warning_is_given_once)
{
    write_peak();
    write_file("log.csv", "x,y\n1,NaN\n");
    const Outcome outcome = shell(RUN "--budget 7 -- " PEAK);
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_uint_eq(occurrences(outcome.err, "counts as a failed"), 1);
}

TEST(what_makes_no_sense_is_refused_before_anything_runs_or_is_written)
{
    static const struct {
        int status;
        const char *message, *arguments;
    } cases[] = {
        {2, "say when to stop", "--maximize y"},
        {2, "name the target", "--budget 3"},
        {2, "add --batch", "--maximize y --budget 3 --same x"},
        {2, "one target's units", "--maximize y --minimize z --stop-at 1"},
        {2, "is a distance", "--match y=1 --stop-at -1"},
        {2, "seeks no optimum", "--boundary y --patience 3"},
        {2, "seeks no optimum", "--boundary y --stop-below 3"},
        {2, "cannot join other goals", "--boundary y --maximize z --budget 3"},
        {2, "does not suit", "--maximize y --model tpe --acq kg --budget 3"},
        {2, "not a duration", "--maximize y --time 1h30"},
        {2, "not a duration", "--maximize y --budget 3 --timeout 0"},
        {2, "one of the inputs", "--maximize y --budget 3 -o ./log.csv"},
        {2, "one of the inputs", "--maximize y --budget 3 -o x.csv"},
        {1, "no column \"w\"", "--maximize y --budget 3 --log w"},
    };
    write_peak();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(cases[i].status, cases[i].message, "bgo run log.csv x.csv %s -- touch ran",
                       cases[i].arguments);
        ck_assert_str_eq(output_of("LC_ALL=C ls -A"), "peak.sh\nx.csv\n");
    }
    assert_refused(2, "the command is missing", RUN "--budget 3");
    assert_refused(2, "give a candidate file", "bgo run log.csv --maximize y --budget 3 -- true");
    assert_refused(2, "ordinary file", "bgo run - x.csv --maximize y --budget 3 -- true");
    assert_refused(2, "is the log", RUN "--budget 3 -- true >> log.csv");
}

TEST(a_named_pipe_serves_every_step)
{
    write_peak();
    output_of("mkfifo f; cat x.csv > f & bgo run log.csv f --maximize y --budget 3 -- " PEAK);
    assert_peak_log(3);
}

/* The display in the man page that has this text. */
static const char *display_with(const char *text)
{
    return output_of(
        "awk -v text='%s' '/^\\.Ed/ { if (index(lines, text)) printf \"%%s\", lines }"
        "{ sub(/\\\\e$/, \"\\\\\"); lines = lines $0 \"\\n\" } /^\\.Bd/ { lines = \"\" }'"
        " \"$ROOT/man/bgo-run.1\"",
        text);
}

static void assert_24_yields(const char *path)
{
    const char *log = read_file(path);
    ck_assert_uint_eq(csv_rows(log), 24);
    for (size_t row = 0; row < 24; row++)
        assert_between(csv_number(log, row, "yield"), 0, 92);
}

TEST_EACH(the_cluster_examples_work_with_local_stand_ins, 2)
{
    copy_examples();
    write_file("srun", "#!/bin/sh\necho >> calls; shift 2; exec \"$@\"\n");
    write_file("ssh",
               "#!/bin/sh\necho >> calls; shift 3; exec env -i PATH=\"$PATH\" sh -c \"$*\"\n");
    output_of("chmod +x srun ssh && PATH=$PWD:$PATH && %s", display_with(_i ? "- ssh" : "- srun"));
    assert_24_yields("log.csv");
    ck_assert_uint_eq(strlen(read_file("calls")), 24);
}

TEST(the_makefile_example_works)
{
    copy_examples();
    write_file("Makefile", display_with("best.csv:"));
    output_of("unset MAKEFLAGS MAKELEVEL; make -s && make -q");
    assert_24_yields("log.csv");
    ck_assert_uint_eq(csv_rows(read_file("best.csv")), 1);
}

TEST(the_cron_example_works_and_is_silent)
{
    output_of("mkdir lab && cp \"$ROOT\"/data/* lab");
    write_file("crontab", display_with("* * *"));
    for (int night = 0; night < 2; night++)
        ck_assert_str_eq(output_of("env -i PATH=\"$PATH\" \"$(head -n 1 crontab)\" "
                                   "sh -c \"$(tail -n 1 crontab | cut -d' ' -f6-)\""),
                         "");
    assert_24_yields("lab/log.csv");
    ck_assert_uint_eq(csv_rows(read_file("lab/best.csv")), 1);
}
