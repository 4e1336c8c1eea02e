#include "schema/axes.h"

uint64_t point_hash(Axes axes, const double *point)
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
