#include "model/gp/joint.h"

#include <cblas.h>
#include <stdlib.h>

double *joint_covariances(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    const Gp *gp = joint->gp;
    const size_t stride = joint->support.stride;
    const size_t padded = round_up(count, LANES);
    double *columns = scratch_take(scratch, stride * padded, sizeof *columns);
    memset(columns + count * stride, 0, (padded - count) * stride * sizeof *columns);
    for (size_t i = 0; i < count; i++)
        kernel_row(&gp->kernel, &joint->support, joint->count, points + i * gp->base.axes.count,
                   columns + i * stride);
    const size_t depth = scratch->depth;
    const double *projected = gp_project(gp, points, count, scratch, NULL);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)joint->count, (int)padded,
                (int)gp->inputs.count, -1, joint->projected, (int)gp->inputs.stride, projected,
                (int)gp->inputs.stride, 1, columns, (int)stride);
    scratch->depth = depth;
    return columns;
}

double *joint_loadings(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    double *columns = joint_covariances(joint, points, count, scratch);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)joint->count,
                (int)round_up(count, LANES), 1, joint->root.cells, (int)joint->root.stride, columns,
                (int)joint->support.stride);
    return columns;
}

static void factor_covariance(const Joint *joint, const double *points, const Runtime *runtime)
{
    const Gp *gp = joint->gp;
    /* Close points make the covariance singular to rounding. */
    double jitter = 1e-11 * kernel_variance(&gp->kernel);
    do {
        jitter *= 10;
        for (size_t j = 0; j < joint->count; j++) {
            double *column = matrix_column(joint->root, j);
            kernel_row(&gp->kernel, &joint->support, j + 1, points + j * gp->base.axes.count,
                       column);
            column[j] += jitter;
        }
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)joint->count, (int)gp->inputs.count,
                    -1, joint->projected, (int)gp->inputs.stride, 1, joint->root.cells,
                    (int)joint->root.stride);
    } while (!cholesky_factor(joint->root, runtime) && isfinite(jitter));
}

Joint *joint_new(const Model *model, const double *points, size_t count, const Runtime *runtime)
{
    const Gp *gp = as_gp(model);
    Joint *joint = allocate(1, sizeof *joint);
    *joint = (Joint){.gp = gp,
                     .count = count,
                     .support = panel_new(model->axes, points, count, 0),
                     .mean = allocate(count, sizeof(double))};
    const size_t stride = joint->support.stride;
    joint->root = (Matrix){allocate_aligned(stride * count, sizeof(double)), count, stride};
    const size_t depth = runtime->scratch->depth;
    joint->projected = duplicate(gp_project(gp, points, count, runtime->scratch, joint->mean),
                                 count * gp->inputs.stride, sizeof(double));
    runtime->scratch->depth = depth;
    factor_covariance(joint, points, runtime);
    return joint;
}

void joint_free(Joint *joint)
{
    if (!joint)
        return;
    free(joint->support.cells);
    free(joint->mean);
    free(joint->projected);
    free(joint->root.cells);
    free(joint);
}

double *joint_normals(const Joint *joint, size_t draws, uint64_t seed)
{
    const size_t stride = joint->support.stride;
    const size_t half = stride * draws / 2;
    double *normals = allocate(2 * half, sizeof *normals);
    gsl_rng *random = random_new(seed);
    for (size_t start = 0; start < half; start += stride) {
        for (size_t i = start; i < start + joint->count; i++) {
            normals[i] = random_normal(random);
            normals[half + i] = -normals[i];
        }
    }
    gsl_rng_free(random);
    return normals;
}

double *joint_values(const Joint *joint, const double *normals, size_t draws)
{
    const size_t stride = joint->support.stride;
    const size_t half = stride * draws / 2;
    double *values = duplicate(normals, 2 * half, sizeof *values);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)joint->count,
                (int)(draws / 2), 1, joint->root.cells, (int)joint->root.stride, values,
                (int)stride);
    for (size_t start = 0; start < half; start += stride) {
        for (size_t i = 0; i < joint->count; i++) {
            values[half + start + i] = joint->mean[i] - values[start + i];
            values[start + i] += joint->mean[i];
        }
    }
    return values;
}
