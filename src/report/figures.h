/* The figures of a report and of a backtest, and the page that shows a report's. */
#ifndef BGO_REPORT_FIGURES_H
#define BGO_REPORT_FIGURES_H

#include "backtest/campaign.h"
#include "report/chart.h"
#include "report/report_data.h"

/* Starts as {0}. */
typedef struct {
    NameList names; /* of the charts' files, and no two alike */
    Chart *charts;
    size_t capacity;
} FigureList;

/* Draws every figure that the report allows, and writes one HTML page, with no scripts and nothing
 * to fetch. */
void page_write(Buffer *page, const ReportData *report, FigureList *figures);
void figures_release(FigureList *figures);

void draw_curves(Chart *chart, const Backtest *backtest);

/* The rest is for the files that draw. Each of these draws one section of the page. */
typedef void Section(FigureList *figures, const ReportData *report);
Section draw_results, draw_fit, draw_effects, draw_maps, draw_score_curve, draw_design;

/* The chart lasts until the next is added. `subject` and `detail` are names, or NULL. */
Chart *figures_add(FigureList *figures, const char *kind, const char *subject, const char *detail);

/* For the first suggestion and the others, with no text if there is none. */
Style style_of_suggestion(const ReportData *report, size_t rank);

/* A dot, or a small one if there are many. */
Style style_of_samples(const ReportData *report, const char *colour, const char *text);

/* Puts one of a boundary's classes in the legend. */
Style key_class(Chart *chart, const ReportData *report, size_t class, Shape shape);

/* Dashed lines across the chart at the goal's value and limits, and their style. */
void draw_levels(Chart *chart, const Goal *goal);
Style style_of_levels(const Goal *goal);

/* Says so in the caption if not all of `count` samples are marked. */
void caption_subsample(Chart *chart, size_t count);

/* Explains the mark of a winsorised result, if the outcome has one. */
void caption_winsorised(Chart *chart, const ReportData *report, size_t outcome);

#endif
