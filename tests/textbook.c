#include "textbook.h"

#include <cblas.h>
#include <lapacke.h>

static const Axis axis_list[] = {{0}, {0}, {.categorical = true, .labels = 4}};
const Axes line_axes = {axis_list, 1}, plane_axes = {axis_list, 2}, mixed_axes = {axis_list, 3};

double *zeros(size_t count)
{
    return keep(allocate(count, sizeof(double)));
}

const Runtime *test_runtime(void)
{
    static Runtime *runtime;
    if (!runtime)
        runtime = runtime_new(2, (Monitor){0});
    return runtime;
}

gsl_rng *seeded(uint64_t seed)
{
    static gsl_rng *random;
    gsl_rng_free(random);
    return random = random_new(seed);
}

double *random_points(gsl_rng *random, Axes axes, size_t count, size_t labels)
{
    double *points = zeros(count * axes.count);
    for (size_t i = 0; i < count * axes.count; i++)
        points[i] = axes.items[i % axes.count].categorical
                        ? (double)gsl_rng_uniform_int(random, labels)
                        : gsl_rng_uniform(random);
    return points;
}

Dataset random_dataset(gsl_rng *random, Axes axes, size_t count)
{
    const double *points = random_points(random, axes, count, 3);
    const double phase = 6 * gsl_rng_uniform(random);
    double *values = zeros(count);
    for (size_t i = 0; i < count; i++) {
        values[i] = 0.1 * random_normal(random);
        for (size_t axis = 0; axis < axes.count; axis++)
            values[i] += sin(5 * points[i * axes.count + axis] + phase * (double)(axis + 1));
    }
    return (Dataset){axes, count, points, values, NULL};
}

Hyperparameters plain_hyperparameters(KernelShape shape, Axes axes, double lengthscale,
                                      double noise)
{
    Hyperparameters plain = {.kernel = kernel_new(shape, axes), .noise = noise, .mean = 0.1};
    plain.kernel.variances[TERM_ADDITIVE] = 0.5;
    for (size_t axis = 0; axis < axes.count; axis++)
        kernel_set_lengthscale(&plain.kernel, axis, lengthscale * (1 + 0.5 * (double)axis));
    keep(plain.kernel.lengthscales);
    return plain;
}

static double profile(KernelShape shape, double r)
{
    return shape == KERNEL_RBF        ? exp(-r * r / 2)
           : shape == KERNEL_MATERN32 ? (1 + sqrt(3) * r) * exp(-sqrt(3) * r)
                                      : (1 + sqrt(5) * r + 5 * r * r / 3) * exp(-sqrt(5) * r);
}

static double covariance_of(const Kernel *kernel, const double *a, const double *b)
{
    double squared = 0;
    double additive = 0;
    for (size_t axis = 0; axis < kernel->axes.count; axis++) {
        const double gap =
            kernel->axes.items[axis].categorical ? a[axis] != b[axis] : fabs(a[axis] - b[axis]);
        const double r = gap / kernel->lengthscales[axis];
        squared += r * r;
        additive += profile(kernel->shape, r) / (double)kernel->axes.count;
    }
    return kernel->variances[TERM_JOINT] * profile(kernel->shape, sqrt(squared)) +
           kernel->variances[TERM_ADDITIVE] * additive;
}

static double *covariances_of(const Kernel *kernel, const double *rows, size_t row_count,
                              const double *columns, size_t column_count)
{
    const size_t width = kernel->axes.count;
    double *matrix = zeros(row_count * column_count);
    for (size_t j = 0; j < column_count; j++)
        for (size_t i = 0; i < row_count; i++)
            matrix[j * row_count + i] =
                covariance_of(kernel, rows + i * width, columns + j * width);
    return matrix;
}

ExactPosterior textbook_posterior(const Gp *gp, const double *points, size_t count)
{
    const size_t rows = gp->inputs.count;
    const int n = (int)rows;
    const int m = (int)count;
    double *gram = covariances_of(&gp->kernel, gp->points, rows, gp->points, rows);
    const double *cross = covariances_of(&gp->kernel, gp->points, rows, points, count);
    double *solved = covariances_of(&gp->kernel, gp->points, rows, points, count);
    for (size_t i = 0; i < rows; i++)
        gram[i * rows + i] += gp->noise[i];
    ck_assert_int_eq(LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', n, m, gram, n, solved, n), 0);
    const ExactPosterior posterior = {count, zeros(count),
                                      covariances_of(&gp->kernel, points, count, points, count)};
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, m, m, n, -1, cross, n, solved, n, 1,
                posterior.covariance, m);
    for (size_t j = 0; j < count; j++) {
        posterior.mean[j] = gp->mean;
        for (size_t i = 0; i < rows; i++)
            posterior.mean[j] += solved[j * rows + i] * (gp->values[i] - gp->mean);
    }
    return posterior;
}

