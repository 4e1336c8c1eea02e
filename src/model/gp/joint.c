/* A Gaussian process's joint posterior. */
#include "model/joint.h"

#include <cblas.h>
#include <stdlib.h>

#include "model/gp/gp.h"

/* A weighted sum of covariances is k(x, support) · on_support - k(x, inputs) · on_inputs. */
typedef struct {
    Joint base;
    Panel support;
    double *projected; /* gp_project of the support */
    double *on_support, *on_inputs;
} GpJoint;

static double *covariances(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    const GpJoint *own = (const GpJoint *)joint;
    const Gp *gp = as_gp(joint->model);
    const size_t stride = joint->stride;
    const size_t padded = round_up(count, LANES);
    double *columns = scratch_take(scratch, stride * padded, sizeof *columns);
    memset(columns + count * stride, 0, (padded - count) * stride * sizeof *columns);
    for (size_t i = 0; i < count; i++)
        kernel_row(&gp->kernel, &own->support, joint->count, points + i * gp->base.axes.count,
                   columns + i * stride);
    const size_t depth = scratch->depth;
    const double *projected = gp_project(gp, points, count, scratch, NULL);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)joint->count, (int)padded,
                (int)gp->inputs.count, -1, own->projected, (int)gp->inputs.stride, projected,
                (int)gp->inputs.stride, 1, columns, (int)stride);
    scratch->depth = depth;
    return columns;
}

static void factor_covariance(const GpJoint *own, const double *points, const Runtime *runtime)
{
    const Gp *gp = as_gp(own->base.model);
    const Matrix root = own->base.root;
    /* Close points make the covariance singular to rounding. */
    double jitter = 1e-11 * kernel_variance(&gp->kernel);
    do {
        jitter *= 10;
        for (size_t j = 0; j < root.order; j++) {
            double *column = matrix_column(root, j);
            kernel_row(&gp->kernel, &own->support, j + 1, points + j * gp->base.axes.count, column);
            column[j] += jitter;
        }
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)root.order, (int)gp->inputs.count,
                    -1, own->projected, (int)gp->inputs.stride, 1, root.cells, (int)root.stride);
    } while (!cholesky_factor(root, runtime) && isfinite(jitter));
}

static Joint *create(const Model *model, const double *points, size_t count, const Runtime *runtime)
{
    const Gp *gp = as_gp(model);
    GpJoint *own = allocate(1, sizeof *own);
    own->support = panel_new(model->axes, points, count, 0);
    const size_t stride = own->support.stride;
    own->base = (Joint){model,
                        count,
                        stride,
                        allocate(count, sizeof(double)),
                        {allocate_aligned(stride * count, sizeof(double)), count, stride}};
    const size_t depth = runtime->scratch->depth;
    own->projected = duplicate(gp_project(gp, points, count, runtime->scratch, own->base.mean),
                               count * gp->inputs.stride, sizeof(double));
    runtime->scratch->depth = depth;
    factor_covariance(own, points, runtime);
    return &own->base;
}

static void destroy(Joint *joint)
{
    GpJoint *own = (GpJoint *)joint;
    free(joint->mean);
    free(joint->root.cells);
    free(own->support.cells);
    free(own->projected);
    free(own->on_support);
    free(own->on_inputs);
    free(own);
}

static void set_weights(Joint *joint, double *weights)
{
    GpJoint *own = (GpJoint *)joint;
    const Gp *gp = as_gp(joint->model);
    own->on_support = weights;
    own->on_inputs = allocate(gp->inputs.count, sizeof(double));
    cblas_dgemv(CblasColMajor, CblasNoTrans, (int)gp->inputs.count, (int)joint->count, 1,
                own->projected, (int)gp->inputs.stride, weights, 1, 0, own->on_inputs, 1);
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)gp->inputs.count,
                gp->whitener.cells, (int)gp->whitener.stride, own->on_inputs, 1);
}

static void add_weighted(const Joint *joint, const double *points, size_t count, Scratch *scratch,
                         double *sums)
{
    const GpJoint *own = (const GpJoint *)joint;
    const Gp *gp = as_gp(joint->model);
    double *row = scratch_take(scratch, MAX(joint->stride, gp->inputs.stride), sizeof *row);
    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * gp->base.axes.count;
        sums[i] += kernel_weighted_sum(&gp->kernel, &own->support, joint->count, point,
                                       own->on_support, row) -
                   kernel_weighted_sum(&gp->kernel, &gp->inputs, gp->inputs.count, point,
                                       own->on_inputs, row);
    }
}

const JointType gp_joint = {create, destroy, covariances, set_weights, add_weighted};
