#include "model/tpe/parzen.h"

#include <stdlib.h>

#include "base/normal.h"

enum { TERMS_PER_SHIFT = 16, INTERVALS_PER_RATE = 32, MANY_ROWS = 400 };

/* Keeps the tables small. */
static const double least_width = 0.001;

typedef struct {
    Density *density;
    Panel panel;
    double *peaks; /* axis by axis, each row's kernel at its own centre */
} Builder;

void moments_start(Moments *moments, double log_weight)
{
    for (size_t i = 0; i < BLOCK; i++) {
        moments->shift[i] = log_weight;
        moments->total[i] = moments->second[i] = 1;
        moments->first[i] = 0;
    }
}

/* With many axes a term can overflow or vanish, so sums are kept relative to their largest. */
VECTORISED static void add_run(Moments *moments, const Terms *terms, size_t start, size_t count,
                               size_t width, double (*costs)[BLOCK])
{
    _Alignas(64) double shift[BLOCK];
    memcpy(shift, moments->shift, sizeof shift);
    for (size_t row = 0; row < count; row++) {
        const double log_weight = terms->log_weights ? terms->log_weights[start + row] : 0;
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            costs[row][i] -= log_weight;
            shift[i] = MAX(shift[i], -costs[row][i]);
        }
    }
#pragma omp simd
    for (size_t i = 0; i < width; i++) {
        const double shrink = decay(shift[i] - moments->shift[i]);
        moments->shift[i] = shift[i];
        moments->total[i] *= shrink;
        moments->first[i] *= shrink;
        moments->second[i] *= shrink;
    }
    for (size_t row = 0; row < count; row++) {
        const double value = terms->values ? terms->values[start + row] : 0;
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            const double term = decay(shift[i] + costs[row][i]);
            moments->total[i] += term;
            moments->first[i] += term * value;
            moments->second[i] += term * value * value;
        }
    }
}

void moments_add(Moments *moments, const Terms *terms, const Panel *block)
{
    _Alignas(64) double costs[TERMS_PER_SHIFT][BLOCK];
    for (size_t start = 0; start < terms->count; start += TERMS_PER_SHIFT) {
        const size_t count = MIN(terms->count - start, TERMS_PER_SHIFT);
        for (size_t row = 0; row < count; row++)
            kernel_distances(terms->kernel, block,
                             terms->points + (start + row) * terms->kernel->axes.count, costs[row]);
        add_run(moments, terms, start, count, round_up(block->count, LANES), costs);
    }
}

static double label_peak(const Axis *axis, Bandwidth bandwidth)
{
    return (double)MAX(axis->labels, 2) * (1 - bandwidth.label) + bandwidth.label;
}

static double number_peak(double center, double width)
{
    const double mass = normal_cdf((1 - center) / width) - normal_cdf(-center / width);
    return 1 / (sqrt(2 * M_PI) * width * fmax(mass, 0.1));
}

/* A row's kernel at its own centre; 1 where the row is inactive. */
static double peak_at(const Density *density, size_t axis, double x)
{
    const Axis *own = &density->kernel.axes.items[axis];
    if (own->categorical)
        return label_peak(own, density->bandwidth);
    return isnan(x) ? 1 : number_peak(x, density->kernel.lengthscales[axis]);
}

static bool build_axis(void *job, size_t axis, const Worker *worker)
{
    const Builder *builder = job;
    Density *density = builder->density;
    const size_t stride = builder->panel.stride;
    double *peaks = builder->peaks + axis * density->count;
    double *weights =
        memset(scratch_take(worker->scratch, stride, sizeof *weights), 0, stride * sizeof *weights);
    for (size_t row = 0; row < density->count; row++) {
        const double x = density->points[row * density->kernel.axes.count + axis];
        const double weight = isnan(x) ? 0 : density->weights[row];
        peaks[row] = peak_at(density, axis, x);
        weights[row] = weight * peaks[row];
        density->axis_weights[axis] += weight;
    }
    density->tables[axis] =
        axis_table_new(&density->kernel, &builder->panel, axis, weights, INTERVALS_PER_RATE);
    return true;
}

/* The active rows' standard deviation over that of a uniform density, which few rows are taken to
 * be closer to. */
