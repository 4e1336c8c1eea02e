/* bgo suggest with a space in place of a candidate file. */
#include "base/memory.h"
#include "harness.h"

#define REACTION \
    "bgo suggest \"$ROOT\"/data/runs.csv --space \"$ROOT\"/data/space.json --maximize yield "
#define BOWL "bgo suggest bowl.csv --minimize z --param x=0:1 --param y=0:1 "
#define TREE "bgo suggest runs.csv --space tree.json --minimize loss "

static void write_bowl(void)
{
    output_of("bgo grid --param x=0:1:0.2 --param y=0:1:0.2 | awk -F, "
              "'{print $0 \",\" (NR == 1 ? \"z\" : ($1 - 0.33)^2 + ($2 - 0.71)^2)}' > bowl.csv");
}

static void write_tree(const char *more_rows)
{
    write_file("tree.json",
               "{\"parameters\": {\"optimizer\": [\"sgd\", \"adam\"],"
               "\"rate\": {\"min\": 1e-4, \"max\": 1, \"log\": true},"
               "\"momentum\": {\"min\": 0, \"max\": 1, \"when\": \"optimizer == 'sgd'\"}}}");
    write_file("runs.csv", formatted("optimizer,rate,momentum,loss\nsgd,0.1,0.9,1\nsgd,0.01,0.1,3\n"
                                     "adam,0.001,,2\nadam,0.5,NA,5\nsgd,0.3,0.5,2.5\n%s",
                                     more_rows));
}

TEST(a_small_grid_is_ranked_as_its_file_would_be)
{
    const char *space = "--param temperature=40:140:10 --param catalyst=0.5,1,2,3,5 "
                        "--param hours=2,4,8,16 --param solvent=DMF,THF,toluene,ethanol";
    const char *line = "bgo suggest \"$ROOT\"/data/runs.csv --maximize yield --all";
    ck_assert_str_eq(output_of("%s %s", line, space),
                     output_of("%s \"$ROOT\"/data/candidates.csv", line));
}

TEST(what_is_printed_is_what_was_scored)
{
    const char *found = output_of(REACTION "--top 30 | tee found.csv");
    const char *again = output_of(
        "(cut -d, -f2-5 found.csv; cut -d, -f1-4 \"$ROOT\"/data/candidates.csv | sed 1d) |"
        "bgo suggest \"$ROOT\"/data/runs.csv - --maximize yield --log hours --all |"
        "cut -d, -f2- > all.csv; cut -d, -f2- found.csv | grep -c -F -x -f all.csv");
    ck_assert_uint_eq(csv_rows(found), 30);
    ck_assert_str_eq(again, "31\n");
}

TEST(the_optimum_beats_a_fine_grid)
{
    write_bowl();
    const char *found = output_of(BOWL "--acq mean --top 1");
    const char *listed = output_of("bgo suggest bowl.csv --minimize z --param x=0:1:0.005 "
                                   "--param y=0:1:0.005 --acq mean --top 1");
    ck_assert_double_ge(csv_number(found, 0, "score"), csv_number(listed, 0, "score") - 1e-6);
    assert_near(csv_number(found, 0, "x"), csv_number(listed, 0, "x"), 0.005);
    assert_near(csv_number(found, 0, "y"), csv_number(listed, 0, "y"), 0.005);
}

TEST_EACH(the_optimum_is_found_on_a_constraint, 3)
{
    static const char *const constraints[] = {"x + y == 0.8", "x + y <= 0.8", "(x + y)^2 <= 0.64"};
    write_bowl();
    const char *found = output_of(BOWL "--acq mean --top 1 --where '%s'", constraints[_i]);
    assert_near(csv_number(found, 0, "x"), 0.21, 0.03);
    assert_between(csv_number(found, 0, "x") + csv_number(found, 0, "y"),
                   _i < 2 ? 0.8 - 1e-12 : 0.795, 0.8 + 1e-12);
}

TEST_EACH(rows_are_usefully_apart, 2)
{
    write_bowl();
    const char *found = output_of(BOWL "--acq mean %s 8", _i ? "--batch" : "--top");
    for (size_t i = 0; i < 8; i++)
        for (size_t k = 0; k < i; k++)
            ck_assert_double_gt(fmax(fabs(csv_number(found, i, "x") - csv_number(found, k, "x")),
                                     fabs(csv_number(found, i, "y") - csv_number(found, k, "y"))),
                                _i ? 0.0099 : 0.024);
}

