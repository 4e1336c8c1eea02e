#include "model/transform.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_vector_double.h>

#include "table/json.h"

/* Positive results span decades if the largest is this many times the smallest. */
static const double decades = 100;

/* Beyond this factor from the results, a log scale goes on straight, so every level has a place. */
static const double log_margin = 1000;

/* A result is taken for a penalty if it lies this many ranges of all the others beyond them. */
static const double penalty_gap = 1000;

/* Programs give the largest double as a penalty. Moved to this, it leaves a warp room to work. */
static const double largest_warped = 1e250;

/* 1 if larger results are better, -1 if smaller ones are, and otherwise 0. */
static double direction_of(const Goal *goal)
{
    if (goal->aim == AIM_NONE)
        return (isfinite(goal->low) != 0) - (isfinite(goal->high) != 0);
    return (goal->aim == AIM_MAXIMIZE) - (goal->aim == AIM_MINIMIZE);
}

/* Where to move a penalty at the low end, or with a sign of -1 at the high end: to just beyond the
 * other results, and well beyond the goal's levels. Infinite if there is none. A result is no
 * penalty if another is like it, or if it only continues a series that grows by factors. */
static double winsorising_limit(const Goal *goal, const double *sorted, size_t count, double sign)
{
    if (count < 3)
        return -sign * HUGE_VAL;
    const double *from_end = sign > 0 ? sorted : sorted + count - 1;
    const double last = sign * from_end[0];
    const double next = sign * from_end[sign > 0 ? 1 : -1];
    const double first = sign * sorted[sign > 0 ? count - 1 : 0];
    const double otherwise = last < -largest_warped && fabs(first) < 1e-50 * largest_warped
                                 ? -largest_warped
                                 : -HUGE_VAL;
    double least = HUGE_VAL;
    for (size_t i = 0; i < count; i++)
        least = sorted[i] != 0 ? fmin(least, fabs(sorted[i])) : least;
    const bool in_series = first <= 0 && last / next <= -next / least;
    /* Results that differ only by rounding have no range to speak of. */
    if (!(first - next > 1e-9 * fabs(next) && next - last > penalty_gap * (first - next)) ||
        in_series)
        return sign * otherwise;
    double limit = next - 0.1 * (first - next);
    for (size_t i = 0; i < GOAL_LEVELS; i++) {
        const double level = sign * goal_level(goal, i);
        if (isfinite(level) && level < next)
            limit = fmin(limit, 2 * level - first);
    }
    return sign * limit;
}

/* Sets the warp, the centre and the scale's size. A linear scale is no finer than the noise. */
static Transform standardised(Transform transform, Warp warp, const double *results, size_t count,
                              double noise)
{
    transform.warp = warp;
    if (warp_is_log(&warp))
        transform.low = fmax(transform.low, 0);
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
    const double size = fmax(unit * (spread > 1e-14 ? spread : 0.1), warp.width > 0 ? 0 : noise);
    transform.scale = copysign(size, transform.scale);
    return transform;
}

/* Whether half the results, or a level that they are compared with, lie near 0. */
static bool small_results_matter(const Goal *goal, const double *sorted, size_t count)
{
    double small = sorted[count / 2];
    for (size_t i = 0; i < GOAL_LEVELS; i++)
        small = goal_level(goal, i) > 0 ? fmin(small, goal_level(goal, i)) : small;
    return small < crowded_share * sorted[count - 1];
}