double *posterior_draws(ExactPosterior posterior, size_t draws, gsl_rng *random)
{
    const size_t count = posterior.count;
    const int n = (int)count;
    double *root = keep(duplicate(posterior.covariance, count * count, sizeof *root));
    for (size_t i = 0; i < count; i++)
        root[i * count + i] += 1e-10;
    ck_assert_int_eq(LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', n, root, n), 0);
    double *values = zeros(count * draws);
    for (size_t i = 0; i < count * draws; i++)
        values[i] = random_normal(random);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, (int)draws, 1,
                root, n, values, n);
    for (size_t i = 0; i < count * draws; i++)
        values[i] += posterior.mean[i % count];
    return values;
}

double integral(double (*function)(double x, const void *context), const void *context, double low,
                double high)
{
    enum { STEPS = 4000 };
    const double step = (high - low) / STEPS;
    double sum = function(low, context) + function(high, context);
    for (int i = 1; i < STEPS; i++)
        sum += (i % 2 ? 4 : 2) * function(low + i * step, context);
    return sum * step / 3;
}

double gaussian_density(double z)
{
    return exp(-z * z / 2) / sqrt(2 * M_PI);
}

Goals maximising(size_t objectives)
{
    Goals goals = {.count = objectives,
                   .objectives = objectives,
                   .seeking = objectives > 1 ? SEEK_FRONT : SEEK_OPTIMUM};
    for (size_t j = 0; j < MOST_OUTCOMES; j++)
        goals.items[j] = (Goal){.name = "y",
                                .aim = j < objectives ? AIM_MAXIMIZE : AIM_NONE,
                                .value = NAN,
                                .low = -HUGE_VAL,
                                .high = HUGE_VAL,
                                .range_low = -HUGE_VAL,
                                .range_high = HUGE_VAL,
                                .reference = NAN};
    return goals;
}

Samples samples_from(Axes axes, const double *points, const double *results, size_t count,
                     size_t outcomes)
{
    Samples samples = {.axes = axes};
    for (size_t i = 0; i < count; i++) {
        Sample sample = {.state = SAMPLE_MEASURED, .noise = NAN};
        for (size_t j = 0; j < MOST_OUTCOMES; j++)
            sample.results[j] = j < outcomes ? results[i * outcomes + j] : value_empty();
        samples_add(&samples, &sample, points + i * axes.count);
    }
    return samples;
}

static Hyperparameters plain_fit;

static Model *fit_plainly(const Dataset *data, const Dataset *tuning, const ModelSettings *settings,
                          const Runtime *runtime, Error *error)
{
    (void)tuning;
    (void)settings;
    return gp_new(data, &plain_fit, runtime, error);
}

ModelList *plain_model_list(Samples samples, const Goals *goals, double lengthscale, double noise)
{
    ModelType type = gp_model;
    type.fit = fit_plainly;
    const ModelSettings settings = {.type = &type};
    plain_fit = plain_hyperparameters(KERNEL_MATERN52, samples.axes, lengthscale, noise);
    Error error;
    ModelList *models =
        model_list_new(&samples, goals, &settings, (Best){0}, test_runtime(), &error);
    ck_assert_msg(models, "%s", error.message);
    keep(samples.items);
    keep(samples.points);
    return models;
}

Scorer scorer_for(const Acquisition *acquisition, const ModelList *models, const double *support,
                  size_t count, uint64_t seed)
{
    static const AcquisitionSettings settings = {.beta = 2};
    static Error error;
    Scorer scorer = {.acquisition = acquisition,
                     .settings = &settings,
                     .models = models,
                     .support = support,
                     .support_count = count,
                     .runtime = test_runtime(),
                     .error = &error,
                     .seed = seed};
    ck_assert(scorer_prepare(&scorer));
    return scorer;
}

double *keys_of(const Scorer *scorer, const double *points, size_t count)
{
    const ModelList *models = scorer->models;
    const size_t width = model_list_model(models)->axes.count;
    double *keys = zeros(round_up(count, BLOCK));
    for (size_t start = 0; start < count; start += BLOCK) {
        PosteriorList posteriors;
        model_list_predict(models, points + start * width, MIN(count - start, BLOCK),
                           test_runtime()->scratch, &posteriors);
        scorer_keys(scorer, &posteriors, keys + start);
    }
    return keys;
}
