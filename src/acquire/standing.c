#include "acquire/standing.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/normal.h"
#include "model/gp.h"

/* Nothing improves on an exact match, so one counts as this far off. */
static const double least_distance = 1e-6;

static double merit_of(const Standing *standing, size_t objective, double value)
{
    const Goal *goal = &standing->goals->items[objective];
    if (goal->aim != AIM_MATCH)
        return value;
    return -fmax(fabs(value - response_standardise(&standing->responses[objective], goal->value)),
                 least_distance);
}

double standing_merit(const Standing *standing, const StandingRow *row)
{
    if (standing->goals->seeking != SEEK_COMPROMISE)
        return row->merits[0];
    double sum = 0;
    for (size_t j = 0; j < standing->goals->objectives; j++)
        sum += standing->goals->items[j].weight * row->merits[j];
    return sum;
}

static StandingRow *add_row(Standing *standing, size_t sample, const double *values)
{
    standing->rows =
        reserve(standing->rows, &standing->capacity, standing->count + 1, sizeof(StandingRow));
    StandingRow *row = &standing->rows[standing->count++];
    *row = (StandingRow){.sample = sample, .feasible = true, .rival = true};
    for (size_t j = 0; j < standing->goals->objectives; j++)
        row->merits[j] = merit_of(standing, j, values[j]);
    return row;
}

static double predicted_mean(const Model *model, const double *point, Scratch *scratch)
{
    Forecast forecast;
    model->type->predict(model, point, 1, scratch, &forecast);
    return forecast.mean[0];
}

/* `next` holds the position that each response's dataset has reached. */
static void add_sample(Standing *standing, const Samples *samples, size_t index, bool fitted,
                       size_t *next, Scratch *scratch)
{
    const Goals *goals = standing->goals;
    const Sample *sample = &samples->items[index];
    double values[MOST_OUTCOMES] = {0};
    bool feasible = true;
    for (size_t j = 0; j < goals->count; j++) {
        const Response *response = &standing->responses[j];
        double result = sample->results[j];
        if (value_is_blank(result)) {
            values[j] = predicted_mean(response->model, samples_point(samples, index), scratch);
            result = response_restore(response, values[j]);
        } else if (fitted && (response->model->type->traits & MODEL_GAUSSIAN)) {
            values[j] = gp_mean_at_input(as_gp(response->model), next[j]++);
        } else {
            values[j] = response->data.values[next[j]++];
        }
        feasible &= goal_allows(&goals->items[j], result);
    }
    StandingRow *row = add_row(standing, index, values);
    row->feasible = feasible;
    row->rival = feasible && !(fitted && sample->excluded);
}

static bool has_any_result(const Sample *sample, const Goals *goals)
{
    for (size_t j = 0; j < goals->count; j++)
        if (!value_is_blank(sample->results[j]))
            return true;
    return false;
}

static void set_levels(Standing *standing, Best best)
{
    bool any_rival = false;
    for (size_t i = 0; i < standing->count; i++) {
        any_rival |= standing->rows[i].rival;
        standing->worst = fmin(standing->worst, standing_merit(standing, &standing->rows[i]));
    }
    standing->best = standing->worst;
    for (StandingRow *row = standing->rows; row < standing->rows + standing->count; row++) {
        row->rival = any_rival ? row->rival : row->feasible;
        if (row->rival)
            standing->best = fmax(standing->best, standing_merit(standing, row));
    }
    standing->best_is_given = best.kind == BEST_GIVEN;
    if (standing->best_is_given)
        standing->best =
            merit_of(standing, 0, response_standardise(&standing->responses[0], best.value));
}

static double *merits_of(const Standing *standing, bool rivals_only, size_t *count)
{
    const size_t width = standing->goals->objectives;
    double *merits = allocate(standing->count * width, sizeof *merits);
    *count = 0;
    for (const StandingRow *row = standing->rows; row < standing->rows + standing->count; row++)
        if (rivals_only ? row->rival : row->feasible)
            memcpy(merits + (*count)++ * width, row->merits, width * sizeof *merits);
    return merits;
}

/* Results in the worst part of what has been seen are of no interest, however good their others.
 * But where goals conflict so much that most results are on the front, that part is its end. */
static double uninteresting_share(const Standing *standing)
{
    size_t count = 0;
    double *merits = merits_of(standing, false, &count);
    size_t *ranks = allocate(count, sizeof *ranks);
    pareto_ranks(merits, count, standing->goals->objectives, 1, ranks);
    double on_front = 0;
    for (size_t i = 0; i < count; i++)
        on_front += ranks[i] == 0;
    free(merits);
    free(ranks);
    return 0.35 * fmax(1 - 1.6 * on_front / (double)standing->count, 0);
}

