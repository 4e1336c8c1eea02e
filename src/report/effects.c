/* Figures along one feature, with the others held fixed. */
#include <stdlib.h>

#include "report/figures.h"

/* Columns that are only limited get fewer figures. */
enum { FEW_EFFECTS = 4 };

typedef struct {
    const FeatureAxis *axis;
    size_t count; /* 0 if the feature is never active */
    double positions[BLOCK];
    double *points;
    Buffer where; /* a sentence */
    double mean[BLOCK], low[BLOCK], high[BLOCK];
} Slice;

static Slice slice_new(const ReportData *report, const FeatureAxis *axis)
{
    const size_t width = report->study->schema.axes.count;
    Slice slice = {.axis = axis, .points = allocate(BLOCK * width, sizeof(double))};
    const double *base = report_base_point(report, axis, axis, &slice.where);
    slice.count = base ? feature_axis_sweep(axis, BLOCK, slice.positions) : 0;
    for (size_t i = 0; i < slice.count; i++)
        feature_axis_set(axis, slice.positions[i],
                         memcpy(slice.points + i * width, base, width * sizeof *base));
    return slice;
}

static void slice_release(Slice *slice)
{
    free(slice->points);
    buffer_release(&slice->where);
}

static void finish_caption(Figure *figure, const Slice *slice)
{
    const FeatureAxis *axis = slice->axis;
    buffer_add(&figure->caption, buffer_text(&slice->where));
    if (axis->feature->label_count > axis->plot.labels.count)
        buffer_format(&figure->caption, " %zu of %zu labels are shown.", axis->plot.labels.count,
                      axis->feature->label_count);
}

static Figure *add_effect(FigureList *figures, const char *outcome, const Slice *slice)
{
    const char *feature = slice->axis->feature->name;
    Figure *figure = figures_add(figures, TOPIC_EFFECTS, "effect", outcome, feature);
    buffer_format(&figure->caption, "How %s depends on %s.", outcome, feature);
    finish_caption(figure, slice);
    return figure;
}

/* A line along a number, or a level stroke at each label. */
static void draw_trace(const Chart *chart, const Slice *slice, Style style, const double *values)
{
    if (!chart->x.labels.count)
        chart_line(chart, style, slice->positions, values, slice->count);
    for (size_t i = 0; i < chart->x.labels.count; i++)
        chart_segment(chart, style, (double)i - 0.35, values[i], (double)i + 0.35, values[i]);
}

static void draw_interval(const Chart *chart, const Slice *slice)
{
    if (!chart->x.labels.count)
        chart_band(chart, BLUE, slice->positions, slice->low, slice->high, slice->count);
    for (size_t i = 0; i < chart->x.labels.count; i++)
        chart_band(chart, BLUE, (double[]){(double)i - 0.35, (double)i + 0.35},
                   (double[]){slice->low[i], slice->low[i]},
                   (double[]){slice->high[i], slice->high[i]}, 2);
}

static void predict_slice(const ReportData *report, size_t outcome, Slice *slice, PlotAxis *axis)
{
    Prediction predictions[BLOCK];
    if (slice->count)
        predict_block(report_outcome_model(report, outcome), report->outcomes[outcome].margin,
                      slice->points, slice->count, report->runtime->scratch, predictions);
    for (size_t i = 0; i < slice->count; i++) {
        slice->mean[i] = predictions[i].mean;
        plot_axis_include(axis, slice->low[i] = predictions[i].low);
        plot_axis_include(axis, slice->high[i] = predictions[i].high);
    }
}

static void draw_effect(FigureList *figures, const ReportData *report, size_t outcome,
                        const Slice *slice, PlotAxis results)
{
    const Samples *samples = &report->study->samples;
    const Goal *goal = &report->study->goals.items[outcome];
    const bool alone = report->study->schema.feature_count == 1;
    const Style styles[] = {style_of_samples(report, "#bbbbbb", alone ? "result" : "all results"),
                            {SHAPE_LINE, BLUE, alone ? "prediction" : "prediction, all else fixed"},
                            {SHAPE_BAND, BLUE, "95% interval"},
                            style_of_levels(goal)};
    Figure *figure = add_effect(figures, goal->name, slice);
    caption_subsample(figure, samples->count);
    const Chart chart = figure_begin(figure, &(ChartLayout){.x = slice->axis->plot,
                                                            .y = results,
                                                            .legend = styles,
                                                            .legend_count = COUNT_OF(styles)});
    draw_interval(&chart, slice);
    draw_levels(&chart, goal);
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++)
        chart_mark(&chart, styles[0],
                   feature_axis_jittered(slice->axis, samples_point(samples, i), i),
                   samples->items[i].results[outcome]);
    draw_trace(&chart, slice, styles[1], slice->mean);
    chart_end(&chart);
}

