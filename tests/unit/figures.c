#include "base/memory.h"
#include "harness.h"
#include "report/report.h"

TEST_EACH(ticks_are_round, 7)
{
    static const struct {
        PlotAxis plot_axis;
        const char *ticks;
    } cases[] = {
        {{.low = -0.13, .high = 0.31}, "−0.1 0 0.1 0.2 0.3 "},
        {{.low = 1, .high = 3, .whole = true}, "1 2 3 "},
        {{.low = 0, .high = 2.1e6}, "0 500000 1000000 1500000 2000000 "},
        {{.low = 4e-8, .high = 2.1e-7}, "0.5×10⁻⁷ 1×10⁻⁷ 1.5×10⁻⁷ 2×10⁻⁷ "},
        {{.low = 7300000001, .high = 7300000003, .whole = true},
         "7300000001 7300000002 7300000003 "},
        {{.low = 0.9, .high = 30, .log = true}, "1 2 5 10 20 "},
        {{.low = 1e-9, .high = 1, .log = true}, "10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰ "},
    };
    const Ticks ticks = plot_axis_ticks(&cases[_i].plot_axis, 6);
    const char *joined = "";
    for (size_t i = 0; i < ticks.count; i++)
        joined = formatted("%s%s ", joined, ticks.texts[i].text);
    ck_assert_str_eq(joined, cases[_i].ticks);
}

TEST(a_long_name_keeps_both_ends_and_whole_characters)
{
    Buffer markup = {0};
    markup_add_fitted(&markup, text_of("一二三四五六七八九十"), 6);
    ck_assert_str_eq(markup.bytes, "一二三…九十");
    buffer_release(&markup);
}

TEST(a_contour_crosses_where_the_field_does)
{
    Chart chart = {.x = {.high = 2}, .y = {.high = 1}, .width = 200, .height = 100};
    const Field field = {(double[]){0, 1, 2}, (double[]){0, 1}, 3, 2, (double[]){0, 4, 8, 0, 4, 8}};
    shade_above(&chart, field, 5, BLUE, 1);
    assert_contains(chart.svg.bytes, "d=\"M125.0 100.0 200.0 100.0 200.0 0.0 125.0 0.0z\"");
    chart_release(&chart);
}

TEST(a_label_switches_off_what_its_samples_lack)
{
    write_file("runs.csv",
               "mixer,spin,y\nshake,,1\nshake,,2\nstir,200,3\nstir,400,4\nstir,300,5\n");
    const StudySettings settings = {.goals = {.targets = {(const char *[]){"y"}, 1}}, .noise = NAN};
    Runtime *runtime = runtime_new(1, (Monitor){0});
    Error error;
    Study *study = study_open(&(StudyInputs){.samples = "runs.csv", .purpose = STUDY_TO_REPLAY},
                              &settings, runtime, &error);
    FeatureAxis mixer;
    ck_assert(study);
    feature_axis_open(&mixer, study, 0, &(Ranking){0}, NULL, 0);
    const Sweep sweep = feature_axis_sweep(&mixer, BLOCK, 0.5);
    double point[] = {0, 0.25};
    sweep_set(&sweep, 2, point);
    assert_near(point[1], 0.25, 0);
    sweep_set(&sweep, 0, point);
    ck_assert_double_nan(point[1]);
    assert_near(feature_axis_position(&mixer, point), 0, 0);
    feature_axis_release(&mixer);
    study_free(study);
    runtime_free(runtime);
}
