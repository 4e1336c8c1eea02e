/* Figures over the two most important features, with the others held still. */
#include <stdlib.h>

#include "report/gallery.h"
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
    const Dial *dial;
    size_t count;
    double positions[NODES], nodes[NODES];
} Side;

typedef struct {
    const Dossier *dossier;
    Side x, y;
    Buffer where; /* a sentence */
    double (*layers)[NODES * NODES];
} Atlas;

static Side side_of(const Dial *dial)
{
    Side side = {.dial = dial, .count = 2 * dial->ruler.labels.count};
    for (size_t i = 0; i < side.count; i++) {
        side.positions[i] = floor((double)i / 2);
        side.nodes[i] = side.positions[i] + (i % 2 ? 0.5 : -0.5);
    }
    if (side.count == 0) {
        side.count = dial_sweep(dial, NODES, side.positions);
        memcpy(side.nodes, side.positions, sizeof side.nodes);
    }
    return side;
}

/* Labels read better down the side. */
static Atlas atlas_of(const Dossier *dossier)
{
    const Dial *dials = dossier->dials;
    const bool swap = dials[0].ruler.labels.count > dials[1].ruler.labels.count;
    return (Atlas){.dossier = dossier, .x = side_of(&dials[swap]), .y = side_of(&dials[!swap])};
}

static void store_row(const Atlas *atlas, const Outlook *outlook, size_t start)
{
    const Dossier *dossier = atlas->dossier;
    const Verdicts *verdicts = &outlook->verdicts;
    double scores[BLOCK] = {0};
    if (dossier->outset.scorer.acquisition)
        dossier_scores(dossier, outlook, scores);
    for (size_t i = 0; i < outlook->count; i++) {
        atlas->layers[LAYER_SCORE][start + i] = scores[i];
        atlas->layers[LAYER_CHANCE][start + i] = exp(outlook->log_chance[i]);
        for (size_t class = 0; class < dossier->class_count; class ++)
            atlas->layers[LAYER_CLASSES + class][start + i] =
                verdicts->log_chances[class][i] -
                verdicts->log_chances[verdicts_likeliest(verdicts, i, class)][i];
        for (size_t outcome = 0; outcome < dossier->study->goals.objectives; outcome++) {
            const Response *response = dossier_response(dossier, outcome);
            if (!response)
                continue;
            atlas->layers[LAYER_OUTCOMES + 2 * outcome][start + i] =
                response_restore(response, outlook->outcomes[outcome].mean[i]);
            atlas->layers[LAYER_OUTCOMES + 2 * outcome + 1][start + i] = response_spread(
                response, outlook->outcomes[outcome].mean[i], outlook->outcomes[outcome].std[i]);
        }
    }
}

