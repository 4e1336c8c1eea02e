/* Each kind of goal, on problems whose answers are known. */
#include "base/memory.h"
#include "synthetic.h"

static const char *const models[] = {"gp", "tpe"};
static const char *const acquisitions[] = {"ei", "pi",       "ucb", "pes", "mes",
                                           "kg", "thompson", "aei", "eqi", "rei"};

#define assert_all_between(csv, column, least, most)               \
    do {                                                           \
        assert_between(csv_extent(csv, column).low, least, most);  \
        assert_between(csv_extent(csv, column).high, least, most); \
    } while (0)

static void write_plane(void)
{
    write_table("pool.csv", "a,b", 21 * 21, 0, "print i % 21 / 20, int(i / 21) / 20");
}

/* Both goals are best at b = 0.5, and trade off between a = 0.3 and 0.7. */
static void write_trade_off(const char *blanking)
{
    write_table("runs.csv", "a,b,strength,cost", 60, 1,
                formatted("off = (v - 0.5) ^ 2; strength = 100 - 90 * ((u - 0.7) ^ 2 + off); "
                          "cost = 2 + (u - 0.3) ^ 2 + off; %s; print u, v, strength, cost",
                          blanking));
    write_plane();
}

static const char trade_off[] = "bgo suggest runs.csv pool.csv --maximize strength --minimize cost";

TEST_EACH(a_batch_for_two_goals_lies_along_their_front, COUNT_OF(models))
{
    write_trade_off("");
    const char *batch = output_of("%s --batch 4 --model %s", trade_off, models[_i]);
    assert_contains(batch, "rank,a,b,strength_mean,strength_std,cost_mean,cost_std,score\n");
    assert_all_between(batch, "a", 0.2, 0.8);
    assert_all_between(batch, "b", 0.3, 0.7);
    assert_all_between(batch, "strength_mean", 75, 101);
    assert_all_between(batch, "cost_mean", 1.99, 2.3);
}

TEST(a_partly_measured_row_trains_the_goal_that_it_has)
{
    write_trade_off("if (u > 0.5) cost = \"\"; else if (i % 2) strength = \"NA\"");
    const char *best = output_of("%s --where 'a == 0.9 and b == 0.5'", trade_off);
    assert_near(csv_number(best, 0, "strength_mean"), 96.4, 0.5);
    assert_between(csv_number(best, 0, "strength_std"), 0, 1);
    ck_assert_double_gt(csv_number(best, 0, "cost_std"), 0.01);
}

TEST(weights_move_the_compromise_along_the_front)
{
    write_trade_off("");
    const char *line = formatted("%s --acq mean --top 1 --weights", trade_off);
    assert_near(csv_number(output_of("%s 1,0", line), 0, "a"), 0.7, 0.051);
    assert_near(csv_number(output_of("%s 1,1", line), 0, "a"), 0.5, 0.051);
    assert_near(csv_number(output_of("%s cost=1,strength=0", line), 0, "a"), 0.3, 0.051);
    ck_assert_str_eq(output_of("%s 3,1", line), output_of("%s 0.75,0.25", line));
}

TEST(a_reference_keeps_the_search_to_results_of_interest)
{
    write_trade_off("");
    assert_all_between(output_of("%s --top 2 --reference 99,9", trade_off), "a", 0.6, 0.8);
    assert_all_between(output_of("%s --top 2 --reference cost=2.01", trade_off), "a", 0.2, 0.4);
}

TEST(the_score_of_a_front_is_a_volume_in_the_goals_units)
{
    write_file("runs.csv", "a,up,down\n0,10,5\n1,20,4\n2,30,3\n4,50,1\n");
    write_file("pool.csv", "a\n3\n");
    const char *row = output_of("bgo suggest runs.csv pool.csv --maximize up --minimize down "
                                "--reference 0,9 --require 'up < 45'");
    const double volume = csv_number(row, 0, "up_mean") * (9 - csv_number(row, 0, "down_mean"));
    assert_near(csv_number(row, 0, "score") / csv_number(row, 0, "feasible"), volume - 30 * 6, 3);
}

TEST(the_summary_lists_the_measured_front)
{
    write_file("runs.csv", "a,p,q\n0,1,9\n1,5,5\n2,4,4\n3,9,1\n4,7,\n5,,\n");
    const char *summary = shell("bgo suggest runs.csv --maximize p --maximize q -v").err;
    assert_contains(summary, "p 9, q 1 (runs.csv:5)");
    assert_contains(summary, "p 5, q 5 (runs.csv:3)");
    assert_contains(summary, "p 1, q 9 (runs.csv:2)");
    ck_assert(!strstr(summary, "p 4,") && !strstr(summary, "p 7,"));
}

TEST_EACH(a_match_is_sought_from_either_side, COUNT_OF(models))
{
    write_table("runs.csv", "a,y", 30, 2, "print u, 200 + 100 * u");
    write_table("pool.csv", "a", 101, 0, "print i / 100");
    const char *line = formatted("bgo suggest runs.csv pool.csv --top 1 --model %s", models[_i]);
    assert_near(csv_number(output_of("%s --match y=230", line), 0, "a"), 0.3, _i ? 0.1 : 0.01);
    assert_near(csv_number(output_of("%s --match y=280 --acq mean", line), 0, "mean"), 280,
                _i ? 10 : 1);
}

