#include <stdlib.h>

#include "base/memory.h"
#include "harness.h"

#define SIX(range)                                                                  \
    " --param a=" range " --param b=" range " --param c=" range " --param d=" range \
    " --param e=" range " --param f=" range

TEST(the_last_parameter_turns_fastest)
{
    ck_assert_str_eq(output_of("bgo grid --param t=100:125:10 --param solvent=THF,DMF"),
                     "t,solvent\n100,THF\n100,DMF\n110,THF\n110,DMF\n120,THF\n120,DMF\n");
}

static const struct {
    const char *range, *values;
} ranges[] = {
    {"-0.2:0.3:0.1", "-0.2 -0.1 0 0.1 0.2 0.3"},
    {"6.5:7.5:0.25", "6.5 6.75 7 7.25 7.5"},
    {"0.5:3.5:int", "1 2 3"},
    {"7300000001:7300000003:1", "7300000001 7300000002 7300000003"},
    {"1e-30:3e-30:1e-30", "1e-30 2e-30 3e-30"},
    {"16,2.0,4", "2.0 4 16"},
    {"1:1,1:2", "1:1 1:2"},
    {"5:5", "5"},
};

TEST_EACH(values_print_as_they_would_be_typed, COUNT_OF(ranges))
{
    ck_assert_str_eq(output_of("bgo grid --param x=%s | sed 1d | xargs", ranges[_i].range),
                     formatted("%s\n", ranges[_i].values));
}

static const struct {
    const char *typed, *listed;
} choice_lists[] = {
    {"\"1,4-dioxane\", DMF", "\"1,4-dioxane\"\nDMF"},
    {"\"1\",4-dioxane", "1\n4-dioxane"},
    {"1,2,none", "1\n2\nnone"},
    {"H2O,2-propanol,1-butanol,n-hexane", "H2O\n2-propanol\n1-butanol\nn-hexane"},
    {"0-5,5-10", "0-5\n5-10"},
    {"1 h,2 h", "1 h\n2 h"},
    {"Pd(OAc)2,Pd/C,2-MeTHF", "Pd(OAc)2\nPd/C\n2-MeTHF"},
    {"\"3:1\"", "3:1"},
};

TEST_EACH(choices_are_quoted_as_in_csv, COUNT_OF(choice_lists))
{
    write_file("typed", choice_lists[_i].typed);
    ck_assert_str_eq(output_of("bgo grid --param \"x=$(cat typed)\""),
                     formatted("x\n%s\n", choice_lists[_i].listed));
}

static const struct {
    const char *typed, *advice;
} doubtful_lists[] = {
    {"1,4-dioxane,DMF", "\"1,4-dioxane\",DMF and if it is not, write \"1\",\"4-dioxane\",DMF"},
    {"none,2,2'-bipyridine", "write none,\"2,2'-bipyridine\" and"},
    {"N,N-dimethylformamide", "write \"N,N-dimethylformamide\" and"},
    {"\"a,b\",1,2,4-trichlorobenzene", "write \"a,b\",\"1,2,4-trichlorobenzene\" and"},
    {"α,α,α-trifluorotoluene", "write \"α,α,α-trifluorotoluene\" and"},
    {"propane-1,3-diol,water", "write \"propane-1,3-diol\",water and"},
    {"(R,R)-DACH,(S,S)-DACH", "write \"(R,R)-DACH\",\"(S,S)-DACH\" and"},
    {"\"1,4-dioxane,DMF", "quotes around a whole choice"},
};

TEST_EACH(a_comma_that_could_be_part_of_a_name_is_refused, COUNT_OF(doubtful_lists))
{
    write_file("typed", doubtful_lists[_i].typed);
    assert_refused(2, doubtful_lists[_i].advice, "bgo grid --param \"x=$(cat typed)\"");
}

#define SOLVENTS " --param s1=THF,éther,DMF,glycol --param s2=THF,éther,DMF,glycol "