TEST(a_suggestion_that_is_pasted_back_is_not_made_again)
{
    write_bowl();
    const char *first = output_of(BOWL "--acq mean --top 1");
    output_of("echo %s,%s,running >> bowl.csv", csv_text(first, 0, "x"), csv_text(first, 0, "y"));
    const char *second = output_of(BOWL "--acq mean --top 1");
    ck_assert_double_gt(fabs(csv_number(first, 0, "x") - csv_number(second, 0, "x")) +
                            fabs(csv_number(first, 0, "y") - csv_number(second, 0, "y")),
                        0.0099);
}

static const char *const strategies[] = {
    "--acq ei",  "--acq pi",       "--acq ucb",   "--acq pes",
    "--acq mes", "--acq kg",       "--acq std",   "--acq rei",
    "--acq aei", "--acq thompson", "--model tpe", "--model tpe --acq ucb",
    "--acq eqi", "--minimize cost"};

TEST_EACH(every_strategy_gives_one_batch_at_any_threads, COUNT_OF(strategies))
{
    const char *batch = output_of(REACTION "--batch 2 --threads 1 %s", strategies[_i]);
    ck_assert_uint_eq(csv_rows(batch), 2);
    ck_assert_str_eq(batch, output_of(REACTION "--batch 2 --threads 3 %s", strategies[_i]));
}

TEST_EACH(a_batch_can_share_a_continuous_value, 3)
{
    const char *batch = output_of(
        "head -%d \"$ROOT\"/data/runs.csv | bgo suggest - --space \"$ROOT\"/data/space.json "
        "--maximize yield --batch 5 --same catalyst --model %s",
        _i ? 99 : 1, _i == 2 ? "tpe" : "gp");
    ck_assert_uint_eq(csv_rows(batch), 5);
    for (size_t i = 1; i < 5; i++)
        ck_assert_str_eq(csv_text(batch, i, "catalyst"), csv_text(batch, 0, "catalyst"));
}

TEST(a_header_alone_gives_a_first_design)
{
    write_file("bowl.csv", "x,y,z\n");
    const char *design = output_of(BOWL "--batch 8");
    unsigned quadrants = 0;
    for (size_t i = 0; i < 8; i++)
        quadrants |=
            1U << (2 * (csv_number(design, i, "x") > 0.5) + (csv_number(design, i, "y") > 0.5));
    ck_assert_uint_eq(quadrants, 15);
    ck_assert_str_eq(csv_text(design, 0, "score"), "");
}

TEST_EACH(only_active_parameters_are_filled_in, 2)
{
    write_tree("lion,2,,4\n");
    const char *rows = output_of(TREE "--top 40 --model %s", _i ? "tpe" : "gp");
    ck_assert_uint_eq(csv_rows(rows), 40);
    for (size_t i = 0; i < 40; i++) {
        const bool adam = strcmp(csv_text(rows, i, "optimizer"), "adam") == 0;
        ck_assert(adam || strcmp(csv_text(rows, i, "optimizer"), "sgd") == 0);
        ck_assert_int_eq(*csv_text(rows, i, "momentum") == '\0', adam);
        assert_between(csv_number(rows, i, "rate"), 0.99e-4, 1.000001);
    }
}

TEST(a_narrowed_space_learns_from_the_rows_outside_it)
{
    write_bowl();
    const char *found =
        output_of("bgo suggest bowl.csv --minimize z --param x=0.5:0.55 --param y=0:3 "
                  "--acq mean --top 1");
    ck_assert_str_eq(csv_text(found, 0, "x"), "0.5");
    assert_near(csv_number(found, 0, "y"), 0.71, 0.05);
}

TEST(a_constant_needs_no_column)
{
    write_bowl();
    ck_assert_str_eq(csv_text(output_of(BOWL "--param operator=robot"), 0, "operator"), "robot");
}

TEST(a_spent_grid_exits_3)
{
    write_bowl();
    assert_refused(3, "nothing left",
                   "bgo suggest bowl.csv --minimize z --param x=0:1:0.2 --param y=0,1");
}

TEST(descriptors_must_cover_the_choices)
{
    write_file("d.csv", "solvent,polarity\nDMF,6.4\nTHF,4\ntoluene,2.4\nethanol,4.3\n");
    ck_assert_uint_eq(csv_rows(output_of(REACTION "--descriptors solvent=d.csv")), 10);
    assert_refused(1, "\"water\" of \"solvent\" is not in d.csv",
                   REACTION "--descriptors solvent=d.csv --param solvent=DMF,water");
}

