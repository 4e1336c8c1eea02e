/* Choices that are written with their unit. */
#include "base/memory.h"
#include "harness.h"

#define DOSES " --param dose=60mg,10mg,20mg,30mg,40mg,50mg"
#define SUGGEST "bgo suggest runs.csv --maximize y --top 1"

static const char *const samples[] = {"10mg,1\n20mg,2\n30mg,3\n40mg,4\n",
                                      "10 mg,1\n20.0 mg,2\n30 mg,3\n40 mg,4\n",
                                      "10,1\n20,2\n30mg,3\n40,4\n"};

TEST_EACH(they_are_modelled_as_numbers_and_printed_as_typed, COUNT_OF(samples))
{
    write_file("runs.csv", "dose,y\n10,1\n20,2\n30,3\n40,4\n");
    const char *plain = output_of(SUGGEST " --param dose=10:60:10");
    write_file("runs.csv", formatted("dose,y\n%s", samples[_i]));
    const char *rows = output_of(SUGGEST DOSES);
    ck_assert_str_eq(csv_text(rows, 0, "dose"), formatted("%smg", csv_text(plain, 0, "dose")));
    ck_assert_double_eq(csv_number(rows, 0, "mean"), csv_number(plain, 0, "mean"));
}

TEST(a_sample_in_another_unit_is_refused)
{
    write_file("runs.csv", "dose,y\n10mg,1\n20g,2\n");
    assert_refused(1, "is not in the unit \"mg\"", SUGGEST DOSES);
    write_file("runs.csv", "dose,y\n10%,1\n20%,2\n");
    assert_refused(1, "runs.csv:2", SUGGEST DOSES);
}

TEST(categorical_keeps_them_labels)
{
    write_file("runs.csv", "dose,y\n10mg,1\n20mg,2\n30mg,3\n40mg,4\n50g,5\n");
    const char *rows = output_of(SUGGEST DOSES " --top 9 --categorical dose");
    ck_assert_uint_eq(csv_rows(rows), 2);
    ck_assert_double_eq(csv_number(rows, 0, "mean"), csv_number(rows, 1, "mean"));
}

TEST(mixed_units_are_refused_unless_they_are_names)
{
    write_file("runs.csv", "x,y\n");
    assert_refused(1, "different units", SUGGEST " --param x=30min,1h");
    output_of(SUGGEST " --param x=30min,1h --categorical x");
    output_of(SUGGEST " --param 'x=1 M HCl,1 M NaOH'");
    output_of(SUGGEST " --param x=30min,1h,overnight");
    ck_assert_str_eq(output_of("bgo grid --param x=30min,1h"), "x\n30min\n1h\n");
    write_file("runs.csv", "x,catalyst,y\n1,4CzIPN,1\n2,eosin,2\n");
    output_of(SUGGEST " --param x=1:3 --param catalyst=4CzIPN");
}

static const struct {
    const char *options, *rows;
} conditions[] = {
    {"", "0, 10mg,25 °C 10mg,40 °C 20mg,"},
    {"--where 'dose > 5 and heat != \"25 °C\"'", "10mg,40 °C 20mg,"},
    {"--where 'dose >= \"20 mg\"'", "20mg,"},
    {"--param dose=20mg", "20mg,"},
    {"--param other=10g,20mg,none --where 'dose == other'", "20mg,,20mg"},
    {"--param other=10g,20g --where 'dose != other and heat == \"40 °C\" and heat != \"\"'",
     "10mg,40 °C,10g 10mg,40 °C,20g"},
};

TEST_EACH(conditions_may_name_them_as_labels, COUNT_OF(conditions))
{
    write_file("space.json",
               "{\"parameters\": {\"dose\": [\"20mg\", \"10mg\", 0], \"heat\": {\"choices\": "
               "[\"25 °C\", \"40 °C\"], \"when\": \"dose == '10mg'\"}"
               "}}");
    ck_assert_str_eq(
        output_of("bgo grid --space space.json %s | sed 1d | xargs", conditions[_i].options),
        formatted("%s\n", conditions[_i].rows));
}

TEST(a_condition_on_a_missing_choice_is_refused)
{
    assert_refused(1, "is never \"15mg\"", "bgo grid" DOSES " --where 'dose == \"15mg\"'");
    assert_refused(1, "is never \"10g\"", "bgo grid" DOSES " --where 'dose == \"10g\"'");
}

TEST_EACH(run_passes_and_logs_them_as_typed, 2)
{
    const char *line = "bgo run log.csv --param 'dose=0,0.50mg,2 mg' --maximize y";
    const char *command = "sh -c 'echo \"$1\" >> got; echo 1' - {dose}";
    const char *option = _i ? "--categorical dose" : "";
    output_of("%s %s --budget 1 -- %s", line, option, command);
    shell("%s %s --budget 9 -- %s", line, option, command);
    ck_assert_str_eq(output_of("LC_ALL=C sort got"), "0\n0.50mg\n2 mg\n");
    ck_assert_str_eq(output_of("sed 1d log.csv | cut -d, -f1"), read_file("got"));
}

TEST(a_point_that_the_log_would_read_as_thousands_is_refused)
{
    const char *line = "bgo run log.csv --decimal comma --maximize y --budget 9";
    assert_refused(1, "could be in thousands", "%s --param x=1.125mg,2mg -- echo 0.5", line);
    output_of("%s --param x=1.1250mg,2mg -- echo 0.5", line);
    ck_assert_str_eq(output_of("sed 1d log.csv | LC_ALL=C sort"), "1.1250mg;0,5;\n2mg;0,5;\n");
}
