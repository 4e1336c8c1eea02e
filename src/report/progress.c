/* Figures of the results themselves: the best so far, and the Pareto front. */
#include <stdlib.h>

#include "report/figures.h"

/* A line of steps, through its corners. */
typedef struct {
    double *x, *y;
    size_t count;
} StepLine;

static StepLine step_line_new(size_t steps)
{
    double *x = allocate(4 * steps + 4, sizeof *x);
    return (StepLine){x, x + 2 * steps + 2, 0};
}

/* Goes along to x and then to y. Steps too small to see are left out. */
static void step_line_add(StepLine *line, const Chart *chart, double x, double y)
{
    const size_t count = line->count;
    if (count && fabs(chart_y(chart, y) - chart_y(chart, line->y[count - 1])) < 0.3)
        return;
    line->x[count] = line->x[count + 1] = x;
    line->y[count] = count ? line->y[count - 1] : y;
    line->y[count + 1] = y;
    line->count += 2;
}

/* Runs on to x, and frees the line. */
static void step_line_draw(StepLine *line, const Chart *chart, Style style, double x)
{
    if (line->count) {
        line->x[line->count] = x;
        line->y[line->count] = line->y[line->count - 1];
        chart_line(chart, style, line->x, line->y, line->count + 1);
    }
    free(line->x);
}

/* Whether a result is one to beat: its sample is known to meet every condition. */
static bool is_feasible(const Goals *goals, const Sample *sample)
{
    bool allowed = !sample->excluded;
    for (size_t i = 0; i < goals->count; i++)
        allowed &=
            !goal_is_limited(&goals->items[i]) || goal_allows(&goals->items[i], sample->results[i]);
    return allowed;
}

static Style style_of_ruled_out(const ReportData *report)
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

static const Sample **list_finished(const Samples *samples, size_t *count)
{
    const Sample **finished = allocate(samples->count, sizeof *finished);
    for (const Sample *sample = samples->items; sample < samples->items + samples->count; sample++)
        if (sample->state != SAMPLE_RUNNING)
            finished[(*count)++] = sample;
    qsort(finished, *count, sizeof *finished, compare_by_row);
    return finished;
}

void draw_progress(FigureList *figures, const ReportData *report, size_t outcome)
{
    const Samples *samples = &report->study->samples;
    const Goals *goals = &report->study->goals;
    const Goal *goal = &goals->items[outcome];
    if (samples_count_results(samples, outcome) < 2)
        return;
    size_t count = 0;
    const Sample **finished = list_finished(samples, &count);
    const Style styles[] = {
        style_of_samples(report, GREY, "result"),
        style_of_ruled_out(report),
        {SHAPE_CROSS, RED, samples_count_in(samples, SAMPLE_FAILED) ? "failed" : NULL},
        {SHAPE_LINE, BLUE, goal->aim == AIM_MATCH ? "nearest so far" : "best so far"},
        style_of_levels(goal)};
    Figure *figure = figures_add(figures, TOPIC_PROGRESS, "progress", goal->name, NULL);
    buffer_format(&figure->caption, "Each result for %s, in the order of the file.", goal->name);
    caption_winsorised(figure, report, outcome);
    caption_subsample(figure, samples->count);
    const Chart chart =
        figure_begin(figure, &(ChartLayout){.x = {"experiment", 1, (double)count, .whole = true},
                                            .y = report_result_axis(report, outcome),
                                            .legend = styles,
                                            .legend_count = COUNT_OF(styles)});
    draw_levels(&chart, goal);
    StepLine line = step_line_new(count);
    double best = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const double result = finished[i]->results[outcome];
        if (is_feasible(goals, finished[i]) && goal_merit(goal, result) > best) {
            best = goal_merit(goal, result);
            step_line_add(&line, &chart, (double)i + 1, result);
        }
    }
    step_line_draw(&line, &chart, styles[3], (double)count);
    for (size_t i = 0; i < count; i++) {
        const double result = finished[i]->results[outcome];
        if (finished[i] - samples->items >= MOST_MARKED && goal_merit(goal, result) != best)
            continue;
        if (finished[i]->state == SAMPLE_FAILED && isnan(result))
            chart_mark(&chart, styles[2], (double)i + 1,
                       plot_axis_value(&chart.y, goal->aim == AIM_MINIMIZE ? 0.98 : 0.02));
        chart_mark(&chart, styles[!is_feasible(goals, finished[i])], (double)i + 1, result);
    }
    chart_end(&chart);
    free(finished);
}

