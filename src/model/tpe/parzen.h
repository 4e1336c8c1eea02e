/* Sums of Gaussian kernels over rows: the densities behind TPE, and its kernel regression. */
#ifndef BGO_MODEL_TPE_PARZEN_H
#define BGO_MODEL_TPE_PARZEN_H

#include "model/axis_table.h"

/* Row i contributes exp(log_weights[i]) k(x, row i). Either of the last two may be NULL. */
typedef struct {
    const Kernel *kernel; /* KERNEL_RBF */
    size_t count;
    const double *points, *log_weights, *values;
} Terms;

/* For each point of a block, exp(shift) times these are Σ term, Σ term·value and Σ term·value². */
typedef struct {
    _Alignas(64) double shift[BLOCK];
    double total[BLOCK], first[BLOCK], second[BLOCK];
} Moments;

/* Starts the sums with a component that is the same everywhere, of mean 0 and variance 1. */
void moments_start(Moments *moments, double log_weight);

/* The block's stride must be BLOCK. */
void moments_add(Moments *moments, const Terms *terms, const Panel *block);

typedef struct {
    double number; /* the Gaussian's standard deviation */
    double label;  /* the share of a label's weight that is spread evenly */
    bool narrows;  /* on each axis, `number` shrinks with the rows' own spread */
} Bandwidth;

/* A weighted set of rows as a density, relative to the uniform one, and not yet divided by its
 * total weight. Numbers have Gaussians cut off at 0 and 1; a label keeps most of its weight and
 * shares the rest evenly. A row counts on an axis only where it is active. */
typedef struct {
    Bandwidth bandwidth;
    Kernel kernel;
    size_t count, capacity;
    double *points, *weights, *log_weights;
    double weight;
    AxisTable *tables;
    double *axis_weights;
} Density;

Density density_new(Axes axes, const double *points, const double *weights, size_t count,
                    Bandwidth bandwidth, const Runtime *runtime);
/* Adds a row, and leaves the bandwidths as they are. */
void density_add_row(Density *density, const double *point, double weight);

void density_release(Density *density);

void density_add_joint(const Density *density, const Panel *block, Moments *moments);
double density_along(const Density *density, size_t axis, double x);

#endif
