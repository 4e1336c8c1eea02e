/* Thompson sampling (1933): one joint draw of the response over the support. Any other candidate
 * gets its expected value given that draw. */
#include <cblas.h>
#include <stdlib.h>

#include "acquire/support.h"

enum { SUPPORT = 480 };

/* The draw less the mean is k(x, support) · on_support - k(x, inputs) · on_inputs. */
typedef struct {
    Joint *joint;
    double *on_support, *on_inputs;
} Draw;

static bool prepare(Scorer *scorer, const Runtime *runtime, Error *error)
{
    (void)error;
    Draw *draw = scorer->state = allocate(1, sizeof *draw);
    const Joint *joint = draw->joint = support_joint(scorer, runtime);
    const Gp *gp = joint->gp;
    draw->on_support = joint_normals(joint, 2, scorer->seed);
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)joint->count,
                joint->root.cells, (int)joint->root.stride, draw->on_support, 1);
    draw->on_inputs = allocate(gp->inputs.count, sizeof(double));
    cblas_dgemv(CblasColMajor, CblasNoTrans, (int)gp->inputs.count, (int)joint->count, 1,
                joint->projected, (int)gp->inputs.stride, draw->on_support, 1, 0, draw->on_inputs,
                1);
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)gp->inputs.count,
                gp->whitener.cells, (int)gp->whitener.stride, draw->on_inputs, 1);
    return true;
}

static void release(void *state)
{
    Draw *draw = state;
    joint_free(draw->joint);
    free(draw->on_support);
    free(draw->on_inputs);
    free(draw);
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, Scratch *scratch,
                  double *keys)
{
    const Draw *draw = scorer->state;
    const Gp *gp = draw->joint->gp;
    const Panel *support = &draw->joint->support;
    double *row = scratch_take(scratch, MAX(support->stride, gp->inputs.stride), sizeof *row);
    for (size_t i = 0; i < posteriors->count; i++) {
        const double *point = posteriors->points + i * gp->base.axes.count;
        keys[i] = posteriors->merit->mean[i] +
                  kernel_weighted_sum(&gp->kernel, support, support->count, point, draw->on_support,
                                      row) -
                  kernel_weighted_sum(&gp->kernel, &gp->inputs, gp->inputs.count, point,
                                      draw->on_inputs, row);
    }
}

const Acquisition thompson_sampling = {.name = "thompson",
                                       .needs = MODEL_GAUSSIAN,
                                       .goals = FOR_OPTIMUM,
                                       .traits = ACQUISITION_BOUNDED,
                                       .key = KEY_LEVEL,
                                       .support = SUPPORT,
                                       .prepare = prepare,
                                       .release = release,
                                       .score = score};
