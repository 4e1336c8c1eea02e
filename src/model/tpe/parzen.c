#include "base/normal.h"
#include "model/tpe/tpe.h"

enum { TERMS_PER_SHIFT = 16, MANY_ROWS = 400 };

/* Keeps the tables small. */
static const double least_width = 0.001;

Terms terms_new(Kernel kernel, const Dataset *data)
{
    return (Terms){kernel, data->count,
                   duplicate(data->points, data->count * data->axes.count, sizeof(double)), NULL,
                   duplicate(data->values, data->count, sizeof(double))};
}

void terms_release(Terms *terms)
{
    kernel_release(&terms->kernel);
    free(terms->points);
    free(terms->log_weights);
    free(terms->values);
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
            kernel_distances(&terms->kernel, block,
                             terms->points + (start + row) * terms->kernel.axes.count, costs[row]);
        add_run(moments, terms, start, count, round_up(block->count, LANES), costs);
    }
}

void moments_start(Moments *moments, double log_weight, const Terms *terms, const Panel *block)
{
    for (size_t i = 0; i < BLOCK; i++) {
        moments->shift[i] = log_weight;
        moments->total[i] = moments->second[i] = 1;
        moments->first[i] = 0;
    }
    moments_add(moments, terms, block);
}

static double label_peak(const Axis *axis, Bandwidth bandwidth)
{
    return (double)MAX(axis->labels, 2) * (1 - bandwidth.label) + bandwidth.label;
}

/* A row's kernel at its own centre; 1 where the row is inactive. */
static double peak_at(const Density *density, size_t axis, double x)
{
    const Kernel *kernel = &density->terms.kernel;
    if (isnan(x))
        return 1;
    if (kernel->axes.items[axis].categorical)
        return label_peak(&kernel->axes.items[axis], density->bandwidth);
    const double width = kernel->lengthscales[axis];
    const double mass = normal_cdf((1 - x) / width) - normal_cdf(-x / width);
    return 1 / (sqrt(2 * M_PI) * width * fmax(mass, 0.1));
}

/* The active rows' standard deviation over that of a uniform density, which few rows are taken to
 * be closer to. */
static double relative_spread(const Dataset *rows, size_t axis)
{
    double weight = 0;
    double mean = 0;
    double squares = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const double x = rows->points[row * rows->axes.count + axis];
        if (isnan(x) || !(rows->values[row] > 0))
            continue;
        const double gap = x - mean;
        weight += rows->values[row];
        mean += gap * rows->values[row] / weight;
        squares += rows->values[row] * gap * (x - mean);
    }
    const double doubt = 1.5 / fmax(weight, 1);
    return fmin(sqrt((12 * squares + doubt) / (weight + doubt)), 1);
}

static double lengthscale_for(const Dataset *rows, Bandwidth bandwidth, size_t axis)
{
    const Axis *own = &rows->axes.items[axis];
    if (own->categorical)
        return sqrt(0.5 / log(label_peak(own, bandwidth) / bandwidth.label));
    return fmax(bandwidth.number * (bandwidth.narrows ? relative_spread(rows, axis) : 1),
                least_width);
}

Density density_new(const Dataset *rows, Bandwidth bandwidth, const Runtime *runtime)
{
    Density density = {.bandwidth = bandwidth,
                       .terms = {kernel_new(KERNEL_RBF, rows->axes)},
                       .tables = allocate(rows->axes.count, sizeof(AxisTable)),
                       .axis_weights = allocate(rows->axes.count, sizeof(double))};
    for (size_t axis = 0; axis < rows->axes.count; axis++) {
        kernel_set_lengthscale(&density.terms.kernel, axis, lengthscale_for(rows, bandwidth, axis));
        density.tables[axis] = axis_table_new(&density.terms.kernel, axis);
    }
    density_add(&density, rows, runtime);
    return density;
}

typedef struct {
    const Density *density;
    const Dataset *rows;
    double *heights; /* axis by axis, each row's weight times its peak */
} Addition;

static bool add_to_table(void *job, size_t axis, const Worker *worker)
{
    (void)worker;
    const Addition *addition = job;
    const Dataset *rows = addition->rows;
    axis_table_add(&addition->density->tables[axis], &addition->density->terms.kernel, axis,
                   rows->points, addition->heights + axis * rows->count, rows->count);
    return true;
}

void density_add(Density *density, const Dataset *rows, const Runtime *runtime)
{
    Terms *terms = &density->terms;
    const size_t width = rows->axes.count;
    const size_t total = terms->count + rows->count;
    terms->points = reallocate(terms->points, total * width, sizeof(double));
    terms->log_weights = reallocate(terms->log_weights, total, sizeof(double));
    density->weights = reallocate(density->weights, total, sizeof(double));
    double *heights = allocate(width * rows->count, sizeof *heights);
    for (size_t i = 0; i < rows->count; i++) {
        const size_t row = terms->count++;
        density->weights[row] = rows->values[i];
        density->weight += rows->values[i];
        terms->log_weights[row] = log(rows->values[i]);
        for (size_t axis = 0; axis < width; axis++) {
            const double x = terms->points[row * width + axis] = rows->points[i * width + axis];
            const double weight = isnan(x) ? 0 : rows->values[i];
            const double peak = peak_at(density, axis, x);
            terms->log_weights[row] += log(peak);
            density->axis_weights[axis] += weight;
            heights[axis * rows->count + i] = weight * peak;
        }
    }
    Runtime chosen = *runtime;
    chosen.threads = rows->count > MANY_ROWS ? runtime->threads : 1;
    run_tasks(&chosen, NULL, width, add_to_table, &(Addition){density, rows, heights}, NULL);
    free(heights);
}

void density_release(Density *density)
{
    for (size_t axis = 0; axis < density->terms.kernel.axes.count; axis++)
        axis_table_release(&density->tables[axis]);
    terms_release(&density->terms);
    free(density->weights);
    free(density->tables);
    free(density->axis_weights);
}

double density_along(const Density *density, size_t axis, double x)
{
    if (density->terms.count == 0)
        return 0;
    const AxisTable *table = &density->tables[axis];
    return table->labels ? table->sums[axis_table_label(table, x)] : axis_table_at(table, x);
}
