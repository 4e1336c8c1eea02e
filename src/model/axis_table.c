#include "model/kernel.h"

enum { INTERVALS_PER_RATE = 32 };

AxisTable axis_table_new(const Kernel *kernel, size_t axis)
{
    if (kernel->axes.items[axis].categorical)
        return (AxisTable){allocate(1, sizeof(double)), allocate(1, sizeof(double)), 0};
    const size_t count = (size_t)(INTERVALS_PER_RATE * (kernel->rates[axis] + 1));
    return (AxisTable){allocate(round_up(count + 2, LANES), sizeof(double)), NULL, count};
}

/* A new label starts from the sum that any other has. */
static void add_labels(AxisTable *table, const double *codes, size_t stride, double apart,
                       const double *weights, size_t count)
{
    AxisTable old = *table;
    table->labels = allocate(old.count + count + 1, sizeof(double));
    memcpy(table->labels, old.labels, old.count * sizeof(double));
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        table->labels[old.count + i] = codes[i * stride];
        total += weights[i];
    }
    table->count = sort_distinct(table->labels, old.count + count);
    table->labels[table->count] = NAN;
    table->sums = allocate(table->count + 1, sizeof(double));
    for (size_t label = 0; label <= table->count; label++)
        table->sums[label] = old.sums[axis_table_label(&old, table->labels[label])] + total * apart;
    for (size_t i = 0; i < count; i++)
        table->sums[axis_table_label(table, codes[i * stride])] += weights[i] * (1 - apart);
    axis_table_release(&old);
}

INLINE void add_number(KernelShape shape, const AxisTable *table, double x, double rate,
                       double weight)
{
    const int nodes = (int)whole_lanes(table->count + 2);
    const double step = 1 / (double)table->count;
#pragma omp simd
    for (int node = 0; node < nodes; node++) {
        const double distance = fabs(node * step - x) * rate;
        table->sums[node] += weight * kernel_profile(shape, distance, distance * distance);
    }
}

VECTORISED static void add_numbers(const AxisTable *table, const Kernel *kernel, size_t axis,
                                   const double *points, const double *weights, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double x = kernel_coordinate(points[i * kernel->axes.count + axis]);
        FOR_SHAPE(kernel->shape, add_number, table, x, kernel->rates[axis], weights[i])
    }
}

void axis_table_add(AxisTable *table, const Kernel *kernel, size_t axis, const double *points,
                    const double *weights, size_t count)
{
    if (table->labels)
        add_labels(table, points + axis, kernel->axes.count, kernel->apart[axis], weights, count);
    else
        add_numbers(table, kernel, axis, points, weights, count);
}

void axis_table_release(AxisTable *table)
{
    free(table->sums);
    free(table->labels);
}
