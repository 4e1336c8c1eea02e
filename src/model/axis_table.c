#include "model/axis_table.h"

#include <stdlib.h>

static AxisTable tabulate_labels(const double *codes, size_t count, const double *weights,
                                 double apart)
{
    AxisTable table = {.labels = sorted_copy(codes, count)};
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || table.labels[i] != table.labels[table.count - 1])
            table.labels[table.count++] = table.labels[i];
        total += weights[i];
    }
    table.sums = allocate(table.count + 1, sizeof(double));
    for (size_t label = 0; label <= table.count; label++)
        table.sums[label] = total * apart;
    for (size_t i = 0; i < count; i++)
        table.sums[axis_table_label(&table, codes[i])] += weights[i] * (1 - apart);
    return table;
}

AxisTable axis_table_new(const Kernel *kernel, const Panel *panel, size_t axis,
                         const double *weights, size_t fineness)
{
    if (kernel->axes.items[axis].categorical)
        return tabulate_labels(panel->cells + axis * panel->stride, panel->count, weights,
                               kernel->apart[axis]);
    AxisTable table = {.count = (size_t)((double)fineness * (kernel->rates[axis] + 1))};
    table.sums = allocate(table.count + 2, sizeof(double));
    for (size_t i = 0; i < table.count + 2; i++)
        table.sums[i] =
            kernel_axis_sum(kernel, panel, axis, (double)i / (double)table.count, weights);
    return table;
}

/* A new label starts from the sum that any other has. */
static size_t admit_label(AxisTable *table, double code)
{
    size_t place = axis_table_label(table, code);
    if (place < table->count)
        return place;
    table->count++;
    table->labels = reallocate(table->labels, table->count, sizeof code);
    table->sums = reallocate(table->sums, table->count + 1, sizeof code);
    table->sums[table->count] = table->sums[place];
    for (; place && table->labels[place - 1] > code; place--) {
        table->labels[place] = table->labels[place - 1];
        table->sums[place] = table->sums[place - 1];
    }
    table->labels[place] = code;
    table->sums[place] = table->sums[table->count];
    return place;
}

void axis_table_add(AxisTable *table, const Kernel *kernel, size_t axis, double x, double weight)
{
    if (table->labels) {
        const size_t own = admit_label(table, x);
        for (size_t label = 0; label <= table->count; label++)
            table->sums[label] += weight * (label == own ? 1 : kernel->apart[axis]);
        return;
    }
    for (size_t i = 0; i < table->count + 2; i++) {
        const double distance = fabs((double)i / (double)table->count - x) * kernel->rates[axis];
        table->sums[i] += weight * kernel_profile(kernel->shape, distance, distance * distance);
    }
}

void axis_table_release(AxisTable *table)
{
    free(table->sums);
    free(table->labels);
    *table = (AxisTable){0};
}
