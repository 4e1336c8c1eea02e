/* The figures of a report. */
#ifndef BGO_REPORT_GALLERY_H
#define BGO_REPORT_GALLERY_H

#include "report/chart.h"
#include "report/dossier.h"

typedef enum { TOPIC_PROGRESS, TOPIC_FIT, TOPIC_EFFECTS, TOPIC_MAPS, TOPIC_DESIGN, TOPICS } Topic;

typedef struct {
    Topic topic;
    Buffer name; /* of its file, and unlike any other's */
    Buffer caption, svg;
} Figure;

/* Starts as {0}. */
typedef struct {
    Figure *figures;
    size_t count, capacity;
} Gallery;

/* Draws every figure that the dossier allows. */
void gallery_draw(Gallery *gallery, const Dossier *dossier);
void gallery_release(Gallery *gallery);

/* The rest is for the files that draw. */

/* The figure lasts until the next is added. `subject` and `detail` are names, or NULL. */
Figure *gallery_add(Gallery *gallery, Topic topic, const char *kind, const char *subject,
                    const char *detail);

static inline Chart figure_begin(Figure *figure, const ChartLayout *layout)
{
    return chart_begin(&figure->svg, layout, buffer_text(&figure->caption).bytes);
}

/* For the first suggestion and the others, with no text if there is none. */
Style style_of_suggestion(const Dossier *dossier, size_t rank);

/* A dot, or a speck if there are many. */
Style style_of_samples(const Dossier *dossier, const char *colour, const char *text);

/* Dashed lines across the chart at the goal's value and limits, and their style. */
void draw_levels(const Chart *chart, const Goal *goal);
Style style_of_levels(const Goal *goal);

/* Says so in the caption if not all of `count` samples are marked. */
void caption_crowd(Figure *figure, size_t count);

/* Explains the mark of an absurd result, if the outcome has one. */
void caption_tamed(Figure *figure, const Dossier *dossier, size_t outcome);

void draw_progress(Gallery *gallery, const Dossier *dossier, size_t outcome);
void draw_front(Gallery *gallery, const Dossier *dossier, size_t first, size_t second);
void draw_parity(Gallery *gallery, const Dossier *dossier, size_t outcome);
void draw_importance(Gallery *gallery, const Dossier *dossier, size_t outcome);
void draw_effects(Gallery *gallery, const Dossier *dossier, size_t outcome);
void draw_score_curve(Gallery *gallery, const Dossier *dossier);
void draw_maps(Gallery *gallery, const Dossier *dossier);
void draw_design(Gallery *gallery, const Dossier *dossier);

#endif
