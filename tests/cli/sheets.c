/* Sheets as scientists keep them: with second results, units, and numbers as they were read. */
#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"
#include "harness.h"

#define CHECK "bgo check s.csv --target y --format json"
#define SUGGEST "bgo suggest s.csv c.csv --maximize y"

static double noise(size_t row, uint64_t stream)
{
    return hash_uniform(hash_add(hash_add(stream, 1), row));
}

/* One row of a design of 4 temperatures by 3 times, in duplicate. */
typedef struct {
    size_t row;
    double heat, time, y;
} Run;

typedef const char *Cells(Run run);

static void write_design(const char *header, Cells *cells)
{
    Buffer text = {0};
    buffer_format(&text, "%s\n", header);
    for (size_t row = 0; row < 24; row++) {
        const size_t setting = row / 2;
        const size_t oven = setting / 3;
        Run run = {row, 40 + 20 * (double)oven, 1 + (double)(setting % 3)};
        run.y = run.heat / 2 + 9 * run.time + 6 * noise(row, 0);
        buffer_format(&text, "%s\n", cells(run));
    }
    write_file("s.csv", keep(text.bytes));
}

static const char *after(Run run)
{
    return formatted("%g,%g,%.2f,%.1f", run.heat, run.time, run.y, 9 * noise(run.row, 1));
}

static const char *in_step(Run run)
{
    return formatted("%g,%g,%.1f,%.2f", run.heat, run.time, 2 * run.y, run.y);
}

static const char *of_the_design(Run run)
{
    return formatted("%g,%g,%.3f,%.2f", run.heat, run.time,
                     sin(run.heat * run.time) + noise(run.row, 1) / 20, run.y);
}

static const char *unrelated(Run run)
{
    return formatted("%g,%g,%.2f,%.2f", run.heat, run.time, noise(run.row, 1), run.y);
}

static const char *readings(Run run)
{
    const double a = noise(run.row, 1);
    const double b = noise(run.row, 2);
    return formatted("%g,%.3f,%.3f,%.3f,%.4f", run.heat, noise(run.row, 3), a, b, (a + b) / 2);
}

static const char *counted(Run run)
{
    return formatted("%g,%g,%zu,%.2f", run.heat, run.time, 1 + run.row % 2, run.y);
}

static const char *one_missing(Run run)
{
    return run.row == 7 ? formatted("%g,%g,,4.4", run.heat, run.time + 5) : after(run);
}

static const char *left_over(Run run)
{
    return run.row % 4 ? formatted("%g,%g,%.2f,%.2f", run.heat, run.time, run.y, 100 - run.y)
                       : formatted("%g,%g,,100", run.heat, run.time + 5);
}

static const char *in_wells(Run run)
{
    return formatted("%g,%g,%c%zu,%.2f", run.heat, run.time, "ABC"[run.row % 3], 1 + run.row % 4,
                     run.y);
}

static const struct {
    const char *header;
    Cells *cells;
    const char *question;
} measured[] = {
    {"heat,time,y,haze", after, "\"haze\" is to the right of the target. Add --ignore 'haze'"},
    {"heat,time,mass,y", in_step, "\"mass\" is filled like a result"},
    {"heat,time,haze,y", of_the_design, "\"haze\" is filled like a result"},
    {"heat,time,purity,y", unrelated, "\"purity\" is named like a result"},
    {"heat,flow,a,b,y", readings, "Add --ignore 'a,b'"},
    {"heat,time,plate,y", counted, "\"plate\" is like a record"},
    {"heat,time,place,y", in_wells, "\"place\" is like a record"},
    {"heat,time,shot,y", counted, "\"shot\" is like the numbers of replicates"},
    {"heat,time,y,haze", one_missing, "\"haze\" is to the right of the target"},
    {"heat,time,y,left", left_over, "\"left\" is to the right of the target"},
    {"heat,time,run,y", counted, "\"run\" is like bookkeeping"},
};

TEST_EACH(a_column_that_looks_measured_is_asked_about, COUNT_OF(measured))
{
    write_design(measured[_i].header, measured[_i].cells);
    assert_refused(1, measured[_i].question, CHECK);
    assert_refused(1, measured[_i].question, "bgo backtest s.csv --maximize y");
    assert_refused(1, measured[_i].question, "bgo predict s.csv s.csv --target y");
    output_of(CHECK " --features heat");
}

TEST(a_setting_that_varies_freely_is_not_asked_about)
{
    write_design("heat,time,flow,y", unrelated);
    assert_contains(output_of(CHECK), "\"flow\"");
}

TEST(replicates_are_left_out_together_whatever_their_numbers)
{
    write_design("heat,time,replicate,y", counted);
    assert_contains(output_of(CHECK), "\"settings\":\t12,");
}

TEST(a_finished_sheet_has_nothing_to_ask_and_vouches_for_no_guess)
{
    write_design("heat,time,mass,y", in_step);
    assert_refused(3, "mass: filled like a result", "bgo suggest s.csv --maximize y -v");
}

