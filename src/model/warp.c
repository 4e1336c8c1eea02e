#include <float.h>

#include "model/transform.h"

enum { FEWEST_DISTINCT = 5, HALVINGS = 60 };

/* The share of the range that crowded values take up once they are warped. */
static const double wanted_share = 0.4;

Warp warp_log(double from, double to)
{
    const double end = fmin(to, DBL_MAX);
    const double start = fmax(from, fmax(end * 1e-300, DBL_MIN));
    return (Warp){start, end, start};
}

bool warp_is_log(const Warp *warp)
{
    return warp->width > 0 && warp->width == warp->start && warp->end > warp->start;
}

/* Finds the width at which the values up to `inner` take up the wanted share of those from
 * `first` to the warp's end. */
static Warp with_width(Warp warp, double first, double inner)
{
    const double depth = fabs(warp.end - warp.start);
    double low = log(1e-3 * fabs(inner - first));
    double high = log(depth);
    for (int step = 0; step < HALVINGS; step++) {
        warp.width = exp((low + high) / 2);
        const double share =
            (warp_apply(&warp, inner) - first) / (warp_apply(&warp, warp.end) - first);
        *(share > wanted_share ? &low : &high) = (low + high) / 2;
    }
    return isfinite(depth / warp.width) ? warp : (Warp){0};
}

static bool is_crowded(double first, double inner, double end)
{
    /* Values that differ only by rounding have no range to speak of. */
    return fabs(inner - first) < crowded_share * fabs(end - first) &&
           fabs(inner - first) > 1e-9 * fabs(first);
}

Warp warp_for_crowd(const double *values, size_t count)
{
    const double first = values[count - 1];
    const double middle = values[count / 2] / 2 + values[(count - 1) / 2] / 2;
    if (count < FEWEST_DISTINCT || !is_crowded(first, middle, values[0]))
        return (Warp){0};
    return with_width((Warp){first, values[0], 0}, first, middle);
}

Warp warp_for_gap(const double *values, size_t count)
{
    const double first = values[count - 1];
    for (size_t beyond = count / 2; beyond > 0; beyond--)
        if (count - beyond > 2 && is_crowded(first, values[beyond], values[beyond - 1]))
            return with_width((Warp){values[beyond], values[0], 0}, first, values[beyond]);
    return (Warp){0};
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
