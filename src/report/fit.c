/* Figures of how well a model fits, and of what it relies on. */
#include <stdlib.h>

#include "report/figures.h"

enum { MOST_ERROR_BARS = 60, MOST_BARS = 15, BAR_PITCH = 30 };

static void mark_predictions(const Chart *chart, const Assessment *assessment,
                             const Style styles[2])
{
    const size_t count = assessment->validation.count;
    for (size_t row = 0; count <= MOST_ERROR_BARS && row < count; row++) {
        const Prediction prediction = assessment_prediction(assessment, row);
        const double result = assessment->fitted->results[row];
        chart_error_bar(chart, BLUE, result, prediction.low, result, prediction.high);
    }
    for (size_t row = 0, suspects = 0; row < count; row++) {
        const bool suspect = assessment->is_suspect[row];
        if (suspect ? suspects++ < MOST_MARKED : row < MOST_MARKED)
            chart_mark(chart, styles[suspect], assessment->fitted->results[row],
                       assessment_prediction(assessment, row).mean);
    }
}

void draw_parity(FigureList *figures, const ReportData *report, size_t outcome)
{
    const Assessment *assessment = &report->outcomes[outcome].assessment;
    const char *name = report->study->goals.items[outcome].name;
    const size_t count = assessment->validation.count;
    if (!assessment->fitted || isnan(assessment->accuracy.r_squared))
        return;
    Figure *figure = figures_add(figures, TOPIC_FIT, "validation", name, NULL);
    const char *heading = figure_text(figure, "R² %.2f, RMSE %s", assessment->accuracy.r_squared,
                                      brief_number(assessment->accuracy.plain.rmse).text);
    const Style styles[] = {
        style_of_samples(report, BLUE, NULL),
        {SHAPE_DIAMOND, RED, assessment->suspect_count ? "possible typing error" : NULL},
        {SHAPE_DASHES, GREY, "perfect prediction"}};
    ChartLayout layout = {heading, report_result_axis(report, outcome), .legend = styles,
                          .legend_count = COUNT_OF(styles)};
    for (size_t row = 0; row < count; row++)
        plot_axis_include(&layout.x, assessment_prediction(assessment, row).mean);
    layout.y = layout.x;
    layout.x.title = figure_text(figure, "measured %s", name);
    layout.y.title = figure_text(figure, "predicted %s", name);
    buffer_format(&figure->caption,
                  "Each result beside its prediction by a model that saw neither it nor its "
                  "replicates.%s",
                  count <= MOST_ERROR_BARS ? " Bars are 95% intervals, cut at the frame." : "");
    caption_winsorised(figure, report, outcome);
    caption_subsample(figure, count);
    const Chart chart = figure_begin(figure, &layout);
    chart_segment(&chart, styles[2], chart.x.low, chart.x.low, chart.x.high, chart.x.high);
    mark_predictions(&chart, assessment, styles);
    chart_end(&chart);
}

static void draw_bar(Figure *figure, const Chart *chart, size_t place, double percent)
{
    const double y = chart_y(chart, (double)place);
    const double end = chart_x(chart, percent);
    const double thickness = fmin(0.66 * chart->height / (double)chart->y.labels.count, BAR_PITCH);
    chart_box(chart, BLUE, chart->left, y - thickness / 2, end - chart->left, thickness);
    chart_text(chart, end + 5, y, "start", figure_text(figure, "%.0f%%", percent));
}

void draw_importance(FigureList *figures, const ReportData *report, size_t outcome)
{
    const Schema *schema = &report->study->schema;
    const OutcomeReport *diagnosis = &report->outcomes[outcome];
    const char *name = report->study->goals.items[outcome].name;
    const size_t count = MIN(schema->feature_count, MOST_BARS);
    size_t *order = importance_order(diagnosis->importance, schema->feature_count);
    const double largest = diagnosis->importance[order[0]];
    if (count > 1 && largest > 0) {
        const char *names[MOST_BARS];
        for (size_t i = 0; i < count; i++)
            names[i] = schema->columns[order[i]].name;
        Figure *figure = figures_add(figures, TOPIC_FIT, "importance", name, NULL);
        buffer_format(&figure->caption,
                      "Each feature's share of the variation in the model's predictions.");
        if (count < schema->feature_count)
            buffer_format(&figure->caption, " These are the first %zu of %zu.", count,
                          schema->feature_count);
        if (diagnosis->assessment.fitted && diagnosis->assessment.accuracy.r_squared <= 0)
            buffer_format(&figure->caption,
                          " The model is no better than the average, so this may be chance.");
        const Chart chart = figure_begin(
            figure, &(ChartLayout){.heading = figure_text(figure, "What matters for %s", name),
                                   .x = {.title = "importance (%)", .high = 115 * largest},
                                   .y = {.labels = {names, count}},
                                   .height = fmin((double)count * 2 * BAR_PITCH, 10 * BAR_PITCH),
                                   .flush = true});
        for (size_t i = 0; i < count; i++)
            draw_bar(figure, &chart, i, 100 * diagnosis->importance[order[i]]);
        chart_end(&chart);
    }
    free(order);
}
