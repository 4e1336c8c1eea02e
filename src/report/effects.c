/* Figures along one feature, with the others held still. */
#include <stdlib.h>

#include "report/gallery.h"

/* Columns that are only limited get fewer figures. */
enum { FEW_EFFECTS = 4 };

typedef struct {
    const Dial *dial;
    size_t count; /* 0 if the feature is never active */
    double positions[BLOCK];
    double *points;
    Buffer where; /* a sentence */
    double mean[BLOCK], low[BLOCK], high[BLOCK];
} Slice;

static Slice slice_new(const Dossier *dossier, const Dial *dial)
{
    const size_t width = dossier->study->domain.axes.count;
    Slice slice = {.dial = dial, .points = allocate(BLOCK * width, sizeof(double))};
    const double *anchor = dossier_anchor(dossier, dial, dial, &slice.where);
    slice.count = anchor ? dial_sweep(dial, BLOCK, slice.positions) : 0;
    for (size_t i = 0; i < slice.count; i++)
        dial_turn(dial, slice.positions[i],
                  memcpy(slice.points + i * width, anchor, width * sizeof *anchor));
    return slice;
}

static void slice_release(Slice *slice)
{
    free(slice->points);
    buffer_release(&slice->where);
}

static void finish_caption(Figure *figure, const Slice *slice)
{
    const Dial *dial = slice->dial;
    buffer_add(&figure->caption, buffer_text(&slice->where));
    if (dial->feature->labels > dial->ruler.labels.count)
        buffer_format(&figure->caption, " %zu of %zu labels are shown.", dial->ruler.labels.count,
                      dial->feature->labels);
}

