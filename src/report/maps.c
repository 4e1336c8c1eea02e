/* Figures over the two most important features, with the others held still. */
#include <stdlib.h>

#include "report/figures.h"
#include "report/shading.h"

enum { NODES = 41 };

/* After these, each objective has its mean and its standard deviation. */
enum {
    LAYER_SCORE,
    LAYER_CHANCE,
    LAYER_CLASSES, /* each class's lead over the likeliest other */
    LAYER_OUTCOMES = LAYER_CLASSES + MOST_CLASSES,
    LAYERS = LAYER_OUTCOMES + 2 * MOST_OBJECTIVES
};

/* A label is a strip, with a node at each of its edges. */
typedef struct {
    const FeatureAxis *feature_axis;
    size_t count;
    double positions[NODES], nodes[NODES];
} MapAxis;

typedef struct {
    const ReportData *report;
    MapAxis x, y;
    Buffer where; /* a sentence */
    double (*layers)[NODES * NODES];
} Atlas;

static MapAxis side_of(const FeatureAxis *feature_axis)
{
    MapAxis side = {.feature_axis = feature_axis,
                    .count = 2 * feature_axis->plot_axis.labels.count};
    for (size_t i = 0; i < side.count; i++) {
        side.positions[i] = floor((double)i / 2);
        side.nodes[i] = side.positions[i] + (i % 2 ? 0.5 : -0.5);
    }
    if (side.count == 0) {
        side.count = feature_axis_sweep(feature_axis, NODES, side.positions);
        memcpy(side.nodes, side.positions, sizeof side.nodes);
    }
    return side;
}

/* Labels read better down the side. */
static Atlas atlas_of(const ReportData *report)
{
    const FeatureAxis *feature_axes = report->feature_axes;
    const bool swap =
        feature_axes[0].plot_axis.labels.count > feature_axes[1].plot_axis.labels.count;
    return (Atlas){
        .report = report, .x = side_of(&feature_axes[swap]), .y = side_of(&feature_axes[!swap])};
}

static void store_row(const Atlas *atlas, const PosteriorList *posteriors, size_t start)
{
    const ReportData *report = atlas->report;
    const Verdicts *verdicts = &posteriors->verdicts;
    double scores[BLOCK] = {0};
    if (report->outset.scorer.acquisition)
        report_scores(report, posteriors, scores);
    for (size_t i = 0; i < posteriors->count; i++) {
        atlas->layers[LAYER_SCORE][start + i] = scores[i];
        atlas->layers[LAYER_CHANCE][start + i] = exp(posteriors->log_chance[i]);
        for (size_t class = 0; class < report->class_count; class ++)
            atlas->layers[LAYER_CLASSES + class][start + i] =
                verdicts->log_chances[class][i] -
                verdicts->log_chances[verdicts_likeliest(verdicts, i, class)][i];
        for (size_t outcome = 0; outcome < report->study->goals.objectives; outcome++) {
            const OutcomeModel *outcome_model = report_outcome_model(report, outcome);
            if (!outcome_model)
                continue;
            atlas->layers[LAYER_OUTCOMES + 2 * outcome][start + i] =
                outcome_model_restore(outcome_model, posteriors->outcomes[outcome].mean[i]);
            atlas->layers[LAYER_OUTCOMES + 2 * outcome + 1][start + i] =
                outcome_model_spread(outcome_model, posteriors->outcomes[outcome].mean[i],
                                     posteriors->outcomes[outcome].std[i]);
        }
    }
}

static void stats(const Atlas *atlas, const double *anchor)
{
    const ReportData *report = atlas->report;
    const size_t width = report->study->schema.axes.count;
    double *points = allocate(NODES * width, sizeof *points);
    for (size_t row = 0; row < atlas->y.count; row++) {
        for (size_t column = 0; column < atlas->x.count; column++) {
            double *point = memcpy(points + column * width, anchor, width * sizeof *anchor);
            feature_axis_turn(atlas->x.feature_axis, atlas->x.positions[column], point);
            feature_axis_turn(atlas->y.feature_axis, atlas->y.positions[row], point);
        }
        PosteriorList posteriors;
        model_list_predict(report->models, points, atlas->x.count, report->runtime->scratch,
                           &posteriors);
        store_row(atlas, &posteriors, row * atlas->x.count);
    }
    free(points);
}

