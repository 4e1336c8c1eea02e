#include "model/kernel.h"

#include <cblas.h>

#include "table/json.h"

/* Points whose sums stay in the first-level cache while the axes are gone through. */
enum { RUN = 128 };

static const char *const variance_names[KERNEL_TERMS] = {
    [TERM_JOINT] = "joint_variance", [TERM_ADDITIVE] = "additive_variance"};

Kernel kernel_new(KernelShape shape, Axes axes)
{
    double *arrays = allocate(3 * axes.count, sizeof *arrays);
    return (Kernel){
        shape, axes, {[TERM_JOINT] = 1}, arrays, arrays + axes.count, arrays + 2 * axes.count};
}

Kernel kernel_copy(const Kernel *kernel)
{
    Kernel copy = *kernel;
    copy.lengthscales = duplicate(kernel->lengthscales, 3 * kernel->axes.count, sizeof(double));
    copy.rates = copy.lengthscales + kernel->axes.count;
    copy.apart = copy.rates + kernel->axes.count;
    return copy;
}

void kernel_release(Kernel *kernel)
{
    free(kernel->lengthscales);
    kernel->lengthscales = NULL;
}

void kernel_set_lengthscale(Kernel *kernel, size_t axis, double lengthscale)
{
    static const double squares[] = {
        [KERNEL_MATERN52] = 5, [KERNEL_MATERN32] = 3, [KERNEL_RBF] = 0.5};
    const double rate = sqrt(squares[kernel->shape]) / lengthscale;
    kernel->lengthscales[axis] = lengthscale;
    kernel->rates[axis] = rate;
    kernel->apart[axis] = kernel_profile(kernel->shape, rate, rate * rate);
}

void kernel_save(const Kernel *kernel, cJSON *fit)
{
    json_add_text(fit, "kernel", kernel_shape_name(kernel->shape));
    for (size_t term = 0; term < KERNEL_TERMS; term++)
        json_add_number(fit, variance_names[term], kernel->variances[term]);
    json_add_numbers(fit, "lengthscales", kernel->lengthscales, kernel->axes.count);
}

bool kernel_load(Kernel *kernel, const cJSON *fit, Axes axes, Error *error)
{
    const char *name = json_text(fit, "kernel", error);
    size_t shape = 0;
    while (name && kernel_shape_name(shape) && strcmp(kernel_shape_name(shape), name) != 0)
        shape++;
    *kernel = kernel_new((KernelShape)shape, axes);
    bool ok =
        ((name && kernel_shape_name(shape)) || json_refuse("kernel", error)) &&
        json_numbers(fit, "lengthscales", 1e-6, 1e12, axes.count, kernel->lengthscales, error) &&
        json_number(fit, variance_names[TERM_JOINT], 1e-12, 1e12, kernel->variances, error);
    for (size_t term = TERM_JOINT + 1; ok && term < KERNEL_TERMS; term++)
        ok = json_optional(fit, variance_names[term], 0, 1e12, &kernel->variances[term], error);
    for (size_t axis = 0; ok && axis < axes.count; axis++)
        kernel_set_lengthscale(kernel, axis, kernel->lengthscales[axis]);
    return ok;
}

/* -2 dφ/d(squared). Times an axis's share of `squared`, it is dφ/d(log length scale). */
INLINE double profile_slope(KernelShape shape, double distance, double squared)
{
    if (shape == KERNEL_RBF)
        return 2 * decay(squared);
    return (shape == KERNEL_MATERN52 ? (1 + distance) * (1.0 / 3) : 1) * decay(distance);
}

