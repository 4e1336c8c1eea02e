/* A feature as the axis of a chart. A position on it is a number in real units, or the index of one
 * of the labels that are shown. */
#ifndef BGO_REPORT_FEATURE_AXIS_H
#define BGO_REPORT_FEATURE_AXIS_H

#include "report/plot_axis.h"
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

/* Of too many labels, it shows those of the first suggestions and then the most tried. Release it
 * also after a failure. */
bool feature_axis_open(FeatureAxis *axis, const Study *study, size_t feature,
                       const Ranking *suggestions, Error *error);
void feature_axis_release(FeatureAxis *axis);

/* NaN if the feature is inactive there, or has a label that is not shown. */
double feature_axis_position(const FeatureAxis *axis, const double *point);

/* The same, but labels are jittered by the seed, so that marks do not hide each other. */
double feature_axis_jittered(const FeatureAxis *axis, const double *point, uint64_t seed);

/* Moves a point along the feature. A label makes inactive what its samples have inactive. */
void feature_axis_set(const FeatureAxis *axis, double position, double *point);

/* Fills in positions from end to end: `most` of them, or one for each label. Returns how many. */
size_t feature_axis_sweep(const FeatureAxis *axis, size_t most, double *positions);

/* Appends the feature's name and its value at a point. */
void feature_axis_describe(const FeatureAxis *axis, const double *point, Buffer *text);

#endif