static PlotAxis front_axis(const ReportData *report, size_t outcome, Figure *figure)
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
                     ? figure_text(figure, "%s (aim: %.10g)", goal->name, goal->value)
                     : figure_text(figure, "%s (%s is better)", goal->name, better);
    return axis;
}

static void mark_predictions(const Chart *chart, const ReportData *report, size_t first,
                             size_t second)
{
    const Ranking *rows = &report->suggestions->rows;
    for (size_t i = rows->details ? report_listed(report) : 0; i-- > 0;) {
        const double *details = ranking_details(rows, i);
        const double x = details[detail_mean(first)];
        const double y = details[detail_mean(second)];
        const double across = details[detail_std(first)];
        const double up = details[detail_std(second)];
        const Style style = style_of_suggestion(report, i);
        chart_error_bar(chart, style.colour, x - across, y, x + across, y);
        chart_error_bar(chart, style.colour, x, y - up, x, y + up);
        chart_mark(chart, style, x, y);
    }
}

/* The edge of what two goals' front dominates. It comes best in the first goal first. */
static void draw_edge(const Chart *chart, const ReportData *report)
{
    const Goals *goals = &report->study->goals;
    if (goals->objectives > 2 || goals->items[0].aim == AIM_MATCH ||
        goals->items[1].aim == AIM_MATCH || report->front_count == 0)
        return;
    StepLine line = step_line_new(report->front_count);
    const Value *results = NULL;
    for (size_t i = 0; i < report->front_count; i++) {
        results = report->study->samples.items[report->front[i]].results;
        step_line_add(&line, chart, results[0], results[1]);
    }
    step_line_draw(&line, chart, (Style){SHAPE_LINE, BLUE, NULL}, results[0]);
}

void draw_front(FigureList *figures, const ReportData *report, size_t first, size_t second)
{
    const Samples *samples = &report->study->samples;
    const Goals *goals = &report->study->goals;
    if (!samples_count_results(samples, first) || !samples_count_results(samples, second))
        return;
    const size_t first_rank = report->suggestions->rows.details ? 0 : MOST_LISTED;
    const Style styles[] = {style_of_samples(report, "#cccccc", "result"),
                            style_of_ruled_out(report),
                            {SHAPE_DOT, BLUE, "Pareto front"},
                            style_of_suggestion(report, first_rank),
                            style_of_suggestion(report, first_rank + 1)};
    Figure *figure = figures_add(figures, TOPIC_PROGRESS, "front", goals->items[first].name,
                                 goals->items[second].name);
    buffer_format(&figure->caption, "No other result beats one of the front in every goal.%s",
                  styles[3].text ? " Suggestions stand at their predictions, with bars of one "
                                   "standard deviation."
                                 : "");
    caption_subsample(figure, samples->count);
    const Chart chart = figure_begin(figure, &(ChartLayout){.x = front_axis(report, first, figure),
                                                            .y = front_axis(report, second, figure),
                                                            .legend = styles,
                                                            .legend_count = COUNT_OF(styles)});
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++)
        chart_mark(&chart, styles[!is_feasible(goals, &samples->items[i])],
                   samples->items[i].results[first], samples->items[i].results[second]);
    draw_edge(&chart, report);
    for (size_t i = 0; i < report->front_count; i += report->front_count / MOST_MARKED + 1) {
        const Value *results = samples->items[report->front[i]].results;
        chart_mark(&chart, styles[2], results[first], results[second]);
    }
    mark_predictions(&chart, report, first, second);
    chart_end(&chart);
}
