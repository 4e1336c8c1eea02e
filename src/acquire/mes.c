/* Max-value entropy search (Wang and Jegelka 2017): what a measurement tells about how high the
 * optimum is. The maxima come from joint draws. */
#include <stdlib.h>

#include "acquire/mes.h"
#include "acquire/support.h"
#include "base/normal.h"

enum { SUPPORT = 256, DRAWS = 512 };

static bool prepare(Scorer *scorer, const Runtime *runtime, Error *error)
{
    (void)error;
    Joint *joint = support_likely_joint(scorer, runtime);
    double *normals = joint_normals(joint, DRAWS, scorer->seed);
    double *values = joint_values(joint, normals, DRAWS);
    double drawn[DRAWS];
    for (size_t draw = 0; draw < DRAWS; draw++) {
        const double *column = values + draw * joint->stride;
        drawn[draw] = column[support_argmax(joint, column)];
    }
    /* Evenly spaced quantiles stand for all the draws. */
    qsort(drawn, DRAWS, sizeof *drawn, compare_doubles);
    double *maxima = scorer->state = allocate(MES_MAXIMA, sizeof *maxima);
    /* Pending points are expected to raise the best, and the optimum with it. */
    const double least = joint->model->pending ? scorer->level : -HUGE_VAL;
    for (size_t k = 0; k < MES_MAXIMA; k++)
        maxima[k] = fmax(drawn[(2 * k + 1) * DRAWS / (2 * (size_t)MES_MAXIMA)], least);
    free(normals);
    free(values);
    joint_free(joint);
    return true;
}

/* γ φ(γ) / 2Φ(γ) - log Φ(γ), their equation 6. */
double mes_log_information(double gap)
{
    if (gap > 8)
        return log_add(log(gap / 2) + normal_log_density(gap), normal_log_cdf(-gap));
    if (gap < -100)
        return log(log(-gap) + 0.5 * log(2 * M_PI) - 0.5 + 2 / (gap * gap));
    const double log_cdf = normal_log_cdf(gap);
    return log(gap / 2 * exp(normal_log_density(gap) - log_cdf) - log_cdf);
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, Scratch *scratch,
                  double *keys)
{
    (void)scratch;
    const double *maxima = scorer->state;
    const Posterior *target = posteriors->merit;
    for (size_t i = 0; i < posteriors->count; i++) {
        const double nearest = (maxima[0] - target->mean[i]) / target->conditioned_std[i];
        const double largest = mes_log_information(nearest);
        if (posteriors->is_bound) {
            keys[i] = nearest < 0 ? HUGE_VAL : largest;
            continue;
        }
        double sum = 1;
        for (size_t k = 1; k < MES_MAXIMA; k++)
            sum += exp(
                mes_log_information((maxima[k] - target->mean[i]) / target->conditioned_std[i]) -
                largest);
        keys[i] = largest + log(sum / MES_MAXIMA);
    }
}

const Acquisition max_value_entropy_search = {.name = "mes",
                                              .needs = MODEL_GAUSSIAN,
                                              .goals = FOR_OPTIMUM,
                                              .traits = ACQUISITION_BOUNDED,
                                              .key = KEY_LOG,
                                              .support = SUPPORT,
                                              .prepare = prepare,
                                              .release = free,
                                              .score = score};
