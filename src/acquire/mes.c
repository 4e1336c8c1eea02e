/* Max-value entropy search (Wang and Jegelka 2017): what a measurement tells about how high the
 * optimum is. This is its lower bound for noisy measurements, GIBBON (Moss, Leslie, González and
 * Rayson 2021), for one point. The maxima come from joint draws. */
#include <gsl/gsl_statistics_double.h>

#include "acquire/acquisition.h"
#include "base/normal.h"

enum { SUPPORT = 256, DRAWS = 512, MAXIMA = 16 };

/* Beyond this standard score the normal tail nears underflow, and the nearest maximum serves. */
static const double far_gap = 30;

static bool prepare(Scorer *scorer)
{
    const Joint *joint = scorer->joint;
    double *normals = joint_normals(joint, DRAWS, scorer->seed);
    double *values = joint_values(joint, normals, DRAWS);
    double drawn[DRAWS];
    for (size_t draw = 0; draw < DRAWS; draw++)
        drawn[draw] = gsl_stats_max(values + draw * joint->stride, 1, joint->count);
    /* Evenly spaced quantiles stand for all the draws. */
    qsort(drawn, DRAWS, sizeof *drawn, compare_doubles);
    double *maxima = scorer->state = allocate(MAXIMA, sizeof *maxima);
    /* Pending points are expected to raise the best, and the optimum with it. */
    const double least = joint->model->pending ? scorer->level : -HUGE_VAL;
    for (size_t k = 0; k < MAXIMA; k++)
        maxima[k] = fmax(drawn[(2 * k + 1) * DRAWS / (2 * (size_t)MAXIMA)], least);
    free(normals);
    free(values);
    return true;
}

/* -log(1 - ρ² r (γ + r)) / 2, where r = φ(γ) / Φ(γ), γ is the maximum's standard score, and ρ² is
 * the share of the measurement's variance that is not noise. */
static double information(double gap, double signal)
{
    gap = fmax(gap, -far_gap);
    const double ratio = exp(normal_log_density(gap)) / normal_cdf(gap);
    return -0.5 * log1p(-signal * ratio * (gap + ratio));
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const double *maxima = scorer->state;
    const double noise = model_list_model(scorer->models)->noise;
    const size_t count = posteriors->is_bound ? 1 : MAXIMA; /* the lowest tells the most */
    for (size_t i = 0; i < posteriors->count; i++) {
        const double mean = posteriors->merit->mean[i];
        const double std = posteriors->merit->conditioned_std[i];
        const double signal = std * std / (std * std + noise);
        const double nearest = (maxima[0] - mean) / std;
        if (nearest > far_gap) {
            keys[i] = log(signal * nearest / (double)(2 * count)) + normal_log_density(nearest);
            continue;
        }
        double sum = 0;
        for (size_t k = 0; k < count; k++)
            sum += information((maxima[k] - mean) / std, signal);
        keys[i] = posteriors->is_bound && nearest < 0 ? HUGE_VAL : log(sum / (double)count);
    }
}

const Acquisition max_value_entropy_search = {.name = "mes",
                                              .needs = MODEL_GAUSSIAN,
                                              .goals = FOR_OPTIMUM,
                                              .traits = ACQUISITION_BOUNDED | ACQUISITION_LIKELY,
                                              .key = KEY_LOG,
                                              .support = SUPPORT,
                                              .prepare = prepare,
                                              .release = free,
                                              .score = score};
