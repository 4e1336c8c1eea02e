#include "model/warp.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

enum { FEWEST_DISTINCT = 5, HALVINGS = 60 };

/* The tail is long if the better half of the values takes up less than this share of their range.
 */
static const double crowded_share = 0.05;

/* The share that the better half has afterwards. */
static const double wanted_share = 0.4;

/* Equal values count once, so that a penalty which half the rows have is still in the tail. */
static size_t sort_distinct(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || values[i] != values[distinct - 1])
            values[distinct++] = values[i];
    return distinct;
}

Warp warp_for(const double *values, size_t count)
{
    double *sorted = duplicate(values, count, sizeof *sorted);
    const size_t distinct = sort_distinct(sorted, count);
    Warp warp = {.top = sorted[distinct - 1], .depth = sorted[distinct - 1] - sorted[0]};
    const double middle = warp.top - (sorted[distinct / 2] + sorted[(distinct - 1) / 2]) / 2;
    free(sorted);
    if (distinct < FEWEST_DISTINCT || middle >= crowded_share * warp.depth ||
        middle < 1e-13 * warp.depth)
        return (Warp){0};
    double low = log(1e-3 * middle);
    double high = log(warp.depth);
    for (int step = 0; step < HALVINGS; step++) {
        warp.width = exp((low + high) / 2);
        const bool enough =
            log1p(middle / warp.width) > wanted_share * log1p(warp.depth / warp.width);
        *(enough ? &low : &high) = (low + high) / 2;
    }
    return warp;
}

double warp_slope(const Warp *warp, double value)
{
    return warp->width > 0 ? warp->width / (warp->width + clamp(warp->top - value, 0, warp->depth))
                           : 1;
}

double warp_apply(const Warp *warp, double value)
{
    if (!(warp->width > 0 && value < warp->top))
        return value;
    const double within = fmin(warp->top - value, warp->depth);
    return warp->top - warp->width * log1p(within / warp->width) -
           (warp->top - value - within) * warp_slope(warp, value);
}

double warp_undo(const Warp *warp, double warped)
{
    if (!(warp->width > 0 && warped < warp->top))
        return warped;
    const double within = fmin(warp->top - warped, warp->width * log1p(warp->depth / warp->width));
    return warp->top - warp->width * expm1(within / warp->width) -
           (warp->top - warped - within) * exp(within / warp->width);
}
