#include "base/memory.h"
#include "harness.h"
#include "made_up.h"

#define FILES "$ROOT/data/runs.csv $ROOT/data/candidates.csv"
#define BACKTEST "bgo backtest $ROOT/data/all-results.csv --maximize yield --budget 8 --repeats 3"

/* Every tag is closed in order, and every number in one is finite. */
static void assert_well_formed(const char *svg)
{
    const char *open[8];
    size_t depth = 0;
    for (const char *at = strchr(svg, '<'); at; at = strchr(at + 1, '<')) {
        const char *tag = formatted("%.*s", (int)strcspn(at, ">"), at);
        ck_assert(!strchr(tag + 1, '<') && !strstr(tag, "nan") && !strstr(tag, "inf"));
        if (tag[1] == '/') {
            ck_assert(depth > 0 && strncmp(open[--depth] + 1, tag + 2, strlen(tag + 2)) == 0);
        } else if (tag[strlen(tag) - 1] != '/') {
            ck_assert(depth < COUNT_OF(open));
            open[depth++] = tag;
        }
    }
    ck_assert_uint_eq(depth, 0);
}

static const char *figures_of(const char *arguments)
{
    const char *names = output_of("bgo report %s -o page.html --plots plots; ls plots", arguments);
    assert_well_formed(output_of("cat plots/*"));
    return names;
}

TEST(the_page_stands_alone_and_has_every_figure)
{
    ck_assert_str_eq(figures_of(FILES " --maximize yield"),
                     "effect-yield-catalyst.svg\neffect-yield-hours.svg\neffect-yield-solvent.svg\n"
                     "effect-yield-temperature.svg\nimportance-yield.svg\nmean-yield.svg\n"
                     "progress-yield.svg\nscore.svg\nstd-yield.svg\nvalidation-yield.svg\n");
    const char *page = read_file("page.html");
    ck_assert(!strstr(page, "<script") && !strstr(page, "href") && !strstr(page, "src=") &&
              !strstr(page, "url("));
    assert_contains(page, read_file("plots/mean-yield.svg"));
    assert_contains(page, "yield = 73.5, in line 4");
}

TEST(the_suggestions_are_those_of_suggest)
{
    const char *arguments = FILES " --maximize yield --batch 4 --seed 3";
    ck_assert_str_eq(
        output_of("bgo report %s | grep '^<tr><td' | sed 's/<.td>/,/g; s/<[^>]*>//g' | "
                  "cut -d, -f1-5",
                  arguments),
        output_of("bgo suggest %s | sed 1d | cut -d, -f1-5", arguments));
}

TEST_EACH(each_kind_of_search_has_its_figure, 9)
{
    static const char *const cases[][2] = {
        {FILES " --maximize yield --minimize cost --batch 3", "front-yield-cost.svg"},
        {FILES " --maximize yield --match cost=20 --weights 2,1", "front-yield-cost.svg"},
        {FILES " --maximize yield --require 'purity >= 95'", "chance.svg"},
        {FILES " --match yield=60 --model tpe", "std-yield.svg"},
        {FILES " --boundary yield=50", "boundary-yield.svg"},
        {FILES " --minimize yield --acq kg", "score.svg"},
        {FILES " --boundary solvent", "boundary-solvent.svg"},
        {FILES " --maximize yield --features temperature --repeat", "score.svg"},
        {"$ROOT/data/runs.csv --param temperature=40:140 --param catalyst=0.5:5 --param hours=2:16 "
         "--param solvent=DMF,THF,water --maximize yield --top 2",
         "effect-yield-solvent.svg"},
    };
    assert_contains(figures_of(cases[_i][0]), cases[_i][1]);
}

TEST_EACH(few_results_make_a_sound_page, 5)
{
    const char *names = figures_of(formatted("$(head -%d $ROOT/data/runs.csv > few.csv) few.csv "
                                             "$ROOT/data/candidates.csv --maximize yield",
                                             _i + 1));
    assert_contains(names, _i < 3 ? "design-catalyst-hours.svg" : "mean-yield.svg");
    assert_contains(read_file("page.html"),
                    _i < 3 ? "too few results" : "these figures are uncertain");
}

