/* bgo run: the log stays the user's own file. */
#include "cli/loop.h"

TEST(a_log_keeps_its_dialect_and_every_byte)
{
    static const struct {
        const char *before, *after;
    } cases[] = {
        {"x,y\n1.5, 7", "x,y,bgo_reason\n1.5, 7\n2.5,1.125,\n"},
        {"x,y\r1.5,7\r", "x,y,bgo_reason\r1.5,7\r2.5,1.125,\r"},
        {"y\tnote\tX\n7\t4\" wafer\t1.5\n",
         "y\tnote\tX\tbgo_reason\n7\t4\" wafer\t1.5\n1.125\t\t2.5\t\n"},
        {"\xEF\xBB\xBFsep=;\r\nOven "
         "2\r\n\r\nx;\"a;b\";y;;\r\n1,50;\"M\xFCller\r\n\";7;;\r\n;;;;\r\n",
         "\xEF\xBB\xBFsep=;\r\nOven "
         "2\r\n\r\nx;\"a;b\";y;bgo_reason;\r\n1,50;\"M\xFCller\r\n\";7;;\r\n"
         "2,5;;1,1250;;\r\n;;;;\r\n"},
        {"x;y\n1.5;7\n", "x;y;bgo_reason\n1.5;7\n2.5;1.1250;\n"},
        {"x,y\n\"1,5\",7\n", "x,y,bgo_reason\n\"1,5\",7\n\"2,5\",\"1,1250\",\n"},
        {"x,y\n1.5,7%\n", "x,y,bgo_reason\n1.5,7%\n2.5,1.125%,\n"},
        {"x,y,\n1.5,7,kept\n", "x,y,,bgo_reason\n1.5,7,kept\n2.5,1.125,,\n"},
        {"x,y\nx,y\n1.5,7\n", "x,y,bgo_reason\nx,y,bgo_reason\n1.5,7\n2.5,1.125,\n"},
        {"x,y\n1.5,7\n\xEF\xBB\xBFx,y\n\x1A",
         "x,y,bgo_reason\n1.5,7\nx,y,bgo_reason\n2.5,1.125,\n\x1A"},
        {"x,reason,y\n1.5,why,7\n", "x,reason,y,bgo_reason\n1.5,why,7\n2.5,,1.125,\n"},
    };
    write_file("x.csv", "x\n1.5\n2.5\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("log.csv", cases[i].before);
        output_of(RUN "--budget 2 -- sh -c 'test $BGO_x = 2.5 && echo 1.125'");
        ck_assert_str_eq(read_file("log.csv"), cases[i].after);
    }
}

TEST(a_possible_fraction_is_not_logged_as_a_percentage)
{
    write_file("x.csv", "x\n1\n2\n3\n");
    write_file("log.csv", "x,y\n1,45%\n2,60%\n");
    assert_refused(1, "log.csv:4: column \"y\": \"0.5\" could be a fraction",
                   RUN "--budget 3 -- echo 0.5");
    ck_assert_str_eq(read_file("log.csv"), "x,y,bgo_reason\n1,45%\n2,60%\n3,0.5,\n");
    write_file("log.csv", "x,y\n1,45%\n2,0.3%\n");
    output_of(RUN "--budget 3 -- echo 0.5");
    ck_assert_str_eq(read_file("log.csv"), "x,y,bgo_reason\n1,45%\n2,0.3%\n3,0.5%,\n");
}

TEST(one_bare_fraction_does_not_make_percentages_of_the_next)
{
    write_file("x.csv", "x\n1\n2\n3\n4\n5\n6\n");
    write_file("log.csv", "x,y,w\n1,45%,20%\n2,60%,30%\n");
    assert_refused(1, "could be a fraction",
                   RUN "--budget 6 --batch 3 -j 1 -- echo '{\"y\": 0.5, \"w\": 0.25}'");
    ck_assert_str_eq(output_of("tail -n +4 log.csv | cut -d, -f2,3"),
                     "0.5,0.25\n0.5,0.25\n0.5,0.25\n");
}

TEST(a_new_log_is_like_its_candidate_file)
{
    write_file("x.csv", "\xEF\xBB\xBFx;Y;name\r\n0,5;99;=cmd\r\n");
    output_of(": > log.csv; " RUN "--require 'z > 0' --budget 1 -- echo '{\"y\": {x}, \"z\": 1}'");
    ck_assert_str_eq(read_file("log.csv"),
                     "\xEF\xBB\xBFx;Y;name;z;bgo_reason\r\n0,5;0,5;'=cmd;1;\r\n");
}