static const char *half_run(Run run)
{
    return run.row % 3 ? formatted("%g,%g,%.2f,%.2f", run.heat, run.time + (double)(run.row % 2),
                                   run.y, run.y / 2)
                       : formatted("%g,%g,,0", run.heat, run.time + (double)(run.row % 2));
}

TEST(a_formula_that_shows_zero_until_a_row_is_run_is_no_setting)
{
    write_design("heat,time,y,share", half_run);
    assert_refused(1, "\"share\" is to the right", "bgo suggest s.csv --maximize y");
}

TEST(a_conditional_setting_may_be_mostly_empty)
{
    write_file("s.csv", "kind,heat,flow,y\na,1,,1\na,2,,2\nb,1,,2\nb,2,,3\nc,1,0.5,7\nc,2,0.9,4\n");
    assert_contains(output_of(CHECK), "\"flow\"");
    write_file("c.csv", "kind,heat,flow\na,3,\nb,3,\n");
    assert_refused(0, "flow (0.5 to 0.9, conditional)", SUGGEST " -v");
}

TEST(a_setting_may_be_named_rank_beside_a_score)
{
    write_file("s.csv", "rank,score,y,z\n4,1,3,2\n8,2,5,1\n16,1,4,3\n32,,,\n64,,,\n");
    ck_assert_uint_eq(csv_rows(output_of("bgo suggest s.csv --minimize y --minimize z")), 2);
}

static const char *const with_units[] = {"%g", "%gg", "%g °C", "$%.2f", "%g mol%%"};

static void write_series(const char *format)
{
    Buffer text = {0};
    buffer_format(&text, "x,y\n");
    for (int x = 10; x <= 100; x += 5)
        buffer_format(&text, "%s,%s\n", formatted(format, (double)x),
                      x % 20 ? "" : formatted("%d", 900 - (x - 65) * (x - 65)));
    write_file("s.csv", keep(text.bytes));
}

TEST_EACH(cells_with_one_unit_are_numbers, COUNT_OF(with_units))
{
    write_series("%g");
    const char *plain = output_of("bgo suggest s.csv --maximize y | cut -d, -f3-");
    write_series(with_units[_i]);
    ck_assert_str_eq(output_of("bgo suggest s.csv --maximize y | cut -d, -f3-"), plain);
    const char *chosen = formatted(with_units[_i], 30.0);
    ck_assert_str_eq(
        csv_text(output_of("bgo suggest s.csv --maximize y --where 'x == \"%s\"'", chosen), 0, "x"),
        chosen);
    ck_assert_uint_eq(csv_rows(output_of("bgo suggest s.csv --maximize y --where 'x < 30'")), 3);
}

TEST(a_saved_model_keeps_its_units)
{
    write_series("%g mg");
    output_of("bgo check s.csv --target y --save model.json");
    assert_near(
        csv_number(output_of("printf 'x\\n60 mg\\n' | bgo predict --load model.json -"), 0, "mean"),
        875, 20);
    assert_refused(1, "\"60 g\" is not in the unit \"mg\"",
                   "printf 'x\\n60 g\\n' | bgo predict --load model.json -");
    assert_refused(1, "\"60\" lacks the unit \"mg\"",
                   "printf 'x\\n60\\n' | bgo predict --load model.json -");
}

TEST(mixed_units_are_refused_and_compounds_stay_labels)
{
    write_file("s.csv", "x,y\n10 min,1\n30 min,2\n1 h,3\n2 h,\n");
    assert_refused(1, "s.csv:4: column \"x\": \"1 h\" is not in the unit \"min\"",
                   "bgo suggest s.csv --maximize y");
    write_file("s.csv", "x,y\n1a,1\n1b,2\n1d,3\n1g,\n1h,\n");
    assert_refused(0, "x (5 labels)", "bgo suggest s.csv --maximize y -v");
    write_file("s.csv", "x,y\n1 M HCl,1\n1 M NaOH,2\n2 M HCl,3\n2 M NaOH,\n");
    assert_refused(0, "x (4 labels)", "bgo suggest s.csv --maximize y -v");
}

static const struct {
    const char *samples, *candidates;
    size_t left;
} matches[] = {
    {"40.3,1\n49.8,2\n60,3\n", "40\n50\n60\n70\n", 1},
    {"0.33,1\n0.67,2\n1,3\n", "0\n0.333333\n0.666667\n1\n", 1},
    {"0.0316,1\n0.316,2\n", "0.01\n0.0316228\n0.1\n0.316228\n1\n", 3},
    {"0.12,1\n0.87,2\n", "0.123456\n0.131313\n0.4242\n0.868686\n0.99999\n", 3},
    {"0.12,1\n0.87,2\n", "0.123456\n0.121111\n0.4242\n0.868686\n0.99999\n", 4},
    {"45,1\n50.2,2\n63,3\n", "40\n50\n60\n70\n", 4},
    {"10,1\n20,2\n", "10.01\n20.01\n", 2},
};

