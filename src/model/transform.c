#include "model/transform.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/number.h"
#include "table/json.h"

/* 1 if larger results are better, -1 if smaller ones are, and otherwise 0. */
static double direction_of(const Goal *goal)
{
    if (goal->aim == AIM_NONE)
        return (isfinite(goal->low) != 0) - (isfinite(goal->high) != 0);
    return (goal->aim == AIM_MAXIMIZE) - (goal->aim == AIM_MINIMIZE);
}

static double *sorted_times(double sign, const double *results, size_t count)
{
    double *sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = sign * results[i];
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return sorted;
}

/* Where to move the results that lie beyond a huge gap at the low end, or with a sign of -1 the
 * high end. The fewer they are, the smaller the gap that marks them as penalties. They stay well
 * beyond the goal's levels. */
static double winsorising_limit(const Goal *goal, const double *results, size_t count, double sign)
{
    double *sorted = sorted_times(sign, results, count);
    const double highest = sorted[count - 1];
    double limit = -HUGE_VAL;
    for (size_t below = 1; below + 2 <= count; below++) {
        const double range = highest - sorted[below];
        const double gaps = 8 * below <= count ? 8 : 3 * below <= count ? 100 : 1e4;
        /* Results that differ only by rounding have no range to speak of. */
        if (!(range > 1e-9 * fabs(sorted[below]) &&
              sorted[below] - sorted[below - 1] > gaps * range))
            continue;
        limit = sorted[below] - 0.1 * range;
        for (size_t i = 0; i < GOAL_LEVELS; i++) {
            const double level = sign * goal_level(goal, i);
            if (isfinite(level) && level < sorted[below])
                limit = fmin(limit, 2 * level - highest);
        }
    }
    free(sorted);
    return sign * limit;
}

/* Sets the centre, and the size of the scale. */
static Transform standardised(Transform transform, const double *results, size_t count,
                              double noise)
{
    double *values = allocate(count, sizeof *values);
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = warp_apply(&transform.warp, transform_winsorise(&transform, results[i]));
        largest = fmax(largest, fabs(values[i]));
    }
    /* Dividing by the largest first keeps squares of very large or small results in range. */
    const double unit = largest > 0 ? largest : 1;
    for (size_t i = 0; i < count; i++)
        values[i] /= unit;
    const double mean = gsl_stats_mean(values, 1, count);
    const double spread = gsl_stats_sd_with_fixed_mean(values, 1, count, mean);
    free(values);
    transform.center = mean * unit;
    transform.scale *= fmax(unit * (spread > 1e-14 ? spread : 0.1), noise);
    return transform;
}

size_t transforms_for(const Goal *goal, const double *results, size_t count, double noise,
                      Transform transforms[MOST_TRANSFORMS])
{
    const double direction = direction_of(goal);
    Transform transform = {
        .floor = direction < 0 ? -HUGE_VAL : winsorising_limit(goal, results, count, 1),
        .ceiling = direction > 0 ? HUGE_VAL : winsorising_limit(goal, results, count, -1),
        .scale = direction < 0 ? -1 : 1};
    transforms[0] = standardised(transform, results, count, noise);
    if (goal->aim != AIM_MAXIMIZE && goal->aim != AIM_MINIMIZE)
        return 1;
    double *moved = allocate(count, sizeof *moved);
    for (size_t i = 0; i < count; i++)
        moved[i] = transform_winsorise(&transform, results[i]);
    transform.warp = warp_for(moved, count, direction);
    free(moved);
    if (transform.warp.width == 0)
        return 1;
    transforms[1] = standardised(transform, results, count, NAN);
    return 2;
}

double transform_winsorise(const Transform *transform, double result)
{
    return clamp(result, transform->floor, transform->ceiling);
}

/* Halves cannot overflow in the difference. */
double transform_apply(const Transform *transform, double result)
{
    return (warp_apply(&transform->warp, result) / 2 - transform->center / 2) / transform->scale *
           2;
}

double transform_undo(const Transform *transform, double value)
{
    return warp_undo(&transform->warp, transform->center + transform->scale * value);
}

double transform_unit(const Transform *transform, double result)
{
    return fabs(transform->scale) / warp_slope(&transform->warp, result);
}

double transform_spread(const Transform *transform, double mean, double std)
{
    if (transform->warp.width == 0)
        return fabs(transform->scale) * std;
    return fabs(transform_undo(transform, mean + std) - transform_undo(transform, mean - std)) / 2;
}

void transform_save(const Transform *transform, cJSON *fit)
{
    json_add_number(fit, "floor", transform->floor);
    json_add_number(fit, "ceiling", transform->ceiling);
    json_add_number(fit, "warp_start", transform->warp.start);
    json_add_number(fit, "warp_end", transform->warp.end);
    json_add_number(fit, "warp_width", transform->warp.width);
    json_add_number(fit, "center", transform->center);
    json_add_number(fit, "scale", transform->scale);
}

bool transform_load(Transform *transform, const cJSON *fit, Error *error)
{
    *transform = (Transform){.floor = -HUGE_VAL, .ceiling = HUGE_VAL};
    Warp *warp = &transform->warp;
    return json_optional(fit, "floor", -DBL_MAX, DBL_MAX, &transform->floor, error) &&
           json_optional(fit, "ceiling", transform->floor, DBL_MAX, &transform->ceiling, error) &&
           json_optional(fit, "warp_start", -DBL_MAX, DBL_MAX, &warp->start, error) &&
           json_optional(fit, "warp_end", -DBL_MAX, DBL_MAX, &warp->end, error) &&
           json_optional(fit, "warp_width", 0, DBL_MAX, &warp->width, error) &&
           (warp->width == 0 || isfinite((warp->end - warp->start) / warp->width) ||
            json_refuse("warp_width", error)) &&
           json_number(fit, "center", -DBL_MAX, DBL_MAX, &transform->center, error) &&
           json_number(fit, "scale", -DBL_MAX, DBL_MAX, &transform->scale, error) &&
           (transform->scale != 0 || json_refuse("scale", error));
}
