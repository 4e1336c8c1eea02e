/* A Gaussian process's log marginal likelihood and its gradient. */
#include "model/gp/gp.h"

/* With M = ααᵀ - K⁻¹, the derivative by any parameter is half the sum of M times ∂K. */
static void find_gradient(const Dataset *data, const Panel *inputs,
                          const Hyperparameters *hyperparameters, Matrix inverse,
                          const double *weights, Scratch *scratch, double *gradient)
{
    const size_t axes = data->axes.count;
    const size_t sum_count = (axes + BY_LOG_NOISE) * LANES;
    double *sums =
        memset(scratch_take(scratch, sum_count, sizeof *sums), 0, sum_count * sizeof *sums);
    double trace = 0;
    double by_noise = 0;
    double by_scatter = 0;
    double total_weight = 0;
    for (size_t j = 0; j < data->count; j++) {
        double *column = matrix_column(inverse, j);
#pragma omp simd
        for (size_t i = 0; i <= j; i++)
            column[i] = weights[i] * weights[j] - column[i];
        trace += column[j] / 2;
        if (isnan(dataset_noise(data, j, NAN))) {
            by_noise += column[j] / 2 * hyperparameters->noise;
            by_scatter +=
                column[j] / 2 * (gp_noise_of(hyperparameters, data, j) - hyperparameters->noise);
        }
        total_weight += weights[j];
        for (size_t i = j; i % LANES; i++)
            column[i] = 0;
        kernel_row_gradient(&hyperparameters->kernel, inputs, j, data->points + j * axes, column,
                            sums);
    }
    for (size_t parameter = 0; parameter < axes + BY_LOG_NOISE; parameter++) {
        gradient[parameter] = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            gradient[parameter] += sums[parameter * LANES + lane];
    }
    for (size_t term = 0; term < KERNEL_TERMS; term++)
        gradient[axes + term] += trace * hyperparameters->kernel.variances[term];
    gradient[axes + BY_LOG_NOISE] = by_noise;
    gradient[axes + BY_LOG_SCATTER] = by_scatter;
    gradient[axes + BY_MEAN] = total_weight;
}

double log_likelihood(const Dataset *data, const Panel *inputs,
                      const Hyperparameters *hyperparameters, const Runtime *runtime,
                      double *gradient)
{
    Scratch *scratch = runtime->scratch;
    const size_t depth = scratch->depth;
    const size_t count = data->count;
    const Matrix matrix = {scratch_take(scratch, inputs->stride * count, sizeof(double)), count,
                           inputs->stride};
    double *noise = scratch_take(scratch, count, sizeof *noise);
    double *weights = scratch_take(scratch, count, sizeof *weights);
    for (size_t i = 0; i < count; i++) {
        noise[i] = gp_noise_of(hyperparameters, data, i) + gp_least_noise;
        weights[i] = data->values[i] - hyperparameters->mean;
    }
    double likelihood = -HUGE_VAL;
    if (gp_whiten(&hyperparameters->kernel, inputs, data->points, noise, runtime, matrix)) {
        cholesky_solve(matrix, weights);
        double misfit = 0;
        for (size_t i = 0; i < count; i++)
            misfit += weights[i] * (data->values[i] - hyperparameters->mean);
        likelihood =
            -0.5 * (misfit + cholesky_log_determinant(matrix) + (double)count * log(2 * M_PI));
        cholesky_expand_inverse(matrix);
        find_gradient(data, inputs, hyperparameters, matrix, weights, scratch, gradient);
    }
    scratch->depth = depth;
    return likelihood;
}