TEST(labels_are_ordered_alphabetically)
{
    ck_assert_str_eq(output_of("bgo grid --where 's1 < s2'" SOLVENTS "| xargs"),
                     "s1,s2 éther,THF éther,glycol DMF,THF DMF,éther DMF,glycol glycol,THF\n");
    ck_assert_str_eq(output_of("bgo grid --where '\"f\" <= s1 <= s2'" SOLVENTS "| xargs"),
                     "s1,s2 THF,THF glycol,THF glycol,glycol\n");
}

TEST(files_and_spaces_order_labels_alike)
{
    write_file("runs.csv", "s1,s2,y\nDMF,THF,1\nglycol,THF,2\nTHF,DMF,9\n");
    const char *line = "bgo suggest runs.csv --maximize y --all --where 's1 < s2'";
    const char *rows = output_of("bgo grid" SOLVENTS "> all.csv; %s all.csv", line);
    ck_assert_uint_eq(csv_rows(rows), 4);
    ck_assert_str_eq(rows, output_of("%s" SOLVENTS, line));
    assert_contains(shell("%s all.csv -v", line).err, "y 2 ");
    write_file("mixed.csv", "s1,s2,n\nDMF,THF,1\nglycol,DMF,2\n");
    assert_refused(1, "\"DMF\" is not a number", "%s mixed.csv --where 's1 < n'", line);
    assert_refused(1, "no order among labels", "%s mixed.csv --where 'n < \"a\"'", line);
}

TEST(a_tree_leaves_inactive_cells_empty_at_any_depth)
{
    write_file("tree.json",
               "{\"parameters\": {\"degree\": {\"choices\": [2, 3], \"when\": \"kernel != 'rbf'\"},"
               "\"model\": [\"svm\", \"forest\"],"
               "\"kernel\": {\"choices\": [\"rbf\", \"poly\"], \"when\": \"model == 'svm'\"}}}");
    ck_assert_str_eq(output_of("bgo grid --space tree.json"),
                     "degree,model,kernel\n,svm,rbf\n2,svm,poly\n3,svm,poly\n,forest,\n");
    ck_assert_str_eq(output_of("bgo grid --space tree.json --count --where 'degree == 3'"), "3\n");
    ck_assert_str_eq(output_of("bgo grid --space tree.json --count --where 'degree != \"\"'"),
                     "2\n");
    ck_assert_str_eq(output_of("bgo grid --space tree.json --param model=forest --format json"),
                     "[\n  {\"degree\": null, \"model\": \"forest\", \"kernel\": null}\n]\n");
}

static void write_blend(const char *step)
{
    write_file(
        "blend.json",
        formatted("{\"parameters\": {\"a\": {\"min\": 0, \"max\": 2%s}, \"b\": {\"min\": 0, "
                  "\"max\": 2%s, \"when\": \"kind != 'pure'\"}, \"c\": {\"min\": 0, \"max\": "
                  "2%s, \"when\": \"kind == 'three'\"}, \"kind\": [\"pure\", \"two\", "
                  "\"three\"]}, \"constraints\": [\"a == 2 - b - c\"]}",
                  step, step, step));
}

TEST(an_inactive_part_of_a_total_counts_as_zero)
{
    write_blend(", \"step\": 2");
    ck_assert_str_eq(output_of("bgo grid --space blend.json | sed 1d | xargs"),
                     "0,2,,two 0,0,2,three 0,2,0,three 2,,,pure 2,0,,two 2,0,0,three\n");
    ck_assert_str_eq(output_of("bgo grid --space blend.json --count"), "6\n");
    ck_assert_str_eq(output_of("bgo grid --space blend.json --count --where 'b + c == 2'"), "4\n");
    write_blend("");
    const char *rows = output_of("bgo grid --space blend.json --sample 41 --method lhs");
    size_t twos = 0;
    for (size_t i = 0; i < 41; i++) {
        twos += strcmp(csv_text(rows, i, "kind"), "two") == 0;
        assert_near(csv_number(rows, i, "a") + strtod(csv_text(rows, i, "b"), NULL) +
                        strtod(csv_text(rows, i, "c"), NULL),
                    2, 1e-12);
    }
    assert_near(twos, 20, 3);
}