TEST_EACH(odd_results_make_a_sound_page, 4)
{
    static const char *const results[][4] = {{"5", "5", "5", "5"},
                                             {"1e-200", "3e-200", "2e-200", "failed"},
                                             {"7300000001", "7300000002", "7300000004", "running"},
                                             {"1", "2", "-1e300", "4"}};
    write_file("plan.csv",
               formatted("x,z,y\n.1,a,%s\n.4,b,%s\n.7,a,%s\n.9,b,%s\n.5,a,\n.6,b,\n",
                         results[_i][0], results[_i][1], results[_i][2], results[_i][3]));
    assert_contains(figures_of("plan.csv --maximize y"), "mean-y.svg");
}

TEST(users_text_stays_text)
{
    write_file("plan.csv", "../<i>x,\"a\"\"&b\",<script>y\n.1,</svg>,1\n.4,<img>,2\n.7,</svg>,4\n"
                           ".9,<img>,3\n.5,<img>,\n.6,\x1b<u>,\n");
    assert_contains(figures_of("plan.csv --maximize '<script>y'"), "effect-script-y-i-x.svg");
    const char *page = read_file("page.html");
    ck_assert(!strstr(page, "<script") && !strstr(page, "<i>") && !strstr(page, "<img") &&
              !strstr(page, "<u>") && !strchr(page, '\x1b'));
    assert_contains(page, "&#60;img&#62;");
}

TEST(text_that_is_not_utf8_is_warned_of)
{
    write_file("plan.csv", "\xB0"
                           "C,y\n10,1\n40,2\n70,4\n55,\n");
    const Outcome outcome = shell("bgo report plan.csv --maximize y");
    assert_contains(outcome.err, "--encoding");
    ck_assert(text_is_utf8(text_of(outcome.out)));
    assert_contains(output_of("bgo report plan.csv --maximize y --encoding latin1"), "°C");
}

TEST(the_size_does_not_grow_with_the_candidates)
{
    make_up("runs.csv", (MadeUp){.rows = 20, .width = 2, .response = wave});
    make_up("few.csv", (MadeUp){.rows = 200, .width = 2, .response = wave, .seed = 1});
    make_up("many.csv", (MadeUp){.rows = 20000, .width = 2, .response = wave, .seed = 2});
    const char *few = output_of("bgo report runs.csv few.csv --maximize y --all");
    const char *many = output_of("bgo report runs.csv many.csv --maximize y --all");
    assert_between((double)strlen(many) / (double)strlen(few), 0.8, 1.2);
    assert_contains(many, "The first 100 of 20000 are shown");
}

TEST(the_threads_do_not_matter)
{
    ck_assert_str_eq(output_of("bgo report " FILES " --maximize yield --threads 1 | cksum"),
                     output_of("bgo report " FILES " --maximize yield --threads 3 | cksum"));
}

TEST(with_nothing_left_the_page_says_so)
{
    assert_refused(3, "nothing left",
                   "bgo report " FILES " --maximize yield --stop-below 1e6 -o p.html");
    assert_contains(read_file("p.html"), "Nothing is left that is worth running");
}

TEST(a_backtest_draws_each_strategy)
{
    ck_assert_str_eq(output_of(BACKTEST " --compare model=gp,tpe --plot curves.svg"),
                     output_of(BACKTEST " --compare model=gp,tpe"));
    const char *svg = read_file("curves.svg");
    assert_well_formed(svg);
    assert_contains(svg, ">model=tpe<");
    assert_contains(svg, ">random<");
    assert_contains(svg, ">best yield so far<");
    assert_refused(2, "a file each", BACKTEST " --plot same -o ./same");
}

TEST(a_spaces_scores_are_drawn_with_candidates_for_support)
{
    write_file("runs.csv", "x,y,purity\n1,2,10\n3,5,12\n6,4,15\n9,1,18\n");
    ck_assert_str_eq(output_of("bgo report runs.csv --param x=0:10 --maximize y --acq pes "
                               "--require 'purity >= 20' -o report.html"),
                     "");
    assert_contains(read_file("report.html"), "score (pes)");
}
