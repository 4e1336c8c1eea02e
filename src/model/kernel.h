/* The covariance function, with a length scale for each axis:
 *
 *     k(a, b) = joint φ(|a - b|) + additive mean_j φ(|a_j - b_j|)
 *
 * where distances are in length scales, and two labels are 0 or 1 apart. The second part carries
 * what is learned about one column to settings that differ in all the others. */
#ifndef BGO_MODEL_KERNEL_H
#define BGO_MODEL_KERNEL_H

#include "model/model.h"

typedef enum { TERM_JOINT, TERM_ADDITIVE, KERNEL_TERMS } KernelTerm;

typedef struct {
    KernelShape shape;
    Axes axes;
    double variances[KERNEL_TERMS]; /* a term is off where this is 0 */
    double *lengthscales;           /* for each axis, as are the next two */
    double *rates;                  /* the shape's constant over the length scale */
    double *apart;                  /* φ between two different labels */
} Kernel;

/* Points stored axis by axis, for vector loops. Each axis is padded with zeros to `stride`. */
typedef struct {
    double *cells;
    size_t count, stride;
} Panel;

/* The length scales must be set before use. */
Kernel kernel_new(KernelShape shape, Axes axes);
Kernel kernel_copy(const Kernel *kernel);
void kernel_release(Kernel *kernel);

void kernel_set_lengthscale(Kernel *kernel, size_t axis, double lengthscale);

/* Add members to a model's "fit", and read them. Release the kernel also after a failure. */
void kernel_save(const Kernel *kernel, cJSON *fit);
bool kernel_load(Kernel *kernel, const cJSON *fit, Axes axes, Error *error);

static inline double kernel_variance(const Kernel *kernel)
{
    double sum = 0;
    for (size_t term = 0; term < KERNEL_TERMS; term++)
        sum += kernel->variances[term];
    return sum;
}

INLINE double kernel_axis_variance(const Kernel *kernel)
{
    return kernel->variances[TERM_ADDITIVE] / (double)kernel->axes.count;
}

/* An inactive number sits mid-range; the label that switched it off keeps such points apart. */
INLINE double kernel_coordinate(double x)
{
    return isnan(x) ? 0.5 : x;
}

/* φ, given the square of a distance that has been multiplied by the rates. */
INLINE double kernel_profile(KernelShape shape, double distance, double squared)
{
    if (shape == KERNEL_RBF)
        return decay(squared);
    return (1 + distance + (shape == KERNEL_MATERN52 ? squared * (1.0 / 3) : 0)) * decay(distance);
}

/* Gives the compiler one copy of an inlined loop for each shape. */
#define FOR_SHAPE(shape, function, ...)         \
    switch (shape) {                            \
    case KERNEL_MATERN52:                       \
        function(KERNEL_MATERN52, __VA_ARGS__); \
        break;                                  \
    case KERNEL_MATERN32:                       \
        function(KERNEL_MATERN32, __VA_ARGS__); \
        break;                                  \
    case KERNEL_RBF:                            \
        function(KERNEL_RBF, __VA_ARGS__);      \
        break;                                  \
    }

INLINE size_t whole_lanes(size_t count)
{
    return (count + LANES - 1) & ~(size_t)(LANES - 1);
}

/* The functions below write whole LANES, so arrays need `count` rounded up to a multiple. */

/* k between a point and the panel's first `count`. */
void kernel_row(const Kernel *kernel, const Panel *panel, size_t count, const double *point,
                double *row);

/* Column i, in scratch and at the panel's stride, is k between point i and the panel's first
 * `rows`. BLAS rounds differently in a ragged last tile, so zero columns fill up the last LANES. */
double *kernel_columns(const Kernel *kernel, const Panel *panel, size_t rows, const double *points,
                       size_t count, Scratch *scratch);

/* Adds the dot product of each such column with the weights to `sums`. */
void kernel_add_weighted(const Kernel *kernel, const Panel *panel, size_t rows,
                         const double *weights, const double *points, size_t count,
                         Scratch *scratch, double *sums);

/* Squared distances, multiplied by the rates, to all of the panel's points. */
void kernel_distances(const Kernel *kernel, const Panel *panel, const double *point, double *row);

/* Adds Σ weights[i] ∂k(point, i) to `sums`, which has LANES partial sums for the log of each
 * length scale and then for the log of each term's variance. Weights past `count` must be 0. */
void kernel_row_gradient(const Kernel *kernel, const Panel *panel, size_t count,
                         const double *point, const double *weights, double *sums);

/* In scratch, with room for BLOCK points. */
Panel panel_of_block(Axes axes, const double *points, size_t count, Scratch *scratch);

/* With allocated cells, and room for at least `capacity` points. */
Panel panel_new(Axes axes, const double *points, size_t count, size_t capacity);

void panel_add(Panel *panel, Axes axes, const double *point);

/* A weighted sum of one-column kernels is a function of one variable, so it can be looked up. */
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
