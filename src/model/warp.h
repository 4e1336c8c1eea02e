/* A logarithm over part of a column's range, and a straight line on either side. It compresses a
 * long tail of results, which would otherwise drown the differences among the others. */
#ifndef BGO_MODEL_WARP_H
#define BGO_MODEL_WARP_H

#include <stdbool.h>
#include <stddef.h>

/* Values are crowded if they take up less than this share of the range. */
static const double crowded_share = 0.05;

/* {0} changes nothing. */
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

#endif
