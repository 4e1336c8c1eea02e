#include "base/memory.h"
#include "synthetic.h"

static const char backtest[] = "bgo backtest all.csv --features a,b";

static void write_archive(void)
{
    write_table(
        "all.csv", "a,b,y,z,phase", 400, 0,
        "a = i % 20 / 19; b = int(i / 20) / 19; y = 100 - 90 * ((a - 0.7) ^ 2 + (b - 0.4) ^ 2); "
        "print a, b, y + u / 100, a + b * b, (a + b > 0.9 ? \"solid\" : \"liquid\")");
}

TEST(the_columns_describe_each_strategy_beside_random)
{
    write_archive();
    const char *table = output_of("%s --maximize y --budget 20 --repeats 10", backtest);
    assert_contains(table, "strategy,experiments,best,best_std,best_q1,best_q3,top5_found,"
                           "top1_reached,regret,regret_se,to_top1,random_to_top1,features\n");
    ck_assert_str_eq(csv_column(table, "strategy"), "model=gp acq=ei random ");
    ck_assert_str_eq(csv_column(table, "experiments"), "20 20 ");
    ck_assert_str_eq(csv_text(table, 0, "features"), "a, b");
    assert_between(csv_number(table, 0, "best"), 99.5, 100);
    ck_assert_double_ge(csv_number(table, 0, "top1_reached"), 0.8);
    assert_between(csv_number(table, 0, "to_top1"), 6, 16);
    ck_assert_str_eq(csv_text(table, 0, "random_to_top1"), csv_text(table, 1, "to_top1"));
}

/* The best of k draws from 1 to n has the mean k (n + 1) / (k + 1). */
TEST_EACH(random_search_has_its_exact_expectations, 2)
{
    write_table("all.csv", "a,b,y", 100, 1, "print u, v, i + 1");
    const char *table = output_of("%s --%s y --start 9 --budget 10 --repeats 3000 --model tpe",
                                  backtest, _i ? "minimize" : "maximize");
    const double best = 10 * 101 / 11.0;
    assert_near(csv_number(table, 1, "best"), _i ? 101 - best : best, 0.5);
    assert_near(csv_number(table, 1, "best_std"), sqrt(10 * 101 * 90 / (121 * 12.0)), 0.5);
    assert_near(csv_number(table, 1, "regret"), (100 - best) / 49.5, 0.01);
    assert_near(csv_number(table, 1, "top5_found"), 0.1, 0.01);
    assert_near(csv_number(table, 1, "top1_reached"), 0.1, 0.02);
    assert_near(csv_number(table, 1, "to_top1"), 50, 3);
    ck_assert_double_lt(csv_number(table, 1, "best_q1"), csv_number(table, 1, "best_q3"));
}

TEST(comparisons_are_crossed_and_match_single_runs)
{
    write_archive();
    const char *line = formatted("%s --maximize y --budget 11 --repeats 4", backtest);
    const char *table = output_of("%s --compare model=gp,tpe --compare batch=1,3", line);
    ck_assert_str_eq(csv_column(table, "strategy"), "model=gp batch=1 model=gp batch=3 "
                                                    "model=tpe batch=1 model=tpe batch=3 random ");
    ck_assert_str_eq(csv_text(table, 3, "regret"),
                     csv_text(output_of("%s --model tpe --batch 3", line), 0, "regret"));
    assert_refused(2, "did you mean \"kernel\"?", "%s --compare kernal=rbf", line);
    assert_refused(2, "does not suit", "%s --compare model=gp,tpe --acq kg", line);
}

TEST(curves_share_their_start_and_end_at_the_totals)
{
    write_archive();
    const char *line = formatted("%s --minimize y --start 4 --budget 12 --repeats 6", backtest);
    const char *curves = output_of("%s --curves", line);
    ck_assert_uint_eq(csv_rows(curves), 24);
    double regret = 0;
    for (size_t step = 1; step < 12; step++) {
        assert_near(csv_number(curves, step, "experiments"), (double)step + 1, 0);
        ck_assert_double_le(csv_number(curves, step, "best"), csv_number(curves, step - 1, "best"));
        if (step < 4)
            ck_assert_str_eq(csv_text(curves, step, "best"), csv_text(curves, 12 + step, "best"));
        else
            regret += csv_number(curves, step, "regret") / 8;
    }
    const char *totals = output_of("%s", line);
    ck_assert_str_eq(csv_text(curves, 11, "best"), csv_text(totals, 0, "best"));
    assert_near(csv_number(totals, 0, "regret"), regret, 1e-3);
}

static const char *const strategies[] = {
    "--maximize y",
    "--minimize y --acq pi",
    "--maximize y --acq ucb",
    "--maximize y --acq pes",
    "--minimize y --acq mes",
    "--maximize y --acq kg",
    "--minimize y --acq thompson",
    "--maximize y --acq aei",
    "--minimize y --acq eqi",
    "--maximize y --acq rei",
    "--minimize y --model tpe",
    "--maximize y --batch 3 --same b",
    "--match z=0.8",
    "--maximize y --require 'z < 0.4'",
    "--maximize y --minimize z",
    "--maximize y --minimize z --model tpe",
    "--maximize y --match z=0.3 --reference 60,0.5",
    "--maximize y --minimize z --weights 1,2",
    "--boundary z=0.8",
    "--boundary phase",
};

