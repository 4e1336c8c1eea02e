/* Figures of the results themselves: the best so far, and the Pareto front. */
#include <stdlib.h>

#include "report/report.h"

/* Whether a result is one to beat: its sample is known to meet every condition. */
static bool is_feasible(const Goals *goals, const Sample *sample)
{
    bool allowed = !sample->excluded;
    for (size_t i = 0; i < goals->count; i++)
        allowed &=
            !goal_is_limited(&goals->items[i]) || goal_allows(&goals->items[i], sample->results[i]);
    return allowed;
}

static Style style_of_ruled_out(const Report *report)
{
    const Samples *samples = &report->study->samples;
    bool any = false;
    for (const Sample *sample = samples->items; sample < samples->items + samples->count; sample++)
        any |= sample->state == SAMPLE_MEASURED && !is_feasible(&report->study->goals, sample);
    return (Style){SHAPE_RING, GREY, any ? "outside the limits" : NULL};
}

static int compare_by_row(const void *a, const void *b)
{
    return (*(const Sample *const *)a)->row < (*(const Sample *const *)b)->row ? -1 : 1;
}

static void draw_progress(Report *report, size_t outcome)
{
    const Samples *samples = &report->study->samples;
    const Goals *goals = &report->study->goals;
    const Goal *goal = &goals->items[outcome];
    if (samples_count_results(samples, outcome) < 2)
        return;
    size_t count = 0;
    const Sample **finished = allocate(samples->count, sizeof *finished);
    for (size_t i = 0; i < samples->count; i++)
        if (samples->items[i].state != SAMPLE_RUNNING)
            finished[count++] = &samples->items[i];
    qsort(finished, count, sizeof *finished, compare_by_row);
    Chart *chart = report_add_figure(report, "progress", goal->name, NULL);
    const Style dots = chart_key(chart, style_of_samples(report, GREY, "result"));
    const Style rings = chart_key(chart, style_of_ruled_out(report));
    const char *failed = samples_count_in(samples, SAMPLE_FAILED) ? "failed" : NULL;
    const Style crosses = chart_key(chart, (Style){SHAPE_CROSS, RED, failed});
    const char *so_far = goal->aim == AIM_MATCH ? "nearest so far" : "best so far";
    const Style line = chart_key(chart, (Style){SHAPE_LINE, BLUE, so_far});
    chart_key(chart, style_of_levels(goal));
    buffer_format(&chart->caption, "Each result for %s, in the order of the file.", goal->name);
    caption_winsorised(chart, report, outcome);
    caption_subsample(chart, samples->count);
    chart_begin(chart, (PlotAxis){"experiment", 1, (double)count, .whole = true},
                report_result_axis(report, outcome));
    draw_levels(chart, goal);
    double *x = allocate(2 * count, sizeof *x);
    double *records = x + count;
    double best = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const double result = finished[i]->results[outcome];
        const bool better = is_feasible(goals, finished[i]) && goal_merit(goal, result) > best;
        best = better ? goal_merit(goal, result) : best;
        x[i] = (double)i + 1;
        records[i] = better ? result : (double)NAN;
    }
    chart_steps(chart, line, x, records, count);
    for (size_t i = 0; i < count; i++) {
        const double result = finished[i]->results[outcome];
        if (finished[i] - samples->items >= MOST_MARKED && goal_merit(goal, result) != best)
            continue;
        if (finished[i]->state == SAMPLE_FAILED && isnan(result))
            chart_mark(chart, crosses, x[i],
                       plot_axis_value(&chart->y, goal->aim == AIM_MINIMIZE ? 0.98 : 0.02));
        chart_mark(chart, is_feasible(goals, finished[i]) ? dots : rings, x[i], result);
    }
    free(x);
    free(finished);
}

