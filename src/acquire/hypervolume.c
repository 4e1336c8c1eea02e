/* Expected hypervolume improvement (Emmerich et al. 2006), exact for independent outcomes. Over a
 * box it is the product of each merit's expected excess over the low side less that over the high
 * side. With one matched column, it is the expected cut in the distance to the value. */
#include "acquire/acquisition.h"
#include "base/normal.h"

/* Sums above this are right as they stand; smaller ones are done again in logs. */
static const double least_plain_sum = 1e-50;

static bool prepare(Scorer *scorer)
{
    const Region region = incumbent_region(&scorer->models->incumbent, scorer->level);
    for (size_t j = 0; j < region.width; j++)
        region.levels[j][region.level_count - 1] = scorer->models->incumbent.ceilings[j];
    scorer->state = duplicate(&region, 1, sizeof region);
    return true;
}

static void release(void *state)
{
    region_release(state);
    free(state);
}

/* log E[max(reach - |Y|, 0)]. The triangle is a second difference of three ramps. */
static double log_closeness(double mean, double std, double reach)
{
    if (reach <= 0)
        return -HUGE_VAL;
    const double gap = -fabs(mean);
    if (reach * fmax(1, -gap / std) < 1e-3 * std)
        return normal_log_density(gap / std) + 2 * log(reach) - log(std);
    return log_subtract(
        log_add(log_improvement(gap, std, -reach), log_improvement(gap, std, reach)),
        M_LN2 + log_improvement(gap, std, 0));
}

static double log_excess(const ModelList *models, const PosteriorList *posteriors, size_t objective,
                         size_t i, double level)
{
    const Goal *goal = &models->goals->items[objective];
    const Posterior *posterior = &posteriors->outcomes[objective];
    const Transform *transform = &models->outcome_models[objective].transform;
    if (goal->aim == AIM_MATCH)
        return log_closeness(transform_confine(transform, posterior->mean[i]) -
                                 transform_apply(transform, goal->value),
                             posterior->conditioned_std[i], -level);
    return isinf(level) ? -HUGE_VAL
                        : log_improvement(posterior->mean[i], posterior->conditioned_std[i], level);
}

static double sum_in_logs(const Scorer *scorer, const PosteriorList *posteriors, size_t i,
                          double *logs)
{
    const Region *region = scorer->state;
    for (size_t j = 0; j < region->width; j++)
        for (size_t level = 0; level < region->level_count; level++)
            logs[j * region->level_count + level] =
                log_excess(scorer->models, posteriors, j, i, region->levels[j][level]);
    double log_sum = -HUGE_VAL;
    for (const Box *box = region->boxes; box < region->boxes + region->box_count; box++) {
        double ceiling = 0;
        for (size_t j = 0; j < region->width; j++)
            ceiling += logs[j * region->level_count + box->low[j]];
        if (ceiling < log_sum - 40)
            continue;
        double term = 0;
        for (size_t j = 0; j < region->width; j++)
            term += log_subtract(logs[j * region->level_count + box->low[j]],
                                 logs[j * region->level_count + box->high[j]]);
        log_sum = log_add(log_sum, term);
    }
    return log_sum;
}

VECTORISED static void sum_boxes(const Region *region, const double *excess, double *restrict sums)
{
    for (const Box *box = region->boxes; box < region->boxes + region->box_count; box++) {
        _Alignas(64) double volumes[BLOCK];
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++)
            volumes[i] = 1;
        for (size_t j = 0; j < region->width; j++) {
            const double *low = excess + (j * region->level_count + box->low[j]) * BLOCK;
            const double *high = excess + (j * region->level_count + box->high[j]) * BLOCK;
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++)
                volumes[i] *= low[i] - high[i];
        }
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++)
            sums[i] += volumes[i];
    }
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const Region *region = scorer->state;
    const size_t cells = region->width * region->level_count * BLOCK;
    double *excess =
        memset(scratch_take(posteriors->scratch, cells, sizeof *excess), 0, cells * sizeof *excess);
    for (size_t j = 0; j < region->width; j++) {
        const Posterior *posterior = &posteriors->outcomes[j];
        const size_t last = region->level_count - 1; /* the ceiling, which a bound must ignore */
        const bool endless = posteriors->is_bound || isinf(region->levels[j][last]);
        for (size_t level = 0; level < region->level_count - endless; level++) {
            double *row = excess + (j * region->level_count + level) * BLOCK;
            if (scorer->models->goals->items[j].aim != AIM_MATCH)
                improvements(posterior->mean, posterior->conditioned_std, region->levels[j][level],
                             posteriors->count, row);
            else
                for (size_t i = 0; i < posteriors->count; i++)
                    row[i] =
                        exp(log_excess(scorer->models, posteriors, j, i, region->levels[j][level]));
        }
    }
    _Alignas(64) double sums[BLOCK] = {0};
    sum_boxes(region, excess, sums);
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] = sums[i] > least_plain_sum || posteriors->is_bound
                      ? log(fmax(sums[i], least_plain_sum))
                      : sum_in_logs(scorer, posteriors, i, excess);
}

const Acquisition hypervolume_improvement = {.name = "ei",
                                             .goals = FOR_MATCH | FOR_FRONT,
                                             .traits = ACQUISITION_BOUNDED | ACQUISITION_USES_BEST |
                                                       ACQUISITION_DIMINISHING,
                                             .key = KEY_LOG_GAIN,
                                             .prepare = prepare,
                                             .release = release,
                                             .score = score};
