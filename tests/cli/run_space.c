/* bgo run over a space. */
#include "cli/loop.h"

TEST_EACH(it_closes_in_on_a_minimum_from_no_log, 2)
{
    write_file("bowl.awk", "BEGIN { print (ARGV[1] - 0.3) ^ 2 + (ARGV[2] + 1) ^ 2 }");
    const char *best = output_of("bgo run log.csv --param a=0:1 --param b=-2:2 --minimize loss "
                                 "--model %s --budget 40 -- awk -f bowl.awk -- {a} {b}",
                                 _i ? "tpe" : "gp");
    assert_between(csv_number(best, 0, "loss"), 0, _i ? 0.1 : 0.01);
    const char *log = read_file("log.csv");
    ck_assert(text_starts_with(text_of(log), "a,b,loss,bgo_reason\n"));
    ck_assert_uint_eq(csv_rows(log), 40);
    for (size_t row = 0; row < 40; row++) {
        const double a = csv_number(log, row, "a") - 0.3;
        const double b = csv_number(log, row, "b") + 1;
        assert_near(csv_number(log, row, "loss"), a * a + b * b, 1e-4);
    }
}

TEST(an_inactive_parameter_is_empty_everywhere)
{
    write_file("space.json",
               "{\"parameters\": {\"way\": {\"choices\": [\"-sgd\", \"adam\"]}, \"m\": "
               "{\"min\": 1, \"max\": 3, \"step\": 1, \"when\": \"way == '-sgd'\"}}}");
    write_file("show.sh", "echo \"$1|$2|$3|${BGO_m-unset}\" >> got; echo $3");
    ck_assert_str_eq(output_of("BGO_m=9 bgo run log.csv --space - --maximize y --budget 9 -j 2 -- "
                               "sh show.sh {way} {m} {m:-0} < space.json"),
                     "way,m,y\n'-sgd,3,3\n");
    ck_assert_str_eq(output_of("LC_ALL=C sort got"),
                     "-sgd|1|1|1\n-sgd|2|2|2\n-sgd|3|3|3\nadam||0|\n");
    assert_contains(read_file("log.csv"), "\nadam,,0,\n");
}

TEST(decimal_commas_stay_in_the_log)
{
    output_of("bgo run log.csv --param x=1.125,2.5 --param k=0.5 --decimal comma --maximize y "
              "--budget 9 -- sh -c 'echo {x} {k} >> got; echo {x}'");
    ck_assert_str_eq(output_of("LC_ALL=C sort log.csv got"),
                     "1,1250;0,5;1,1250;\n1.1250 0.5\n2,5;0,5;2,5;\n2.5 0.5\nx;k;y;bgo_reason\n");
}

TEST(a_label_with_a_comma_is_no_decimal)
{
    write_file("space.json", "{\"parameters\": {\"layers\": {\"choices\": [\"64,32\", \"8,4\"]}}}");
    output_of("bgo run log.csv --space space.json --maximize y --budget 9 -- "
              "sh -c 'echo {layers} >> got; echo 0.5'");
    ck_assert_str_eq(output_of("LC_ALL=C sort got"), "64,32\n8,4\n");
    assert_contains(read_file("log.csv"), "\"8,4\",0.5,\n");
}

TEST(plates_limits_failures_and_several_goals_work_together)
{
    copy_examples();
    const char *front =
        output_of("bgo run log.csv --space space.json --maximize yield --match cost=15 --require "
                  "'purity > 94' "
                  "--batch 5 --same temperature --where 'catalyst * hours <= 30' --budget 25 -- "
                  "sh -c '[ $BGO_solvent != THF ] && sh reaction.sh'");
    for (size_t row = 0; row < csv_rows(front); row++)
        ck_assert_double_gt(csv_number(front, row, "purity"), 94);
    const char *log = read_file("log.csv");
    ck_assert_uint_eq(csv_rows(log), 25);
    for (size_t row = 0; row < 25; row++) {
        ck_assert_str_eq(csv_text(log, row, "temperature"),
                         csv_text(log, row / 5 * 5, "temperature"));
        assert_between(csv_number(log, row, "catalyst") * csv_number(log, row, "hours"), 1, 30.001);
        ck_assert(!strcmp(csv_text(log, row, "solvent"), "THF") ==
                  !strcmp(csv_text(log, row, "cost"), "failed"));
    }
}

TEST(a_bad_space_leaves_no_log)
{
    write_file("x.csv", "x\n1\n");
    assert_refused(2, "not both", RUN "--param x=0:1 --budget 1 -- true");
    ck_assert_int_ne(
        shell("bgo run log.csv --param y=0:1 --maximize y --budget 1 -- echo 1").status, 0);
    ck_assert_int_ne(
        shell("bgo run log.csv --param x=1:0 --maximize y --budget 1 -- echo 1").status, 0);
    ck_assert_str_eq(output_of("ls -A"), "x.csv\n");
}

TEST(labels_that_look_like_thousands_are_each_run_once)
{
    write_file("space.json",
               "{\"parameters\": {\"n\": [\"256,128\", \"1,128,256\", \"8,4\", \"8,40\"]}}");
    assert_contains(
        output_of(
            "bgo run log.csv --space space.json --maximize y --budget 9 -j 2 --format json -- "
            "sh -c 'echo ${#BGO_n}.5'"),
        "{\"n\": \"1,128,256\", \"y\": 9.5}");
    ck_assert_uint_eq(csv_rows(read_file("log.csv")), 4);
}

TEST(a_row_left_running_needs_no_column_for_a_constant)
{
    write_file("log.csv", "x,y,bgo_reason\n2,running,started by bgo run\n");
    output_of("bgo run log.csv --param x=1:9:1 --param k=7 --maximize y --budget 1 -- echo 5");
    ck_assert_str_eq(read_file("log.csv"), "x,y,bgo_reason\n2,5,\n");
}
