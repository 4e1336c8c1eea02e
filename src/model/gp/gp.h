/* An exact Gaussian process at given hyperparameters (Rasmussen and Williams 2006, chapter 2). */
#ifndef BGO_MODEL_GP_GP_H
#define BGO_MODEL_GP_GP_H

#include "model/cholesky.h"
#include "model/kernel.h"

/* Added to every variance on the diagonal, so that replicates without noise can be factored. */
static const double gp_least_noise = 1e-9;

/* Real poor results scatter more, and fitting them closely costs accuracy near the best ones. So a
 * value's variance grows by `factor` times the square of its shortfall from `top`. A shortfall
 * counts only up to `limit`, or results far below the others could all pass for noise. */
typedef struct {
    double factor, top, limit;
} Scatter;

typedef struct {
    Kernel kernel;
    double noise; /* the variance of a measurement, where the dataset gives none */
    double mean;  /* of the prior */
    Scatter scatter;
} Hyperparameters;

/* The variance of one of the dataset's values. */
static inline double gp_noise_of(const Hyperparameters *hyperparameters, const Dataset *data,
                                 size_t row)
{
    const Scatter *scatter = &hyperparameters->scatter;
    const double shortfall = MIN(scatter->top - data->values[row], scatter->limit);
    return dataset_noise(data, row,
                         hyperparameters->noise + scatter->factor * shortfall * shortfall);
}

typedef struct GpBounds GpBounds;

typedef struct {
    Model base;
    Kernel kernel;
    double mean, noise_variance; /* hyperparameters, as are the kernel and the scatter */
    Scatter scatter;
    size_t measured; /* the first rows of the panel; the rest are pending */
    Panel inputs;
    double *points; /* the same, point by point */
    double *values, *noise;
    double *weights;  /* (K + noise)⁻¹ (values - mean), and 0 beyond */
    Matrix whitener;  /* W, where (K + noise)⁻¹ = WWᵀ */
    GpBounds *bounds; /* NULL if it offers no bounds */
} Gp;

extern const ModelType gp_model;
extern const JointType gp_joint;

static inline const Gp *as_gp(const Model *model)
{
    return (const Gp *)model;
}

/* Copies all that it is given. */
Model *gp_new(const Dataset *data, const Hyperparameters *hyperparameters, const Runtime *runtime,
              Error *error);

/* Fills the matrix's upper triangle with K + noise, and replaces that by W. */
bool gp_whiten(const Kernel *kernel, const Panel *inputs, const double *points, const double *noise,
               const Runtime *runtime, Matrix matrix);

/* Column i of the result is Wᵀ k(inputs, point i), and its stride is the panel's. The columns are
 * scratch. `mean` may be NULL. */
double *gp_project(const Gp *gp, const double *points, size_t count, Scratch *scratch,
                   double *mean);

/* The posterior at each measured point from all the others. */
void gp_leave_one_out(const Gp *gp, double *mean, double *std);

#endif