/* Appends those that suit the results to the plain transform, and returns how many there are. */
static size_t add_warped(const Goal *goal, const double *results, size_t count, double noise,
                         Transform *transforms)
{
    double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = transform_winsorise(transforms, results[i]);
    /* Equal results count once, so that a value which half the rows have can still be a tail. */
    const size_t distinct = sort_distinct(values, count);
    const double lowest = values[0];
    const double highest = values[distinct - 1];
    size_t listed = 1;
    /* A result that is within its noise of 0 has no logarithm to speak of. */
    if (lowest > fmax(noise, 0) && highest >= decades * lowest) {
        /* Above the best result, an improvement keeps its size. */
        const double end = goal->aim == AIM_MAXIMIZE ? highest : highest * log_margin;
        transforms[1] =
            standardised(*transforms, warp_log(lowest / log_margin, end), results, count, noise);
        listed +=
            small_results_matter(goal, values, distinct) ||
            (goal_seeks_extreme(goal) && transform_log_jacobian(&transforms[1], results, count) >
                                             transform_log_jacobian(transforms, results, count));
    }
    for (int end = 0; end < 2; end++) {
        const Warp warps[] = {warp_for_crowd(values, distinct), warp_for_gap(values, distinct)};
        for (size_t i = 0; i < COUNT_OF(warps); i++)
            if (warps[i].width > 0)
                transforms[listed++] = standardised(*transforms, warps[i], results, count, noise);
        gsl_vector_view view = gsl_vector_view_array(values, distinct);
        gsl_vector_reverse(&view.vector);
    }
    free(values);
    return listed;
}

size_t transforms_for(const Goal *goal, const double *results, size_t count, double noise,
                      Transform transforms[MOST_TRANSFORMS])
{
    const double direction = direction_of(goal);
    const bool is_log = goal->scale_is_given && goal->scale == SCALE_LOG;
    double *sorted = sorted_copy(results, count);
    const double lowest = sorted[0];
    const Transform plain = {
        .low = goal->range_low,
        .high = goal->range_high,
        .floor = is_log || direction < 0 ? -HUGE_VAL : winsorising_limit(goal, sorted, count, 1),
        .ceiling = is_log || direction > 0 ? HUGE_VAL : winsorising_limit(goal, sorted, count, -1),
        .scale = direction < 0 ? -1 : 1};
    const Warp warp =
        is_log ? warp_log(lowest / log_margin, sorted[count - 1] * log_margin) : (Warp){0};
    free(sorted);
    if (is_log && lowest <= 0)
        return 0;
    transforms[0] = standardised(plain, warp, results, count, noise);
    return goal->scale_is_given ? 1 : add_warped(goal, results, count, noise, transforms);
}

bool results_show_cliff(const Goal *goal, const double *results, size_t count)
{
    double *merits = allocate(count, sizeof *merits);
    for (size_t i = 0; i < count; i++)
        merits[i] = direction_of(goal) * results[i];
    const size_t distinct = sort_distinct(merits, count);
    bool shown = false;
    for (size_t poor = 2; poor <= distinct / 2 && distinct - poor > 2; poor++)
        shown |= merits[poor] - merits[poor - 1] > merits[distinct - 1] - merits[poor];
    free(merits);
    return shown;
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
    return clamp(warp_undo(&transform->warp, transform->center + transform->scale * value),
                 fmax(transform->low, -DBL_MAX), fmin(transform->high, DBL_MAX));
}

double transform_confine(const Transform *transform, double value)
{
    const double one = transform_apply(transform, transform->low);
    const double other = transform_apply(transform, transform->high);
    return clamp(value, MIN(one, other), MAX(one, other));
}

double transform_unit(const Transform *transform, double result)
{
    return fabs(transform->scale) / warp_slope(&transform->warp, result);
}

double transform_log_jacobian(const Transform *transform, const double *results, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum -= log(transform_unit(transform, transform_winsorise(transform, results[i])));
    return sum;
}

double transform_spread(const Transform *transform, double mean, double std)
{
    if (transform->warp.width == 0 && isinf(transform->low) && isinf(transform->high))
        return fabs(transform->scale) * std;
    const double middle = transform_confine(transform, mean);
    return fabs(transform_undo(transform, middle + std) - transform_undo(transform, middle - std)) /
           2;
}

void transform_save(const Transform *transform, cJSON *fit)
{
    json_add_number(fit, "low", transform->low);
    json_add_number(fit, "high", transform->high);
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
    *transform =
        (Transform){.low = -HUGE_VAL, .high = HUGE_VAL, .floor = -HUGE_VAL, .ceiling = HUGE_VAL};
    Warp *warp = &transform->warp;
    return json_optional(fit, "low", -DBL_MAX, DBL_MAX, &transform->low, error) &&
           json_optional(fit, "high", transform->low, DBL_MAX, &transform->high, error) &&
           json_optional(fit, "floor", -DBL_MAX, DBL_MAX, &transform->floor, error) &&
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
