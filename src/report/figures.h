/* The figures of a report. */
#ifndef BGO_REPORT_FIGURES_H
#define BGO_REPORT_FIGURES_H

#include "report/chart.h"
#include "report/report_data.h"

typedef enum { TOPIC_PROGRESS, TOPIC_FIT, TOPIC_EFFECTS, TOPIC_MAPS, TOPIC_DESIGN, TOPICS } Topic;

typedef struct {
    Topic topic;
    Buffer name; /* of its file, and unlike any other's */
    Buffer caption, svg;
    NameList texts; /* from figure_text */
} Figure;

/* Starts as {0}. */
typedef struct {
    Figure *figures;
    size_t count, capacity;
} FigureList;

/* Draws every figure that the report allows. */
void figures_draw(FigureList *figures, const ReportData *report);
void figures_release(FigureList *figures);

/* The rest is for the files that draw. */

/* The figure lasts until the next is added. `subject` and `detail` are names, or NULL. */
Figure *figures_add(FigureList *figures, Topic topic, const char *kind, const char *subject,
                    const char *detail);

/* Formats a title, which lasts as long as the figure. */
const char *figure_text(Figure *figure, const char *format, ...) PRINTF_LIKE(2);

static inline Chart figure_begin(Figure *figure, const ChartLayout *layout)
{
    return chart_begin(&figure->svg, layout, buffer_text(&figure->caption).bytes);
}

/* For the first suggestion and the others, with no text if there is none. */
Style style_of_suggestion(const ReportData *report, size_t rank);

/* A dot, or a small one if there are many. */
Style style_of_samples(const ReportData *report, const char *colour, const char *text);

/* Dashed lines across the chart at the goal's value and limits, and their style. */
void draw_levels(const Chart *chart, const Goal *goal);
Style style_of_levels(const Goal *goal);

/* Says so in the caption if not all of `count` samples are marked. */
void caption_subsample(Figure *figure, size_t count);

/* Explains the mark of a winsorised result, if the outcome has one. */
void caption_winsorised(Figure *figure, const ReportData *report, size_t outcome);

void draw_progress(FigureList *figures, const ReportData *report, size_t outcome);
void draw_front(FigureList *figures, const ReportData *report, size_t first, size_t second);
void draw_parity(FigureList *figures, const ReportData *report, size_t outcome);
void draw_importance(FigureList *figures, const ReportData *report, size_t outcome);
void draw_effects(FigureList *figures, const ReportData *report, size_t outcome);
void draw_score_curve(FigureList *figures, const ReportData *report);
void draw_maps(FigureList *figures, const ReportData *report);
void draw_design(FigureList *figures, const ReportData *report);

#endif