static Field field_of(const Atlas *atlas, size_t layer)
{
    return (Field){atlas->x.nodes, atlas->y.nodes, atlas->x.count, atlas->y.count,
                   atlas->layers[layer]};
}

/* One for each SampleState, and then the suggestions'. */
enum { MARKS = 5 };

static void list_marks(const ReportData *report, const char *colour, Style styles[MARKS])
{
    styles[SAMPLE_MEASURED] = style_of_samples(report, colour, "measured");
    styles[SAMPLE_RUNNING] = (Style){SHAPE_WEDGE, "#56b4e9", "running"};
    styles[SAMPLE_FAILED] = (Style){SHAPE_CROSS, RED, "failed"};
    for (SampleState state = SAMPLE_MEASURED; state <= SAMPLE_FAILED; state++)
        if (samples_count_in(&report->study->samples, state) == 0)
            styles[state].text = NULL;
    styles[MARKS - 2] = style_of_suggestion(report, 0);
    styles[MARKS - 1] = style_of_suggestion(report, 1);
}

/* NOT_FOUND if the sample has no result. */
static size_t class_of(const ReportData *report, const Sample *sample)
{
    const OneVsRest *one_vs_rest = &report->models->one_vs_rest;
    for (size_t class = 0; class < one_vs_rest->count; class ++)
        if (value_equal(one_vs_rest->labels[class], sample->results[0]))
            return class;
    return isnan(sample->results[0]) ? NOT_FOUND
                                     : sample->results[0] > report->study->goals.items[0].value;
}

static void mark_experiments(const Chart *chart, const Atlas *atlas, const Style styles[MARKS],
                             bool by_class)
{
    const ReportData *report = atlas->report;
    const Samples *samples = &report->study->samples;
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++) {
        const double *point = samples_point(samples, i);
        const size_t class = by_class ? class_of(report, &samples->items[i]) : NOT_FOUND;
        Style style = styles[samples->items[i].state];
        style.colour = class == NOT_FOUND ? style.colour : series_colour(class);
        chart_mark(chart, style, feature_axis_scattered(atlas->x.feature_axis, point, i),
                   feature_axis_scattered(atlas->y.feature_axis, point, i));
    }
    for (size_t i = report_listed(report); i-- > 0;) {
        const double *point = ranking_point(&report->suggestions->rows, i);
        const Style style = styles[MARKS - 2 + (i > 0)];
        chart_mark(chart, style, feature_axis_scattered(atlas->x.feature_axis, point, ~i),
                   feature_axis_scattered(atlas->y.feature_axis, point, ~i));
    }
}

static Chart begin_map(Figure *figure, const Atlas *atlas, ChartLayout layout)
{
    buffer_add(&figure->caption, buffer_text(&atlas->where));
    caption_crowd(figure, atlas->report->study->samples.count);
    layout.x = atlas->x.feature_axis->plot_axis;
    layout.y = atlas->y.feature_axis->plot_axis;
    return figure_begin(figure, &layout);
}

/* The heading is the lead and then the subject. */
static void draw_layer(FigureList *figures, const Atlas *atlas, size_t layer, const char *kind,
                       const char *lead, const char *subject)
{
    Style styles[MARKS];
    list_marks(atlas->report, WHITE, styles);
    Buffer heading = {0};
    buffer_format(&heading, "%s%s", lead, subject ? subject : "");
    Figure *figure = figures_add(figures, TOPIC_MAPS, kind, subject, NULL);
    buffer_format(&figure->caption, "%s.%s", heading.bytes,
                  layer == LAYER_SCORE ? " Settings that are no candidates are scored too." : "");
    const Chart chart = begin_map(figure, atlas,
                                  (ChartLayout){.heading = heading.bytes,
                                                .legend = styles,
                                                .legend_count = MARKS,
                                                .room = COLOUR_BAR_ROOM,
                                                .flush = true});
    const Field field = field_of(atlas, layer);
    shade_levels(&chart, &field);
    mark_experiments(&chart, atlas, styles, false);
    chart_end(&chart);
    buffer_release(&heading);
}

