/* Scores, first designs, stopping, and data at the edges of what a model can take. */
#include "base/buffer.h"
#include "base/memory.h"
#include "synthetic.h"

static const char example[] = "bgo suggest $ROOT/data/runs.csv $ROOT/data/candidates.csv";

static double textbook_improvement(double gap, double std)
{
    const double z = gap / std;
    return gap * erfc(-z * M_SQRT1_2) / 2 + std * exp(-z * z / 2) / sqrt(2 * M_PI);
}

TEST_EACH(scores_follow_from_the_printed_mean_and_std, 2)
{
    const double sign = _i ? -1 : 1;
    const Extent yields = csv_extent(output_of("cat $ROOT/data/runs.csv"), "yield");
    const double level = (_i ? -yields.low : yields.high) + 0.5;
    const char *line = formatted("%s --%s yield", example, _i ? "minimize" : "maximize");
    const char *ei = output_of("%s --best observed --xi 0.5", line);
    const char *pi = output_of("%s --best %.12g --acq pi", line, sign * level);
    const char *ucb = output_of("%s --acq ucb --beta 1.5", line);
    for (size_t row = 0; row < 10; row++) {
        assert_near(csv_number(ei, row, "score"),
                    textbook_improvement(sign * csv_number(ei, row, "mean") - level,
                                         csv_number(ei, row, "std")),
                    1e-3);
        const double z = (sign * csv_number(pi, row, "mean") - level) / csv_number(pi, row, "std");
        assert_near(csv_number(pi, row, "score"), erfc(-z * M_SQRT1_2) / 2, 1e-4);
        assert_near(csv_number(ucb, row, "score"),
                    sign * csv_number(ucb, row, "mean") + 1.5 * csv_number(ucb, row, "std"), 1e-3);
    }
}

TEST_EACH(stop_below_compares_the_best_expected_improvement, 2)
{
    const char *line = formatted("%s --maximize yield --top 1", example);
    const double gain = csv_number(output_of("%s", line), 0, "score");
    const char *acquisition = _i ? "ucb" : "ei";
    ck_assert_uint_eq(
        csv_rows(output_of("%s --acq %s --stop-below %g", line, acquisition, gain * 0.99)), 1);
    const Outcome stopped = shell("%s --acq %s --stop-below %g", line, acquisition, gain * 1.01);
    ck_assert_int_eq(stopped.status, 3);
    ck_assert_str_eq(stopped.out, "rank,temperature,catalyst,hours,solvent,mean,std,score\n");
    assert_contains(stopped.err, "the best expected improvement is");
}

static bool looks_converged(const char *options)
{
    const Outcome outcome = shell("bgo suggest runs.csv pool.csv --maximize y -v %s", options);
    ck_assert_int_eq(outcome.status, 0);
    return strstr(outcome.err, "consider stopping");
}

TEST(the_summary_says_when_little_is_left_to_find)
{
    write_table("pool.csv", "a", 50, 1, "print u");
    write_table("runs.csv", "a,y", 41, 0, "print i / 40, sin(i / 13)");
    ck_assert(looks_converged(""));
    write_table("runs.csv", "a,y", 41, 0, "print i / 80, sin(i / 52)");
    ck_assert(!looks_converged(""));
    ck_assert(!looks_converged("--model tpe"));
    write_table("runs.csv", "a,y", 200, 0, "print i % 20 / 19, int(i / 20)");
    ck_assert(looks_converged("--model tpe --gamma 0.3"));
}

TEST_EACH(a_campaign_that_has_found_nothing_has_not_converged, 2)
{
    const char *model = _i ? "--model tpe" : "";
    write_table("pool.csv", "a", 50, 1, "print u");
    write_table("runs.csv", "a,y", 41, 0, "print i / 40, 0");
    ck_assert(!looks_converged(formatted("%s --stop-below 1", model)));
}

TEST_EACH(a_first_design_covers_every_column_evenly, 4)
{
    write_file("runs.csv", "a,b,kind,y\n");
    write_table("pool.csv", "a,b,kind", 5000, (unsigned)_i, "print u, v, \"k\" i % 4");
    const char *design =
        output_of("bgo suggest runs.csv pool.csv --maximize y --batch 12 --seed %d", _i);
    int counts[3][4] = {{0}};
    for (size_t row = 0; row < 12; row++) {
        counts[0][(int)(4 * csv_number(design, row, "a"))]++;
        counts[1][(int)(4 * csv_number(design, row, "b"))]++;
        counts[2][csv_text(design, row, "kind")[1] - '0']++;
        ck_assert_str_eq(csv_text(design, row, "score"), "");
    }
    for (size_t column = 0; column < 3; column++)
        for (size_t quarter = 0; quarter < 4; quarter++)
            assert_near(counts[column][quarter], 3, 1);
}

