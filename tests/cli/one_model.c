/* With the same files and goals, every command has the same model. */
#include "base/memory.h"
#include "harness.h"

#define RUNS "$ROOT/data/runs.csv "
#define CANDIDATES "$ROOT/data/candidates.csv "

static const struct {
    const char *campaign, *prefix;
} campaigns[] = {
    {RUNS CANDIDATES "--maximize yield", ""},
    {RUNS CANDIDATES "--minimize cost --model tpe", ""},
    {RUNS CANDIDATES "--maximize yield --require 'purity > 95' --range purity=0:100", "purity_"},
    {RUNS CANDIDATES "--maximize yield --minimize cost --log cost", "cost_"},
    {RUNS "--space $ROOT/data/space.json --match yield=50", ""},
    {"$ROOT/data/plan.csv --maximize yield", ""},
};

TEST_EACH(check_saves_the_model_that_suggest_uses, COUNT_OF(campaigns))
{
    const char *campaign = campaigns[_i].campaign;
    const char *suggested = output_of("bgo suggest %s | tee plate.csv", campaign);
    output_of("bgo check %s --save model.json", campaign);
    const char *predicted = output_of("cut -d, -f2-5 plate.csv | bgo predict --load model.json -");
    for (size_t cell = 0; cell < 20; cell++) {
        const char *column = formatted("%s%s", campaigns[_i].prefix, cell % 2 ? "std" : "mean");
        const double expected = csv_number(suggested, cell / 2, column);
        assert_near(csv_number(predicted, cell / 2, column), expected, 2e-5 * fabs(expected));
    }
}

TEST_EACH(the_summary_the_report_and_check_give_one_r_squared, COUNT_OF(campaigns))
{
    const char *campaign = campaigns[_i].campaign;
    const char *figures = output_of("bgo check %s | grep '^measure\\|^r2,'", campaign);
    const char *r_squared = formatted("%.2f", csv_number(figures, 0, "value"));
    assert_contains(shell("bgo suggest %s -v", campaign).err, formatted("R² %s", r_squared));
    assert_contains(output_of("bgo report %s | grep R²", campaign), r_squared);
}

TEST(several_targets_are_each_predicted_as_if_alone)
{
    const char *both = output_of("bgo predict " RUNS CANDIDATES "--target yield --target purity");
    const char *alone = output_of("bgo predict " RUNS CANDIDATES "--target purity");
    ck_assert_str_eq(csv_text(both, 7, "purity_low"), csv_text(alone, 7, "low"));
    output_of("bgo check " RUNS "--target yield --target purity --ignore cost --save model.json");
    ck_assert_str_eq(output_of("bgo predict --load model.json " CANDIDATES), both);
    ck_assert_str_eq(output_of("bgo predict --load model.json --target purity " CANDIDATES), alone);
}

TEST(an_outcome_that_some_rows_lack_is_saved_and_listed_with_its_own_rows)
{
    write_file("s.csv", "x,y,z\n0.1,1,\n0.3,2,5\n0.5,,6\n0.7,4,8\n0.9,3,7\n");
    write_file("c.csv", "x\n0.2\n0.6\n");
    const char *rows =
        output_of("bgo check s.csv --target y --target z --save model.json --residuals");
    ck_assert_uint_eq(csv_rows(rows), 5);
    ck_assert_str_eq(csv_text(rows, 0, "bgo_z_residual"), "");
    assert_near(csv_number(rows, 2, "bgo_z_residual"), 6 - csv_number(rows, 2, "z_mean"), 1e-4);
    ck_assert_str_eq(output_of("bgo predict --load model.json c.csv"),
                     output_of("bgo predict s.csv c.csv --target y --target z"));
}

TEST_EACH(a_limit_that_excludes_nothing_changes_nothing, 2)
{
    const char *line =
        formatted("bgo suggest " RUNS CANDIDATES "--maximize yield --model %s", _i ? "tpe" : "gp");
    ck_assert_str_eq(output_of("%s --require 'cost < 1e6' | cut -d, -f1-7", line),
                     output_of("%s | cut -d, -f1-7", line));
}

/* The mean is 83 ± 30 at x = 20, which would be worth 10 if a yield could pass 100. */
TEST(improvement_past_the_range_is_none)
{
    output_of("printf 'x,yield\\n1,60\\n2,80\\n3,93\\n4,99\\n5,99.6\\n6,97\\n' > runs.csv");
    static const char *const acquisitions[] = {"ei", "aei", "rei"};
    for (size_t i = 0; i < COUNT_OF(acquisitions); i++) {
        const char *rows = output_of("bgo suggest runs.csv --param x=0:20:0.5 --maximize yield "
                                     "--range yield=0:100 --acq %s",
                                     acquisitions[i]);
        ck_assert_double_lt(csv_number(rows, 0, "score"), 1);
        if (i == 0)
            assert_near(csv_number(rows, 0, "x"), 4.5, 0);
    }
}

TEST(one_result_on_a_cliff_is_believed)
{
    write_file("runs.csv", "x,haze\n1,0.1\n2,0.12\n3,0.11\n4,0.15\n5,0.13\n6,0.1\n7,0.14\n8,0.12\n"
                           "9,0.16\n10,12\n");
    const char *rows = output_of("bgo predict runs.csv runs.csv --target haze");
    assert_near(csv_number(rows, 9, "mean"), 12, 2);
    assert_near(csv_number(rows, 8, "mean"), 0.16, 0.03);
}
