/* A Gaussian process classifier with a probit link, by expectation propagation (Rasmussen and
 * Williams 2006, section 3.6). The result is a regression on the sites, so it predicts as any. */
#include <gsl/gsl_cdf.h>

#include "base/normal.h"
#include "model/gp/gp.h"

enum {
    MOST_SWEEPS = 40,
    ROUNDS = 3,
    /* Each sweep factors a matrix, so rows beyond these are sampled. */
    MOST_FOR_HYPERPARAMETERS = 250,
    MOST_ROWS = 1000
};

static const double damping = 0.7;
static const double settled = 5e-3;
static const double least_precision = 1e-8;

/* Each label acts as a measurement of the latent function, with a value and a variance. */
typedef struct {
    const double *labels;
    double *values, *noise;
    Dataset data;
} Sites;

static Sites sites_new(const Dataset *data, size_t count)
{
    double *values = allocate(2 * count, sizeof *values);
    double *noise = values + count;
    for (size_t i = 0; i < count; i++) {
        values[i] = 2 * data->values[i];
        noise[i] = 4;
    }
    return (Sites){data->values, values, noise, {data->axes, count, data->points, values, noise}};
}

/* Matches the moments of the cavity times the probit (equation 3.58); returns the change. The
 * cavity is the posterior without this site (equation 5.12). */
static double update_site(Sites *sites, size_t i, const Gp *gp, double inverse_diagonal)
{
    const double label = sites->labels[i];
    const double mean = gp->values[i] - gp->weights[i] / inverse_diagonal;
    const double variance = pow(gp_std(gp, 1 / inverse_diagonal - gp->noise[i]), 2);
    const double root = sqrt(1 + variance);
    const double z = label * mean / root;
    const double ratio = exp(normal_log_density(z) - normal_log_cdf(z));
    const double curvature = ratio * (z + ratio) / (1 + variance);
    const double precision = curvature / (1 - variance * curvature);
    const double shift = precision * mean + label * ratio / root / (1 - variance * curvature);

    const double old_precision = 1 / sites->noise[i];
    const double old_shift = sites->values[i] * old_precision;
    sites->noise[i] =
        1 / fmax(old_precision + damping * (precision - old_precision), least_precision);
    sites->values[i] = (old_shift + damping * (shift - old_shift)) * sites->noise[i];
    return fmax(fabs(precision - old_precision), fabs(shift - old_shift));
}

/* All sites move at once (van Gerven et al. 2009). */
static Model *propagate(Sites *sites, const Hyperparameters *hyperparameters,
                        const Runtime *runtime, Error *error)
{
    for (int sweep = 1;; sweep++) {
        Model *model = gp_new(&sites->data, hyperparameters, runtime, error);
        if (!model)
            return NULL;
        double diagonal[MOST_ROWS];
        cholesky_inverse_diagonal(as_gp(model)->whitener, diagonal);
        double change = 0;
        for (size_t i = 0; i < sites->data.count; i++)
            change = fmax(change, update_site(sites, i, as_gp(model), diagonal[i]));
        if (change < settled || sweep == MOST_SWEEPS)
            return model;
        model_free(model);
    }
}

Model *gp_classifier_new(const Dataset *data, const Hyperparameters *hyperparameters,
                         const Runtime *runtime, Error *error)
{
    Sites sites = sites_new(data, MIN(data->count, MOST_ROWS));
    Model *model = propagate(&sites, hyperparameters, runtime, error);
    free(sites.values);
    return model;
}

/* At settled sites, their regression's likelihood has the gradient of the classifier's. */
Model *gp_classifier_fit(const Dataset *data, const ModelSettings *settings, const Runtime *runtime,
                         Error *error)
{
    double ones = 1;
    for (size_t i = 0; i < data->count; i++)
        ones += data->values[i] > 0;
    /* The latent mean that gives the overall rate, by Laplace's rule of succession. */
    const double mean = gsl_cdf_ugaussian_Pinv(ones / (double)(data->count + 2));
    Hyperparameters fitted;
    bool ok =
        gp_fit_latent(&fitted, &(Dataset){data->axes}, settings->kernel, mean, runtime, error);
    Sites sites = sites_new(data, MIN(data->count, MOST_FOR_HYPERPARAMETERS));
    for (int round = 0; ok && round < ROUNDS; round++) {
        model_free(propagate(&sites, &fitted, runtime, error));
        kernel_release(&fitted.kernel);
        ok = gp_fit_latent(&fitted, &sites.data, settings->kernel, mean, runtime, error);
    }
    free(sites.values);
    Model *model = ok ? gp_classifier_new(data, &fitted, runtime, error) : NULL;
    kernel_release(&fitted.kernel);
    return model;
}
