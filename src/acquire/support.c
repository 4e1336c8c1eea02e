#include "acquire/support.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

#include "space/point_set.h"

enum { MOST_SAMPLES_JOINED = 32 };

Joint *support_joint(const Scorer *scorer, const Runtime *runtime)
{
    const Model *model = belief_model(scorer->belief);
    const Gp *gp = as_gp(model);
    const size_t width = model->axes.count;
    const size_t candidates = MIN(scorer->support_count, scorer->acquisition->support);
    const size_t samples = MIN(gp->measured, MOST_SAMPLES_JOINED);

    double *means = allocate(gp->measured, sizeof *means);
    size_t best[MOST_SAMPLES_JOINED];
    for (size_t i = 0; i < gp->measured; i++)
        means[i] = gp_mean_at_input(gp, i);
    gsl_sort_largest_index(best, samples, means, 1, gp->measured);
    free(means);

    double *points = allocate((candidates + samples) * width, sizeof *points);
    PointSet *distinct = point_set_new(model->axes, candidates + samples);
    size_t count = 0;
    for (size_t i = 0; i < candidates + samples; i++) {
        const double *point = i < candidates ? scorer->support + i * width
                                             : gp->points + best[i - candidates] * width;
        if (point_set_add(distinct, point))
            memcpy(points + count++ * width, point, width * sizeof *point);
    }
    point_set_free(distinct);
    Joint *joint = joint_new(model, points, count, runtime);
    free(points);
    return joint;
}

size_t support_argmax(const Joint *joint, const double *values)
{
    size_t best = 0;
    for (size_t i = 1; i < joint->count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}
