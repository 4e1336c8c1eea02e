/* What models see of a search space. A point is one double for each axis: a number scaled to
 * [0, 1] (a far sample's lies outside), NaN where a conditional number is inactive, or a label's
 * code. */
#ifndef BGO_SCHEMA_AXES_H
#define BGO_SCHEMA_AXES_H

#include "table/value.h"

typedef struct {
    bool categorical;
    bool derived;  /* a descriptor of the category before it */
    size_t labels; /* how many a category has */
} Axis;

typedef struct {
    const Axis *items;
    size_t count;
} Axes;

static const double coordinate_tolerance = 1e-9;

static inline bool coordinates_agree(double a, double b)
{
    return fabs(a - b) <= coordinate_tolerance || (isnan(a) && isnan(b));
}

static inline bool points_agree(Axes axes, const double *a, const double *b)
{
    for (size_t axis = 0; axis < axes.count; axis++)
        if (!coordinates_agree(a[axis], b[axis]))
            return false;
    return true;
}

/* A whole number below 2^52 that stands for a label. */
static inline double label_code(Value label)
{
    return (double)(hash_add(0, bits_of(label)) >> 12);
}

/* A hash of where a point lies, which rounding does not change. It breaks ties. */
static inline uint64_t point_hash(Axes axes, const double *point)
{
    /* The cells' edges are offset so that round fractions do not lie on them. */
    const double offset = 0.3819660112501051;
    uint64_t hash = 0;
    for (size_t axis = 0; axis < axes.count; axis++) {
        const double x = isnan(point[axis]) ? -1 : point[axis];
        hash =
            hash_add(hash, bits_of(axes.items[axis].categorical ? x : floor(x * 0x1p26 + offset)));
    }
    return hash;
}

#endif
