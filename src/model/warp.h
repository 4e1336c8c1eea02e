/* Compresses a long tail of results, such as losses or penalties, which would otherwise drown the
 * differences among the others. It is a logarithm from one end of the results to the tail's end,
 * and straight beyond both, so an improvement keeps its size. */
#ifndef BGO_MODEL_WARP_H
#define BGO_MODEL_WARP_H

#include <stddef.h>

/* {0} changes nothing. */
typedef struct {
    double start, end; /* the slope is 1 at the start, and falls towards the end */
    double width;      /* the distance from the start at which it has halved */
} Warp;

/* For the tail of low values, or with a sign of -1 of high ones. Changes nothing unless that tail
 * is long. */
Warp warp_for(const double *values, size_t count, double sign);

double warp_apply(const Warp *warp, double value);
double warp_undo(const Warp *warp, double warped);
double warp_slope(const Warp *warp, double value);

#endif
