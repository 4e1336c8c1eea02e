/* Figures of how well a model fits, and of what it relies on. */
#include "report/report.h"

enum { MOST_ERROR_BARS = 60, MOST_BARS = 15, BAR_PITCH = 30 };

static void draw_parity(Report *report, size_t outcome)
{
    const Assessment *assessment = &report->assessments[outcome];
    const char *name = report->study->goals.items[outcome].name;
    const size_t count = assessment->validation.count;
    if (!assessment->fitted || isnan(assessment->accuracy.r_squared))
        return;
    Chart *chart = report_add_figure(report, "validation", name, NULL);
    chart->heading = chart_format(chart, "R² %.2f, RMSE %s", assessment->accuracy.r_squared,
                                  brief_number(assessment->accuracy.plain.rmse).text);
    const Style doubtful =
        chart_key(chart, (Style){SHAPE_DIAMOND, RED,
                                 assessment->suspect_count ? "possible typing error" : NULL});
    const Style dashes = chart_key(chart, (Style){SHAPE_DASHES, GREY, "perfect prediction"});
    PlotAxis x = report_result_axis(report, outcome);
    for (size_t row = 0; row < count; row++)
        plot_axis_include(&x, assessment_prediction(assessment, row).mean);
    const PlotAxis y = {chart_format(chart, "predicted %s", name), x.low, x.high};
    x.title = chart_format(chart, "measured %s", name);
    buffer_format(&chart->caption,
                  "Each result beside its prediction by a model that saw neither it nor its "
                  "replicates.%s",
                  count <= MOST_ERROR_BARS ? " Bars are 95% intervals, cut at the frame." : "");
    caption_winsorised(chart, report, outcome);
    caption_subsample(chart, count);
    chart_begin(chart, x, y);
    chart_segment(chart, dashes, chart->x.low, chart->x.low, chart->x.high, chart->x.high);
    const double *results = assessment->fitted->results;
    for (size_t row = 0; count <= MOST_ERROR_BARS && row < count; row++) {
        const Prediction prediction = assessment_prediction(assessment, row);
        chart_segment(chart, (Style){SHAPE_ERROR_BAR, BLUE}, results[row], prediction.low,
                      results[row], prediction.high);
    }
    for (size_t row = 0, suspects = 0; row < count; row++) {
        const bool suspect = assessment->is_suspect[row];
        if (suspect ? suspects++ < MOST_MARKED : row < MOST_MARKED)
            chart_mark(chart, suspect ? doubtful : style_of_samples(report, BLUE, NULL),
                       results[row], assessment_prediction(assessment, row).mean);
    }
}

static void draw_bar(Chart *chart, size_t place, double percent)
{
    const double y = chart_y(chart, (double)place);
    const double end = chart_x(chart, percent);
    const double thickness = fmin(0.66 * chart->height / (double)chart->y.labels.count, BAR_PITCH);
    chart_box(chart, BLUE, chart->left, y - thickness / 2, end - chart->left, thickness);
    chart_text(chart, end + 5, y, "start", chart_format(chart, "%.0f%%", percent));
}

static void draw_importance(Report *report, size_t outcome)
{
    const Schema *schema = &report->study->schema;
    const Assessment *assessment = &report->assessments[outcome];
    const char *name = report->study->goals.items[outcome].name;
    const size_t count = MIN(schema->feature_count, MOST_BARS);
    size_t *order = importance_order(report->importance[outcome], schema->feature_count);
    const double largest = report->importance[outcome][order[0]];
    if (count > 1 && largest > 0) {
        const char *names[MOST_BARS];
        for (size_t i = 0; i < count; i++)
            names[i] = schema->columns[order[i]].name;
        Chart *chart = report_add_figure(report, "importance", name, NULL);
        buffer_format(&chart->caption,
                      "Each feature's share of the variation in the model's predictions.");
        if (count < schema->feature_count)
            buffer_format(&chart->caption, " These are the first %zu of %zu.", count,
                          schema->feature_count);
        if (assessment->fitted && assessment->accuracy.r_squared <= 0)
            buffer_format(&chart->caption,
                          " The model is no better than the average, so this may be chance.");
        chart->heading = chart_format(chart, "What matters for %s", name);
        chart->height = fmin((double)count * 2 * BAR_PITCH, 10 * BAR_PITCH);
        chart->flush = true;
        chart_begin(chart, (PlotAxis){.title = "importance (%)", .high = 115 * largest},
                    (PlotAxis){.labels = {names, count}});
        for (size_t i = 0; i < count; i++)
            draw_bar(chart, i, 100 * report->importance[outcome][order[i]]);
    }
    free(order);
}

void draw_fit(Report *report)
{
    for (size_t outcome = 0; outcome < report->study->goals.count; outcome++) {
        draw_parity(report, outcome);
        draw_importance(report, outcome);
    }
}
