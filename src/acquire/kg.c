/* The knowledge gradient for correlated beliefs (Frazier, Powell and Dayanik 2009): the
 * expected rise in the highest mean after one measurement, exact over the support and the
 * candidate. */
#include <gsl/gsl_statistics_double.h>

#include "acquire/acquisition.h"
#include "base/normal.h"

enum { SUPPORT = 128 };

/* A mean after the measurement, as a function of the measurement's standard score. */
typedef struct {
    double slope, height;
} Line;

/* Follows the upper envelope from the highest line towards large scores, and adds the log of each
 * corner's share of E[max] - max. Lines that fall behind are dropped on the way. */
static double add_corners(Line *lines, size_t count, Line top, double log_sum)
{
    while (count) {
        Line next = top;
        double corner = HUGE_VAL;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const Line line = lines[i];
            lines[kept] = line;
            kept += line.slope > top.slope + 1e-12;
        }
        for (size_t i = 0; i < kept; i++) {
            const double rise = lines[i].slope - top.slope;
            if (top.height - lines[i].height < corner * rise) {
                corner = (top.height - lines[i].height) / rise;
                next = lines[i];
            }
        }
        if (kept == 0)
            break;
        const double term = log(next.slope - top.slope) + normal_log_excess(-corner);
        log_sum = log_add(log_sum, term);
        if (corner > 8 && normal_log_density(corner) < log_sum - 30)
            break;
        top = next;
        count = kept;
    }
    return log_sum;
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const Joint *joint = scorer->joint;
    const Posterior *target = posteriors->merit;
    const double *covariances =
        joint->covariances(joint, posteriors->points, posteriors->count, posteriors->scratch);
    Line *lines = scratch_take(posteriors->scratch, joint->count + 1, sizeof *lines);
    const size_t highest = gsl_stats_max_index(joint->mean, 1, joint->count);
    for (size_t i = 0; i < posteriors->count; i++) {
        const double *covariance = covariances + i * joint->stride;
        const double variance = target->conditioned_std[i] * target->conditioned_std[i];
        keys[i] = -1e300;
        for (int side = -1; side <= 1; side += 2) {
            const double scale = side / sqrt(variance + joint->model->noise);
            for (size_t j = 0; j < joint->count; j++)
                lines[j] = (Line){scale * covariance[j], joint->mean[j]};
            const Line own = lines[joint->count] = (Line){scale * variance, target->mean[i]};
            const Line top = own.height > lines[highest].height ? own : lines[highest];
            keys[i] = add_corners(lines, joint->count + 1, top, keys[i]);
        }
    }
}

const Acquisition knowledge_gradient = {.name = "kg",
                                        .needs = MODEL_GAUSSIAN,
                                        .goals = FOR_OPTIMUM,
                                        .traits = ACQUISITION_LIKELY,
                                        .key = KEY_LOG_GAIN,
                                        .support = SUPPORT,
                                        .score = score};
