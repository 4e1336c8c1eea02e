/* A sample from far outside the candidates, such as a slip of the pen or an earlier campaign's. */
#include "base/memory.h"
#include "synthetic.h"

/* A peak at x = 6, and the row that is given. */
static void write_peak_and(const char *row)
{
    write_file("runs.csv", formatted("x,y\n1,-25\n3,-9\n5,-1\n8,-4\n10,-16\n11,-25\n%s\n", row));
    output_of("bgo grid --param x=1:11:0.25 -o pool.csv");
}

static const char *const sources[] = {"pool.csv", "--param x=1:11", "--param x=1:11:log"};
static const char *const far_rows[] = {"1e5,-50", "1e17,-50", "1e5,50", "1e5,running"};

TEST_EACH(it_does_not_blur_the_others, 2 * COUNT_OF(sources) * COUNT_OF(far_rows))
{
    write_peak_and(far_rows[_i / 2 % COUNT_OF(far_rows)]);
    const char *out = output_of("timeout 20 bgo suggest runs.csv %s --maximize y --model %s",
                                sources[_i / 2 / COUNT_OF(far_rows)], _i % 2 ? "tpe" : "gp");
    const bool draws_tpe = _i % 2 && strstr(read_file("runs.csv"), ",50");
    assert_between(csv_number(out, 0, "x"), draws_tpe ? 1 : 3.5, draws_tpe ? 11 : 8);
}

TEST(it_does_not_make_the_scale_logarithmic)
{
    write_peak_and("1000,-50");
    output_of("bgo grid --param x=0.1:11:0.1 -o pool.csv");
    const Outcome outcome = shell("bgo suggest runs.csv pool.csv --maximize y -v");
    assert_contains(outcome.err, "x (0.1 to 1000)");
    assert_between(csv_number(outcome.out, 0, "x"), 5, 7);
}

TEST(it_is_no_result_to_beat)
{
    write_peak_and("-1000,50");
    const char *out = output_of("bgo suggest runs.csv pool.csv --maximize y --stop-below 0.1");
    assert_between(csv_number(out, 0, "x"), 5, 7);
}

TEST_EACH(it_does_not_upset_the_bounds_that_skip_candidates, 2)
{
    write_peak_and(_i ? "-1e12,-50" : "-1e12,10");
    output_of("bgo grid --param x=1:11:0.005 -o pool.csv");
    const char *line = "bgo suggest runs.csv pool.csv --maximize y";
    ck_assert_str_eq(output_of("%s", line), output_of("%s --all | sed -n 1,11p", line));
}

TEST_EACH(it_does_not_blur_predictions_or_a_saved_model, 2)
{
    write_peak_and(_i ? "1e5,-30" : "-1000,-30");
    const char *out = output_of("bgo predict runs.csv pool.csv --target y");
    assert_near(csv_number(out, 0, "mean"), -25, 3);
    assert_near(csv_number(out, 20, "mean"), 0, 3);
    output_of("bgo check runs.csv --target y --save model.json");
    ck_assert_str_eq(output_of("bgo predict --load model.json pool.csv"), out);
}