/* A line along a number, or a level stroke at each label. */
static void draw_trace(const Chart *chart, const Slice *slice, Style style, const double *values)
{
    if (!chart->x.labels.count)
        chart_line(chart, style, slice->positions, values, slice->count);
    for (size_t i = 0; i < chart->x.labels.count; i++)
        chart_rule(chart, style, (double)i - 0.35, values[i], (double)i + 0.35, values[i]);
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

static void predict_slice(const Dossier *dossier, size_t outcome, Slice *slice, Ruler *ruler)
{
    Prediction predictions[BLOCK];
    if (slice->count)
        predict_block(dossier_response(dossier, outcome), dossier->chapters[outcome].margin,
                      slice->points, slice->count, dossier->runtime->scratch, predictions);
    for (size_t i = 0; i < slice->count; i++) {
        slice->mean[i] = predictions[i].mean;
        ruler_include(ruler, slice->low[i] = predictions[i].low);
        ruler_include(ruler, slice->high[i] = predictions[i].high);
    }
}

static void draw_effect(Gallery *gallery, const Dossier *dossier, size_t outcome,
                        const Slice *slice, Ruler results)
{
    const Samples *samples = &dossier->study->samples;
    const Goal *goal = &dossier->study->goals.items[outcome];
    const bool alone = dossier->study->domain.count == 1;
    const Style styles[] = {style_of_samples(dossier, "#bbbbbb", alone ? "result" : "all results"),
                            {SHAPE_LINE, BLUE, alone ? "prediction" : "prediction, all else fixed"},
                            {SHAPE_BAND, BLUE, "95% interval"},
                            style_of_levels(goal)};
    Figure *figure =
        gallery_add(gallery, TOPIC_EFFECTS, "effect", goal->name, slice->dial->feature->name);
    buffer_format(&figure->caption, "How %s depends on %s.", goal->name,
                  slice->dial->feature->name);
    finish_caption(figure, slice);
    caption_crowd(figure, samples->count);
    const Chart chart = figure_begin(figure, &(ChartLayout){.x = slice->dial->ruler,
                                                            .y = results,
                                                            .legend = styles,
                                                            .legend_count = COUNT_OF(styles)});
    draw_interval(&chart, slice);
    draw_levels(&chart, goal);
    for (size_t i = 0; i < MIN(samples->count, MOST_MARKED); i++)
        chart_mark(&chart, styles[0], dial_scattered(slice->dial, samples_point(samples, i), i),
                   samples->items[i].results[outcome]);
    draw_trace(&chart, slice, styles[1], slice->mean);
    chart_end(&chart);
}

static void draw_chances(Gallery *gallery, const Dossier *dossier, const Slice *slice)
{
    const char *name = dossier->study->goals.items[0].name;
    Style styles[MOST_CLASSES];
    for (size_t i = 0; i < dossier->class_count; i++)
        styles[i] = (Style){i < SERIES_COLOURS ? SHAPE_LINE : SHAPE_DASHES, series_colour(i),
                            buffer_text(&dossier->class_names[i]).bytes};
    Figure *figure =
        gallery_add(gallery, TOPIC_EFFECTS, "effect", name, slice->dial->feature->name);
    buffer_format(&figure->caption, "How %s depends on %s.", name, slice->dial->feature->name);
    finish_caption(figure, slice);
    const Chart chart =
        figure_begin(figure, &(ChartLayout){.x = slice->dial->ruler,
                                            .y = {.title = "probability", .high = 1},
                                            .legend = styles,
                                            .legend_count = dossier->class_count});
    Outlook outlook;
    belief_predict(dossier->belief, slice->points, slice->count, dossier->runtime->scratch,
                   &outlook);
    for (size_t class = 0; class < dossier->class_count; class ++) {
        double chances[BLOCK] = {0};
        for (size_t i = 0; i < slice->count; i++)
            chances[i] = exp(outlook.verdicts.log_chances[class][i]);
        draw_trace(&chart, slice, styles[class], chances);
    }
    chart_end(&chart);
}

void draw_effects(Gallery *gallery, const Dossier *dossier, size_t outcome)
{
    const bool is_number = dossier_response(dossier, outcome) != NULL;
    const size_t count = MIN(dossier->dial_count,
                             outcome < dossier->study->goals.objectives ? MOST_DIALS : FEW_EFFECTS);
    Slice *slices = allocate(count, sizeof *slices);
    /* One scale for all lets the effects be compared. */
    Ruler results = dossier_ruler(dossier, outcome);
    for (size_t i = 0; i < count; i++) {
        slices[i] = slice_new(dossier, &dossier->dials[i]);
        if (is_number)
            predict_slice(dossier, outcome, &slices[i], &results);
    }
    for (size_t i = 0; i < count; i++) {
        if (slices[i].count && is_number)
            draw_effect(gallery, dossier, outcome, &slices[i], results);
        else if (slices[i].count)
            draw_chances(gallery, dossier, &slices[i]);
        slice_release(&slices[i]);
    }
    free(slices);
}

void draw_score_curve(Gallery *gallery, const Dossier *dossier)
{
    const Ranking *rows = &dossier->suggestions->rows;
    Slice slice = slice_new(dossier, &dossier->dials[0]);
    const Style styles[] = {style_of_suggestion(dossier, 0), style_of_suggestion(dossier, 1)};
    Buffer title = {0};
    buffer_format(&title, "score (%s)", dossier->outset.scorer.acquisition->name);
    ChartLayout layout = {.x = slice.dial->ruler,
                          .y = ruler_new(title.bytes),
                          .legend = styles,
                          .legend_count = COUNT_OF(styles)};
    Outlook outlook;
    double marked[MOST_LISTED];
    for (size_t i = 0; i < dossier_listed(dossier); i++) {
        double scores[BLOCK];
        belief_predict(dossier->belief, ranking_point(rows, i), 1, dossier->runtime->scratch,
                       &outlook);
        dossier_scores(dossier, &outlook, scores);
        ruler_include(&layout.y, marked[i] = scores[0]);
    }
    belief_predict(dossier->belief, slice.points, slice.count, dossier->runtime->scratch, &outlook);
    dossier_scores(dossier, &outlook, slice.mean);
    for (size_t i = 0; i < slice.count; i++)
        ruler_include(&layout.y, slice.mean[i]);

    Figure *figure = gallery_add(gallery, TOPIC_MAPS, "score", NULL, NULL);
    buffer_format(&figure->caption, "What an experiment is worth.");
    finish_caption(figure, &slice);
    const Chart chart = figure_begin(figure, &layout);
    draw_trace(&chart, &slice, (Style){SHAPE_LINE, BLUE, NULL}, slice.mean);
    for (size_t i = dossier_listed(dossier); i-- > 0;)
        chart_mark(&chart, styles[i > 0], dial_position(slice.dial, ranking_point(rows, i)),
                   marked[i]);
    chart_end(&chart);
    buffer_release(&title);
    slice_release(&slice);
}