/* Sums over the axes for a run of points: squared distances and, if wanted, one-column terms. */
INLINE void sum_axes(KernelShape shape, const Kernel *kernel, const Panel *panel, size_t start,
                     size_t count, const double *point, double *restrict squared,
                     double *restrict additive)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        squared[i] = 0;
        if (additive)
            additive[i] = 0;
    }
    for (size_t axis = 0; axis < kernel->axes.count; axis++) {
        const double *cells = panel->cells + axis * panel->stride + start;
        const double x = kernel_coordinate(point[axis]);
        const double rate = kernel->rates[axis];
        const double apart = kernel->apart[axis];
        if (kernel->axes.items[axis].categorical) {
#pragma omp simd
            for (size_t i = 0; i < count; i++) {
                const double differs = cells[i] != x ? 1 : 0;
                squared[i] += differs * (rate * rate);
                if (additive)
                    additive[i] += 1 + differs * (apart - 1);
            }
        } else {
#pragma omp simd
            for (size_t i = 0; i < count; i++) {
                const double distance = fabs(cells[i] - x) * rate;
                squared[i] += distance * distance;
                if (additive)
                    additive[i] += kernel_profile(shape, distance, distance * distance);
            }
        }
    }
}

INLINE void fill_row(KernelShape shape, const Kernel *kernel, const Panel *panel, size_t count,
                     const double *point, double *row)
{
    const double joint = kernel->variances[TERM_JOINT];
    const double each = kernel_axis_variance(kernel);
    _Alignas(64) double squared[RUN];
    _Alignas(64) double additive[RUN];
    const bool joint_only = each == 0;
    if (joint_only)
        memset(additive, 0, sizeof additive);
    for (size_t start = 0; start < count; start += RUN) {
        const size_t run = whole_lanes(MIN(count - start, RUN));
        if (!joint_only)
            sum_axes(shape, kernel, panel, start, run, point, squared, additive);
        else
            sum_axes(shape, kernel, panel, start, run, point, squared, NULL);
#pragma omp simd
        for (size_t i = 0; i < run; i++)
            row[start + i] =
                joint * kernel_profile(shape, sqrt(squared[i]), squared[i]) + each * additive[i];
    }
}

/* Clang 14 cannot call a VECTORISED function from another file, so each has a plain wrapper. */
VECTORISED static void vector_row(const Kernel *kernel, const Panel *panel, size_t count,
                                  const double *point, double *row)
{
    FOR_SHAPE(kernel->shape, fill_row, kernel, panel, count, point, row)
}

void kernel_row(const Kernel *kernel, const Panel *panel, size_t count, const double *point,
                double *row)
{
    vector_row(kernel, panel, count, point, row);
}

double *kernel_columns(const Kernel *kernel, const Panel *panel, size_t rows, const double *points,
                       size_t count, Scratch *scratch)
{
    const size_t stride = panel->stride;
    const size_t padded = round_up(count, LANES);
    double *columns = scratch_take(scratch, stride * padded, sizeof *columns);
    memset(columns + count * stride, 0, (padded - count) * stride * sizeof *columns);
    for (size_t i = 0; i < count; i++)
        vector_row(kernel, panel, rows, points + i * kernel->axes.count, columns + i * stride);
    return columns;
}

void kernel_add_weighted(const Kernel *kernel, const Panel *panel, size_t rows,
                         const double *weights, const double *points, size_t count,
                         Scratch *scratch, double *sums)
{
    const size_t depth = scratch->depth;
    double *row = scratch_take(scratch, panel->stride, sizeof *row);
    for (size_t i = 0; i < count; i++) {
        vector_row(kernel, panel, rows, points + i * kernel->axes.count, row);
        sums[i] += cblas_ddot((int)rows, row, 1, weights, 1);
    }
    scratch->depth = depth;
}

VECTORISED static void vector_distances(const Kernel *kernel, const Panel *panel,
                                        const double *point, double *row)
{
    sum_axes(KERNEL_RBF, kernel, panel, 0, whole_lanes(panel->count), point, row, NULL);
}

void kernel_distances(const Kernel *kernel, const Panel *panel, const double *point, double *row)
{
    vector_distances(kernel, panel, point, row);
}

