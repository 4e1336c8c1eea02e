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
