/* Figures over the two most important features, with the others held fixed. */
#include "report/report.h"

enum { NODES = 41 };

/* After these, each objective has its mean and its standard deviation. */
enum {
    LAYER_SCORE,
    LAYER_CHANCE,
    LAYER_CLASSES, /* each class's lead over the likeliest other */
    LAYER_OUTCOMES = LAYER_CLASSES + MOST_CLASSES,
    LAYERS = LAYER_OUTCOMES + 2 * MOST_OBJECTIVES
};

typedef struct {
    Report *report;
    Sweep x, y;
    Buffer where; /* a sentence */
    double (*layers)[NODES * NODES];
} Map;

static void store_row(const Map *map, const PosteriorList *posteriors, size_t start)
{
    const Report *report = map->report;
    const Verdicts *verdicts = &posteriors->verdicts;
    double scores[BLOCK] = {0};
    if (report->first_pick.scorer.acquisition)
        report_scores(report, posteriors, scores);
    for (size_t i = 0; i < posteriors->count; i++) {
        map->layers[LAYER_SCORE][start + i] = scores[i];
        map->layers[LAYER_CHANCE][start + i] = exp(posteriors->log_chance[i]);
        for (size_t class = 0; class < report->listing.classes.count; class ++)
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
    const Report *report = map->report;
    const size_t width = report->study->schema.axes.count;
    double *points = allocate(NODES * width, sizeof *points);
    for (size_t row = 0; row < map->y.count; row++) {
        for (size_t column = 0; column < map->x.count; column++) {
            double *point = memcpy(points + column * width, base, width * sizeof *base);
            sweep_set(&map->x, column, point);
            sweep_set(&map->y, row, point);
        }
        PosteriorList posteriors;
        model_list_predict(report->models, points, map->x.count, report->runtime->scratch,
                           &posteriors);
        store_row(map, &posteriors, row * map->x.count);
    }
    free(points);
}

static void shade_layer(Chart *chart, const Map *map, size_t layer)
{
    Field field = {map->x.nodes, map->y.nodes, map->x.count, map->y.count, map->layers[layer]};
    if (layer != LAYER_CLASSES)
        shade_levels(chart, field);
    for (size_t i = 0; layer == LAYER_CLASSES && i < map->report->listing.classes.count; i++) {
        field.values = map->layers[LAYER_CLASSES + i];
        shade_above(chart, field, 0, series_colour(i), 0.3);
    }
}

static void mark_point(Chart *chart, const Map *map, Style style, const double *point,
                       uint64_t seed)
{
    chart_mark(chart, style, feature_axis_jittered(map->x.axis, point, seed),
               feature_axis_jittered(map->y.axis, point, seed));
}

/* NOT_FOUND if the sample has no result. */
static size_t class_of(const Report *report, const Sample *sample)
{
    const OneVsRest *one_vs_rest = &report->models->one_vs_rest;
    for (size_t class = 0; class < one_vs_rest->count; class ++)
        if (value_equal(one_vs_rest->labels[class], sample->results[0]))
            return class;
    return isnan(sample->results[0]) ? NOT_FOUND
                                     : sample->results[0] > report->study->goals.items[0].value;
}

/* Ends the caption and the legend, and marks the experiments over a layer, if the map has any. */
static void draw_map(Chart *chart, const Map *map, size_t layer)
{
    const Report *report = map->report;
    const Samples *samples = &report->study->samples;
    const bool by_class = layer == LAYER_CLASSES;
    const Style states[] = {style_of_samples(report, map->layers ? WHITE : BLUE, "measured"),
                            {SHAPE_TRIANGLE, "#56b4e9", "running"},
                            {SHAPE_CROSS, RED, "failed"}};
    Style ranks[] = {style_of_suggestion(report, 0), style_of_suggestion(report, 1)};
    if (by_class) {
        ranks[0].colour = INK;
        ranks[1].colour = WHITE;
    }
    for (SampleState state = SAMPLE_MEASURED; state <= SAMPLE_FAILED; state++)
        if (samples_count_in(samples, state))
            chart_key(chart, states[state]);
    chart_key(chart, ranks[0]);
    chart_key(chart, ranks[1]);
    buffer_add(&chart->caption, buffer_text(&map->where));
    caption_subsample(chart, samples->count);
    chart->flush = map->layers != NULL;
    chart_begin(chart, map->x.axis->plot, map->y.axis->plot);
    if (map->layers)
        shade_layer(chart, map, layer);
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++) {
        const size_t class = by_class ? class_of(report, &samples->items[i]) : NOT_FOUND;
        Style style = states[samples->items[i].state];
        style.colour = class == NOT_FOUND ? style.colour : series_colour(class);
        mark_point(chart, map, style, samples_point(samples, i), i);
    }
    for (size_t i = report_listed(report); i-- > 0;)
        mark_point(chart, map, ranks[i > 0], ranking_point(&report->suggestions->rows, i), ~i);
}

