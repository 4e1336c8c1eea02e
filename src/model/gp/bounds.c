/* Upper bounds on a Gaussian process's mean and standard deviation, at a small part of the cost of
 * the values: one single-precision kernel row for each point, and no matrix product. */
#include <cblas.h>

#include "model/gp/gp.h"

enum { TERMS_PER_SUM = 16 }; /* added in single precision before the sum moves to double */

/* In standard units. With little noise the weights are huge, and single precision is worse. */
static const double widest_margin = 0.1;

struct GpBounds {
    const Gp *gp;
    bool precise;      /* the joint part of the mean is summed in double precision */
    AxisTable *tables; /* the additive part of the mean */
    double offset;     /* the prior mean, and a margin for all that is approximate */
    double rounding;   /* of one kernel value */
    double noise;      /* the largest */
    size_t count;
    float *inputs; /* point by point */
    float *weights;
};

INLINE float rough_number(double x, double rate)
{
    return (float)((kernel_coordinate(x) - 0.5) * rate);
}

/* Labels become whole numbers, and those that no result has share one. */
static float rough_coordinate(const GpBounds *bounds, size_t axis, double x)
{
    const AxisTable *table = &bounds->tables[axis];
    if (table->labels)
        return (float)axis_table_label(table, x);
    /* rough_decay levels off, so the square of a far sample's distance must not outgrow it. */
    const float farthest = 1e4F;
    const float number = rough_number(x, bounds->gp->kernel.rates[axis]);
    return MIN(MAX(number, -farthest), farthest);
}

/* Four times the error that the worst curvature causes in linear interpolation. */
static double interpolation_margin(const AxisTable *table)
{
    double margin = 0;
    for (const double *sum = table->sums; sum < table->sums + table->count; sum++)
        margin = fmax(margin, fabs(sum[0] - 2 * sum[1] + sum[2]) / 2);
    return margin;
}

void gp_add_bounds(Gp *gp)
{
    const Kernel *kernel = &gp->kernel;
    if (kernel_variance(kernel) != kernel->variances[TERM_JOINT] + kernel->variances[TERM_ADDITIVE])
        return;
    GpBounds *bounds = gp->bounds = allocate(1, sizeof *bounds);
    *bounds = (GpBounds){
        .gp = gp, .tables = allocate(kernel->axes.count, sizeof(AxisTable)), .offset = gp->mean};
    double squared_rates = 0;
    for (size_t axis = 0; axis < kernel->axes.count; axis++) {
        bounds->tables[axis] = axis_table_new(kernel, axis);
        axis_table_add(&bounds->tables[axis], kernel, axis, gp->points, gp->weights,
                       gp->inputs.count);
        if (!kernel->axes.items[axis].categorical) {
            bounds->offset +=
                kernel_axis_variance(kernel) * interpolation_margin(&bounds->tables[axis]);
            squared_rates += kernel->rates[axis] * kernel->rates[axis];
        }
    }
    /* Rounding errors do not conspire: by Hoeffding's inequality, their sum passes eight times the
     * norm of their limits with a probability of 1e-14. */
    bounds->rounding = 1e-6 + 6e-8 * (sqrt(squared_rates) + sqrt((double)kernel->axes.count));
    const double margin = 8 * bounds->rounding * kernel->variances[TERM_JOINT] *
                          (cblas_dnrm2((int)gp->measured, gp->weights, 1) + 1);
    bounds->precise = margin > widest_margin;
    bounds->offset += bounds->precise ? 1e-7 * margin : margin;
    gp_bounds_update(bounds);
    gp->base.tiers = gp->measured < 96 ? 1 : gp->measured < 400 ? 2 : 3;
}