TEST_EACH(every_strategy_beats_random_search, COUNT_OF(strategies))
{
    write_archive();
    const char *table = output_of("%s %s --budget 24 --repeats 8", backtest, strategies[_i]);
    ck_assert_msg(csv_number(table, 0, "regret") < 0.9 * csv_number(table, 1, "regret"), "%s: %s",
                  strategies[_i], table);
}

TEST_EACH(threads_do_not_change_a_backtest, COUNT_OF(strategies))
{
    write_archive();
    const char *line = formatted("%s %s --budget 8 --repeats 3 --curves", backtest, strategies[_i]);
    ck_assert_str_eq(output_of("%s --threads 1", line), output_of("%s --threads 3", line));
}

TEST_EACH(a_campaign_that_runs_everything_finds_everything, 3)
{
    static const char *const goals[] = {"--maximize y", "--match y=2.4",
                                        "--maximize y --maximize z"};
    static const double bests[] = {7, 0.4, 1};
    write_file("all.csv",
               "a,b,y,z\n0,0,1,9\n0,1,2,3\n1,0,failed,failed\n1,1,4,5\n2,0,5,1\n2,0,9,1\n"
               "2,1,3,8\n3,0,running,running\n3,1,0,0\n");
    const char *table = output_of("%s %s --start 2 --repeats 5", backtest, goals[_i]);
    ck_assert_str_eq(csv_column(table, "experiments"), "7 7 ");
    assert_near(csv_extent(table, "best").low, bests[_i], 1e-9);
    assert_near(csv_extent(table, "best").high, bests[_i], 1e-9);
    ck_assert_str_eq(csv_column(table, "top5_found"), "1 1 ");
}

TEST(rows_outside_where_are_known_from_the_start)
{
    write_table(
        "all.csv", "lot,a,y", 200, 0,
        "a = int(i / 2) / 99; print (i % 2 ? \"old\" : \"new\"), a, i % 2 + sin(25 * a) + a");
    const char *line = "--maximize y --start 3 --budget 7 --repeats 8";
    const char *helped = output_of("bgo backtest all.csv %s --where 'lot == \"new\"'", line);
    const char *alone = output_of("grep -v old all.csv | bgo backtest - %s", line);
    assert_between(csv_number(helped, 0, "best"), 1.7, 1.82);
    ck_assert_double_lt(csv_number(helped, 0, "regret"), csv_number(alone, 0, "regret") / 2);
}

TEST_EACH(the_size_of_the_results_does_not_matter, 3)
{
    static const char *const goals[] = {"--maximize y", "--maximize y --maximize z",
                                        "--maximize y --maximize z --weights 1,1"};
    static const char *const units[] = {"1", "1e200", "1e-200"};
    double expected = NAN;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        write_table("all.csv", "a,b,y,z", 50, 2,
                    formatted("print u, v, u * v * %s, w - u", units[i]));
        const char *table = output_of("%s %s --budget 8 --repeats 4", backtest, goals[_i]);
        expected = i ? expected : csv_number(table, 1, "regret");
        assert_near(csv_number(table, 1, "regret"), expected, 1e-3);
        assert_between(csv_number(table, 1, "best_std") / csv_number(table, 1, "best"), 1e-3, 10);
    }
}

TEST(a_backtest_with_nothing_to_find_is_refused)
{
    write_archive();
    assert_refused(1, "meet the limits", "%s --maximize y --require 'z > 9'", backtest);
    assert_refused(1, "no row beats the reference",
                   "%s --maximize y --minimize z --reference 200,1", backtest);
    assert_refused(2, "leaves nothing after --start", "%s --maximize y --budget 5", backtest);
    write_table("all.csv", "a,b,y,phase", 30, 0, "print u, v, 3, \"ice\"");
    assert_refused(1, "whose results differ", "%s --maximize y", backtest);
    assert_refused(1, "both sides of the boundary", "%s --boundary phase", backtest);
    assert_refused(1, "both sides of the boundary", "%s --boundary y=4", backtest);
}

TEST(every_part_of_a_long_front_counts)
{
    output_of(
        "(echo x,y,z; seq 41 | awk '{ print $1 \",\" $1 \",\" $1 - ($1 == 21) * 2 }') > all.csv");
    const char *out =
        output_of("bgo backtest all.csv --maximize y --minimize z --repeats 5 --budget 10");
    assert_between(csv_number(out, 1, "best"), 0.7, 0.99);
    assert_between(csv_number(out, 1, "best_std"), 0, 0.15);
}

TEST(a_label_in_another_case_is_not_silently_a_new_one)
{
    write_table("all.csv", "a,solvent,y", 20, 0,
                "print i % 10, (i == 3 ? \"thf\" : i < 10 ? \"THF\" : \"DMF\"), u");
    assert_refused(1, "is nearly", "bgo backtest all.csv --maximize y --budget 8 --repeats 2");
    const char *table =
        output_of("bgo backtest all.csv --maximize y --budget 8 --repeats 2 --categorical solvent");
    ck_assert_str_eq(csv_text(table, 0, "features"), "a, solvent");
}