TEST_EACH(a_log_keeps_its_encoding, 3)
{
    const char *encoding = (const char *[]){"windows-1252", "UTF-16", "UTF-16BE"}[_i];
    output_of("printf 'x,y\\né,1\\n' | iconv -f UTF-8 -t %s > log.csv", encoding);
    output_of("printf 'x\\né\\nü\\n' | iconv -f UTF-8 -t %s > x.csv", encoding);
    output_of(RUN "--encoding %s --budget 2 -- sh -c 'test $BGO_x = ü && echo 温 >&2; exit 1'",
              encoding);
    output_of("printf 'x,y,bgo_reason\\né,1\\nü,failed,exit status 1: %s\\n' | "
              "iconv -f UTF-8 -t %s | cmp - log.csv",
              _i ? "温" : "<U+6E29>", encoding);
}

TEST(a_result_is_kept_beside_text_that_the_encoding_lacks)
{
    write_file("log.csv", "x,y,note\n");
    output_of("bgo run log.csv --param x=1,2 --where 'x < 2' --maximize y --budget 1 "
              "--encoding windows-1252 -- echo '{\"y\": 5, \"note\": \"α é\"}'");
    ck_assert_str_eq(read_file("log.csv"), "x,y,note,bgo_reason\n1,5,<U+03B1> \xE9,\n");
}

/* Its reader holds a letter back in case an accent follows, and its writer a Japanese one. */
TEST_EACH(the_last_character_of_a_log_is_not_held_back, 2)
{
    const char *encoding = _i ? "EUC-JISX0213" : "windows-1258";
    const char *last = _i ? "か" : "a";
    output_of("printf 'y,x\\n,b%s' | iconv -f UTF-8 -t %s > log.csv", last, encoding);
    output_of("bgo run log.csv --maximize y --encoding %s --budget 1 -- sh -c "
              "'test {x} = b%s && echo 1'",
              encoding, last);
    ck_assert_str_eq(output_of("iconv -f %s -t UTF-8 log.csv", encoding),
                     formatted("y,x,bgo_reason\n1,b%s,\n", last));
}

TEST(a_log_that_could_not_be_written_back_is_refused)
{
    output_of("(printf '\\376\\377'; printf 'x,y\\n1,\\n2,\\n' | iconv -t UTF-16BE) > log.csv");
    assert_refused(1, "name the byte order",
                   "bgo run log.csv --maximize y --encoding UTF-16 --budget 1 -- touch ran");
    output_of("! test -e ran");
}

TEST_EACH(one_sheet_is_filled_in_place, 2)
{
    write_file("log.csv",
               "id,x, note,y\nA, 1 ,\"a, \"\"b\"\"\" ,NA\nB,2\n\nC,3,,30\nD,4,,running\n");
    output_of("bgo run log.csv %s --maximize y --budget 9 -j 2 -- echo {x}0",
              _i ? "./log.csv" : "");
    ck_assert_str_eq(read_file("log.csv"), "id,x, note,y,bgo_reason\nA, 1 ,\"a, \"\"b\"\"\" ,10,\n"
                                           "B,2,,20,\n\nC,3,,30\nD,4,,running\n");
}

TEST(only_a_dead_runs_rows_are_taken_up)
{
    write_file("x.csv", "x\n1\n2\n3\n4\n5\n");
    write_file("log.csv", "x,y,bgo_reason\n1,running,\n2,,\n3,running,started by bgo run\n"
                          "5,running,started by bgo run\n");
    const Outcome outcome = shell(RUN "--budget 9 --where 'x < 5' -- echo {x}");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "no longer a candidate; delete it: x=5");
    ck_assert_str_eq(read_file("log.csv"), "x,y,bgo_reason\n1,running,\n2,,\n3,3,\n"
                                           "5,running,started by bgo run\n4,4,\n");
}

