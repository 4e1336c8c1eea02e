/* Compresses a long tail of poor values, such as losses that span decades or penalties, which would
 * otherwise drown the differences among the good ones. It is a logarithm from the best value down
 * to the worst and straight beyond both, so an improvement keeps its size. Larger is better. */
#ifndef BGO_MODEL_WARP_H
#define BGO_MODEL_WARP_H

#include <stddef.h>

/* {0} changes nothing. */
typedef struct {
    double top;
    double width; /* the distance below the top at which the slope has halved */
    double depth; /* of the worst value below the top, before warping */
} Warp;

/* Changes nothing unless the tail is long. */
Warp warp_for(const double *values, size_t count);

double warp_apply(const Warp *warp, double value);
double warp_undo(const Warp *warp, double warped);
double warp_slope(const Warp *warp, double value);

#endif
