#include <cblas.h>

#include "model/gp/gp.h"

/* A draw adds k(x, support) · on_support + k(x, inputs) · on_inputs. */
typedef struct {
    Joint base;
    Panel support;
    double *projected; /* gp_project of the support */
    double *on_support, *on_inputs;
} GpJoint;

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

static double *covariances(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    const Gp *gp = as_gp(joint->model);
    const GpJoint *own = (const GpJoint *)joint;
    double *columns =
        kernel_columns(&gp->kernel, &own->support, joint->count, points, count, scratch);
    const size_t depth = scratch->depth;
    const double *projected = gp_project(gp, gp->inputs.count, points, count, scratch, NULL);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)joint->count,
                (int)round_up(count, LANES), (int)gp->inputs.count, -1, own->projected,
                (int)gp->inputs.stride, projected, (int)gp->inputs.stride, 1, columns,
                (int)joint->stride);
    scratch->depth = depth;
    return columns;
}

static void fix_draw(Joint *joint, const double *normals)
{
    const Gp *gp = as_gp(joint->model);
    GpJoint *own = (GpJoint *)joint;
    own->on_support = duplicate(normals, joint->stride, sizeof *normals);
    own->on_inputs = allocate(gp->inputs.count, sizeof(double));
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)joint->count,
                joint->root.cells, (int)joint->root.stride, own->on_support, 1);
    cblas_dgemv(CblasColMajor, CblasNoTrans, (int)gp->inputs.count, (int)joint->count, -1,
                own->projected, (int)gp->inputs.stride, own->on_support, 1, 0, own->on_inputs, 1);
    triangle_multiply(gp->whitener, false, own->on_inputs);
}

static void add_draw(const Joint *joint, const double *points, size_t count, Scratch *scratch,
                     double *mean)
{
    const Gp *gp = as_gp(joint->model);
    const GpJoint *own = (const GpJoint *)joint;
    kernel_add_weighted(&gp->kernel, &own->support, joint->count, own->on_support, points, count,
                        scratch, mean);
    kernel_add_weighted(&gp->kernel, &gp->inputs, gp->inputs.count, own->on_inputs, points, count,
                        scratch, mean);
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

Joint *gp_joint(const Model *model, const double *points, size_t count, const Runtime *runtime)
{
    const Gp *gp = as_gp(model);
    const size_t stride = round_up(count, LANES);
    const Matrix root = {allocate_aligned(stride * count, sizeof(double)), count, stride};
    GpJoint *own = allocate(1, sizeof *own);
    own->base = (Joint){model,    count,
                        stride,   allocate(count, sizeof(double)),
                        root,     .covariances = covariances,
                        fix_draw, add_draw,
                        destroy};
    own->support = panel_new(model->axes, points, count, 0);
    const size_t depth = runtime->scratch->depth;
    own->projected =
        duplicate(gp_project(gp, gp->inputs.count, points, count, runtime->scratch, own->base.mean),
                  count * gp->inputs.stride, sizeof(double));
    runtime->scratch->depth = depth;
    factor_covariance(own, points, runtime);
    return &own->base;
}