static PlotAxis front_axis(const Report *report, size_t outcome, Chart *chart)
{
    const Goal *goal = &report->study->goals.items[outcome];
    const Ranking *rows = &report->suggestions->rows;
    PlotAxis axis = report_result_axis(report, outcome);
    for (size_t i = 0; rows->details && i < report_listed(report); i++) {
        const double *details = ranking_details(rows, i);
        plot_axis_include(&axis, details[detail_mean(outcome)] - details[detail_std(outcome)]);
        plot_axis_include(&axis, details[detail_mean(outcome)] + details[detail_std(outcome)]);
    }
    const char *better = goal->aim == AIM_MAXIMIZE ? "higher" : "lower";
    axis.title = goal->aim == AIM_MATCH
                     ? chart_format(chart, "%s (aim: %.10g)", goal->name, goal->value)
                     : chart_format(chart, "%s (%s is better)", goal->name, better);
    return axis;
}

static void mark_predictions(Chart *chart, const Report *report, size_t first, size_t second)
{
    const Ranking *rows = &report->suggestions->rows;
    for (size_t i = rows->details ? report_listed(report) : 0; i-- > 0;) {
        const double *details = ranking_details(rows, i);
        const double x = details[detail_mean(first)];
        const double y = details[detail_mean(second)];
        const double across = details[detail_std(first)];
        const double up = details[detail_std(second)];
        const Style style = style_of_suggestion(report, i);
        chart_segment(chart, (Style){SHAPE_ERROR_BAR, style.colour}, x - across, y, x + across, y);
        chart_segment(chart, (Style){SHAPE_ERROR_BAR, style.colour}, x, y - up, x, y + up);
        chart_mark(chart, style, x, y);
    }
}

/* With the edge of what it dominates, for two goals. It comes best in the first goal first. */
static void mark_front(Chart *chart, const Report *report, Style style, size_t first, size_t second)
{
    const Goals *goals = &report->study->goals;
    const size_t count = report->front_count;
    double *x = allocate(2 * count, sizeof *x);
    double *y = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = report->study->samples.items[report->front[i]].results[first];
        y[i] = report->study->samples.items[report->front[i]].results[second];
    }
    if (goals->objectives == 2 && goal_seeks_extreme(&goals->items[0]) &&
        goal_seeks_extreme(&goals->items[1]))
        chart_steps(chart, (Style){SHAPE_LINE, BLUE, NULL}, x, y, count);
    for (size_t i = 0; i < count; i += count / MOST_MARKED + 1)
        chart_mark(chart, style, x[i], y[i]);
    free(x);
}

static void draw_front(Report *report, size_t first, size_t second)
{
    const Samples *samples = &report->study->samples;
    const Goals *goals = &report->study->goals;
    if (!samples_count_results(samples, first) || !samples_count_results(samples, second))
        return;
    Chart *chart =
        report_add_figure(report, "front", goals->items[first].name, goals->items[second].name);
    const Style dots = chart_key(chart, style_of_samples(report, "#cccccc", "result"));
    const Style rings = chart_key(chart, style_of_ruled_out(report));
    const Style front = chart_key(chart, (Style){SHAPE_DOT, BLUE, "Pareto front"});
    const bool predicted = report->suggestions->rows.details && report_listed(report);
    for (size_t rank = 0; predicted && rank < 2; rank++)
        chart_key(chart, style_of_suggestion(report, rank));
    buffer_format(&chart->caption, "No other result beats one of the front in every goal.%s",
                  predicted ? " Suggestions stand at their predictions, with bars of one "
                              "standard deviation."
                            : "");
    caption_subsample(chart, samples->count);
    chart_begin(chart, front_axis(report, first, chart), front_axis(report, second, chart));
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++)
        chart_mark(chart, is_feasible(goals, &samples->items[i]) ? dots : rings,
                   samples->items[i].results[first], samples->items[i].results[second]);
    mark_front(chart, report, front, first, second);
    mark_predictions(chart, report, first, second);
}

void draw_results(Report *report)
{
    const Goals *goals = &report->study->goals;
    for (size_t first = 0; first < goals->objectives; first++)
        for (size_t second = first + 1; second < goals->objectives; second++)
            draw_front(report, first, second);
    for (size_t i = 0; goals->seeking != SEEK_BOUNDARY && i < goals->objectives; i++)
        draw_progress(report, i);
}