TEST(the_root_of_a_negative_number_excludes_a_row)
{
    ck_assert_str_eq(output_of("bgo grid --param x=-2:1:1 --where 'sqrt(x) < 5'"), "x\n0\n1\n");
}

TEST(mixtures_are_counted_exactly)
{
    ck_assert_str_eq(output_of("bgo grid --count --where a+b+c+d+e+f==100" SIX("0:100:1")),
                     "96560646\n");
    ck_assert_str_eq(output_of("bgo grid --count --where a+b+c+d+e+f==98.5" SIX("0:100:0.5")),
                     "2666333340\n");
    ck_assert_str_eq(output_of("bgo grid --count" SIX("1:1000:1")), "1000000000000000000\n");
}

TEST(an_equality_settles_a_continuous_balance)
{
    ck_assert_str_eq(
        output_of("bgo grid --param water=0:1 --param salt=0.1:0.3:0.1 --where water+salt==1"),
        "water,salt\n0.9,0.1\n0.8,0.2\n0.7,0.3\n");
}

TEST(a_label_stays_text_in_a_spreadsheet)
{
    ck_assert_str_eq(output_of("bgo grid --param 'x==SUM(A1),-5'"), "x\n'=SUM(A1)\n-5\n");
}

TEST(a_sample_depends_on_its_seed_alone)
{
    const char *line = "bgo grid --space \"$ROOT\"/data/mixture.json --sample 20";
    const char *first = output_of("%s --threads 1", line);
    ck_assert_uint_eq(csv_rows(first), 20);
    ck_assert_str_eq(first, output_of("%s --threads 3", line));
    ck_assert_str_ne(first, output_of("%s --seed 1", line));
}

TEST(a_sample_larger_than_its_grid_is_the_grid)
{
    const Outcome outcome = shell("bgo grid --param a=1:30:1 --param b=x,y --sample 99 | sort -u");
    ck_assert_uint_eq(text_count(text_of(outcome.out), '\n'), 61);
    assert_contains(outcome.err, "only 60 different rows");
}

TEST(sobol_gives_way_beyond_its_dimensions)
{
    const char *line = "bgo grid $(seq -f '--param x%g=1:2' 41) --sample 3";
    assert_between(csv_number(output_of("%s", line), 2, "x41"), 1.00001, 2);
    assert_refused(2, "use --method lhs", "%s --method sobol", line);
}

TEST(sobol_is_refused_where_it_would_confound)
{
    assert_refused(2, "would confound some of 8 parameters",
                   "bgo grid $(seq -f '--param x%%g=0,1' 8) --sample 12 --method sobol");
}

TEST(a_random_walk_is_reported)
{
    assert_contains(
        shell("bgo grid --sample 8 --where 'a^2 + b^2 + c^2 + d^2 < 0.001'" SIX("0:1")).err,
        "random walk");
}

TEST(the_space_file_is_never_overwritten)
{
    assert_refused(
        2, "mixture.json",
        "cp \"$ROOT\"/data/mixture.json . && bgo grid --space mixture.json -o mixture.json");
}

