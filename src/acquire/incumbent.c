#include "acquire/incumbent.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/normal.h"

/* Nothing improves on an exact match, so one counts as this far off. */
static const double least_distance = 1e-6;

/* Nor does anything improve on the end of the range. With a result there, the chance of reaching
 * it still ranks the candidates, since this much is left to gain. */
static const double least_room = 1e-4;

static double merit_of(const Incumbent *incumbent, size_t objective, double value)
{
    const Goal *goal = &incumbent->goals->items[objective];
    const Transform *transform = &incumbent->outcome_models[objective].transform;
    if (goal->aim != AIM_MATCH)
        return fmin(value, incumbent->ceilings[objective] - least_room);
    return -fmax(
        fabs(transform_confine(transform, value) - transform_apply(transform, goal->value)),
        least_distance);
}

double incumbent_merit(const Incumbent *incumbent, const double *merits)
{
    if (incumbent->goals->seeking != SEEK_COMPROMISE)
        return merits[0];
    double sum = 0;
    for (size_t j = 0; j < incumbent->goals->objectives; j++)
        sum += incumbent->goals->items[j].weight * merits[j];
    return sum;
}

IncumbentRow *incumbent_add(Incumbent *incumbent, const double *values)
{
    APPEND(incumbent->rows, incumbent->count,
           (IncumbentRow){.sample = NOT_FOUND, .feasible = true});
    IncumbentRow *row = &incumbent->rows[incumbent->count - 1];
    for (size_t j = 0; j < incumbent->goals->objectives; j++)
        row->merits[j] = merit_of(incumbent, j, values[j]);
    return row;
}

/* `known` holds each outcome's value at each row of its data, and `next` the row that it has
 * reached. */
static void add_sample(Incumbent *incumbent, const Samples *samples, size_t index,
                       double *const *known, size_t *next, Scratch *scratch)
{
    const Goals *goals = incumbent->goals;
    const Sample *sample = &samples->items[index];
    const double *point = samples_point(samples, index);
    double values[MOST_OUTCOMES] = {0};
    bool feasible = true;
    for (size_t j = 0; j < goals->count; j++) {
        const OutcomeModel *outcome_model = &incumbent->outcome_models[j];
        double result = sample->results[j];
        if (value_is_blank(result)) {
            model_means(outcome_model->model, point, 1, scratch, &values[j]);
            result = transform_undo(&outcome_model->transform, values[j]);
        } else {
            values[j] = known[j][next[j]++];
        }
        feasible &= goal_allows(&goals->items[j], result);
    }
    IncumbentRow *row = incumbent_add(incumbent, values);
    row->sample = index;
    row->point = point;
    row->feasible = feasible;
    incumbent->excluded += sample->excluded;
    incumbent->count -= sample->excluded;
}

static bool has_any_result(const Sample *sample, const Goals *goals)
{
    for (size_t j = 0; j < goals->count; j++)
        if (!value_is_blank(sample->results[j]))
            return true;
    return false;
}

static double *feasible_merits(const Incumbent *incumbent, size_t *count)
{
    const size_t width = incumbent->goals->objectives;
    double *merits = allocate(incumbent->count * width, sizeof *merits);
    *count = 0;
    for (size_t i = 0; i < incumbent->count; i++)
        if (incumbent->rows[i].feasible)
            memcpy(merits + (*count)++ * width, incumbent->rows[i].merits, width * sizeof *merits);
    return merits;
}

/* Results in the worst part of what has been seen are of no interest, however good their others.
 * But where goals conflict so much that most results are on the front, that part is its end. */
static double uninteresting_share(const Incumbent *incumbent)
{
    size_t count = 0;
    double *merits = feasible_merits(incumbent, &count);
    size_t *ranks = allocate(count, sizeof *ranks);
    pareto_ranks(merits, count, incumbent->goals->objectives, 1, ranks);
    double on_front = 0;
    for (size_t i = 0; i < count; i++)
        on_front += ranks[i] == 0;
    free(merits);
    free(ranks);
    return 0.35 * fmax(1 - 1.6 * on_front / (double)incumbent->count, 0);
}

static double reference_of(const Incumbent *incumbent, size_t objective)
{
    const Goal *goal = &incumbent->goals->items[objective];
    const OutcomeModel *outcome_model = &incumbent->outcome_models[objective];
    const double given = goal->aim == AIM_MATCH
                             ? -goal->reference / outcome_model->unit
                             : transform_apply(&outcome_model->transform, goal->reference);
    if (!isnan(given))
        return given;
    double *merits = allocate(incumbent->count, sizeof *merits);
    for (size_t i = 0; i < incumbent->count; i++)
        merits[i] = incumbent->rows[i].merits[objective];
    qsort(merits, incumbent->count, sizeof *merits, compare_doubles);
    const double reference = gsl_stats_quantile_from_sorted_data(merits, 1, incumbent->count,
                                                                 uninteresting_share(incumbent));
    free(merits);
    return reference - 0.2;
}

void incumbent_update(Incumbent *incumbent)
{
    const Goals *goals = incumbent->goals;
    double best = -HUGE_VAL;
    incumbent->worst = incumbent->count ? HUGE_VAL : 0;
    for (size_t i = 0; i < incumbent->count; i++) {
        const double merit = incumbent_merit(incumbent, incumbent->rows[i].merits);
        incumbent->worst = fmin(incumbent->worst, merit);
        best = incumbent->rows[i].feasible ? fmax(best, merit) : best;
    }
    if (!incumbent->best_is_given)
        incumbent->best = fmax(best, incumbent->worst);
    for (size_t j = 0; j < goals->objectives && goals->seeking == SEEK_FRONT; j++)
        incumbent->reference[j] = reference_of(incumbent, j);
}