static void draw_chances(FigureList *figures, const ReportData *report, const Slice *slice)
{
    const char *name = report->study->goals.items[0].name;
    Style styles[MOST_CLASSES];
    for (size_t i = 0; i < report->class_count; i++)
        styles[i] = (Style){i < SERIES_COLOURS ? SHAPE_LINE : SHAPE_DASHES, series_colour(i),
                            buffer_text(&report->class_names[i]).bytes};
    Figure *figure = add_effect(figures, name, slice);
    const Chart chart =
        figure_begin(figure, &(ChartLayout){.x = slice->axis->plot,
                                            .y = {.title = "probability", .high = 1},
                                            .legend = styles,
                                            .legend_count = report->class_count});
    PosteriorList posteriors;
    model_list_predict(report->models, slice->points, slice->count, report->runtime->scratch,
                       &posteriors);
    for (size_t class = 0; class < report->class_count; class ++) {
        double chances[BLOCK] = {0};
        for (size_t i = 0; i < slice->count; i++)
            chances[i] = exp(posteriors.verdicts.log_chances[class][i]);
        draw_trace(&chart, slice, styles[class], chances);
    }
    chart_end(&chart);
}

void draw_effects(FigureList *figures, const ReportData *report, size_t outcome)
{
    const bool is_number = report_outcome_model(report, outcome) != NULL;
    const size_t count =
        MIN(report->axis_count,
            outcome < report->study->goals.objectives ? MOST_FEATURE_AXES : FEW_EFFECTS);
    Slice *slices = allocate(count, sizeof *slices);
    /* One scale for all lets the effects be compared. */
    PlotAxis results = report_result_axis(report, outcome);
    for (size_t i = 0; i < count; i++) {
        slices[i] = slice_new(report, &report->axes[i]);
        if (is_number)
            predict_slice(report, outcome, &slices[i], &results);
    }
    for (size_t i = 0; i < count; i++) {
        if (slices[i].count && is_number)
            draw_effect(figures, report, outcome, &slices[i], results);
        else if (slices[i].count)
            draw_chances(figures, report, &slices[i]);
        slice_release(&slices[i]);
    }
    free(slices);
}

void draw_score_curve(FigureList *figures, const ReportData *report)
{
    const Ranking *rows = &report->suggestions->rows;
    Slice slice = slice_new(report, &report->axes[0]);
    const Style styles[] = {style_of_suggestion(report, 0), style_of_suggestion(report, 1)};
    Figure *figure = figures_add(figures, TOPIC_MAPS, "score", NULL, NULL);
    const char *title =
        figure_text(figure, "score (%s)", report->first_pick.scorer.acquisition->name);
    ChartLayout layout = {.x = slice.axis->plot,
                          .y = plot_axis_new(title),
                          .legend = styles,
                          .legend_count = COUNT_OF(styles)};
    PosteriorList posteriors;
    double marked[MOST_LISTED];
    for (size_t i = 0; i < report_listed(report); i++) {
        double scores[BLOCK];
        model_list_predict(report->models, ranking_point(rows, i), 1, report->runtime->scratch,
                           &posteriors);
        report_scores(report, &posteriors, scores);
        plot_axis_include(&layout.y, marked[i] = scores[0]);
    }
    model_list_predict(report->models, slice.points, slice.count, report->runtime->scratch,
                       &posteriors);
    report_scores(report, &posteriors, slice.mean);
    for (size_t i = 0; i < slice.count; i++)
        plot_axis_include(&layout.y, slice.mean[i]);
    buffer_format(&figure->caption, "What an experiment is worth.");
    finish_caption(figure, &slice);
    const Chart chart = figure_begin(figure, &layout);
    draw_trace(&chart, &slice, (Style){SHAPE_LINE, BLUE, NULL}, slice.mean);
    for (size_t i = report_listed(report); i-- > 0;)
        chart_mark(&chart, styles[i > 0], feature_axis_position(slice.axis, ranking_point(rows, i)),
                   marked[i]);
    chart_end(&chart);
    slice_release(&slice);
}
