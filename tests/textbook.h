/* Small problems for the models, and Gaussian process formulas written plainly to test them by. */
#ifndef BGO_TESTS_TEXTBOOK_H
#define BGO_TESTS_TEXTBOOK_H

#include "acquire/acquisition.h"
#include "base/random.h"
#include "harness.h"
#include "model/gp/gp.h"

/* Arrays from this module are freed when the test ends. */
double *zeros(size_t count);

/* Two threads, which last as long as the test's process. */
const Runtime *test_runtime(void);

/* Starts the test's random numbers again. */
gsl_rng *seeded(uint64_t seed);

/* One number; two numbers; two numbers and a category of four labels. */
extern const Axes line_axes, plane_axes, mixed_axes;

/* Uniform numbers, and whole labels below `labels`. */
double *random_points(gsl_rng *random, Axes axes, size_t count, size_t labels);

/* Noisy values of a smooth function. */
Dataset random_dataset(gsl_rng *random, Axes axes, size_t count);

Hyperparameters plain_hyperparameters(KernelShape shape, Axes axes, double lengthscale,
                                      double noise);

typedef struct {
    size_t count;
    double *mean, *covariance;
} ExactPosterior;

/* From the process's inputs and hyperparameters alone. Pending inputs count as measured. */
ExactPosterior textbook_posterior(const Gp *gp, const double *points, size_t count);

static inline double posterior_variance(ExactPosterior posterior, size_t i)
{
    return posterior.covariance[i * posterior.count + i];
}

/* Joint draws, one after another. */
double *posterior_draws(ExactPosterior posterior, size_t draws, gsl_rng *random);

/* Simpson's rule. */
double integral(double (*function)(double x, const void *context), const void *context, double low,
                double high);

double gaussian_density(double z);

/* Goals that maximise the first `objectives` outcomes. */
Goals maximising(size_t objectives);

/* Outcome j of row i is results[i * outcomes + j]. */
Samples samples_from(Axes axes, const double *points, const double *results, size_t count,
                     size_t outcomes);

/* Gaussian processes at plain hyperparameters, so that no fit plays a part. It takes the samples.
 */
ModelList *plain_model_list(Samples samples, const Goals *goals, double lengthscale, double noise);

/* A prepared scorer. */
Scorer scorer_for(const Acquisition *acquisition, const ModelList *models, const double *support,
                  size_t count, uint64_t seed);

double *keys_of(const Scorer *scorer, const double *points, size_t count);

#endif
