/* A Gaussian process's log marginal likelihood and its gradient. */
#include <lapacke.h>
#include <stdlib.h>

#include "model/gp/gp.h"

/* With M = ααᵀ - K⁻¹, the derivative by any parameter is half the sum of M times ∂K (Rasmussen and
 * Williams 2006, equation 5.9). The process's W is overwritten. */
static void find_gradient(const Gp *gp, const Dataset *data, double *gradient)
{
    const size_t axes = data->axes.count;
    const double *weights = gp->weights;
    const Matrix inverse = gp->whitener;
    LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'U', (int)inverse.order, inverse.cells,
                        (int)inverse.stride);
    double *sums = allocate((axes + BY_LOG_NOISE) * LANES, sizeof *sums);
    double *further = gradient + axes;
    memset(gradient, 0, (axes + FURTHER_PARAMETERS) * sizeof *gradient);
    for (size_t j = 0; j < data->count; j++) {
        double *column = matrix_column(inverse, j);
#pragma omp simd
        for (size_t i = 0; i <= j; i++)
            column[i] = weights[i] * weights[j] - column[i];
        const double own = column[j] / 2;
        for (size_t term = 0; term < KERNEL_TERMS; term++)
            further[term] += own * gp->kernel.variances[term];
        if (isnan(dataset_noise(data, j, NAN))) {
            further[BY_LOG_NOISE] += own * gp->noise_variance;
            further[BY_LOG_SCATTER] += own * (gp->noise[j] - gp->base.noise);
        }
        further[BY_MEAN] += weights[j];
        for (size_t i = j; i % LANES; i++)
            column[i] = 0;
        kernel_row_gradient(&gp->kernel, &gp->inputs, j, data->points + j * axes, column, sums);
    }
    for (size_t i = 0; i < (axes + BY_LOG_NOISE) * LANES; i++)
        gradient[i / LANES] += sums[i];
    free(sums);
}

double log_likelihood(const Dataset *data, const Hyperparameters *hyperparameters,
                      const Runtime *runtime, double *gradient)
{
    Error ignored;
    Model *model = gp_new(data, hyperparameters, runtime, &ignored);
    if (!model)
        return -HUGE_VAL;
    const double likelihood = gp_model.log_evidence(model);
    find_gradient(as_gp(model), data, gradient);
    model_free(model);
    return likelihood;
}