TEST(a_first_design_keeps_away_from_running_rows)
{
    write_table("runs.csv", "a,y", 8, 0, "print i / 14, \"running\"");
    write_table("pool.csv", "a", 101, 0, "print i / 100");
    ck_assert_double_gt(
        csv_extent(output_of("bgo suggest runs.csv pool.csv --maximize y --batch 4"), "a").low,
        0.5);
}

TEST(a_batchs_second_row_is_what_follows_once_its_first_is_running)
{
    write_table("runs.csv", "a,b,y", 12, 2, "print u, v, sin(5 * u) + cos(4 * v)");
    write_table("pool.csv", "a,b", 20000, 3, "print u, v");
    const char *line = "bgo suggest runs.csv pool.csv --maximize y";
    const char *batch = output_of("%s --batch 8", line);
    for (size_t row = 0; row < 2; row++) {
        const char *next = output_of("%s --top 1", line);
        assert_near(csv_number(next, 0, "score") / csv_number(batch, row, "score"), 1, 1e-4);
        output_of("echo %s,%s,running >> runs.csv", csv_text(batch, row, "a"),
                  csv_text(batch, row, "b"));
    }
}

/* In these, a batch's picks differ from running rows in nothing. Only the first's scores diminish.
 */
static const char *const fixed_levels[] = {"--maximize y --best 1.5",
                                           "--maximize y --best 1 --acq pi",
                                           "--match y=1 --acq ucb --beta 0.3"};

TEST_EACH(a_long_batch_picks_the_best_candidate_each_time, COUNT_OF(fixed_levels))
{
    write_table("runs.csv", "a,b,y", 12, 2, "print u, v, sin(5 * u) + cos(4 * v)");
    write_table("pool.csv", "a,b", _i ? 1000 : 20000, 3, "print u, v");
    const char *line = formatted("bgo suggest runs.csv pool.csv %s", fixed_levels[_i]);
    const char *batch = output_of("%s --batch 20", line);
    for (size_t row = 0; row < 20; row++) {
        const char *next = output_of("%s --top 1", line);
        ck_assert_str_eq(csv_text(next, 0, "a"), csv_text(batch, row, "a"));
        output_of("echo %s,%s,running >> runs.csv", csv_text(batch, row, "a"),
                  csv_text(batch, row, "b"));
    }
}

static const char *const searches[] = {
    "--maximize y",
    "--minimize y --acq pi",
    "--maximize y --acq ucb --kernel rbf --noise 0",
    "--maximize y --acq pes",
    "--minimize y --acq mes",
    "--maximize y --acq kg --repeat",
    "--maximize y --acq thompson",
    "--minimize y --acq aei",
    "--maximize y --acq eqi",
    "--maximize y --acq rei",
    "--maximize y --model tpe",
    "--minimize y --model tpe --acq ucb",
    "--maximize y --minimize z",
    "--maximize y --minimize z --model tpe",
    "--match y=1 --minimize z --weights 1,1",
    "--match y=1",
    "--maximize z --require 'y > 2' --acq kg",
    "--boundary y=1",
};

static const struct {
    size_t rows;
    const char *statement;
} awkward[] = {
    {9, "print u, v, 0, 0"},
    {9, "print u, v, 7, 7"},
    {3, "print u, v, w, u"},
    {9, "print 0.5, 0.5, u, v"},
    {12, "print i % 2, i % 2, i % 2, 1"},
    {9, "print u, v, 1e300 * (u - v), 1e300 * w"},
    {9, "print u, v, 1e-300 * (u - v), 1e-300 * w"},
    {9, "print u, v, 1e10 + int(9 * u), w"},
    {9, "print u / 1e8, v / 1e8, w, u"},
    {9, "print u, v, (i ? w : 1e9), (i == 1 ? -1e9 : u)"},
    {40, "if (i < 3) print u, v, w, u; else print u, v, \"failed\", \"failed\""},
};

