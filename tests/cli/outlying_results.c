#include "base/memory.h"
#include "synthetic.h"

TEST(an_outlying_result_stays_on_its_side_of_a_level)
{
    write_file("runs.csv", "x,y,purity\n0,0,99.2\n1,1,99.4\n2,2,99.1\n3,3,99.3\n4,4,99.5\n"
                           "5,5,99.2\n6,6,99\n7,7,99.4\n8,8,99.3\n9,9,99.1\n10,10,80\n");
    write_file("near.csv", "x\n9.999\n");
    const char *line = "bgo suggest runs.csv near.csv --features x";
    assert_between(
        csv_number(output_of("%s --maximize y --require 'purity >= 95'", line), 0, "feasible"), 0,
        0.2);
    ck_assert_str_eq(csv_text(output_of("%s --boundary purity=95", line), 0, "label"), "below");
    assert_between(csv_number(output_of("%s --match purity=80", line), 0, "mean"), 78, 88);
}

static const struct {
    const char *rows, *goal;
    double low, high, mean_low, mean_high;
} long_tails[] = {
    {"print 2 * i, (i > 13 ? -999 : 90 - (2 * i - 8.5) ^ 2 / 8)", "--maximize", 5, 12, 85, 95},
    {"print 2 * i, (i > 7 ? 9999 : (2 * i - 7) ^ 2 / 6)", "--minimize", 5, 9, -2, 2},
    {"print 2 * i, 10 ^ (i / 2)", "--minimize", 0, 3, 0, 10},
};

TEST_EACH(a_long_tail_of_poor_results_does_not_hide_the_best, COUNT_OF(long_tails))
{
    write_table("runs.csv", "x,y", 16, 0, long_tails[_i].rows);
    write_table("pool.csv", "x", 61, 0, "print i / 2");
    const char *rows = output_of("bgo suggest runs.csv pool.csv %s y", long_tails[_i].goal);
    assert_between(csv_number(rows, 0, "x"), long_tails[_i].low - 0.1, long_tails[_i].high);
    assert_between(csv_number(rows, 0, "mean"), long_tails[_i].mean_low, long_tails[_i].mean_high);
}

TEST(a_compressed_tail_is_still_predicted_in_its_own_units)
{
    write_table("runs.csv", "x,y", 16, 0, "print 2 * i, 10 ^ (i / 2)");
    write_file("pool.csv", "x\n21\n");
    const char *rows = output_of("bgo suggest runs.csv pool.csv --minimize y --acq mean");
    assert_near(log10(csv_number(rows, 0, "mean")), 5.25, 0.1);
    assert_near(csv_number(rows, 0, "score") / csv_number(rows, 0, "mean"), -1, 1e-5);
}

TEST(a_smooth_bowl_keeps_its_shape)
{
    write_table("runs.csv", "x,y", 12, 0,
                "x = i < 8 ? i / 4 - 0.9 : 5 * (i - 9.4); print x, x * x");
    write_file("pool.csv", "x\n0\n5\n");
    const char *rows = output_of("bgo suggest runs.csv pool.csv --minimize y --acq mean");
    assert_near(csv_number(rows, 0, "mean"), 0, 0.05);
    assert_near(csv_number(rows, 1, "mean"), 25, 2);
}

static const char cliff[] =
    "x,y\n1,0.4\n2,0.5\n3,0.45\n4,0.6\n5,0.55\n6,0.7\n7,0.6\n8,0.8\n9,0.75\n"
    "10,0.9\n11,0.85\n12,0.9\n13,1\n14,0.95\n16,41\n18,47\n";

static const char *const goals[] = {"predict --target y", "suggest --minimize y",
                                    "suggest --match y=0.5", "suggest --boundary y=2"};

TEST_EACH(large_results_that_agree_are_believed, 2 * COUNT_OF(goals))
{
    write_file("runs.csv", cliff);
    write_file("between.csv", "x\n17\n");
    const char *rows =
        output_of("bgo %s runs.csv between.csv --model %s", goals[_i / 2], _i % 2 ? "tpe" : "gp");
    assert_between(csv_number(rows, 0, "mean"), 30, 70);
}

