/* Figures over the two most important features, with the others held fixed. */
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

/* A label is a band, with a node at each of its edges. */
typedef struct {
    const FeatureAxis *axis;
    size_t count;
    double positions[NODES], nodes[NODES];
} MapAxis;

typedef struct {
    const ReportData *report;
    MapAxis x, y;
    Buffer where; /* a sentence */
    double (*layers)[NODES * NODES];
} Map;

static MapAxis map_axis_of(const FeatureAxis *feature)
{
    MapAxis axis = {.axis = feature, .count = 2 * feature->plot.labels.count};
    for (size_t i = 0; i < axis.count; i++) {
        axis.positions[i] = floor((double)i / 2);
        axis.nodes[i] = axis.positions[i] + (i % 2 ? 0.5 : -0.5);
    }
    if (axis.count == 0) {
        axis.count = feature_axis_sweep(feature, NODES, axis.positions);
        memcpy(axis.nodes, axis.positions, sizeof axis.nodes);
    }
    return axis;
}

/* Labels read better down the side. */
static Map map_of(const ReportData *report)
{
    const FeatureAxis *axes = report->axes;
    const bool swap = axes[0].plot.labels.count > axes[1].plot.labels.count;
    return (Map){.report = report, .x = map_axis_of(&axes[swap]), .y = map_axis_of(&axes[!swap])};
}

static void store_row(const Map *map, const PosteriorList *posteriors, size_t start)
{
    const ReportData *report = map->report;
    const Verdicts *verdicts = &posteriors->verdicts;
    double scores[BLOCK] = {0};
    if (report->first_pick.scorer.acquisition)
        report_scores(report, posteriors, scores);
    for (size_t i = 0; i < posteriors->count; i++) {
        map->layers[LAYER_SCORE][start + i] = scores[i];
        map->layers[LAYER_CHANCE][start + i] = exp(posteriors->log_chance[i]);
        for (size_t class = 0; class < report->class_count; class ++)
            map->layers[LAYER_CLASSES + class][start + i] =
                verdicts->log_chances[class][i] -
                verdicts->log_chances[verdicts_likeliest(verdicts, i, class)][i];
        for (size_t outcome = 0; outcome < report->study->goals.objectives; outcome++) {
            const OutcomeModel *model = report_outcome_model(report, outcome);
            if (!model)
                continue;
            map->layers[LAYER_OUTCOMES + 2 * outcome][start + i] =
                transform_undo(&model->transform, posteriors->outcomes[outcome].mean[i]);
            map->layers[LAYER_OUTCOMES + 2 * outcome + 1][start + i] =
                transform_spread(&model->transform, posteriors->outcomes[outcome].mean[i],
                                 posteriors->outcomes[outcome].std[i]);
        }
    }
}

static void predict_layers(const Map *map, const double *base)
{
    const ReportData *report = map->report;
    const size_t width = report->study->schema.axes.count;
    double *points = allocate(NODES * width, sizeof *points);
    for (size_t row = 0; row < map->y.count; row++) {
        for (size_t column = 0; column < map->x.count; column++) {
            double *point = memcpy(points + column * width, base, width * sizeof *base);
            feature_axis_set(map->x.axis, map->x.positions[column], point);
            feature_axis_set(map->y.axis, map->y.positions[row], point);
        }
        PosteriorList posteriors;
        model_list_predict(report->models, points, map->x.count, report->runtime->scratch,
                           &posteriors);
        store_row(map, &posteriors, row * map->x.count);
    }
    free(points);
}

static Field field_of(const Map *map, size_t layer)
{
    return (Field){map->x.nodes, map->y.nodes, map->x.count, map->y.count, map->layers[layer]};
}

/* One for each SampleState, and then the suggestions'. */
enum { MARKS = 5 };

static void list_marks(const ReportData *report, const char *colour, Style styles[MARKS])
{
    styles[SAMPLE_MEASURED] = style_of_samples(report, colour, "measured");
    styles[SAMPLE_RUNNING] = (Style){SHAPE_TRIANGLE, "#56b4e9", "running"};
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

static void mark_experiments(const Chart *chart, const Map *map, const Style styles[MARKS],
                             bool by_class)
{
    const ReportData *report = map->report;
    const Samples *samples = &report->study->samples;
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++) {
        const double *point = samples_point(samples, i);
        const size_t class = by_class ? class_of(report, &samples->items[i]) : NOT_FOUND;
        Style style = styles[samples->items[i].state];
        style.colour = class == NOT_FOUND ? style.colour : series_colour(class);
        chart_mark(chart, style, feature_axis_jittered(map->x.axis, point, i),
                   feature_axis_jittered(map->y.axis, point, i));
    }
    for (size_t i = report_listed(report); i-- > 0;) {
        const double *point = ranking_point(&report->suggestions->rows, i);
        const Style style = styles[MARKS - 2 + (i > 0)];
        chart_mark(chart, style, feature_axis_jittered(map->x.axis, point, ~i),
                   feature_axis_jittered(map->y.axis, point, ~i));
    }
}

