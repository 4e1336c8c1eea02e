/* A feature as the axis of a chart. A position on it is a number in real units, or the index of one
 * of the labels that are shown. */
#ifndef BGO_REPORT_FEATURE_AXIS_H
#define BGO_REPORT_FEATURE_AXIS_H

#include "report/chart.h"
#include "schema/dictionary.h"
#include "search/problem.h"

enum { MOST_LABELS_SHOWN = 14 };

/* Its `plot` points into it, so do not copy it. */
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

#endif