TEST(a_limit_is_kept_by_a_column_that_spans_decades)
{
    write_file(
        "runs.csv",
        "x,y,leak\n0,0,2e-6\n1,1,1e-5\n2,2,1.1e-4\n4,4,0.009\n5,5,0.1\n6,6,1.2\n7,7,9\n8,8,105\n");
    write_file("pool.csv", "x\n2.7\n3.5\n4.5\n");
    const char *rows =
        output_of("bgo suggest runs.csv pool.csv --maximize y --require 'leak <= 0.001'");
    assert_near(csv_number(rows, 0, "x"), 2.7, 0);
    assert_between(csv_number(rows, 0, "feasible"), 0.95, 1);
    assert_between(csv_number(rows, 1, "feasible"), 0, 0.05);
    assert_contains(output_of("bgo check runs.csv --target leak --features x"),
                    "very well. Typical error on new settings: a factor of 1.");
}

TEST_EACH(a_limit_that_excludes_nothing_changes_no_row, 2)
{
    write_file("runs.csv", "x,y,sd,cost\n0,900,9,1\n1,80,8,3\n2,7,0.1,2\n3,0.9,2,5\n4,0.2,0.1,4\n6,"
                           "0.5,0.1,1\n8,30,3,2\n");
    write_file("pool.csv", "x\n0.5\n2.5\n3.5\n4.5\n5\n7\n9\n");
    const char *line =
        formatted("bgo suggest runs.csv pool.csv --minimize y --noise-column sd --model %s",
                  _i ? "tpe" : "gp");
    const char *plain = output_of("%s", line);
    const char *limited = output_of("%s --require 'cost < 1000'", line);
    ck_assert_str_eq(csv_column(limited, "x"), csv_column(plain, "x"));
    ck_assert_str_eq(csv_column(limited, "score"), csv_column(plain, "score"));
}

TEST(a_noise_of_0_or_none_is_not_known)
{
    const char *rows = "x,y,sd\n0,1,1\n2,9,1\n4,15,1\n6,16,1\n8,12,1\n";
    const char *line = "bgo predict runs.csv new.csv --target y --noise-column sd";
    write_file("new.csv", "x\n5\n");
    write_file("runs.csv", formatted("%s1,2,0\n1,8,0\n", rows));
    const char *zero = output_of("%s", line);
    assert_near(csv_number(zero, 0, "mean"), 16, 1);
    write_file("runs.csv", formatted("%s1,2,\n1,8,\n", rows));
    ck_assert_str_eq(output_of("%s", line), zero);
    write_file("runs.csv", formatted("%s1,2,-1\n", rows));
    assert_refused(1, "is not a standard deviation", "%s", line);
}

TEST(log_and_linear_set_the_scale_of_an_outcome)
{
    write_file("runs.csv", "x,y\n0,1\n1,2\n2,4\n3,8\n4,16\n5,32\n");
    write_file("new.csv", "x\n5.5\n");
    const char *line = "bgo predict runs.csv new.csv --target y";
    const char *logs = output_of("%s --log y", line);
    assert_near(csv_number(logs, 0, "mean"), pow(2, 5.5), 3);
    assert_near(csv_number(logs, 0, "low") * csv_number(logs, 0, "high") /
                    pow(csv_number(logs, 0, "mean"), 2),
                1, 1e-4);
    write_file("runs.csv", "x,y\n0,1e-3\n1,1e-2\n2,0.1\n3,1\n4,10\n5,100\n");
    const char *linear = output_of("%s --linear y", line);
    assert_near((csv_number(linear, 0, "low") + csv_number(linear, 0, "high")) / 2,
                csv_number(linear, 0, "mean"), 1e-2);
    write_file("runs.csv", "x,y\n0,0\n1,2\n2,4\n");
    assert_refused(1, "log", "%s --log y", line);
}

TEST(a_prediction_at_the_end_of_a_range_keeps_an_interval)
{
    write_file("runs.csv", "x,y\n0,21\n1,39\n2,62\n3,79\n4,97\n");
    write_file("new.csv", "x\n5\n");
    const char *rows = output_of("bgo predict runs.csv new.csv --target y --range y=0:100");
    assert_near(csv_number(rows, 0, "mean"), 100, 0);
    assert_near(csv_number(rows, 0, "high"), 100, 0);
    assert_between(csv_number(rows, 0, "low"), 50, 99);
    assert_between(csv_number(rows, 0, "std"), 0.5, 10);
}

TEST(a_limit_at_the_end_of_a_range_excludes_nothing)
{
    write_file("runs.csv", "x,y,purity\n0,1,21\n1,2,39\n2,3,62\n3,4,79\n4,5,97\n");
    write_file("new.csv", "x\n5\n");
    const char *rows = output_of("bgo suggest runs.csv new.csv --maximize y --range purity=0:100 "
                                 "--require '90 <= purity <= 100'");
    assert_between(csv_number(rows, 0, "feasible"), 0.95, 1);
}
