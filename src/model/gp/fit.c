/* Chooses a Gaussian process's hyperparameters, by maximum a posteriori. */
#include <lapacke.h>
#include <nlopt.h>

#include "model/gp/gp.h"

enum {
    /* Larger datasets are cut into groups whose likelihoods are multiplied (Deisenroth and Ng
     * 2015), so that a fit's cost is linear in the samples. The posterior still uses them all. */
    LARGEST_GROUP = 340,
    MOST_GROUPS = 12,
    MOST_EVALUATIONS = 80,
    REMEMBERED_STEPS = 12
};

/* A normal prior on a parameter, which for all but the mean is a logarithm. No spread fixes it. */
typedef struct {
    double center, spread, low, high;
} Prior;

typedef struct {
    const Dataset *data;
    Hyperparameters current;
    size_t count; /* of parameters */
    const Prior *priors;
    size_t rows, groups;
    double likelihoods[MOST_GROUPS], *gradients; /* for each group */
    double *best, best_value;
    const Runtime *runtime;
} Fit;

static Prior log_normal(double median, double spread, double low, double high)
{
    return (Prior){log(median), spread, log(low), log(high)};
}

static Prior lengthscale_prior(Axes axes, size_t axis, size_t features, size_t categories)
{
    /* Distances grow with the root of the dimension (Hvarfner, Hellsten and Nardi 2024). */
    const double stretch = sqrt(fmax((double)features / 5, 0.5));
    if (axes.items[axis].derived)
        return log_normal(0.9, 0.6, 0.01, 1000);
    /* A label that is worth describing is likely to matter more than the other columns. */
    const bool described = axis + 1 < axes.count && axes.items[axis + 1].derived;
    if (axes.items[axis].categorical)
        return log_normal((described ? 0.8 : 1.6) * stretch, 0.9, 0.05, 1000);
    /* In a screen of reagents, the numbers mostly fine-tune what the labels decide. */
    return log_normal((2 * categories > features ? 1.45 : 0.65) * stretch, 0.65, 0.01, 1000);
}

static Prior *usual_priors(Axes axes)
{
    Prior *priors = allocate(axes.count + FURTHER_PARAMETERS, sizeof *priors);
    size_t features = 0;
    size_t categories = 0;
    for (size_t axis = 0; axis < axes.count; axis++) {
        features += !axes.items[axis].derived;
        categories += axes.items[axis].categorical;
    }
    for (size_t axis = 0; axis < axes.count; axis++)
        priors[axis] = lengthscale_prior(axes, axis, features, categories);
    Prior *further = priors + axes.count;
    further[TERM_JOINT] = log_normal(2.5, 0.8, 1e-4, 1e3);
    /* The axes share this variance, and descriptors must not take the features' shares away. */
    further[TERM_ADDITIVE] = log_normal(6 * (double)axes.count / (double)features, 0.7, 1e-4, 1e4);
    further[BY_LOG_NOISE] = log_normal(0.015, 2, 1e-7, 10);
    further[BY_LOG_SCATTER] = (Prior){.center = -HUGE_VAL};
    further[BY_MEAN] = (Prior){0, 1, -5, 5};
    return priors;
}

/* The optimiser moves in units of the priors' spreads, from their centres. */
static void set_parameters(Fit *fit, const double *steps)
{
    Hyperparameters *current = &fit->current;
    const size_t axes = current->kernel.axes.count;
    double further[FURTHER_PARAMETERS] = {0};
    for (size_t i = 0; i < fit->count; i++) {
        const double parameter = fit->priors[i].center + fit->priors[i].spread * steps[i];
        if (i < axes)
            kernel_set_lengthscale(&current->kernel, i, exp(parameter));
        else
            further[i - axes] = parameter;
    }
    for (size_t term = 0; term < KERNEL_TERMS; term++)
        current->kernel.variances[term] = exp(further[term]);
    current->noise = exp(further[BY_LOG_NOISE]);
    current->scatter.factor = exp(further[BY_LOG_SCATTER]);
    current->mean = further[BY_MEAN];
}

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

/* Samples come in an order that looks random, so each run of them is a fair subset. */
static bool evaluate_group(void *job, size_t group, const Worker *worker)
{
    Fit *fit = job;
    const Dataset *data = fit->data;
    const size_t start = fit->rows * group / fit->groups;
    const Dataset part = {data->axes, fit->rows * (group + 1) / fit->groups - start,
                          data->points + start * data->axes.count, data->values + start,
                          data->noise ? data->noise + start : NULL};
    const Runtime alone = runtime_within(worker);
    fit->likelihoods[group] =
        log_likelihood(&part, &fit->current, &alone, fit->gradients + group * fit->count);
    return true;
}

/* The negative log posterior, scaled so that the optimiser's first step is of a useful size. */
static double objective(unsigned count, const double *steps, double *gradient, void *context)
{
    Fit *fit = context;
    set_parameters(fit, steps);
    runtime_progress(fit->runtime, "fitting", NAN);
    run_tasks(fit->runtime, NULL, fit->groups, evaluate_group, fit, NULL);
    const double scale = 1 / (1 + 0.1 * (double)(fit->rows - fit->rows % fit->groups));
    double value = 0;
    for (size_t g = 0; g < fit->groups; g++)
        value -= fit->likelihoods[g];
    for (size_t i = 0; i < count; i++) {
        value += 0.5 * steps[i] * steps[i];
        double slope = steps[i];
        for (size_t g = 0; g < fit->groups; g++)
            slope -= fit->gradients[g * count + i] * fit->priors[i].spread;
        if (gradient)
            gradient[i] = scale * slope;
    }
    /* NLopt can end on a failure code at a point that is not its best. */
    if (value < fit->best_value) {
        fit->best_value = value;
        memcpy(fit->best, steps, count * sizeof *steps);
    }
    return isfinite(value) ? scale * value : 1e30;
}