void gp_bounds_update(GpBounds *bounds)
{
    const Gp *gp = bounds->gp;
    const Axes axes = gp->base.axes;
    bounds->inputs = reallocate(bounds->inputs, gp->inputs.count * axes.count, sizeof(float));
    bounds->weights = reallocate(bounds->weights, gp->inputs.count, sizeof(float));
    for (; bounds->count < gp->inputs.count; bounds->count++) {
        const size_t row = bounds->count;
        for (size_t axis = 0; axis < axes.count; axis++) {
            const float x = rough_coordinate(bounds, axis, gp->points[row * axes.count + axis]);
            /* Otherwise a pending point would seem to match every unseen label. */
            const bool unseen =
                axes.items[axis].categorical && x == (float)bounds->tables[axis].count;
            bounds->inputs[row * axes.count + axis] = unseen ? -1 : x;
        }
        bounds->weights[row] = (float)(gp->weights[row] * gp->kernel.variances[TERM_JOINT]);
        bounds->noise = fmax(bounds->noise, gp->noise[row]);
    }
}

void gp_bounds_free(GpBounds *bounds)
{
    if (!bounds)
        return;
    for (size_t axis = 0; axis < bounds->gp->kernel.axes.count; axis++)
        axis_table_release(&bounds->tables[axis]);
    free(bounds->tables);
    free(bounds->inputs);
    free(bounds->weights);
    free(bounds);
}

INLINE float rough_profile(KernelShape shape, float distance, float squared)
{
    if (shape == KERNEL_RBF)
        return rough_decay(squared);
    return (1 + distance + (shape == KERNEL_MATERN52 ? squared * (1.0F / 3) : 0)) *
           rough_decay(distance);
}

INLINE void rough_distances(const GpBounds *bounds, const float *input, const float *block,
                            float *restrict squared)
{
    const Axes axes = bounds->gp->kernel.axes;
#pragma omp simd
    for (size_t i = 0; i < BLOCK; i++)
        squared[i] = 0;
    for (size_t axis = 0; axis < axes.count; axis++, block += BLOCK) {
        const float x = input[axis];
        if (axes.items[axis].categorical) {
            const float apart =
                (float)(bounds->gp->kernel.rates[axis] * bounds->gp->kernel.rates[axis]);
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++)
                squared[i] += block[i] != x ? apart : 0;
        } else {
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++)
                squared[i] += (block[i] - x) * (block[i] - x);
        }
    }
}

/* Variance given all samples is at most that given the nearest. φ is convex in the squared
 * distance, so by Jensen's inequality the additive part is least when the axes share it evenly. */
INLINE void bound_std(KernelShape shape, const GpBounds *bounds, const float *nearest, double *std)
{
    const Kernel *kernel = &bounds->gp->kernel;
    const double variance = kernel_variance(kernel);
    const double joint = kernel->variances[TERM_JOINT];
    const double additive = kernel->variances[TERM_ADDITIVE];
    const double margin = 2 * bounds->rounding * variance;
    const double precision = 1 / (variance + bounds->noise);
    const float share = 1 / (float)kernel->axes.count;
#pragma omp simd
    for (size_t i = 0; i < BLOCK; i++) {
        const float each = nearest[i] * share;
        const double rough = joint * (double)rough_profile(shape, sqrtf(nearest[i]), nearest[i]) +
                             additive * (double)rough_profile(shape, sqrtf(each), each) - margin;
        const double covariance = MAX(rough, 0);
        std[i] = sqrt(variance + margin - covariance * covariance * precision);
    }
}