static Chart begin_map(Figure *figure, const Map *map, ChartLayout layout)
{
    buffer_add(&figure->caption, buffer_text(&map->where));
    caption_subsample(figure, map->report->study->samples.count);
    layout.x = map->x.axis->plot;
    layout.y = map->y.axis->plot;
    return figure_begin(figure, &layout);
}

/* The heading is `prefix` and then the subject. */
static void draw_layer(FigureList *figures, const Map *map, size_t layer, const char *kind,
                       const char *prefix, const char *subject)
{
    Style styles[MARKS];
    list_marks(map->report, WHITE, styles);
    Figure *figure = figures_add(figures, TOPIC_MAPS, kind, subject, NULL);
    const char *heading = figure_text(figure, "%s%s", prefix, subject ? subject : "");
    buffer_format(&figure->caption, "%s.%s", heading,
                  layer == LAYER_SCORE ? " Settings that are no candidates are scored too." : "");
    const Chart chart = begin_map(figure, map,
                                  (ChartLayout){.heading = heading,
                                                .legend = styles,
                                                .legend_count = MARKS,
                                                .room = COLOUR_BAR_ROOM,
                                                .flush = true});
    const Field field = field_of(map, layer);
    shade_levels(&chart, &field);
    mark_experiments(&chart, map, styles, false);
    chart_end(&chart);
}

static void draw_classes(FigureList *figures, const Map *map)
{
    const ReportData *report = map->report;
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
    const Chart chart = begin_map(figure, map,
                                  (ChartLayout){.heading = name,
                                                .legend = styles,
                                                .legend_count = report->class_count + MARKS,
                                                .flush = true});
    for (size_t class = 0; class < report->class_count; class ++) {
        const Field field = field_of(map, LAYER_CLASSES + class);
        shade_above(&chart, &field, 0, series_colour(class), 0.3);
    }
    mark_experiments(&chart, map, marks, true);
    chart_end(&chart);
}

static void draw_layers(FigureList *figures, const Map *map)
{
    const ReportData *report = map->report;
    const Goals *goals = &report->study->goals;
    const bool limited = goals_are_limited(goals);
    if (report->class_count)
        draw_classes(figures, map);
    for (size_t outcome = 0; outcome < goals->objectives; outcome++) {
        const char *name = goals->items[outcome].name;
        if (!report_outcome_model(report, outcome))
            continue;
        draw_layer(figures, map, LAYER_OUTCOMES + 2 * outcome, "mean", "Predicted ", name);
        draw_layer(figures, map, LAYER_OUTCOMES + 2 * outcome + 1, "std", "Uncertainty (std) of ",
                   name);
    }
    if (limited || report->models->success)
        draw_layer(figures, map, LAYER_CHANCE, "chance",
                   !report->models->success ? "Chance of meeting the limits"
                   : limited                ? "Chance of working and meeting the limits"
                                            : "Chance of working",
                   NULL);
    if (report->first_pick.scorer.acquisition)
        draw_layer(figures, map, LAYER_SCORE, "score", "Score: what an experiment is worth", NULL);
}

void draw_maps(FigureList *figures, const ReportData *report)
{
    Map map = map_of(report);
    const double *base = report_base_point(report, map.x.axis, map.y.axis, &map.where);
    if (base) {
        map.layers = allocate(LAYERS, sizeof *map.layers);
        predict_layers(&map, base);
        draw_layers(figures, &map);
    }
    free(map.layers);
    buffer_release(&map.where);
}

/* Where the experiments lie, for each two of the first features. */
void draw_design(FigureList *figures, const ReportData *report)
{
    Style styles[MARKS];
    list_marks(report, BLUE, styles);
    for (size_t i = 0; report->axis_count > 1 && i < report->axis_count; i += 2) {
        const size_t first = MIN(i, report->axis_count - 2);
        const Map map = {
            .report = report, .x.axis = &report->axes[first], .y.axis = &report->axes[first + 1]};
        Figure *figure = figures_add(figures, TOPIC_DESIGN, "design", map.x.axis->feature->name,
                                     map.y.axis->feature->name);
        buffer_format(&figure->caption, "Where the experiments lie in %s and %s.",
                      map.x.axis->feature->name, map.y.axis->feature->name);
        const Chart chart =
            begin_map(figure, &map, (ChartLayout){.legend = styles, .legend_count = MARKS});
        mark_experiments(&chart, &map, styles, false);
        chart_end(&chart);
    }
}