static double usual_reference(const Standing *standing, size_t objective)
{
    double *merits = allocate(standing->count, sizeof *merits);
    for (size_t i = 0; i < standing->count; i++)
        merits[i] = standing->rows[i].merits[objective];
    qsort(merits, standing->count, sizeof *merits, compare_doubles);
    const double reference = gsl_stats_quantile_from_sorted_data(merits, 1, standing->count,
                                                                 uninteresting_share(standing));
    free(merits);
    return reference - 0.2;
}

static void set_units(Standing *standing)
{
    const Goals *goals = standing->goals;
    for (size_t j = 0; j < goals->objectives && goals->seeking != SEEK_COMPROMISE; j++) {
        const Goal *goal = &goals->items[j];
        const Response *response = &standing->responses[j];
        standing->unit *= fabs(response->scale);
        if (goals->seeking == SEEK_OPTIMUM)
            standing->origin = goal_merit(goal, response->center);
        if (goals->seeking != SEEK_FRONT)
            continue;
        const double given = goal->aim == AIM_MATCH
                                 ? -goal->reference / response->scale
                                 : response_standardise(response, goal->reference);
        standing->reference[j] = isnan(given) ? usual_reference(standing, j) : given;
    }
}

Standing standing_new(const Samples *samples, const Goals *goals, const Response *responses,
                      Best best, Scratch *scratch)
{
    Standing standing = {.goals = goals, .responses = responses, .worst = HUGE_VAL, .unit = 1};
    if (goals->seeking == SEEK_BOUNDARY)
        return standing;
    size_t next[MOST_OUTCOMES] = {0};
    for (size_t i = 0; i < samples->count; i++)
        if (has_any_result(&samples->items[i], goals))
            add_sample(&standing, samples, i, best.kind == BEST_FITTED, next, scratch);
    set_levels(&standing, best);
    set_units(&standing);
    return standing;
}

void standing_release(Standing *standing)
{
    free(standing->rows);
    standing->rows = NULL;
}

void standing_join(Standing *standing, const double *values)
{
    add_row(standing, NOT_FOUND, values);
}

void standing_raise(Standing *standing, double mean, double std, double log_chance)
{
    if (standing->best_is_given)
        return;
    const double gain = exp(log_chance + log_improvement(mean, std, standing->best));
    /* A distance cannot fall below 0, though the normal that stands for it can. */
    standing->best +=
        standing->goals->seeking == SEEK_MATCH ? fmin(gain, -standing->best / 2) : gain;
}

Region standing_region(const Standing *standing, double level)
{
    if (standing->goals->seeking != SEEK_FRONT) {
        const double reachable = fmin(level, -least_distance);
        return region_new(NULL, 0, 1, &reachable);
    }
    size_t count = 0;
    double *merits = merits_of(standing, true, &count);
    const Region region =
        region_new(merits, count, standing->goals->objectives, standing->reference);
    free(merits);
    return region;
}

/* Within a front, a row that dominates more comes first. The result is below 1. */
static double bonus_within_front(const Standing *standing, const StandingRow *row)
{
    double volume = 1;
    for (size_t j = 0; j < standing->goals->objectives; j++)
        volume *= log1p(exp(4 * (row->merits[j] - standing->reference[j]))) / 4;
    return 1 - 1 / (1 + volume);
}

double *standing_grades(const Standing *standing)
{
    const bool front = standing->goals->seeking == SEEK_FRONT;
    size_t count = 0;
    double *merits = merits_of(standing, false, &count);
    size_t *ranks = allocate(count, sizeof *ranks);
    if (front)
        pareto_ranks(merits, count, standing->goals->objectives, MIN(count, 2000), ranks);
    double *grades = allocate(standing->count, sizeof *grades);
    double lowest = 0;
    for (size_t i = 0, next = 0; i < standing->count; i++) {
        const StandingRow *row = &standing->rows[i];
        if (row->feasible)
            grades[i] = front ? bonus_within_front(standing, row) - (double)ranks[next++]
                              : standing_merit(standing, row);
        lowest = fmin(lowest, grades[i]);
    }
    for (size_t i = 0; i < standing->count; i++)
        grades[i] = standing->rows[i].feasible ? grades[i] : lowest - 1;
    free(merits);
    free(ranks);
    return grades;
}