Incumbent incumbent_new(const Samples *samples, const Goals *goals,
                        const OutcomeModel *outcome_models, Best best, Scratch *scratch)
{
    Incumbent incumbent = {.goals = goals, .outcome_models = outcome_models, .unit = 1};
    if (goals->seeking == SEEK_BOUNDARY)
        return incumbent;
    for (size_t j = 0; j < goals->objectives; j++)
        incumbent.ceilings[j] = goals->items[j].aim == AIM_MATCH
                                    ? HUGE_VAL
                                    : transform_confine(&outcome_models[j].transform, HUGE_VAL);
    double *known[MOST_OUTCOMES] = {0};
    for (size_t j = 0; j < MOST_OUTCOMES; j++) {
        const Model *model = outcome_models[j].model;
        known[j] =
            duplicate(outcome_models[j].data.values, outcome_models[j].data.count, sizeof(double));
        if (best.kind == BEST_FITTED && model && model->type->at_samples)
            model->type->at_samples(model, known[j], NULL);
    }
    size_t next[MOST_OUTCOMES] = {0};
    for (size_t i = 0; i < samples->count; i++)
        if (has_any_result(&samples->items[i], goals))
            add_sample(&incumbent, samples, i, known, next, scratch);
    for (size_t j = 0; j < MOST_OUTCOMES; j++)
        free(known[j]);
    for (size_t j = 0; j < goals->objectives && goals->seeking != SEEK_COMPROMISE; j++)
        incumbent.unit *= outcome_models[j].unit;
    incumbent.measured = incumbent.count;
    incumbent.best_is_given = best.kind == BEST_GIVEN;
    if (incumbent.best_is_given)
        incumbent.best =
            merit_of(&incumbent, 0, transform_apply(&outcome_models->transform, best.value));
    incumbent_update(&incumbent);
    return incumbent;
}

double incumbent_reachable(const Incumbent *incumbent, double level)
{
    return fmin(level, incumbent_merit(incumbent, incumbent->ceilings) - least_room);
}

void incumbent_log_gains(const Incumbent *incumbent, const double *mean, const double *std,
                         double level, size_t count, double *logs)
{
    const double ceiling = incumbent_merit(incumbent, incumbent->ceilings);
    log_improvements(mean, std, level, count, logs);
    if (!isfinite(ceiling))
        return;
    double beyond[BLOCK];
    log_improvements(mean, std, ceiling, count, beyond);
    for (size_t i = 0; i < count; i++)
        logs[i] = log_subtract(logs[i], beyond[i]);
}

void incumbent_raise(Incumbent *incumbent, double mean, double std, double log_chance)
{
    if (incumbent->best_is_given)
        return;
    double logs[BLOCK];
    incumbent_log_gains(incumbent, (double[BLOCK]){mean}, (double[BLOCK]){std}, incumbent->best, 1,
                        logs);
    const double gain = exp(log_chance + logs[0]);
    /* A distance cannot fall below 0, though the normal that stands for it can. */
    incumbent->best +=
        incumbent->goals->seeking == SEEK_MATCH ? fmin(gain, -incumbent->best / 2) : gain;
}

Region incumbent_region(const Incumbent *incumbent, double level)
{
    if (incumbent->goals->seeking != SEEK_FRONT) {
        const double reachable = fmin(level, -least_distance);
        return region_new(NULL, 0, 1, &reachable);
    }
    size_t count = 0;
    double *merits = feasible_merits(incumbent, &count);
    const Region region =
        region_new(merits, count, incumbent->goals->objectives, incumbent->reference);
    free(merits);
    return region;
}

/* Within a front, a row that dominates more comes first. The result is below 1. */
static double bonus_within_front(const Incumbent *incumbent, const IncumbentRow *row)
{
    double volume = 1;
    for (size_t j = 0; j < incumbent->goals->objectives; j++)
        volume *= log1p(exp(4 * (row->merits[j] - incumbent->reference[j]))) / 4;
    return 1 - 1 / (1 + volume);
}

double *incumbent_grades(const Incumbent *incumbent)
{
    const bool front = incumbent->goals->seeking == SEEK_FRONT;
    size_t count = 0;
    double *merits = feasible_merits(incumbent, &count);
    size_t *ranks = allocate(count, sizeof *ranks);
    if (front)
        pareto_ranks(merits, count, incumbent->goals->objectives, MIN(count, 2000), ranks);
    double *grades = allocate(incumbent->count, sizeof *grades);
    double lowest = 0;
    for (size_t i = 0, next = 0; i < incumbent->count; i++) {
        const IncumbentRow *row = &incumbent->rows[i];
        if (row->feasible)
            grades[i] = front ? bonus_within_front(incumbent, row) - (double)ranks[next++]
                              : incumbent_merit(incumbent, row->merits);
        lowest = fmin(lowest, grades[i]);
    }
    for (size_t i = 0; i < incumbent->count; i++)
        grades[i] = incumbent->rows[i].feasible ? grades[i] : lowest - 1;
    free(merits);
    free(ranks);
    return grades;
}
