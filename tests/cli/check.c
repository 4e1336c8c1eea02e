#include <stdlib.h>

#include "harness.h"
#include "made_up.h"

#define RUNS "$ROOT/data/runs.csv --target yield --ignore purity,cost"

static const char *const models[] = {"gp", "tpe"};

static size_t row_of(const char *csv, const char *measure)
{
    size_t row = 0;
    while (strcmp(csv_text(csv, row, "measure"), measure) != 0)
        row++;
    return row;
}

static double figure(const char *csv, const char *measure)
{
    return csv_number(csv, row_of(csv, measure), "value");
}

static double pure_noise(const double *x)
{
    (void)x;
    return 0;
}

static double four_active(const double *x)
{
    return sin(3 * x[2]) + x[7] * x[7] + 1.2 * fabs(x[11] - 0.3) + x[18] * (0.5 + x[2]);
}

TEST_EACH(a_smooth_response_is_predicted, 2)
{
    make_up("runs.csv", (MadeUp){.rows = 80, .width = 2, .response = wave, .noise = 0.05});
    const char *out = output_of("bgo check runs.csv --target y --model %s", models[_i]);
    assert_between(figure(out, "r2"), 0.8, 1);
    assert_between(figure(out, "rank_correlation"), 0.85, 1);
    assert_between(figure(out, "coverage"), 0.9, 1);
    assert_contains(out, "well. Typical error on new settings: ");
    ck_assert_ptr_null(strstr(out, "suspect"));
}

TEST(the_noise_is_found_in_the_targets_units)
{
    make_up("runs.csv",
            (MadeUp){.rows = 50, .width = 2, .response = wave, .noise = 0.2, .replicates = 3});
    const char *out = output_of("bgo check runs.csv --target y");
    assert_between(figure(out, "noise"), 0.15, 0.25);
    assert_between(figure(out, "replicate_noise"), 0.15, 0.25);
    assert_near(figure(output_of("bgo check runs.csv --target y --noise 0.7"), "noise"), 0.7, 1e-9);
}

TEST_EACH(many_idle_columns_do_not_flatter_the_model, 2)
{
    make_up("runs.csv", (MadeUp){.rows = 30, .width = 20, .response = pure_noise, .noise = 1});
    const char *out = output_of("bgo check runs.csv --target y --model %s", models[_i]);
    ck_assert_double_lt(figure(out, "r2"), 0.2);
    assert_contains(out, "better than the average");
}

TEST_EACH(replicates_are_left_out_together, 4)
{
    make_up("once.csv", (MadeUp){.rows = 25, .width = 3, .response = pure_noise, .noise = 1});
    const char *out =
        output_of("(cat once.csv; sed 1d once.csv; sed 1d once.csv) | bgo check - --target y "
                  "--model %s %s",
                  models[_i % 2], _i < 2 ? "" : "--folds 5");
    ck_assert_double_lt(figure(out, "r2"), 0.25);
    assert_near(figure(out, "results"), 75, 0);
    assert_near(figure(out, "settings"), 25, 0);
}

TEST_EACH(the_four_active_columns_of_twenty_come_first, 2)
{
    make_up("runs.csv", (MadeUp){.rows = 150, .width = 20, .response = four_active, .noise = 0.05});
    const char *out = output_of("bgo check runs.csv --target y --model %s", models[_i]);
    for (size_t place = 0; place < 4; place++)
        assert_contains(
            " x2 x7 x11 x18 ",
            formatted(" %s ", csv_text(out, row_of(out, "importance") + place, "column")));
}

TEST(the_figures_are_those_of_the_residuals)
{
    const char *rows = output_of("bgo check " RUNS " --residuals");
    ck_assert_uint_eq(csv_rows(rows), 24);
    double squares = 0;
    double sizes = 0;
    for (size_t row = 0; row < 24; row++) {
        const double residual = csv_number(rows, row, "bgo_residual");
        assert_near(csv_number(rows, row, "bgo_line"), (double)row + 2, 0);
        assert_near(residual, csv_number(rows, row, "yield") - csv_number(rows, row, "mean"), 1e-3);
        squares += residual * residual;
        sizes += fabs(residual);
    }
    const char *out = output_of("bgo check " RUNS);
    assert_near(figure(out, "rmse"), sqrt(squares / 24), 1e-3);
    assert_near(figure(out, "mae"), sizes / 24, 1e-3);
    assert_near(figure(out, "r2"), 1 - squares / 24 / pow(figure(out, "average_rmse"), 2), 1e-4);
}

