/* The change from a column's results to the standard units in which models work, and back. A
 * result is winsorised, warped, centred and scaled, in that order. */
#ifndef BGO_MODEL_TRANSFORM_H
#define BGO_MODEL_TRANSFORM_H

#include <cJSON.h>

#include "data/goals.h"

/* Values are crowded if they take up less than this share of the range. */
static const double crowded_share = 0.05;

/* A logarithm over part of a column's range, and a straight line on either side. It compresses a
 * long tail of results, which would drown the differences among the others. {0} is no warp. */
typedef struct {
    double start, end; /* the slope is 1 at the start, and falls towards the end */
    double width;      /* the distance from the start at which it has halved */
} Warp;

/* The plain logarithm, between two positive numbers. */
Warp warp_log(double from, double to);
bool warp_is_log(const Warp *warp);

/* These take distinct values, in order from the end of the tail, and give {0} unless it is long.
 * The first compresses all the way from the other end, where half the values crowd. The second
 * leaves the values before a wide gap as they are. */
Warp warp_for_crowd(const double *values, size_t count);
Warp warp_for_gap(const double *values, size_t count);

double warp_apply(const Warp *warp, double value);
double warp_undo(const Warp *warp, double warped);
double warp_slope(const Warp *warp, double value);

typedef struct {
    double low, high;      /* what is possible; nothing that is undone lies beyond */
    double floor, ceiling; /* a result beyond these is modelled as at them */
    Warp warp;
    double center, scale; /* the scale is negative where smaller results are better */
} Transform;

enum { MOST_TRANSFORMS = 6 };

/* Lists the transforms that are worth trying, the plainest first, and returns how many. `noise` is
 * the least standard deviation that is known of a result, or NaN. There are none if the goal asks
 * for a log scale and a result is not positive. */
size_t transforms_for(const Goal *goal, const double *results, size_t count, double noise,
                      Transform transforms[MOST_TRANSFORMS]);

/* Whether poor results lie beyond a gap that is wider than the range of all the better ones, and
 * differ from each other, as measurements do and penalties do not. */
bool results_show_cliff(const Goal *goal, const double *results, size_t count);

double transform_winsorise(const Transform *transform, double result);

/* To standard units and back, for results and levels alike. Neither winsorises. */
double transform_apply(const Transform *transform, double result);
double transform_undo(const Transform *transform, double value);

/* In standard units: the nearest value that is possible, so HUGE_VAL gives the best there can be. A
 * model knows nothing of the range; what it expects beyond an end is expected at that end. */
double transform_confine(const Transform *transform, double value);

/* How much a result changes for each standard unit, near this one. It is positive. */
double transform_unit(const Transform *transform, double result);

/* The sum of the logs of the slopes at the results. Added to a model's log evidence, it gives that
 * of the results themselves, by which transforms can be compared. */
double transform_log_jacobian(const Transform *transform, const double *results, size_t count);

/* A standard deviation in the results' units: half the range that one on each side spans. */
double transform_spread(const Transform *transform, double mean, double std);

/* Add members to a model's "fit", and read them. */
void transform_save(const Transform *transform, cJSON *fit);
bool transform_load(Transform *transform, const cJSON *fit, Error *error);

#endif