TEST_EACH(a_sample_stands_for_the_candidate_that_it_was_meant_to_be, COUNT_OF(matches))
{
    write_file("s.csv", formatted("x,y\n%s", matches[_i].samples));
    write_file("c.csv", formatted("x\n%s", matches[_i].candidates));
    ck_assert_uint_eq(csv_rows(output_of(SUGGEST)), matches[_i].left);
}

TEST(a_recorded_number_is_within_its_space)
{
    write_file("s.csv", "x,y\n40.3,1\n49.8,2\n70.2,9\n");
    const Outcome outcome = shell("bgo suggest s.csv --param x=40:70:10 --maximize y -v");
    assert_contains(outcome.err, "y 9 at x 70.2 (s.csv:4)");
    ck_assert_uint_eq(csv_rows(outcome.out), 1);
}

TEST_EACH(a_label_that_became_a_date_or_a_time_is_refused, 4)
{
    static const char *const converted[] = {"03:01:00 AM", "3:01", "1-Mar", "2027-03-01"};
    write_file("s.csv", formatted("ratio,heat,y\n30:70,1,1\n30:70,2,3\n%s,1,2\n", converted[_i]));
    write_file("c.csv", "ratio,heat\n3:1,1\n3:1,2\n30:70,1\n30:70,3\n");
    assert_refused(1, "s.csv:4: column \"ratio\"", SUGGEST);
}

TEST_EACH(a_label_that_became_a_serial_number_is_refused, 3)
{
    static const char *const serials[] = {"0.209722222", "1.298611111", "46024"};
    const char *message = "s.csv:2: column \"ratio\"";
    write_file("s.csv", formatted("ratio,heat,y\n%s,1,1\n%s,2,3\n", serials[_i], serials[_i]));
    write_file("c.csv", "ratio,heat\n5:2,1\n5:2,2\n30:70,1\n1-2,3\n");
    assert_refused(1, "a spreadsheet has turned", SUGGEST);
    assert_refused(1, message, SUGGEST);
    assert_refused(1, message, SUGGEST " --categorical ratio");
}

TEST(a_mixture_that_misses_its_sum_is_named)
{
    static const char space[] =
        "--param a=0:100:10 --param b=0:100:10 --param c=0:100:10 --where 'a + b + c == 100'";
    output_of("bgo grid %s -o c.csv", space);
    write_file("s.csv", "a,b,c,y\n33.3,33.3,33.3,9\n50,50,0,2\n20,4,40,3\n0,10,90,4\n");
    assert_refused(1, "s.csv:4: the parts of the mixture (a, b, c) add up to 64", SUGGEST);
    assert_refused(1, "add up to 64", "bgo suggest s.csv --maximize y %s", space);
    assert_refused(0, "y 9 at ", "sed 4d s.csv | bgo suggest - --maximize y -v %s", space);
}

TEST(nothing_left_has_its_cause)
{
    write_file("s.csv", "x,y\n1,1\n2,failed\n3,\n4,\n");
    write_file("c.csv", "x\n1\n2\n3\n4\n");
    assert_refused(
        3, "of the 4 candidates, 1 are measured, 2 are running and 1 have failed. Beside a list",
        SUGGEST);
    assert_refused(3, "--where rules out all 4 candidates", SUGGEST " --where 'x > 9'");
}

TEST_EACH(a_control_leaves_a_dose_series_on_its_log_scale, 3)
{
    static const char *const sources[] = {"c.csv", "zero.csv", "--param x=1e-4:10:log"};
    write_file("s.csv", "x,y\n0,0\n0.0001,1\n0.001,6\n0.03,6\n1,1\n10,0\n");
    write_file("c.csv", "x\n0.0003\n0.005\n0.3\n3\n");
    write_file("zero.csv", "x\n0\n0.0003\n0.005\n0.3\n3\n");
    assert_between(csv_number(output_of("bgo suggest s.csv %s --maximize y", sources[_i]), 0, "x"),
                   0.002, 0.02);
}

TEST(a_range_is_for_a_measured_column_and_its_results)
{
    write_series("%g");
    assert_refused(2, "is not COL=LOW:HIGH", CHECK " --range y=9:1");
    assert_refused(2, "no measured column", CHECK " --range x=0:1");
    assert_refused(1, "s.csv:4: column \"y\": \"-1125\" is far outside the --range",
                   CHECK " --range y=0:");
}

TEST(a_sample_saved_with_one_digit_fewer_is_not_suggested_again)
{
    write_file("s.csv", "heat,eq,y\n40,1.1,20\n60,1.3,50\n40,1.6,70\n");
    write_file("c.csv", "heat,eq\n40,1.05\n60,1.25\n40,1.55\n60,1.55\n");
    ck_assert_str_eq(output_of(SUGGEST " --all | cut -d, -f2,3"), "heat,eq\n60,1.55\n");
}