TEST(residuals_do_not_read_back_as_features)
{
    ck_assert_str_eq(output_of("bgo check " RUNS
                               " --residuals | bgo check - --target yield --ignore purity,cost"),
                     output_of("bgo check " RUNS));
}

TEST(a_slip_is_named_by_its_line_and_its_neighbours_are_not)
{
    make_up("clean.csv", (MadeUp){.rows = 50, .width = 2, .response = wave, .noise = 0.03});
    const char *out = output_of("awk -F, -v OFS=, 'NR == 14 { $3 += 3 } 1' clean.csv > runs.csv; "
                                "bgo check runs.csv --target y");
    ck_assert_uint_eq(row_of(out, "suspect"), csv_rows(out) - 2);
    assert_near(csv_number(out, row_of(out, "suspect"), "line"), 14, 0);
    assert_near(figure(out, "expected"), csv_number(read_file("clean.csv"), 12, "y"), 0.3);
    assert_contains(output_of("bgo check runs.csv --target y --format table"),
                    "runs.csv:14: column \"y\"");
}

TEST(an_absurd_result_is_reported_and_the_figures_own_up)
{
    make_up("clean.csv", (MadeUp){.rows = 40, .width = 2, .response = wave, .noise = 0.03});
    const char *out = output_of("awk -F, -v OFS=, 'NR == 9 { $3 = 1e9 } 1' clean.csv | "
                                "bgo check - --target y");
    assert_near(figure(out, "suspect"), 1e9, 0);
    assert_near(figure(out, "set_aside"), 1, 0);
    ck_assert_double_lt(figure(out, "r2_of_all"), 0);
    assert_contains(out, "This leaves out 1 result far beyond");
}

TEST(equal_results_have_no_r_squared)
{
    const char *out = output_of("printf 'x,y\\n.1,5\\n.4,5\\n.9,5\\n' | bgo check - --target y "
                                "--format json");
    assert_contains(out, "Every y is the same");
    assert_contains(out, "\"r2\":\tnull");
}

TEST(the_order_of_rows_and_the_threads_do_not_matter)
{
    ck_assert_str_eq(output_of("(head -1 $ROOT/data/runs.csv; sed 1d $ROOT/data/runs.csv | sort) | "
                               "bgo check - --target yield --ignore purity,cost --threads 3"),
                     output_of("bgo check " RUNS " --threads 1"));
}

TEST(many_rows_are_validated_without_refitting)
{
    make_up("runs.csv", (MadeUp){.rows = 1100, .width = 2, .response = wave, .noise = 0.1});
    const char *out = output_of("bgo check runs.csv --target y --model tpe");
    assert_near(figure(out, "validated"), 1100, 0);
    assert_between(figure(out, "rmse"), 0.09, 0.15);
    assert_near(figure(out, "coverage"), 0.95, 0.005);
}

TEST(labels_that_look_alike_are_refused)
{
    output_of("sed 3s/toluene/Toluene/ $ROOT/data/runs.csv > runs.csv");
    assert_refused(
        1, "runs.csv:3: column \"solvent\": \"Toluene\" is nearly \"toluene\" in runs.csv:2",
        "bgo check runs.csv --target yield --ignore purity,cost");
    output_of("bgo check runs.csv --target yield --ignore purity,cost --categorical solvent");
}

TEST(renaming_a_label_changes_no_figure_of_a_small_table)
{
    const char *renamed = output_of("sed s/toluene/PhMe/ $ROOT/data/runs.csv | bgo check - "
                                    "--target yield --ignore purity,cost");
    const char *out = output_of("bgo check " RUNS);
    assert_near(figure(renamed, "r2"), figure(out, "r2"), 1e-3);
    assert_near(figure(renamed, "widening"), figure(out, "widening"), 1e-3);
}

TEST(what_cannot_be_checked_is_refused)
{
    write_file("two.csv", "x,y\n0.1,1\n0.1,2\n0.5,3\n");
    assert_refused(1, "at 3 different settings, and has 2", "bgo check two.csv --target y");
    assert_refused(2, "--target COL", "bgo check two.csv");
    assert_refused(1, "24 distinct settings cannot make 30 folds", "bgo check " RUNS " --folds 30");
    assert_refused(2, "is one of the inputs", "bgo check two.csv --target y --save two.csv");
    assert_refused(2, "a file each", "bgo check " RUNS " --save a.json -o a.json");
    assert_refused(2, "is not a level", "bgo check " RUNS " --level 1");
}
