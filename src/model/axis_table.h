/* A weighted sum of one-column kernels is a function of one variable, so it can be looked up. */
#ifndef BGO_MODEL_AXIS_TABLE_H
#define BGO_MODEL_AXIS_TABLE_H

#include "model/kernel.h"

typedef struct {
    double *sums;   /* at even steps from 0 to one past 1, or for each label and then any other */
    double *labels; /* sorted codes; NULL for a number */
    size_t count;   /* of intervals in [0, 1], or of labels */
} AxisTable;

/* An empty sum. */
AxisTable axis_table_new(const Kernel *kernel, size_t axis);

/* Adds Σ weights[i] φ(|x - point i|) along the table's axis. */
void axis_table_add(AxisTable *table, const Kernel *kernel, size_t axis, const double *points,
                    const double *weights, size_t count);

void axis_table_release(AxisTable *table);

/* An index into `sums`. */
static inline size_t axis_table_label(const AxisTable *table, double code)
{
    size_t low = 0;
    for (size_t span = table->count; span > 1; span -= span / 2)
        low += table->labels[low + span / 2] <= code ? span / 2 : 0;
    return table->count && table->labels[low] == code ? low : table->count;
}

/* For a number. One outside [0, 1] counts as at the nearer end. */
INLINE double axis_table_at(const AxisTable *table, double x)
{
    const double position = MIN(MAX(x, 0), 1) * (double)(int)table->count;
    const int node = (int)position;
    return table->sums[node] + (position - node) * (table->sums[node + 1] - table->sums[node]);
}

#endif
