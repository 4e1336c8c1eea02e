/* An exact Gaussian process at given hyperparameters (Rasmussen and Williams 2006, chapter 2). */
#ifndef BGO_MODEL_GP_GP_H
#define BGO_MODEL_GP_GP_H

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
    double *weights;  /* (K + noise)⁻¹ (values - mean), and 0 for a pending row */
    Matrix whitener;  /* W, where (K + noise)⁻¹ = WWᵀ */
    GpBounds *bounds; /* NULL if it offers no bounds */
} Gp;

extern const ModelType gp_model;

static inline const Gp *as_gp(const Model *model)
{
    return (const Gp *)model;
}

/* Copies all that it is given. */
Model *gp_new(const Dataset *data, const Hyperparameters *hyperparameters, const Runtime *runtime,
              Error *error);

/* Column i of the result is the first `whitened` entries of Wᵀ k(inputs, point i), which are what
 * they would be if the later inputs did not exist. It is laid out as by kernel_columns. `mean` may
 * be NULL. */
double *gp_project(const Gp *gp, size_t whitened, const double *points, size_t count,
                   Scratch *scratch, double *mean);

Joint *gp_joint(const Model *model, const double *points, size_t count, const Runtime *runtime);

/* The root of a variance that may have been lost in rounding. */
double gp_std(const Gp *gp, double variance);

/* After the log of each length scale and of each kernel term's variance, a gradient has these. */
enum { BY_LOG_NOISE = KERNEL_TERMS, BY_LOG_SCATTER, BY_MEAN, FURTHER_PARAMETERS };

/* Sets the gradient too, unless K is singular; then it returns -inf. */
double log_likelihood(const Dataset *data, const Hyperparameters *hyperparameters,
                      const Runtime *runtime, double *gradient);

/* For a classifier's latent function. With no data, gives the medians of the priors. Release the
 * fitted kernel, also after a failure. */
bool gp_fit_latent(Hyperparameters *fitted, const Dataset *data, KernelShape shape, double mean,
                   const Runtime *runtime, Error *error);

/* A classifier at given hyperparameters. */
Model *gp_classifier_new(const Dataset *data, const Hyperparameters *hyperparameters,
                         const Runtime *runtime, Error *error);

/* Sets `bounds` and `tiers`, unless the kernel has a term that the bounds do not allow for. */
void gp_add_bounds(Gp *gp);
void gp_bounds_free(GpBounds *bounds);

/* Takes in the pending points that have been added. */
void gp_bounds_update(GpBounds *bounds);

/* Members of gp_model. */
Model *gp_fit(const Dataset *data, const Dataset *tuning, const ModelSettings *settings,
              const Runtime *runtime, Error *error);
Model *gp_classifier_fit(const Dataset *data, const ModelSettings *settings, const Runtime *runtime,
                         Error *error);
void gp_bound(const Model *model, size_t tier, const double *points, size_t count, Scratch *scratch,
              Posterior *posterior);

#endif