/* The heading is `prefix` and then the subject. */
static void draw_layer(const Map *map, size_t layer, const char *kind, const char *prefix,
                       const char *subject)
{
    Chart *chart = report_add_figure(map->report, kind, subject, NULL);
    chart->heading = chart_format(chart, "%s%s", prefix, subject ? subject : "");
    chart->room = COLOUR_BAR_ROOM;
    buffer_format(&chart->caption, "%s.%s", chart->heading,
                  layer == LAYER_SCORE ? " Settings that are no candidates are scored too." : "");
    draw_map(chart, map, layer);
}

static void draw_classes(const Map *map)
{
    Report *report = map->report;
    const char *name = report->study->goals.items[0].name;
    Chart *chart = report_add_figure(report, "boundary", name, NULL);
    chart->heading = name;
    buffer_format(&chart->caption, "The likeliest %s; each sample has the colour of its result.",
                  name);
    for (size_t class = 0; class < report->listing.classes.count; class ++)
        key_class(chart, report, class, SHAPE_BAND);
    draw_map(chart, map, LAYER_CLASSES);
}

static void draw_layers(const Map *map)
{
    Report *report = map->report;
    const Goals *goals = &report->study->goals;
    const bool limited = goals_are_limited(goals);
    if (report->listing.classes.count)
        draw_classes(map);
    for (size_t outcome = 0; outcome < goals->objectives; outcome++) {
        const char *name = goals->items[outcome].name;
        if (!report_outcome_model(report, outcome))
            continue;
        draw_layer(map, LAYER_OUTCOMES + 2 * outcome, "mean", "Predicted ", name);
        draw_layer(map, LAYER_OUTCOMES + 2 * outcome + 1, "std", "Uncertainty (std) of ", name);
    }
    const char *chance = limited ? "Chance of working and meeting the limits" : "Chance of working";
    if (limited || report->models->success)
        draw_layer(map, LAYER_CHANCE, "chance",
                   report->models->success ? chance : "Chance of meeting the limits", NULL);
    if (report->first_pick.scorer.acquisition)
        draw_layer(map, LAYER_SCORE, "score", "Score: what an experiment is worth", NULL);
}

void draw_maps(Report *report)
{
    /* Labels read better down the side. */
    const bool swap = report->axes[0].plot.labels.count > report->axes[1].plot.labels.count;
    Map map = {report, feature_axis_sweep(&report->axes[swap], NODES, 0.5),
               feature_axis_sweep(&report->axes[!swap], NODES, 0.5)};
    const double *base = report_base_point(report, map.x.axis, map.y.axis, &map.where);
    if (base) {
        map.layers = allocate(LAYERS, sizeof *map.layers);
        predict_layers(&map, base);
        draw_layers(&map);
    }
    free(map.layers);
    buffer_release(&map.where);
}

/* Where the experiments lie, for each two of the first features. */
void draw_design(Report *report)
{
    for (size_t i = 0; report->axis_count > 1 && i < report->axis_count; i += 2) {
        const size_t first = MIN(i, report->axis_count - 2);
        const Map map = {
            .report = report, .x.axis = &report->axes[first], .y.axis = &report->axes[first + 1]};
        Chart *chart = report_add_figure(report, "design", map.x.axis->feature->name,
                                         map.y.axis->feature->name);
        buffer_format(&chart->caption, "Where the experiments lie in %s and %s.",
                      map.x.axis->feature->name, map.y.axis->feature->name);
        draw_map(chart, &map, NOT_FOUND);
    }
}