TEST_EACH(a_limit_moves_every_acquisition_to_its_edge, COUNT_OF(acquisitions))
{
    write_table("runs.csv", "a,y,purity", 14, 3,
                "a = i < 7 ? i / 20 : i / 13; print a, 10 * a + u / 5, 100 - 10 * a");
    write_table("pool.csv", "a", 100, 0, "print (i + 0.5) / 100");
    const char *best = output_of("bgo suggest runs.csv pool.csv --maximize y --top 1 --acq %s "
                                 "--require 'purity >= 95'",
                                 acquisitions[_i]);
    assert_between(csv_number(best, 0, "a"), 0.35, 0.51);
    ck_assert_double_gt(csv_number(best, 0, "feasible"), 0.3);
    /* Against the best result that breaks the limit, nothing would be an improvement. */
    if (strcmp(acquisitions[_i], "pes") != 0 && strcmp(acquisitions[_i], "kg") != 0)
        ck_assert_double_gt(csv_number(best, 0, "score"), 1e-4);
}

TEST(the_feasible_column_is_the_chance_of_meeting_every_limit)
{
    write_trade_off("if (i > 7) continue");
    const char *rows = output_of("bgo suggest runs.csv pool.csv --maximize strength "
                                 "--require '2.1 < cost < 2.2' --require 'strength <= 95'");
    for (size_t row = 0; row < csv_rows(rows); row++) {
        const double cost = csv_number(rows, row, "cost_mean");
        const double spread = M_SQRT2 * csv_number(rows, row, "cost_std");
        const double weak =
            erfc((csv_number(rows, row, "mean") - 95) / (M_SQRT2 * csv_number(rows, row, "std")));
        assert_near(csv_number(rows, row, "feasible"),
                    weak * (erf((2.2 - cost) / spread) - erf((2.1 - cost) / spread)) / 4, 1e-3);
    }
}

TEST_EACH(a_limit_that_no_sample_meets_leads_towards_it, COUNT_OF(acquisitions))
{
    write_table("runs.csv", "a,y,purity", 8, 0, "print i / 14, 5 - i / 14, 80 + 20 * i / 14");
    write_table("pool.csv", "a", 50, 0, "print (i + 0.5) / 50");
    const char *best = output_of("bgo suggest runs.csv pool.csv --maximize y --top 1 --acq %s "
                                 "--require 'purity >= 92'",
                                 acquisitions[_i]);
    ck_assert_double_gt(csv_number(best, 0, "a"), 0.58);
}

TEST_EACH(the_search_leaves_a_region_that_fails, COUNT_OF(models))
{
    write_table("runs.csv", "a,b,y", 60, 4,
                "print u, v, (u > 0.6 ? \"failed\" : u - (v - 0.5) ^ 2)");
    write_plane();
    assert_all_between(
        output_of("bgo suggest runs.csv pool.csv --maximize y --top 3 --model %s", models[_i]), "a",
        0.35, 0.75);
}

TEST_EACH(a_map_of_labels_is_refined_where_they_change, 3 * COUNT_OF(models))
{
    static const char *const measures[] = {"entropy", "margin", "least-confident"};
    write_table("runs.csv", "a,phase", 30, 0,
                "print i / 29, (i < 10 ? \"ice\" : i < 20 ? \"water\" : \"steam\")");
    write_table("pool.csv", "a", 100, 0, "print (i + 0.5) / 100");
    const char *line =
        formatted("bgo suggest runs.csv pool.csv --boundary phase --model %s --acq %s",
                  models[_i % 2], measures[_i / 2]);
    const char *all = output_of("%s --all", line);
    assert_contains(all, "rank,a,label,probability,score\n");
    for (size_t row = 0; row < csv_rows(all); row++) {
        const double a = csv_number(all, row, "a");
        const double gap = fmin(fabs(a - 9.5 / 29), fabs(a - 19.5 / 29));
        ck_assert(row > 2 || gap < 0.08);
        if (gap > 0.06)
            ck_assert_str_eq(csv_text(all, row, "label"), a < 0.33   ? "ice"
                                                          : a < 0.67 ? "water"
                                                                     : "steam");
    }
    assert_all_between(all, "probability", 0.333, 1.001);
    const Extent batch = csv_extent(output_of("%s --batch 6", line), "a");
    ck_assert(batch.low < 0.45 && batch.high > 0.55);
}