INLINE void add_axis_gradient(KernelShape shape, const Kernel *kernel, size_t axis,
                              const double *cells, double x, size_t count, const double *weights,
                              const double *slopes, double *restrict scale_sums,
                              double *restrict additive_sums)
{
    const double each = kernel_axis_variance(kernel);
    const double rate = kernel->rates[axis];
    if (kernel->axes.items[axis].categorical) {
        const double apart = kernel->apart[axis];
        const double slope = each * profile_slope(shape, rate, rate * rate);
        for (size_t start = 0; start < count; start += LANES) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const size_t i = start + lane;
                const double differs = cells[i] != x ? 1 : 0;
                scale_sums[lane] += differs * (rate * rate) * (slopes[i] + weights[i] * slope);
                additive_sums[lane] += weights[i] * each * (1 + differs * (apart - 1));
            }
        }
        return;
    }
    for (size_t start = 0; start < count; start += LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t i = start + lane;
            const double distance = fabs(cells[i] - x) * rate;
            const double squared = distance * distance;
            const double weight = weights[i] * each;
            scale_sums[lane] +=
                squared * (slopes[i] + weight * profile_slope(shape, distance, squared));
            additive_sums[lane] += weight * kernel_profile(shape, distance, squared);
        }
    }
}

INLINE void add_gradient(KernelShape shape, const Kernel *kernel, const Panel *panel, size_t count,
                         const double *point, const double *weights, double *sums)
{
    const double joint = kernel->variances[TERM_JOINT];
    double *joint_sums = sums + kernel->axes.count * LANES;
    for (size_t start = 0; start < count; start += RUN) {
        const size_t run = whole_lanes(MIN(count - start, RUN));
        _Alignas(64) double squared[RUN];
        _Alignas(64) double slopes[RUN];
        sum_axes(shape, kernel, panel, start, run, point, squared, NULL);
        for (size_t first = 0; first < run; first += LANES) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const size_t i = first + lane;
                const double distance = sqrt(squared[i]);
                const double weight = weights[start + i] * joint;
                slopes[i] = weight * profile_slope(shape, distance, squared[i]);
                joint_sums[lane] += weight * kernel_profile(shape, distance, squared[i]);
            }
        }
        for (size_t axis = 0; axis < kernel->axes.count; axis++)
            add_axis_gradient(shape, kernel, axis, panel->cells + axis * panel->stride + start,
                              kernel_coordinate(point[axis]), run, weights + start, slopes,
                              sums + axis * LANES, joint_sums + LANES);
    }
}

VECTORISED static void vector_gradient(const Kernel *kernel, const Panel *panel, size_t count,
                                       const double *point, const double *weights, double *sums)
{
    FOR_SHAPE(kernel->shape, add_gradient, kernel, panel, count, point, weights, sums)
}

void kernel_row_gradient(const Kernel *kernel, const Panel *panel, size_t count,
                         const double *point, const double *weights, double *sums)
{
    vector_gradient(kernel, panel, count, point, weights, sums);
}

void panel_add(Panel *panel, Axes axes, const double *point)
{
    for (size_t axis = 0; axis < axes.count; axis++)
        panel->cells[axis * panel->stride + panel->count] = kernel_coordinate(point[axis]);
    panel->count++;
}

static Panel panel_in(double *cells, size_t stride, Axes axes, const double *points, size_t count)
{
    Panel panel = {memset(cells, 0, axes.count * stride * sizeof *cells), 0, stride};
    for (size_t i = 0; i < count; i++)
        panel_add(&panel, axes, points + i * axes.count);
    return panel;
}

Panel panel_of_block(Axes axes, const double *points, size_t count, Scratch *scratch)
{
    return panel_in(scratch_take(scratch, axes.count * BLOCK, sizeof(double)), BLOCK, axes, points,
                    count);
}

Panel panel_new(Axes axes, const double *points, size_t count, size_t capacity)
{
    const size_t stride = round_up(MAX(count, capacity), LANES);
    return panel_in(allocate_aligned(axes.count * stride, sizeof(double)), stride, axes, points,
                    count);
}
