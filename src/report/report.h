/* A campaign as one HTML page, with no scripts and nothing to fetch, and its figures as SVG. */
#ifndef BGO_REPORT_REPORT_H
#define BGO_REPORT_REPORT_H

#include "backtest/backtest.h"
#include "diagnose/assessment.h"
#include "report/chart.h"
#include "report/listing.h"
#include "schema/dictionary.h"

/* These keep a report's size from growing with its inputs. */
enum { MOST_LISTED = 100, MOST_MARKED = 600, MOST_FEATURE_AXES = 12, MOST_LABELS_SHOWN = 14 };

/* A feature as the axis of a chart. A position on it is a number in real units, or the index of one
 * of the labels that are shown. Its `plot` points into it, so do not copy it. */
typedef struct {
    const Column *feature;
    PlotAxis plot;
    Dictionary dictionary; /* the labels of the samples and suggestions */
    const Label *shown[MOST_LABELS_SHOWN];
    const char *names[MOST_LABELS_SHOWN];
    size_t width;   /* of a point */
    bool *inactive; /* label by label, the axes that are inactive in all its samples */
} FeatureAxis;

/* Of too many labels, it shows those of the first suggestions and then the most tried. `cells` are
 * those of the first `count` suggestions. */
void feature_axis_open(FeatureAxis *axis, const Study *study, size_t feature,
                       const Ranking *suggestions, const Record *cells, size_t count);
void feature_axis_release(FeatureAxis *axis);

/* NaN if the feature is inactive there, or has a label that is not shown. */
double feature_axis_position(const FeatureAxis *axis, const double *point);

/* The same, but labels are jittered by the seed, so that marks do not hide each other. */
double feature_axis_jittered(const FeatureAxis *axis, const double *point, uint64_t seed);

/* Nodes from one end of an axis to the other, in unbroken runs of `run`. */
typedef struct {
    const FeatureAxis *axis;
    size_t count, run;
    double nodes[BLOCK];
} Sweep;

/* `count` nodes along a number, or one on each side of each label, `reach` away from it. */
Sweep feature_axis_sweep(const FeatureAxis *axis, size_t count, double reach);

/* Moves a point to a node. A label makes inactive what its samples have inactive. */
void sweep_set(const Sweep *sweep, size_t node, double *point);

/* Appends the feature's name and its value at a point. */
void feature_axis_describe(const FeatureAxis *axis, const double *point, Buffer *text);

/* It points into itself, so do not copy it. */
typedef struct {
    const Study *study;
    const Problem *problem;
    const Strategy *strategy;
    const Suggestions *suggestions;
    bool together; /* the suggestions are a batch */
    const Runtime *runtime;

    FirstPick first_pick;
    const ModelList *models; /* those before the first pick; NULL with too few results */
    Assessment assessments[MOST_OUTCOMES]; /* only a margin if there are too few settings */
    double *importance[MOST_OUTCOMES];     /* NULL with no model */
    FeatureAxis axes[MOST_FEATURE_AXES];   /* the most important features first */
    size_t axis_count;
    size_t *front, front_count; /* as from pareto_samples; none for a boundary */
    Listing listing;
    Record cells[MOST_LISTED]; /* of the suggestions that are listed */

    NameList names; /* of the figures' files, and no two alike */
    Chart *charts;
    size_t capacity;
    Buffer page;
} Report;

/* Set the members up to `runtime`, and zero the rest. Release it also after a failure. */
bool report_make(Report *report, Error *error);
void report_release(Report *report);

/* A backtest's figure. */
void draw_curves(Chart *chart, const Backtest *backtest);

/* The rest is for the files of this folder. */

/* Draws every figure that the report allows, on its page. */
void page_write(Report *report);

static inline size_t report_listed(const Report *report)
{
    return MIN(report->suggestions->rows.count, MOST_LISTED);
}

/* NULL if the outcome has no model of a number. */
const OutcomeModel *report_outcome_model(const Report *report, size_t outcome);

/* Spans an outcome's results, but for winsorised ones, and its aim and limits. */
PlotAxis report_result_axis(const Report *report, size_t outcome);

/* The point through which slices are cut: the first suggestion or else the best sample at which
 * both features are active. NULL if there is none. Appends a sentence that says where it is. */
const double *report_base_point(const Report *report, const FeatureAxis *first,
                                const FeatureAxis *second, Buffer *caption);

/* The acquisition's scores of a block. */
void report_scores(const Report *report, const PosteriorList *posteriors, double *scores);

/* Each of these draws one section of the page, and leaves it to end the charts. */
typedef void Section(Report *report);
Section draw_results, draw_fit, draw_effects, draw_maps, draw_score_curve, draw_design;

/* The chart lasts until the next is added. `subject` and `detail` are names, or NULL. */
Chart *report_add_figure(Report *report, const char *kind, const char *subject, const char *detail);

/* For the first suggestion and the others, with no text if there is none. */
Style style_of_suggestion(const Report *report, size_t rank);

/* A dot, or a small one if there are many. */
Style style_of_samples(const Report *report, const char *colour, const char *text);

/* Puts one of a boundary's classes in the legend. */
Style key_class(Chart *chart, const Report *report, size_t class, Shape shape);

/* Dashed lines across the chart at the goal's value and limits, and their style. */
void draw_levels(Chart *chart, const Goal *goal);
Style style_of_levels(const Goal *goal);

/* Says so in the caption if not all of `count` samples are marked. */
void caption_subsample(Chart *chart, size_t count);

/* Explains the mark of a winsorised result, if the outcome has one. */
void caption_winsorised(Chart *chart, const Report *report, size_t outcome);

#endif