static const struct {
    int status;
    const char *arguments, *message;
} bad_options[] = {
    {2, "", "give the space"},
    {2, "--param x=0:1", "\"x\" is continuous"},
    {2, "--param x=5:1", "--param x=5:1: the range from 5 to 1 is empty"},
    {2, "--param x=0:1:0", "step must be above 0"},
    {2, "--param x=0:1:11", "not their number"},
    {2, "--param x=0:1:log", "must start above 0"},
    {2, "--param x=0..1", "write a range as MIN:MAX"},
    {2, "--param x=0,5:1,5", "with decimal points"},
    {2, "--param x=0:1:lg", "\"lg\" does not fit"},
    {2, "--param x=a,,b", "choice 2 is empty"},
    {2, "--param x=1,1.0", "is there twice"},
    {2, "--param x=a,b --param x=c", "declared twice"},
    {2, "--param x=a,b --method lhs", "add --sample"},
    {1, "--param x=DMF,THF --where 'x == \"dmff\"'", "did you mean \"DMF\"?"},
    {1, "--param x=a,b --where 'x > 1'", "holds labels"},
    {1, "--param x=a,b --param y=1,2 --where 'x > y'", "\"y\" holds numbers"},
    {1, "--param x=a,b --param y=1,none --where 'x > y'", "\"y\" holds numbers"},
    {1, "--where a+b+c+d+e+f==99" SIX("0:100:2"), "no setting meets 'a+b+c+d+e+f==99'"},
    {1, "--where a+b==3" SIX("0:1"), "no setting meets 'a+b==3' within the ranges"},
    {1, "--where a+b==1 --where 2*a+2*b==1.9" SIX("0:1"), "no setting meets"},
    {1, "--where 'a*b>2' --sample 1" SIX("0:1"), "no setting was found that meets 'a*b>2'"},
    {1, SIX("0:1000:1"), "has over 10000000000 rows"},
};

TEST_EACH(bad_options_are_refused, COUNT_OF(bad_options))
{
    assert_refused(bad_options[_i].status, bad_options[_i].message, "bgo grid %s",
                   bad_options[_i].arguments);
}

/* Apostrophes stand for double quotes. */
static const struct {
    const char *json, *message;
} bad_files[] = {
    {"{'parameters': {\n'x': [1, 2],\n}}", "s.json:3: not valid JSON"},
    {"{'parameters': {'x': [1]}} x", "s.json:1: not valid JSON"},
    {"", "ends before it is complete"},
    {"{}", "there are no \"parameters\""},
    {"{'parameter': {}}", "unknown key \"parameter\"; did you mean \"parameters\"?"},
    {"{'parameters': {'x': {'min': 0, 'max': 1, 'steps': 1}}}", "\"x\": unknown key \"steps\""},
    {"{'parameters': {'x': {'min': 0, 'min': 1}}}", "\"min\" is there twice"},
    {"{'parameters': {'x': {'min': '0', 'max': 1}}}", "\"min\" must be a number"},
    {"{'parameters': {'x': {'min': 0}}}", "give \"min\" and \"max\""},
    {"{'parameters': {'x': {'min': 0, 'max': 1e999}}}", "beyond arithmetic"},
    {"{'parameters': {'x': {'min': 0, 'choices': [1]}}}", "not both"},
    {"{'parameters': {'x': []}}", "parameter \"x\": there must be 1 to"},
    {"{'parameters': {'x': [1], 'x': [2]}}", "declared twice"},
    {"{'parameters': {'x': {'choices': [1], 'when': 'y > 0'}}}", "\"x\": when 'y > 0'"},
    {"{'parameters': {'z': {'choices': [1], 'when': 'x > 0'}, 'x': {'choices': [1], 'when': "
     "'y > 0'}, 'y': {'choices': [1], 'when': 'x > 0'}}}",
     "cycle: \"x\" needs \"y\" needs \"x\""},
    {"{'parameters': {'x': [1]}, 'constraints': ['x +']}", "s.json: constraint 'x +'"},
};

TEST_EACH(bad_files_are_refused, COUNT_OF(bad_files))
{
    write_file("typed", bad_files[_i].json);
    assert_refused(1, bad_files[_i].message,
                   "tr \\' \\\" < typed > s.json && bgo grid --space s.json");
}

TEST(a_grid_can_have_decimal_commas)
{
    ck_assert_str_eq(output_of("bgo grid --param x=0.5:1:0.5 --param k=0.25 --decimal comma"),
                     "x;k\n0,5;0,25\n1;0,25\n");
}