static void survey(const Atlas *atlas, const double *anchor)
{
    const Dossier *dossier = atlas->dossier;
    const size_t width = dossier->study->domain.axes.count;
    double *points = allocate(NODES * width, sizeof *points);
    for (size_t row = 0; row < atlas->y.count; row++) {
        for (size_t column = 0; column < atlas->x.count; column++) {
            double *point = memcpy(points + column * width, anchor, width * sizeof *anchor);
            dial_turn(atlas->x.dial, atlas->x.positions[column], point);
            dial_turn(atlas->y.dial, atlas->y.positions[row], point);
        }
        Outlook outlook;
        belief_predict(dossier->belief, points, atlas->x.count, dossier->runtime->scratch,
                       &outlook);
        store_row(atlas, &outlook, row * atlas->x.count);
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

static void list_marks(const Dossier *dossier, const char *colour, Style styles[MARKS])
{
    styles[SAMPLE_MEASURED] = style_of_samples(dossier, colour, "measured");
    styles[SAMPLE_RUNNING] = (Style){SHAPE_WEDGE, "#56b4e9", "running"};
    styles[SAMPLE_FAILED] = (Style){SHAPE_CROSS, RED, "failed"};
    for (SampleState state = SAMPLE_MEASURED; state <= SAMPLE_FAILED; state++)
        if (samples_count_in(&dossier->study->samples, state) == 0)
            styles[state].text = NULL;
    styles[MARKS - 2] = style_of_suggestion(dossier, 0);
    styles[MARKS - 1] = style_of_suggestion(dossier, 1);
}

/* NOT_FOUND if the sample has no result. */
static size_t class_of(const Dossier *dossier, const Sample *sample)
{
    const Labeller *labeller = &dossier->belief->labeller;
    for (size_t class = 0; class < labeller->count; class ++)
        if (value_equal(labeller->labels[class], sample->results[0]))
            return class;
    return isnan(sample->results[0]) ? NOT_FOUND
                                     : sample->results[0] > dossier->study->goals.items[0].value;
}

static void mark_experiments(const Chart *chart, const Atlas *atlas, const Style styles[MARKS],
                             bool by_class)
{
    const Dossier *dossier = atlas->dossier;
    const Samples *samples = &dossier->study->samples;
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++) {
        const double *point = samples_point(samples, i);
        const size_t class = by_class ? class_of(dossier, &samples->items[i]) : NOT_FOUND;
        Style style = styles[samples->items[i].state];
        style.colour = class == NOT_FOUND ? style.colour : series_colour(class);
        chart_mark(chart, style, dial_scattered(atlas->x.dial, point, i),
                   dial_scattered(atlas->y.dial, point, i));
    }
    for (size_t i = dossier_listed(dossier); i-- > 0;) {
        const double *point = ranking_point(&dossier->suggestions->rows, i);
        const Style style = styles[MARKS - 2 + (i > 0)];
        chart_mark(chart, style, dial_scattered(atlas->x.dial, point, ~i),
                   dial_scattered(atlas->y.dial, point, ~i));
    }
}

static Chart begin_map(Figure *figure, const Atlas *atlas, ChartLayout layout)
{
    buffer_add(&figure->caption, buffer_text(&atlas->where));
    caption_crowd(figure, atlas->dossier->study->samples.count);
    layout.x = atlas->x.dial->ruler;
    layout.y = atlas->y.dial->ruler;
    return figure_begin(figure, &layout);
}

/* The heading is the lead and then the subject. */
static void draw_layer(Gallery *gallery, const Atlas *atlas, size_t layer, const char *kind,
                       const char *lead, const char *subject)
{
    Style styles[MARKS];
    list_marks(atlas->dossier, WHITE, styles);
    Buffer heading = {0};
    buffer_format(&heading, "%s%s", lead, subject ? subject : "");
    Figure *figure = gallery_add(gallery, TOPIC_MAPS, kind, subject, NULL);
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

static void draw_classes(Gallery *gallery, const Atlas *atlas)
{
    const Dossier *dossier = atlas->dossier;
    const char *name = dossier->study->goals.items[0].name;
    Style styles[MOST_CLASSES + MARKS];
    Style *marks = styles + dossier->class_count;
    for (size_t i = 0; i < dossier->class_count; i++)
        styles[i] =
            (Style){SHAPE_BAND, series_colour(i), buffer_text(&dossier->class_names[i]).bytes};
    list_marks(dossier, WHITE, marks);
    /* Here colour stands for a class. */
    marks[MARKS - 2].colour = INK;
    marks[MARKS - 1].colour = WHITE;
    Figure *figure = gallery_add(gallery, TOPIC_MAPS, "boundary", name, NULL);
    buffer_format(&figure->caption, "The likeliest %s; each sample has the colour of its result.",
                  name);
    const Chart chart = begin_map(figure, atlas,
                                  (ChartLayout){.heading = name,
                                                .legend = styles,
                                                .legend_count = dossier->class_count + MARKS,
                                                .flush = true});
    for (size_t class = 0; class < dossier->class_count; class ++) {
        const Field field = field_of(atlas, LAYER_CLASSES + class);
        shade_above(&chart, &field, 0, series_colour(class), 0.3);
    }
    mark_experiments(&chart, atlas, marks, true);
    chart_end(&chart);
}

static void draw_layers(Gallery *gallery, const Atlas *atlas)
{
    const Dossier *dossier = atlas->dossier;
    const Goals *goals = &dossier->study->goals;
    const bool limited = goals_are_limited(goals);
    if (dossier->class_count)
        draw_classes(gallery, atlas);
    for (size_t outcome = 0; outcome < goals->objectives; outcome++) {
        const char *name = goals->items[outcome].name;
        if (!dossier_response(dossier, outcome))
            continue;
        draw_layer(gallery, atlas, LAYER_OUTCOMES + 2 * outcome, "mean", "Predicted ", name);
        draw_layer(gallery, atlas, LAYER_OUTCOMES + 2 * outcome + 1, "std", "Uncertainty (std) of ",
                   name);
    }
    if (limited || dossier->belief->success)
        draw_layer(gallery, atlas, LAYER_CHANCE, "chance",
                   !dossier->belief->success ? "Chance of meeting the limits"
                   : limited                 ? "Chance of working and meeting the limits"
                                             : "Chance of working",
                   NULL);
    if (dossier->outset.scorer.acquisition)
        draw_layer(gallery, atlas, LAYER_SCORE, "score", "Score: what an experiment is worth",
                   NULL);
}

void draw_maps(Gallery *gallery, const Dossier *dossier)
{
    Atlas atlas = atlas_of(dossier);
    const double *anchor = dossier_anchor(dossier, atlas.x.dial, atlas.y.dial, &atlas.where);
    if (anchor) {
        atlas.layers = allocate(LAYERS, sizeof *atlas.layers);
        survey(&atlas, anchor);
        draw_layers(gallery, &atlas);
    }
    free(atlas.layers);
    buffer_release(&atlas.where);
}

/* Where the experiments lie, for each two of the first features. */
void draw_design(Gallery *gallery, const Dossier *dossier)
{
    Style styles[MARKS];
    list_marks(dossier, BLUE, styles);
    for (size_t i = 0; dossier->dial_count > 1 && i < dossier->dial_count; i += 2) {
        const size_t first = MIN(i, dossier->dial_count - 2);
        const Atlas atlas = {.dossier = dossier,
                             .x.dial = &dossier->dials[first],
                             .y.dial = &dossier->dials[first + 1]};
        Figure *figure = gallery_add(gallery, TOPIC_DESIGN, "design", atlas.x.dial->feature->name,
                                     atlas.y.dial->feature->name);
        buffer_format(&figure->caption, "Where the experiments lie in %s and %s.",
                      atlas.x.dial->feature->name, atlas.y.dial->feature->name);
        const Chart chart =
            begin_map(figure, &atlas, (ChartLayout){.legend = styles, .legend_count = MARKS});
        mark_experiments(&chart, &atlas, styles, false);
        chart_end(&chart);
    }
}