TEST_EACH(awkward_data_gives_numbers, COUNT_OF(awkward))
{
    write_table("runs.csv", "a,b,y,z", awkward[_i].rows, 4, awkward[_i].statement);
    write_table("pool.csv", "a,b", 70, 5, "print u, v");
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        const char *rows =
            output_of("bgo suggest runs.csv pool.csv --features a,b --batch 3 %s", searches[i]);
        ck_assert_msg(csv_rows(rows) == 3 && !strstr(rows, "inf") && !strstr(rows, "nan") &&
                          !strstr(rows, ",,") && !strstr(rows, ",\n"),
                      "%s gives %s", searches[i], rows);
    }
}

TEST_EACH(the_last_candidates_and_then_none_are_offered, COUNT_OF(searches))
{
    write_file("runs.csv", "a,y,z\n1,0,1\n2,1.5,3\n3,1,2\n");
    write_file("pool.csv", "a\n1\n5\n");
    const char *line =
        formatted("bgo suggest runs.csv pool.csv --features a --batch 4 %s", searches[_i]);
    ck_assert_str_eq(csv_column(output_of("%s --where 'a > 4'", line), "a"), "5 ");
    assert_refused(3, "nothing left to run", "%s --where 'a > 5'", line);
}

TEST_EACH(two_hundred_features_do_not_hide_the_one_that_matters, 2)
{
    Buffer header = {0};
    for (int i = 0; i < 200; i++)
        buffer_format(&header, "x%d,", i);
    const char *cells = "row = u; for (j = 1; j < 200; j++) row = row \",\" uniform(); print row";
    write_table("runs.csv", formatted("%sy", (char *)keep(header.bytes)), 100, 6,
                formatted("%s, 10 * u", cells));
    write_table("pool.csv", formatted("%.*s", (int)header.length - 1, header.bytes), 200, 7, cells);
    const char *rows =
        output_of("bgo suggest runs.csv pool.csv --maximize y --model %s", _i ? "tpe" : "gp");
    double sum = 0;
    for (size_t row = 0; row < 10; row++)
        sum += csv_number(rows, row, "x0");
    ck_assert_double_gt(sum / 10, 0.6);
    ck_assert_double_gt(csv_extent(rows, "score").low, 0);
}

static const char *const bold_batches[] = {"--model tpe", "--model tpe --independent", "--acq mes"};

TEST_EACH(a_batch_leaves_its_first_rows_neighbours, COUNT_OF(bold_batches))
{
    write_file("runs.csv", "x,y\n3,10\n15,30\n27,14\n");
    write_table("pool.csv", "x", 301, 0, "print i / 10");
    const char *rows =
        output_of("bgo suggest runs.csv pool.csv --maximize y --batch 5 %s", bold_batches[_i]);
    ck_assert_double_gt(csv_extent(rows, "x").high - csv_extent(rows, "x").low, 6);
}

TEST(a_first_design_keeps_away_from_failures)
{
    write_file("runs.csv",
               "x,y\n0.02,1\n0.12,2\n0.3,failed\n0.45,failed\n0.6,failed\n0.9,failed\n");
    write_table("pool.csv", "x", 101, 0, "print i / 100");
    ck_assert_double_lt(
        csv_extent(output_of("bgo suggest runs.csv pool.csv --maximize y --top 2"), "x").high,
        0.25);
}

TEST(a_long_front_is_searched_to_its_ends)
{
    write_table("runs.csv", "x,y,z", 13, 0, "x = 0.2 + i / 20; print x, x, 1 - x");
    write_table("pool.csv", "x", 101, 0, "print i / 100");
    const char *rows = output_of(
        "bgo suggest runs.csv pool.csv --maximize y --maximize z --reference -1,-1 --batch 2");
    assert_near(csv_extent(rows, "x").low, 0, 0.05);
    rows = output_of("bgo suggest runs.csv pool.csv --maximize y --maximize z --all");
    for (size_t row = 0; row < csv_rows(rows); row++)
        if (fabs(csv_number(rows, row, "x") - 0.22) < 1e-9)
            ck_assert_double_gt(csv_number(rows, row, "score"), 4e-4);
}

TEST(a_minor_component_is_resolved_near_zero)
{
    write_table("runs.csv", "x,y", 8, 0,
                "x = i ? 100 / 2.5 ^ (7 - i) : 0; print x, x / (1 + x * x / 16)");
    write_table("pool.csv", "x", 60, 0, "print 100 * (i / 59) ^ 6");
    const char *rows = output_of("bgo suggest runs.csv pool.csv --maximize y --acq mean");
    assert_between(csv_number(rows, 0, "x"), 3, 5);
    assert_near(csv_number(rows, 0, "mean"), 2, 0.1);
}