TEST(a_contour_is_followed_along_its_length)
{
    write_table("runs.csv", "a,b,y", 15, 5, "print u, v, 10 * (u + v) + w");
    write_plane();
    const char *batch = output_of("bgo suggest runs.csv pool.csv --boundary y=10.5 --batch 5");
    for (size_t row = 0; row < 5; row++) {
        assert_near(csv_number(batch, row, "a") + csv_number(batch, row, "b"), 1, 0.11);
        ck_assert_str_eq(csv_text(batch, row, "label"),
                         csv_number(batch, row, "mean") > 10.5 ? "above" : "below");
    }
    ck_assert_double_gt(csv_extent(batch, "a").high - csv_extent(batch, "a").low, 0.4);
}

TEST(descriptors_judge_a_label_that_nobody_has_tried)
{
    write_table("ligands.csv", "ligand,size,double,constant", 12, 0,
                "print \"L\" i, i, 2 * i + u, 7");
    write_table("runs.csv", "ligand,a,y", 27, 6,
                "n = i % 9; n += (n > 0) + (n > 4) + (n > 7); print \"L\" n, u, 10 * n + 3 * u");
    write_file("pool.csv", "ligand,a\nL1,0.5\nL10,0.5\nL6,0.5\nL1,0.1\n");
    const char *line =
        "bgo suggest runs.csv pool.csv --maximize y --descriptors ligand=ligands.csv";
    ck_assert_str_eq(csv_column(output_of("%s --acq mean --top 3", line), "ligand"), "L10 L6 L1 ");
    output_of("echo L99,0.5 >> pool.csv");
    assert_refused(1, "pool.csv:6: column \"ligand\": \"L99\" is not in ligands.csv", "%s", line);
}

TEST_EACH(a_plate_shares_the_best_value, COUNT_OF(acquisitions))
{
    write_table("runs.csv", "heat,a,y", 30, 7,
                "print i % 5 * 20, u, u / 3 - (i % 5 - 3) ^ 2 + v / 5");
    write_table("pool.csv", "heat,a", 3000, 0, "print i % 5 * 20, int(i / 5) / 599");
    const char *plate =
        output_of("bgo suggest runs.csv pool.csv --maximize y --batch 4 --same heat --acq %s",
                  acquisitions[_i]);
    ck_assert_str_eq(csv_column(plate, "heat"), "60 60 60 60 ");
}

TEST_EACH(a_plate_takes_a_value_that_can_fill_it, 2)
{
    write_file("runs.csv", _i ? "heat,a,y\n" : "heat,a,y\n0,0,1\n50,0,5\n99,0,9\n");
    write_table("pool.csv", "heat,a", 150, 0, "print (i < 6 ? 1 : 20 + int(i / 2)), i % 6 + 1");
    const char *plate =
        output_of("bgo suggest runs.csv pool.csv --maximize y --batch 4 --same heat");
    ck_assert_str_eq(csv_column(plate, "heat"), "1 1 1 1 ");
}

TEST_EACH(a_related_campaign_shows_the_way_and_sets_no_bar, COUNT_OF(acquisitions))
{
    write_table(
        "runs.csv", "batch,a,y", 24, 8,
        "old = i >= 4; a = old ? (i - 4) / 19 : i / 10; "
        "print (old ? \"old\" : \"new\"), a, 6 * old + 10 * exp(-30 * (a - 0.75) ^ 2) + u / 5");
    write_table("pool.csv", "batch,a", 100, 0,
                "print (i % 2 ? \"old\" : \"new\"), int(i / 2) / 49");
    const char *best = output_of("bgo suggest runs.csv pool.csv --maximize y --top 1 --acq %s "
                                 "--where 'batch == \"new\"'",
                                 acquisitions[_i]);
    ck_assert_str_eq(csv_text(best, 0, "batch"), "new");
    ck_assert_double_gt(csv_number(best, 0, "a"), 0.5);
    ck_assert_double_gt(csv_number(best, 0, "score"), 0.01);
}

TEST(goals_that_cannot_be_combined_are_refused)
{
    write_trade_off("");
    assert_refused(2, "does not suit --model gp with several goals; these do: ei", "%s --acq kg",
                   trade_off);
    assert_refused(2, "cannot join other goals", "%s --boundary a=1", trade_off);
    assert_refused(2, "without --weights", "%s --weights 1,1 --reference 0,0", trade_off);
    assert_refused(2, "is given two numbers", "%s --weights cost=1,strength=1,cost=2", trade_off);
    assert_refused(2, "give 2 numbers", "%s --weights 1,2,3", trade_off);
    assert_refused(2, "no range of \"cost\"", "%s --require '3 < cost < 2'", trade_off);
    assert_refused(2, "one target's units", "%s --xi 1", trade_off);
    assert_refused(2, "(kg needs --model gp)",
                   "bgo suggest runs.csv pool.csv --maximize cost --model tpe --acq kg");
}

TEST(a_running_row_outside_where_is_no_result_to_beat)
{
    write_file("runs.csv", "x,y\n0,0\n1,1.1\n2,1.9\n3,3\n8,8\n7,running\n");
    write_file("pool.csv", "x\n4\n");
    const char *row = output_of("bgo suggest runs.csv pool.csv --maximize y --where 'x <= 5'");
    assert_near(csv_number(row, 0, "score"), csv_number(row, 0, "mean") - 3, 0.3);
}
