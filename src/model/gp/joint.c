#include "model/joint.h"

#include <cblas.h>
#include <stdlib.h>

#include "model/gp/gp.h"

static void factor_covariance(const Joint *joint, const double *points, const Runtime *runtime)
{
    const Gp *gp = as_gp(joint->model);
    const Matrix root = joint->root;
    /* Close points make the covariance singular to rounding. */
    double jitter = 1e-11 * kernel_variance(&gp->kernel);
    do {
        jitter *= 10;
        for (size_t j = 0; j < root.order; j++) {
            double *column = matrix_column(root, j);
            kernel_row(&gp->kernel, &joint->support, j + 1, points + j * gp->base.axes.count,
                       column);
            column[j] += jitter;
        }
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)root.order, (int)gp->inputs.count,
                    -1, joint->projected, (int)gp->inputs.stride, 1, root.cells, (int)root.stride);
    } while (!cholesky_factor(root, runtime) && isfinite(jitter));
}

Joint *joint_new(const Model *model, const double *points, size_t count, const Runtime *runtime)
{
    const Gp *gp = as_gp(model);
    const size_t stride = round_up(count, LANES);
    Joint *joint = allocate(1, sizeof *joint);
    *joint = (Joint){model,
                     count,
                     stride,
                     allocate(count, sizeof(double)),
                     .root = {allocate_aligned(stride * count, sizeof(double)), count, stride},
                     .support = panel_new(model->axes, points, count, 0)};
    const size_t depth = runtime->scratch->depth;
    joint->projected =
        duplicate(gp_project(gp, gp->inputs.count, points, count, runtime->scratch, joint->mean),
                  count * gp->inputs.stride, sizeof(double));
    runtime->scratch->depth = depth;
    factor_covariance(joint, points, runtime);
    return joint;
}

void joint_free(Joint *joint)
{
    if (!joint)
        return;
    free(joint->mean);
    free(joint->root.cells);
    free(joint->support.cells);
    free(joint->projected);
    free(joint->on_support);
    free(joint->on_inputs);
    free(joint);
}

double *joint_covariances(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    const Gp *gp = as_gp(joint->model);
    double *columns =
        kernel_columns(&gp->kernel, &joint->support, joint->count, points, count, scratch);
    const size_t depth = scratch->depth;
    const double *projected = gp_project(gp, gp->inputs.count, points, count, scratch, NULL);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)joint->count,
                (int)round_up(count, LANES), (int)gp->inputs.count, -1, joint->projected,
                (int)gp->inputs.stride, projected, (int)gp->inputs.stride, 1, columns,
                (int)joint->stride);
    scratch->depth = depth;
    return columns;
}

double *joint_loadings(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    double *columns = joint_covariances(joint, points, count, scratch);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)joint->count,
                (int)round_up(count, LANES), 1, joint->root.cells, (int)joint->root.stride, columns,
                (int)joint->stride);
    return columns;
}

double *joint_normals(const Joint *joint, size_t draws, uint64_t seed)
{
    const size_t stride = joint->stride;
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
    const size_t stride = joint->stride;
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

void joint_fix_draw(Joint *joint, uint64_t seed)
{
    const Gp *gp = as_gp(joint->model);
    joint->on_support = joint_normals(joint, 2, seed);
    joint->on_inputs = allocate(gp->inputs.count, sizeof(double));
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)joint->count,
                joint->root.cells, (int)joint->root.stride, joint->on_support, 1);
    cblas_dgemv(CblasColMajor, CblasNoTrans, (int)gp->inputs.count, (int)joint->count, -1,
                joint->projected, (int)gp->inputs.stride, joint->on_support, 1, 0, joint->on_inputs,
                1);
    triangle_multiply(gp->whitener, false, joint->on_inputs);
}

void joint_add_draw(const Joint *joint, const double *points, size_t count, Scratch *scratch,
                    double *mean)
{
    const Gp *gp = as_gp(joint->model);
    kernel_add_weighted(&gp->kernel, &joint->support, joint->count, joint->on_support, points,
                        count, scratch, mean);
    kernel_add_weighted(&gp->kernel, &gp->inputs, gp->inputs.count, joint->on_inputs, points, count,
                        scratch, mean);
}
