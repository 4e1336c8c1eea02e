/* What the next experiment has to beat, and when there is nothing left to gain. */
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "synthetic.h"

static void write_text(const char *path, Buffer *text)
{
    write_file(path, buffer_text(text).bytes);
    buffer_release(text);
}

/* On the old lot y peaks at x = 0.2, and z at 0.1. On the new one both are 5 lower; y peaks at 0.7,
 * and z at 0.6. */
static void add_result(Buffer *text, double x, double lot)
{
    buffer_format(text, "%g,%g,%.4f,%.4f\n", x, lot, 9 - 5 * lot - 9 * pow(x - 0.2 - lot / 2, 2),
                  9 - 5 * lot - 9 * pow(x - 0.1 - lot / 2, 2));
}

/* Twelve results at each of the lots from 0 to 0.9, in steps of 0.3, and some at lot 1. */
static void write_lots(size_t at_new_lot)
{
    Buffer text = {0};
    buffer_format(&text, "x,lot,y,z\n");
    for (int lot = 0; lot < 4; lot++)
        for (int i = 0; i < 12; i++)
            add_result(&text, 0.08 * i + 0.02 * lot + 0.01, 0.3 * lot);
    for (size_t i = 0; i < at_new_lot; i++)
        add_result(&text, (double)i / (double)at_new_lot + 0.01, 1);
    write_text("runs.csv", &text);
    buffer_format(&text, "x,lot\n");
    for (int i = 0; i <= 50; i++)
        buffer_format(&text, "%g,1\n", i / 50.0);
    write_file("new.csv", buffer_text(&text).bytes);
    for (int i = 0; i <= 50; i++)
        buffer_format(&text, "%g,0\n", i / 50.0);
    write_text("all.csv", &text);
}

static const char *const new_lot[] = {"--param x=0:1 --param lot=1", "new.csv",
                                      "all.csv --where 'lot == 1'"};

/* kg and pes rightly measure elsewhere to learn where the optimum is. */
static const char *const searches[] = {"",
                                       "--best observed",
                                       "--acq pi",
                                       "--acq aei",
                                       "--acq eqi",
                                       "--acq rei",
                                       "--acq mes",
                                       "--acq thompson",
                                       "--maximize z",
                                       "--maximize z --weights 1,1",
                                       "--require 'z > 3'",
                                       "--model tpe --gamma 0.25",
                                       "--model tpe --maximize z"};

TEST_EACH(results_of_other_conditions_are_none_to_beat, COUNT_OF(searches))
{
    static const size_t counts[] = {0, 1, 8};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        write_lots(counts[i]);
        for (size_t way = 0; way < COUNT_OF(new_lot); way++) {
            const char *line = formatted("bgo suggest runs.csv %s --maximize y --top 1 %s",
                                         new_lot[way], searches[_i]);
            const double x = csv_number(output_of("%s", line), 0, "x");
            ck_assert_msg(x > 0.5 && x < 0.85, "%s gives %g with %zu", line, x, counts[i]);
        }
    }
}

TEST(the_best_predicted_candidate_is_the_level_until_three_results_are_comparable)
{
    const char *line = "bgo suggest runs.csv new.csv --maximize y --top 1";
    write_lots(2);
    const char *best = output_of("%s --acq mean", line);
    const char *given = output_of("%s --best %s", line, csv_text(best, 0, "mean"));
    assert_near(csv_number(output_of("%s", line), 0, "score") / csv_number(given, 0, "score"), 1,
                0.01);
    write_lots(3);
    given = output_of("%s --best %g", line, 4 - 9 * pow(2.0 / 3 + 0.01 - 0.7, 2));
    assert_near(csv_number(output_of("%s --best observed", line), 0, "score") /
                    csv_number(given, 0, "score"),
                1, 0.01);
}

TEST_EACH(conditions_that_are_barely_tried_neither_converge_nor_stop, COUNT_OF(new_lot))
{
    const char *line = formatted("bgo suggest runs.csv %s --maximize y -v", new_lot[_i]);
    write_lots(1);
    const Outcome outcome = shell("%s --stop-below 1", line);
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_ptr_null(strstr(outcome.err, "converged"));
    write_lots(20);
    assert_contains(shell("%s", line).err, "converged");
    assert_refused(3, "nothing left worth running", "%s --stop-below 1", line);
}

/* The old value gives 50 more than the other two, and was run at the first `runs` of nine heats. */
static void write_three_values(const char *const *values, int runs)
{
    Buffer samples = {0};
    Buffer candidates = {0};
    buffer_format(&samples, "heat,kind,y\n0,%s,10\n4,%s,14\n", values[1], values[2]);
    buffer_format(&candidates, "heat,kind\n");
    for (int heat = 0; heat < 9; heat++) {
        if (heat < runs)
            buffer_format(&samples, "%d,%s,%d\n%d.5,%s,50\n", heat, values[0], 60 + heat, heat,
                          values[0]);
        for (int i = 1; i <= 2; i++)
            if (heat != 4 * (i - 1))
                buffer_format(&candidates, "%d,%s\n", heat, values[i]);
    }
    write_text("runs.csv", &samples);
    write_text("left.csv", &candidates);
}

