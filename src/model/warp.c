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

Warp warp_for(const double *values, size_t count, double sign)
{
    double *sorted = duplicate(values, count, sizeof *sorted);
    const size_t distinct = sort_distinct(sorted, count);
    Warp warp = {.start = sorted[sign > 0 ? distinct - 1 : 0],
                 .end = sorted[sign > 0 ? 0 : distinct - 1]};
    const double depth = fabs(warp.end - warp.start);
    const double middle =
        fabs(warp.start - (sorted[distinct / 2] + sorted[(distinct - 1) / 2]) / 2);
    free(sorted);
    if (distinct < FEWEST_DISTINCT || middle >= crowded_share * depth || middle < 1e-13 * depth)
        return (Warp){0};
    double low = log(1e-3 * middle);
    double high = log(depth);
    for (int step = 0; step < HALVINGS; step++) {
        warp.width = exp((low + high) / 2);
        const bool enough = log1p(middle / warp.width) > wanted_share * log1p(depth / warp.width);
        *(enough ? &low : &high) = (low + high) / 2;
    }
    return warp;
}

/* How many widths a value lies from the start towards the end; 0 if it is not warped. */
static double widths_to(const Warp *warp, double value)
{
    const double distance = warp->end > warp->start ? value - warp->start : warp->start - value;
    return warp->width > 0 && distance > 0 ? distance / warp->width : 0;
}

static double at_widths(const Warp *warp, double widths)
{
    return warp->start + (warp->end > warp->start ? widths : -widths) * warp->width;
}

double warp_slope(const Warp *warp, double value)
{
    return 1 / (1 + fmin(widths_to(warp, value), widths_to(warp, warp->end)));
}

double warp_apply(const Warp *warp, double value)
{
    const double widths = widths_to(warp, value);
    if (widths == 0)
        return value;
    const double within = fmin(widths, widths_to(warp, warp->end));
    return at_widths(warp, log1p(within) + (widths - within) / (1 + within));
}

double warp_undo(const Warp *warp, double warped)
{
    const double widths = widths_to(warp, warped);
    if (widths == 0)
        return warped;
    const double within = fmin(widths, log1p(widths_to(warp, warp->end)));
    return at_widths(warp, expm1(within) + (widths - within) * exp(within));
}