TEST(a_dead_runs_row_is_not_run_once_it_has_been_ruled_out)
{
    static const char *const sources[] = {"x.csv", "--param x=1:2", "--param x=1,2,4",
                                          "--param x=1:4 --where 'x < 2.5'"};
    write_file("x.csv", "x\n1\n2\n4\n");
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        write_file("log.csv",
                   "x,y,bgo_reason\n3,running,started by bgo run\n2,running,started by bgo run\n");
        assert_contains(
            shell("bgo run log.csv %s --maximize y --budget 2 -- echo 7", sources[i]).err,
            "delete it: x=3");
        assert_contains(read_file("log.csv"), "\n3,running,started by bgo run\n2,7,\n");
        ck_assert_uint_eq(occurrences(read_file("log.csv"), ",7,"), 2);
    }
}

TEST(edits_during_an_experiment_are_kept_and_so_is_its_result)
{
    static const char *const cases[][2] = {
        {"echo 9,90,hand >> log.csv", "1,10\n2,20,,\n9,90,hand\n"},
        {"sed -i '2{h;d};3G;s/running,/running,hot/' log.csv", "2,20,hot,\n1,10\n"},
        {"sed -i 3d log.csv", "1,10\n2,20,,\n"},
        {"sed -i 's/running.*/21/' log.csv", "1,10\n2,21\n2,20,,\n"},
        {"sed -i s/^2/3/ log.csv", "1,10\n3,30,,\n2,20,,\n"},
        {"cp log.csv copy; setsid sh -c ': > log.csv; sleep 0.1; cat copy > log.csv' > /dev/null &"
         " while [ -s log.csv ] && [ $((i += 1)) -lt 100 ]; do sleep 0.01; done",
         "1,10\n2,20,,\n"},
    };
    write_file("x.csv", "x\n1\n2\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("log.csv", "x,y,note\n1,10\n");
        write_file("edit.sh", formatted("if [ $1 = 2 ]; then %s; fi; echo ${1}0", cases[i][0]));
        output_of(RUN "--budget 9 -- sh edit.sh {x}");
        ck_assert_str_eq(read_file("log.csv"), formatted("x,y,note,bgo_reason\n%s", cases[i][1]));
    }
}

/* The copy is from before the run, or from its first experiment. */
TEST_EACH(results_that_an_old_copy_wipes_out_are_put_back, 2)
{
    write_peak();
    write_file("old", "x,y\n");
    write_file("stale.sh", formatted("echo >> calls; case $(wc -l < calls) in 1) %s;;\n"
                                     "4) cp old log.csv;; esac; " PEAK,
                                     _i ? "cp log.csv old" : ":"));
    assert_refused(0, "was an old copy saved over it?", RUN "--budget 5 -- sh stale.sh");
    assert_peak_log(5);
    ck_assert_uint_eq(strlen(read_file("calls")), 5);
}

TEST(labels_with_commas_do_not_make_a_decimal_comma)
{
    write_file("x.csv", "x,n,k\n1,\"64,32\",85%\n2,\"64,32\",85%\n");
    output_of(RUN "--features x --budget 2 -- sh -c 'echo {n} {k} >> got; echo 1.125'");
    ck_assert_str_eq(read_file("got"), "64,32 85\n64,32 85\n");
    ck_assert_uint_eq(occurrences(read_file("log.csv"), ",\"64,32\",85%,1.1250,\n"), 2);
}

TEST(labels_with_commas_stay_apart_among_decimal_points)
{
    write_file("x.csv", "x,n\n0.5,\"64,3\"\n0.5,\"64,30\"\n1.5,\"64,3\"\n");
    const char *best = output_of(RUN "--categorical n --budget 9 --format json -- "
                                     "sh -c 'echo {x} {n} >> got; echo ${#BGO_n}.5'");
    ck_assert_str_eq(output_of("LC_ALL=C sort got"), "0.5 64,3\n0.5 64,30\n1.5 64,3\n");
    assert_contains(best, "{\"x\": 0.5, \"n\": \"64,30\", \"y\": 5.5}");
}

TEST(a_label_with_a_comma_is_resumed)
{
    write_file("x.csv", "n\n\"64,32\"\n\"8,4\"\n");
    write_file("log.csv", "n,y,bgo_reason\n\"8,4\",running,started by bgo run\n");
    output_of(RUN "--categorical n --budget 2 -- sh -c 'echo ${#BGO_n}'");
    ck_assert_str_eq(read_file("log.csv"), "n,y,bgo_reason\n\"8,4\",3,\n\"64,32\",5,\n");
}