TEST_EACH(a_value_that_the_candidates_lack_is_the_best_only_if_it_is_used_up, 2)
{
    static const char *const values[][3] = {{"old", "new", "newer"}, {"30", "58", "60"}};
    const char *line = "bgo suggest runs.csv left.csv --maximize y -v";
    write_three_values(values[_i], 8);
    assert_contains(shell("%s", line).err, "y 14 at ");
    write_three_values(values[_i], 9);
    assert_contains(shell("%s", line).err, "y 68 at ");
}

TEST(the_corner_of_a_mixture_stays_the_best_when_it_is_used_up)
{
    write_file("runs.csv", "a,b,c,y\n100,0,0,9\n0,100,0,2\n0,0,100,1\n");
    output_of("bgo grid --param a=0:75:25 --param b=0:75:25 --param c=0:75:25 "
              "--where 'a + b + c == 100' -o left.csv");
    assert_contains(shell("bgo suggest runs.csv left.csv --maximize y -v").err, "y 9 at ");
}

/* A parabola that peaks at 0.8, measured up to 0.6. */
static void write_slope(void)
{
    Buffer text = {0};
    buffer_format(&text, "x,y\n");
    for (int i = 0; i <= 15; i++)
        buffer_format(&text, "%g,%.4f\n", 0.04 * i, 10 - 9 * pow(0.04 * i - 0.8, 2));
    write_text("runs.csv", &text);
}

TEST(running_experiments_are_waited_for_and_are_no_reason_to_stop)
{
    const char *line = "bgo suggest runs.csv --param x=0:1:0.05 --maximize y";
    write_slope();
    ck_assert_uint_gt(csv_rows(output_of("%s --stop-below 0.1", line)), 0);
    output_of("for x in 0.7 0.75 0.8 0.85 0.9 1; do echo $x,running; done >> runs.csv");
    assert_refused(3, "wait for the running experiments", "%s --stop-below 0.1", line);
    const char *summary = shell("%s -v", line).err;
    assert_contains(summary, "wait for their results");
    ck_assert_ptr_null(strstr(summary, "converged"));
    assert_contains(
        shell("bgo run runs.csv --param x=0:1:0.05 --maximize y --stop-below 0.1 -v -- false").err,
        "wait for the log's running rows");
}

/* Gain rises with a, and the limit holds below about 0.5; no sample lies near there. On a grid,
 * nothing but the scores keeps rows apart. */
TEST_EACH(a_batch_under_a_limit_has_no_near_copies_that_are_unlikely_to_meet_it, 8)
{
    enum { ROWS = 8 };
    Buffer text = {0};
    buffer_format(&text, "a,b,gain,margin\n");
    for (int i = 0; i < 9; i++) {
        const double a = i < 6 ? 0.06 * i : 0.07 * i + 0.4;
        const double scatter = 0.5 * sin(7.0 * i + _i);
        buffer_format(&text, "%g,%.2f,%.2f,%.2f\n", a, fmod(0.37 * (i + _i), 1), 20 * a + scatter,
                      10 - 20 * a + scatter * cos(3.0 * i));
    }
    write_text("runs.csv", &text);
    const char *step = _i % 2 ? ":0.01" : "";
    const char *rows =
        output_of("bgo suggest runs.csv --param a=0:1%s --param b=0:1%s --maximize gain "
                  "--require 'margin > 0' --batch %d",
                  step, step, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < i; j++)
            ck_assert_msg(hypot(csv_number(rows, i, "a") - csv_number(rows, j, "a"),
                                csv_number(rows, i, "b") - csv_number(rows, j, "b")) > 0.049 ||
                              (*step && csv_number(rows, i, "feasible") > 0.3),
                          "%s", rows);
}

TEST_EACH(a_new_label_is_tried_although_others_always_fail, 2)
{
    Buffer text = {0};
    buffer_format(&text, "x,kind,y\n");
    for (int i = 0; i < 40; i++) {
        const double x = fmod(0.618 * i, 1);
        buffer_format(&text, "%.3f,%c,", x, 'A' + i % 5);
        if (i % 5 < 2)
            buffer_format(&text, "failed\n");
        else
            buffer_format(&text, "%.3f\n", 0.2 * (i % 5) - 4 * pow(x - 0.6, 2));
    }
    write_text("runs.csv", &text);
    const char *kinds =
        csv_column(output_of("bgo suggest runs.csv --param x=0:1:0.1 --param kind=A,B,C,D,E,F "
                             "--maximize y --batch 8 --acq %s",
                             _i ? "ucb" : "ei"),
                   "kind");
    assert_contains(kinds, "F");
    ck_assert_ptr_null(strpbrk(kinds, "AB"));
}

TEST(tpe_does_not_take_failures_for_convergence)
{
    Buffer text = {0};
    buffer_format(&text, "x,y\n");
    for (int i = 0; i < 200; i++)
        if (i % 10)
            buffer_format(&text, "%g,failed\n", i / 200.0);
        else
            buffer_format(&text, "%g,%d\n", i / 200.0, -abs(i - 120));
    write_text("runs.csv", &text);
    const Outcome outcome =
        shell("bgo suggest runs.csv --param x=0:1:0.001 --maximize y --model tpe -v");
    ck_assert_double_lt(csv_number(outcome.out, 0, "score"), 1.5);
    ck_assert_ptr_null(strstr(outcome.err, "converged"));
}