static const struct {
    int status;
    const char *rows, *options, *message;
} faults[] = {
    {1, "adam,0.1,0.9,1\n", "", "runs.csv:7: column \"momentum\": \"0.9\" is filled in"},
    {1, "sgd,0.1,,1\n", "", "the parameter is active here"},
    {1, "SGD,0.1,0.5,1\n", "", "is nearly the choice \"sgd\""},
    {1, "adam,-1,,1\n", "", "is negative"},
    {1, "adam,O.1,,1\n", "", "is not a number"},
    {1, "", "--param depth=1:5", "the parameter \"depth\" needs a column"},
    {2, "", "--param loss=1:5", "is a measured column"},
    {2, "", "--ignore rate", "must be a feature"},
    {2, "", "--features rate,momentum", "\"optimizer\" varies"},
    {2, "", "--categorical rate", "too many values"},
    {2, "", "--log momentum", "must start above 0"},
    {2, "", "--linear rat", "did you mean \"rate\"?"},
    {2, "", "--all", "too large to rank whole"},
};

TEST_EACH(samples_and_options_that_do_not_fit_the_space_are_refused, COUNT_OF(faults))
{
    write_tree(faults[_i].rows);
    assert_refused(faults[_i].status, faults[_i].message, TREE "%s", faults[_i].options);
}

TEST(linear_overrides_the_files_scale)
{
    write_tree("adam,0,,1\n");
    assert_contains(shell(TREE "--linear rate -v").err, "rate (0 to 1)");
}

static const struct {
    const char *space, *best;
} narrowings[] = {
    {"--param x=0:9 --param gas=air,neon", "y 90 at "},
    {"--param x=0:5 --param gas=air,neon", "y 50 at "},
    {"--param x=0:6:2 --param gas=air,neon", "y 50 at "},
    {"--param x=1,2,3,4 --param gas=air,neon", "y 30 at "},
    {"--param x=0:9 --param gas=air", "y 30 at "},
    {"--param x=0:9 --param gas=air,neon --param k=2 --where 'k * x < 5'", "y 20 at "},
};

TEST_EACH(a_sample_outside_the_space_is_no_result_to_beat, COUNT_OF(narrowings))
{
    write_file("runs.csv", "x,gas,y\n1,air,10\n2,neon,20\n3,air,30\n5,neon,50\n9,neon,90\n");
    assert_contains(shell("bgo suggest runs.csv --maximize y -v %s", narrowings[_i].space).err,
                    narrowings[_i].best);
}

TEST(choices_with_commas_are_labels)
{
    write_file("net.json",
               "{\"parameters\": {\"layers\": [\"8,4\", \"8,40\", \"256,128\", \"1,128,256\", 64],"
               "\"skip\": {\"choices\": [1], \"when\": \"layers == '8,40'\"}}}");
    write_file("runs.csv", "layers,skip,y\n\"8,4\",,1\n\"256,128\",,2\n64,,4\n");
    const char *line = "bgo suggest runs.csv --space net.json --maximize y";
    ck_assert_uint_eq(csv_rows(output_of("%s", line)), 2);
    assert_contains(output_of("%s", line), ",\"8,40\",1,");
    ck_assert_double_gt(csv_number(output_of("%s", line), 0, "std"), 0);
    const char *json = output_of("%s --format json", line);
    assert_contains(json, "\"layers\": \"8,40\", \"skip\": 1,");
    assert_contains(json, "\"layers\": \"1,128,256\", \"skip\": null,");
}

TEST_EACH(choices_with_a_control_at_zero_have_the_scale_of_a_column, 2)
{
    static const char space[] = "--param dose=0,0.001,0.01,0.03,0.1,0.3,1,3,10,100";
    write_file("s.csv", formatted("dose,y\n%s0.001,2\n0.01,9\n0.1,48\n1,77\n10,41\n100,6\n",
                                  _i ? "0,1\n" : ""));
    output_of("bgo grid %s -o c.csv", space);
    const char *line = "bgo suggest s.csv --maximize y --top 3";
    const char *listed = output_of("%s c.csv", line);
    ck_assert_str_eq(output_of("%s %s", line, space), listed);
    ck_assert_str_eq(output_of("%s %s --log dose", line, space), listed);
    ck_assert_str_ne(output_of("%s %s --linear dose", line, space), listed);
}