TEST(settings_with_units_are_logged_and_passed_as_typed)
{
    write_file("x.csv", "dose;price;cold\n2,5 mg;$17,44;-20 °C\n10mg;$3;-5 °C\n0;$4;-5 °C\n");
    write_file("log.csv", "dose;price;cold;y;bgo_reason\n"
                          "10 mg;$3;-5 °C;running;started by bgo run\n");
    write_file("show.sh", "echo \"$1|$2|$3\" >> got; echo 1.5");
    output_of(RUN "--budget 9 -j 2 -- sh show.sh {dose} {price} {cold}");
    ck_assert_str_eq(output_of("LC_ALL=C sort got"),
                     "0|$4|-5 °C\n10 mg|$3|-5 °C\n2,5 mg|$17,44|-20 °C\n");
    ck_assert_str_eq(output_of("tail -n +2 log.csv | LC_ALL=C sort"),
                     "0;$4;'-5 °C;1,5;\n10 mg;$3;-5 °C;1,5;\n2,5 mg;$17,44;'-20 °C;1,5;\n");
}

TEST(a_sheet_with_units_is_filled_in_place)
{
    write_file("log.csv", "dose,y\n1 mg,$5\n2 mg,\n3 mg,\n");
    output_of("bgo run log.csv --maximize y --budget 9 -- sh -c 'echo ${BGO_dose%% mg}'");
    ck_assert_str_eq(read_file("log.csv"), "dose,y,bgo_reason\n1 mg,$5\n2 mg,$2,\n3 mg,$3,\n");
}

TEST(a_spaces_number_takes_the_logs_unit_but_reaches_the_command_bare)
{
    write_file("log.csv", "dose,y\n1 mg,5 g\n");
    output_of("bgo run log.csv --param dose=1,2.5 --maximize y --budget 2 -- echo {dose}");
    ck_assert_str_eq(read_file("log.csv"), "dose,y,bgo_reason\n1 mg,5 g\n2.5 mg,2.5 g,\n");
}

TEST(a_result_that_cannot_be_recorded_is_printed)
{
    write_file("x.csv", "x\n2\n");
    const Outcome outcome = shell(RUN "--budget 9 -- sh -c 'echo \\\"open >> log.csv; echo 20'");
    check_refused(outcome, 1, "log.csv:3: a quote opens here", __FILE__, __LINE__);
    assert_contains(outcome.err, "not recorded: x=2 -> y=20");
}

TEST(a_slip_in_the_log_ends_the_run_but_not_its_experiments)
{
    write_peak();
    write_file("slip.sh", "if mkdir first; then until grep -q ,5, log.csv; do sleep 0.02; done\n"
                          "sleep 0.2; echo 6; else echo 99,12O, >> log.csv; echo 5; fi");
    assert_refused(1, "\"12O\" is not a result", RUN "--budget 9 -j 2 --timeout 1m -- sh slip.sh");
    ck_assert_uint_eq(csv_rows(read_file("log.csv")), 3);
    assert_contains(read_file("log.csv"), ",6,\n");
}

TEST(a_log_that_cannot_grow_stays_whole)
{
    write_peak();
    output_of("(echo x,y,note; printf '1,2,%%01009d\\n' 0) > log.csv; cp log.csv before.csv");
    assert_refused(1, "File too large", "ulimit -f 2; " RUN "--budget 9 -- touch ran");
    output_of("cmp log.csv before.csv && ! test -e ran");
}

TEST(a_link_and_the_logs_permissions_are_kept)
{
    write_peak();
    output_of("mkdir real; echo x,y > real/a.csv; chmod 640 real/a.csv; ln -s real/a.csv log.csv");
    output_of(RUN "--budget 2 -- " PEAK " && test -L log.csv");
    assert_peak_log(2);
    ck_assert_str_eq(output_of("stat -c %%a real/a.csv"), "640\n");
    assert_refused(1, "a link to no file", "rm real/a.csv; " RUN "--budget 2 -- " PEAK);
}

TEST(a_name_in_another_normal_form_finds_its_column)
{
    write_file("x.csv", "a\xCC\x8A\n7\n");
    write_file("log.csv", "\u00E5,y,\u00F6\n");
    write_file("show.sh", "echo \"{\\\"y\\\": $1, \\\"o\xCC\x88\\\": 2}\"");
    output_of(RUN "--budget 1 -- sh show.sh {\u00E5}");
    ck_assert_str_eq(read_file("log.csv"), "\u00E5,y,\u00F6,bgo_reason\n7,7,2,\n");
}