/* Roots and exponentials have loops of their own, since one long chain of steps stalls. */
INLINE void sweep(KernelShape shape, const GpBounds *bounds, const float *block,
                  Posterior *posterior)
{
    _Alignas(64) float nearest[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        nearest[i] = 1e6F;
    for (size_t start = 0; start < bounds->count; start += TERMS_PER_SUM) {
        const size_t count = MIN(bounds->count - start, TERMS_PER_SUM);
        _Alignas(64) float distances[TERMS_PER_SUM][BLOCK];
        for (size_t row = 0; row < count; row++) {
            _Alignas(64) float squared[BLOCK];
            rough_distances(bounds, bounds->inputs + (start + row) * bounds->gp->kernel.axes.count,
                            block, squared);
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++) {
                nearest[i] = MIN(nearest[i], squared[i]);
                distances[row][i] = sqrtf(squared[i]);
            }
        }
        if (bounds->precise)
            continue;
        _Alignas(64) float sums[BLOCK] = {0};
        for (size_t row = 0; row < count; row++) {
            const float weight = bounds->weights[start + row];
#pragma omp simd
            for (size_t i = 0; i < BLOCK; i++)
                sums[i] += weight * rough_profile(shape, distances[row][i],
                                                  distances[row][i] * distances[row][i]);
        }
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++)
            posterior->mean[i] += (double)sums[i];
    }
    bound_std(shape, bounds, nearest, posterior->conditioned_std);
}

VECTORISED static void vector_sweep(const GpBounds *bounds, const float *block,
                                    Posterior *posterior){
    FOR_SHAPE(bounds->gp->kernel.shape, sweep, bounds, block, posterior)}

/* Lays out one axis of the points for the sweep, and adds its part of the additive mean. */
VECTORISED static void take_axis(const GpBounds *bounds, size_t axis, const double *points,
                                 size_t count, float *restrict cells, double *restrict mean)
{
    const Kernel *kernel = &bounds->gp->kernel;
    const AxisTable table = bounds->tables[axis];
    const double share = kernel_axis_variance(kernel);
    const double rate = kernel->rates[axis];
    _Alignas(64) double x[BLOCK];
    for (size_t i = 0; i < count; i++)
        x[i] = points[i * kernel->axes.count + axis];
    if (table.labels) {
        for (size_t i = 0; i < count; i++) {
            cells[i] = rough_coordinate(bounds, axis, x[i]);
            mean[i] += share * table.sums[(int)cells[i]];
        }
        return;
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        cells[i] = rough_number(x[i], rate);
        mean[i] += share * axis_table_at(&table, kernel_coordinate(x[i]));
    }
}

/* The variance given only the first samples. Their order is random, so they are spread like the
 * rest, and a quarter of them cost a sixteenth. In tier 2 the mean is exact. */
static void tighten(const Gp *gp, size_t tier, const double *points, size_t count, Scratch *scratch,
                    Posterior *posterior)
{
    const size_t first =
        tier == 1 ? MIN(gp->measured / 4, 40 + gp->measured / 32) : gp->measured / 4;
    const double *column =
        gp_project(gp, first, points, count, scratch, tier == 1 ? NULL : posterior->mean);
    const double variance = kernel_variance(&gp->kernel) * (1 + 1e-10);
    for (size_t i = 0; i < count; i++, column += gp->inputs.stride) {
        const double std = gp_std(gp, variance - cblas_ddot((int)first, column, 1, column, 1));
        posterior->conditioned_std[i] = fmin(posterior->conditioned_std[i], std);
    }
}

void gp_bound(const Model *model, size_t tier, const double *points, size_t count, Scratch *scratch,
              Posterior *posterior)
{
    const Gp *gp = as_gp(model);
    const size_t depth = scratch->depth;
    float *block = scratch_take(scratch, model->axes.count * BLOCK, sizeof *block);
    memset(block, 0, model->axes.count * BLOCK * sizeof *block);
    for (size_t i = 0; i < BLOCK; i++)
        posterior->mean[i] = gp->bounds->offset;
    for (size_t axis = 0; axis < model->axes.count; axis++)
        take_axis(gp->bounds, axis, points, count, block + axis * BLOCK, posterior->mean);
    vector_sweep(gp->bounds, block, posterior);
    if (gp->bounds->precise) {
        Kernel joint = gp->kernel;
        joint.variances[TERM_ADDITIVE] = 0;
        kernel_add_weighted(&joint, &gp->inputs, gp->measured, gp->weights, points, count, scratch,
                            posterior->mean);
    }
    if (tier > 0)
        tighten(gp, tier, points, count, scratch, posterior);
    scratch->depth = depth;
}