/* NLopt also gives a failure code when it can make no more progress, and then the fit stands. */
static bool optimise(Fit *fit, Error *error)
{
    double *steps = allocate(fit->count, sizeof *steps);
    nlopt_opt optimiser = allocated(nlopt_create(NLOPT_LD_LBFGS, (unsigned)fit->count));
    for (size_t i = 0; i < fit->count; i++) {
        const Prior *prior = &fit->priors[i];
        const bool moves = prior->spread > 0;
        nlopt_set_lower_bound(optimiser, (int)i,
                              moves ? (prior->low - prior->center) / prior->spread : 0);
        nlopt_set_upper_bound(optimiser, (int)i,
                              moves ? (prior->high - prior->center) / prior->spread : 0);
    }
    nlopt_set_min_objective(optimiser, objective, fit);
    nlopt_set_vector_storage(optimiser, REMEMBERED_STEPS);
    nlopt_set_maxeval(optimiser, MOST_EVALUATIONS);
    nlopt_set_ftol_abs(optimiser, 1e-4);
    double value = 0;
    const nlopt_result result = nlopt_optimize(optimiser, steps, &value);
    if (result == NLOPT_OUT_OF_MEMORY)
        out_of_memory();
    const bool ran = result != NLOPT_INVALID_ARGS && nlopt_get_numevals(optimiser) > 0;
    nlopt_destroy(optimiser);
    free(steps);
    return ran || FAIL(error, STATUS_DATA,
                       "NLopt refused to fit the Gaussian process; install an NLopt that has "
                       "L-BFGS, or use --model tpe");
}

/* The limit is twice the shortfall of the lower quartile. */
static Scatter scatter_of(const Dataset *data)
{
    double *sorted = sorted_copy(data->values, data->count);
    const double top = sorted[data->count - 1];
    const Scatter scatter = {.top = top, .limit = 2 * (top - sorted[data->count / 4])};
    free(sorted);
    return scatter;
}

/* Takes over the priors. */
static bool fit_with(Hyperparameters *fitted, const Dataset *data, KernelShape shape, Prior *priors,
                     const Runtime *runtime, Error *error)
{
    const size_t count = data->axes.count + FURTHER_PARAMETERS;
    const size_t rows = MIN(data->count, (size_t)LARGEST_GROUP * MOST_GROUPS);
    Fit fit = {.data = data,
               .current = {kernel_new(shape, data->axes),
                           .scatter = rows ? scatter_of(data) : (Scatter){0}},
               .count = count,
               .priors = priors,
               .rows = rows,
               .groups = rows <= LARGEST_GROUP ? 1 : 2 * divide_up(rows, 2 * (size_t)LARGEST_GROUP),
               .gradients = allocate(MOST_GROUPS * count, sizeof(double)),
               .best = allocate(count, sizeof(double)),
               .best_value = HUGE_VAL,
               .runtime = runtime};
    const bool ok = rows == 0 || optimise(&fit, error);
    set_parameters(&fit, fit.best);
    free(fit.gradients);
    free(fit.best);
    free(priors);
    *fitted = fit.current;
    return ok;
}

Model *gp_fit(const Dataset *data, const Dataset *tuning, const ModelSettings *settings,
              const Runtime *runtime, Error *error)
{
    Prior *priors = usual_priors(data->axes);
    Prior *further = priors + data->axes.count;
    if (settings->favour_best)
        further[BY_LOG_SCATTER] = log_normal(0.03, 1.8, 1e-8, 1);
    /* A result without a given noise is probably like those that have one. */
    const double typical = dataset_typical_noise(tuning);
    Prior *noise = &further[BY_LOG_NOISE];
    if (!isnan(typical))
        noise->center = clamp(log(typical), noise->low, noise->high);
    bool all_given = !isnan(typical);
    for (size_t row = 0; all_given && row < tuning->count; row++)
        all_given = !isnan(tuning->noise[row]);
    Hyperparameters fitted;
    const bool ok = fit_with(&fitted, tuning, settings->kernel, priors, runtime, error);
    if (all_given)
        fitted.noise = typical;
    Model *model = ok ? gp_new(data, &fitted, runtime, error) : NULL;
    kernel_release(&fitted.kernel);
    return model;
}

bool gp_fit_latent(Hyperparameters *fitted, const Dataset *data, KernelShape shape, double mean,
                   const Runtime *runtime, Error *error)
{
    Prior *priors = usual_priors(data->axes);
    Prior *further = priors + data->axes.count;
    /* Beside the probit's unit noise, these let a boundary be sharp. */
    further[TERM_JOINT] = log_normal(4, 1.5, 1e-3, 400);
    further[TERM_ADDITIVE] = log_normal(4, 1.5, 1e-3, 400);
    further[BY_LOG_NOISE] =
        (Prior){0}; /* a pending label counts as a measurement with this noise */
    further[BY_MEAN] = (Prior){.center = mean};
    return fit_with(fitted, data, shape, priors, runtime, error);
}