static void draw_classes(FigureList *figures, const Atlas *atlas)
{
    const ReportData *report = atlas->report;
    const char *name = report->study->goals.items[0].name;
    Style styles[MOST_CLASSES + MARKS];
    Style *marks = styles + report->class_count;
    for (size_t i = 0; i < report->class_count; i++)
        styles[i] =
            (Style){SHAPE_BAND, series_colour(i), buffer_text(&report->class_names[i]).bytes};
    list_marks(report, WHITE, marks);
    /* Here colour stands for a class. */
    marks[MARKS - 2].colour = INK;
    marks[MARKS - 1].colour = WHITE;
    Figure *figure = figures_add(figures, TOPIC_MAPS, "boundary", name, NULL);
    buffer_format(&figure->caption, "The likeliest %s; each sample has the colour of its result.",
                  name);
    const Chart chart = begin_map(figure, atlas,
                                  (ChartLayout){.heading = name,
                                                .legend = styles,
                                                .legend_count = report->class_count + MARKS,
                                                .flush = true});
    for (size_t class = 0; class < report->class_count; class ++) {
        const Field field = field_of(atlas, LAYER_CLASSES + class);
        shade_above(&chart, &field, 0, series_colour(class), 0.3);
    }
    mark_experiments(&chart, atlas, marks, true);
    chart_end(&chart);
}

static void draw_layers(FigureList *figures, const Atlas *atlas)
{
    const ReportData *report = atlas->report;
    const Goals *goals = &report->study->goals;
    const bool limited = goals_are_limited(goals);
    if (report->class_count)
        draw_classes(figures, atlas);
    for (size_t outcome = 0; outcome < goals->objectives; outcome++) {
        const char *name = goals->items[outcome].name;
        if (!report_outcome_model(report, outcome))
            continue;
        draw_layer(figures, atlas, LAYER_OUTCOMES + 2 * outcome, "mean", "Predicted ", name);
        draw_layer(figures, atlas, LAYER_OUTCOMES + 2 * outcome + 1, "std", "Uncertainty (std) of ",
                   name);
    }
    if (limited || report->models->success)
        draw_layer(figures, atlas, LAYER_CHANCE, "chance",
                   !report->models->success ? "Chance of meeting the limits"
                   : limited                ? "Chance of working and meeting the limits"
                                            : "Chance of working",
                   NULL);
    if (report->outset.scorer.acquisition)
        draw_layer(figures, atlas, LAYER_SCORE, "score", "Score: what an experiment is worth",
                   NULL);
}

void draw_maps(FigureList *figures, const ReportData *report)
{
    Atlas atlas = atlas_of(report);
    const double *anchor =
        report_anchor(report, atlas.x.feature_axis, atlas.y.feature_axis, &atlas.where);
    if (anchor) {
        atlas.layers = allocate(LAYERS, sizeof *atlas.layers);
        stats(&atlas, anchor);
        draw_layers(figures, &atlas);
    }
    free(atlas.layers);
    buffer_release(&atlas.where);
}

/* Where the experiments lie, for each two of the first features. */
void draw_design(FigureList *figures, const ReportData *report)
{
    Style styles[MARKS];
    list_marks(report, BLUE, styles);
    for (size_t i = 0; report->feature_axis_count > 1 && i < report->feature_axis_count; i += 2) {
        const size_t first = MIN(i, report->feature_axis_count - 2);
        const Atlas atlas = {.report = report,
                             .x.feature_axis = &report->feature_axes[first],
                             .y.feature_axis = &report->feature_axes[first + 1]};
        Figure *figure =
            figures_add(figures, TOPIC_DESIGN, "design", atlas.x.feature_axis->feature->name,
                        atlas.y.feature_axis->feature->name);
        buffer_format(&figure->caption, "Where the experiments lie in %s and %s.",
                      atlas.x.feature_axis->feature->name, atlas.y.feature_axis->feature->name);
        const Chart chart =
            begin_map(figure, &atlas, (ChartLayout){.legend = styles, .legend_count = MARKS});
        mark_experiments(&chart, &atlas, styles, false);
        chart_end(&chart);
    }
}