static double relative_spread(const Density *density, size_t axis)
{
    double weight = 0;
    double mean = 0;
    double squares = 0;
    for (size_t row = 0; row < density->count; row++) {
        const double x = density->points[row * density->kernel.axes.count + axis];
        if (isnan(x) || !(density->weights[row] > 0))
            continue;
        const double gap = x - mean;
        weight += density->weights[row];
        mean += gap * density->weights[row] / weight;
        squares += density->weights[row] * gap * (x - mean);
    }
    const double doubt = 1.5 / fmax(weight, 1);
    return fmin(sqrt((12 * squares + doubt) / (weight + doubt)), 1);
}

static double lengthscale_for(const Density *density, size_t axis)
{
    const Bandwidth bandwidth = density->bandwidth;
    const Axis *own = &density->kernel.axes.items[axis];
    if (own->categorical)
        return sqrt(0.5 / log(label_peak(own, bandwidth) / bandwidth.label));
    return fmax(bandwidth.number * (bandwidth.narrows ? relative_spread(density, axis) : 1),
                least_width);
}

Density density_new(Axes axes, const double *points, const double *weights, size_t count,
                    Bandwidth bandwidth, const Runtime *runtime)
{
    Density density = {.bandwidth = bandwidth,
                       .kernel = kernel_new(KERNEL_RBF, axes),
                       .count = count,
                       .capacity = count,
                       .points = duplicate(points, count * axes.count, sizeof *points),
                       .weights = duplicate(weights, count, sizeof *weights),
                       .log_weights = allocate(count, sizeof(double)),
                       .tables = allocate(axes.count, sizeof(AxisTable)),
                       .axis_weights = allocate(axes.count, sizeof(double))};
    for (size_t axis = 0; axis < axes.count; axis++)
        kernel_set_lengthscale(&density.kernel, axis, lengthscale_for(&density, axis));
    Builder builder = {&density, panel_new(axes, points, count, 0),
                       allocate(axes.count * count, sizeof(double))};
    Runtime chosen = *runtime;
    chosen.threads = count > MANY_ROWS ? runtime->threads : 1;
    run_tasks(&chosen, NULL, axes.count, build_axis, &builder, NULL);
    for (size_t row = 0; row < count; row++) {
        density.weight += weights[row];
        density.log_weights[row] = log(weights[row]);
        for (size_t axis = 0; axis < axes.count; axis++)
            density.log_weights[row] += log(builder.peaks[axis * count + row]);
    }
    free(builder.panel.cells);
    free(builder.peaks);
    return density;
}

void density_add_row(Density *density, const double *point, double weight)
{
    const size_t width = density->kernel.axes.count;
    const size_t row = density->count++;
    if (row == density->capacity) {
        density->points =
            reserve(density->points, &density->capacity, row + 1, width * sizeof *point);
        density->weights = reallocate(density->weights, density->capacity, sizeof weight);
        density->log_weights = reallocate(density->log_weights, density->capacity, sizeof weight);
    }
    memcpy(density->points + row * width, point, width * sizeof *point);
    density->weight += weight;
    density->weights[row] = weight;
    density->log_weights[row] = log(weight);
    for (size_t axis = 0; axis < width; axis++) {
        if (isnan(point[axis]))
            continue;
        const double peak = peak_at(density, axis, point[axis]);
        density->log_weights[row] += log(peak);
        density->axis_weights[axis] += weight;
        axis_table_add(&density->tables[axis], &density->kernel, axis, point[axis], weight * peak);
    }
}

void density_release(Density *density)
{
    for (size_t axis = 0; axis < density->kernel.axes.count; axis++)
        axis_table_release(&density->tables[axis]);
    kernel_release(&density->kernel);
    free(density->points);
    free(density->weights);
    free(density->log_weights);
    free(density->tables);
    free(density->axis_weights);
    *density = (Density){0};
}

void density_add_joint(const Density *density, const Panel *block, Moments *moments)
{
    const Terms terms = {&density->kernel, density->count, density->points, density->log_weights,
                         NULL};
    moments_add(moments, &terms, block);
}

double density_along(const Density *density, size_t axis, double x)
{
    if (density->count == 0)
        return 0;
    const AxisTable *table = &density->tables[axis];
    return table->labels ? table->sums[axis_table_label(table, x)] : axis_table_at(table, x);
}
