/* Sums of Gaussian kernels over rows: the densities behind TPE, and its kernel regression. */
#ifndef BGO_MODEL_TPE_TPE_H
#define BGO_MODEL_TPE_TPE_H

#include "model/kernel.h"

/* Row i contributes exp(log_weights[i]) k(x, row i). Either of the last two may be NULL. */
typedef struct {
    Kernel kernel; /* KERNEL_RBF */
    size_t count;
    double *points, *log_weights, *values;
} Terms;

/* With no weights. It copies the data, and takes over the kernel. */
Terms terms_new(Kernel kernel, const Dataset *data);
void terms_release(Terms *terms);

/* For each point of a block, exp(shift) times these are Σ term, Σ term·value and Σ term·value². */
typedef struct {
    _Alignas(64) double shift[BLOCK];
    double total[BLOCK], first[BLOCK], second[BLOCK];
} Moments;

/* Sums the terms and a component that is the same everywhere, of mean 0 and variance 1. */
void moments_start(Moments *moments, double log_weight, const Terms *terms, const Panel *block);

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
    Terms terms; /* of the joint density */
    double *weights, weight;
    AxisTable *tables; /* of each axis's own density */
    double *axis_weights;
} Density;

/* The dataset's values are the weights. */
Density density_new(const Dataset *rows, Bandwidth bandwidth, const Runtime *runtime);
void density_release(Density *density);

/* Adds rows, and leaves the bandwidths as they are. */
void density_add(Density *density, const Dataset *rows, const Runtime *runtime);

double density_along(const Density *density, size_t axis, double x);

/* The part of a model that gives its mean and standard deviation. */
typedef struct {
    Model base;
    Terms terms; /* the kernel's length scales are the bandwidths */
} Smoother;

/* Chooses the bandwidths, and the variance of a measurement. */
Kernel smoother_tune(const Dataset *data, Scratch *scratch, double *noise);

/* Rows that lie at the very point that is predicted, where each has a weight of 1. */
typedef struct {
    double rows, sum, squares;
} Omission;

/* `own` holds what to leave out at each point, or is NULL. */
void smoother_predict(const Smoother *smoother, const Panel *block, const Omission *own,
                      double *mean, double *std);

/* A model's `leave_out`. */
void smoother_leave_out(const Model *model, const size_t *starts, size_t count, Scratch *scratch,
                        double *mean, double *std);

#endif
