/* Figures along one feature, with the others held fixed. */
#include "report/report.h"

/* Columns that are only limited get fewer figures. */
enum { FEW_EFFECTS = 4 };

typedef struct {
    Sweep sweep; /* with no nodes if the feature is never active */
    double *points;
    Buffer remarks; /* the end of a caption */
    double mean[BLOCK], low[BLOCK], high[BLOCK];
} Slice;

static Slice slice_new(const Report *report, const FeatureAxis *axis)
{
    const size_t width = report->study->schema.axes.count;
    Slice slice = {feature_axis_sweep(axis, BLOCK, 0.35), allocate(BLOCK * width, sizeof(double))};
    const double *base = report_base_point(report, axis, axis, &slice.remarks);
    slice.sweep.count = base ? slice.sweep.count : 0;
    for (size_t i = 0; i < slice.sweep.count; i++)
        sweep_set(&slice.sweep, i, memcpy(slice.points + i * width, base, width * sizeof *base));
    if (axis->feature->label_count > axis->plot.labels.count)
        buffer_format(&slice.remarks, " %zu of %zu labels are shown.", axis->plot.labels.count,
                      axis->feature->label_count);
    return slice;
}

static void slice_release(Slice *slice)
{
    free(slice->points);
    buffer_release(&slice->remarks);
}

/* A line along a number, or a level stroke at each label. */
static void draw_trace(Chart *chart, const Sweep *sweep, Style style, const double *values)
{
    for (size_t i = 0; i < sweep->count; i += sweep->run)
        chart_line(chart, style, sweep->nodes + i, values + i, sweep->run);
}

static void predict_slice(const Report *report, size_t outcome, Slice *slice, PlotAxis *axis)
{
    Prediction predictions[BLOCK];
    predict_block(report_outcome_model(report, outcome), report->assessments[outcome].margin,
                  slice->points, slice->sweep.count, report->runtime->scratch, predictions);
    for (size_t i = 0; i < slice->sweep.count; i++) {
        slice->mean[i] = predictions[i].mean;
        plot_axis_include(axis, slice->low[i] = predictions[i].low);
        plot_axis_include(axis, slice->high[i] = predictions[i].high);
    }
}

static void draw_effect(Chart *chart, const Report *report, size_t outcome, const Slice *slice,
                        PlotAxis results)
{
    const Samples *samples = &report->study->samples;
    const Goal *goal = &report->study->goals.items[outcome];
    const Sweep *sweep = &slice->sweep;
    const bool alone = report->study->schema.feature_count == 1;
    const Style dots =
        chart_key(chart, style_of_samples(report, "#bbbbbb", alone ? "result" : "all results"));
    const Style line = chart_key(
        chart, (Style){SHAPE_LINE, BLUE, alone ? "prediction" : "prediction, all else fixed"});
    chart_key(chart, (Style){SHAPE_BAND, BLUE, "95% interval"});
    chart_key(chart, style_of_levels(goal));
    caption_subsample(chart, samples->count);
    chart_begin(chart, sweep->axis->plot, results);
    for (size_t i = 0; i < sweep->count; i += sweep->run)
        chart_band(chart, BLUE, sweep->nodes + i, slice->low + i, slice->high + i, sweep->run);
    draw_levels(chart, goal);
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++)
        chart_mark(chart, dots, feature_axis_jittered(sweep->axis, samples_point(samples, i), i),
                   samples->items[i].results[outcome]);
    draw_trace(chart, sweep, line, slice->mean);
}

static void draw_chances(Chart *chart, const Report *report, const Slice *slice)
{
    for (size_t i = 0; i < report->listing.classes.count; i++)
        key_class(chart, report, i, i < SERIES_COLOURS ? SHAPE_LINE : SHAPE_DASHES);
    chart_begin(chart, slice->sweep.axis->plot, (PlotAxis){.title = "probability", .high = 1});
    PosteriorList posteriors;
    model_list_predict(report->models, slice->points, slice->sweep.count, report->runtime->scratch,
                       &posteriors);
    for (size_t class = 0; class < report->listing.classes.count; class ++) {
        double chances[BLOCK] = {0};
        for (size_t i = 0; i < slice->sweep.count; i++)
            chances[i] = exp(posteriors.verdicts.log_chances[class][i]);
        draw_trace(chart, &slice->sweep, chart->legend[class], chances);
    }
}

static void draw_outcome(Report *report, size_t outcome, Slice *slices, size_t count)
{
    const bool is_number = report_outcome_model(report, outcome) != NULL;
    /* One scale for all lets the effects be compared. */
    PlotAxis results = report_result_axis(report, outcome);
    for (Slice *slice = slices; is_number && slice < slices + count; slice++)
        if (slice->sweep.count)
            predict_slice(report, outcome, slice, &results);
    for (const Slice *slice = slices; slice < slices + count; slice++) {
        if (!slice->sweep.count)
            continue;
        const char *feature = slice->sweep.axis->feature->name;
        Chart *chart = report_add_figure(report, "effect", results.title, feature);
        buffer_format(&chart->caption, "How %s depends on %s.%s", results.title, feature,
                      buffer_text(&slice->remarks).bytes);
        if (is_number)
            draw_effect(chart, report, outcome, slice, results);
        else
            draw_chances(chart, report, slice);
    }
}

void draw_effects(Report *report)
{
    const Goals *goals = &report->study->goals;
    const size_t count = report->axis_count;
    Slice slices[MOST_FEATURE_AXES];
    for (size_t i = 0; i < count; i++)
        slices[i] = slice_new(report, &report->axes[i]);
    for (size_t i = 0; i < goals->count; i++)
        draw_outcome(report, i, slices, i < goals->objectives ? count : MIN(count, FEW_EFFECTS));
    for (size_t i = 0; i < count; i++)
        slice_release(&slices[i]);
}

static void score_points(const Report *report, const double *points, size_t count, double *scores,
                         PlotAxis *axis)
{
    PosteriorList posteriors;
    model_list_predict(report->models, points, count, report->runtime->scratch, &posteriors);
    report_scores(report, &posteriors, scores);
    for (size_t i = 0; i < count; i++)
        plot_axis_include(axis, scores[i]);
}

void draw_score_curve(Report *report)
{
    const Ranking *rows = &report->suggestions->rows;
    const FeatureAxis *axis = &report->axes[0];
    Slice slice = slice_new(report, axis);
    Chart *chart = report_add_figure(report, "score", NULL, NULL);
    buffer_format(&chart->caption, "What an experiment is worth.%s",
                  buffer_text(&slice.remarks).bytes);
    chart_key(chart, style_of_suggestion(report, 0));
    chart_key(chart, style_of_suggestion(report, 1));
    PlotAxis scores = plot_axis_new(
        chart_format(chart, "score (%s)", report->first_pick.scorer.acquisition->name));
    double marked[MOST_LISTED + BLOCK];
    for (size_t i = 0; i < report_listed(report); i++)
        score_points(report, ranking_point(rows, i), 1, &marked[i], &scores);
    score_points(report, slice.points, slice.sweep.count, slice.mean, &scores);
    chart_begin(chart, axis->plot, scores);
    draw_trace(chart, &slice.sweep, (Style){SHAPE_LINE, BLUE, NULL}, slice.mean);
    for (size_t i = report_listed(report); i-- > 0;)
        chart_mark(chart, style_of_suggestion(report, i),
                   feature_axis_position(axis, ranking_point(rows, i)), marked[i]);
    slice_release(&slice);
}
