#include "model/gp/gp.h"

#include <cblas.h>

#include "base/normal.h"
#include "table/json.h"

enum { MOST_GP_SAMPLES = 20000, COLUMNS_PER_TASK = 256, JITTER_TRIES = 6 };

/* Below this share of the prior's variance, a difference of variances is rounding. */
static const double least_variance = 1e-14;

static bool fill_columns(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Gp *gp = job;
    const size_t end = MIN((task + 1) * COLUMNS_PER_TASK, gp->measured);
    for (size_t j = task * COLUMNS_PER_TASK; j < end; j++) {
        double *column = matrix_column(gp->whitener, j);
        kernel_row(&gp->kernel, &gp->inputs, j, gp->points + j * gp->base.axes.count, column);
        column[j] = kernel_variance(&gp->kernel) + gp->noise[j];
    }
    return true;
}

/* Moves everything to arrays with room for `capacity` points. */
static void make_room(Gp *gp, size_t capacity)
{
    const Axes axes = gp->base.axes;
    const size_t count = gp->inputs.count;
    free(gp->inputs.cells);
    gp->inputs = panel_new(axes, gp->points, count, capacity);
    const size_t stride = gp->inputs.stride;
    gp->points = reallocate(gp->points, stride * axes.count, sizeof(double));
    gp->values = reallocate(gp->values, stride, sizeof(double));
    gp->noise = reallocate(gp->noise, stride, sizeof(double));
    gp->weights = reallocate(gp->weights, stride, sizeof(double));
    const Matrix old = gp->whitener;
    gp->whitener = (Matrix){allocate_aligned(stride * stride, sizeof(double)), count, stride};
    for (size_t j = 0; j < count; j++)
        memcpy(matrix_column(gp->whitener, j), matrix_column(old, j), (j + 1) * sizeof(double));
    free(old.cells);
}

static void append(Gp *gp, const double *point, double value, double noise)
{
    const size_t row = gp->whitener.order++;
    const Axes axes = gp->base.axes;
    memcpy(gp->points + row * axes.count, point, axes.count * sizeof *point);
    panel_add(&gp->inputs, axes, point);
    gp->values[row] = value;
    gp->noise[row] = noise + gp_least_noise;
    gp->weights[row] = row < gp->measured ? value - gp->mean : 0;
}

static void destroy(Model *model)
{
    Gp *gp = (Gp *)model;
    kernel_release(&gp->kernel);
    gp_bounds_free(gp->bounds);
    free(gp->inputs.cells);
    free(gp->points);
    free(gp->values);
    free(gp->noise);
    free(gp->weights);
    free(gp->whitener.cells);
    free(gp);
}

static bool factor(Gp *gp, const Runtime *runtime)
{
    double jitter = gp_least_noise * kernel_variance(&gp->kernel);
    for (int attempt = 0; attempt < JITTER_TRIES; attempt++) {
        run_tasks(runtime, NULL, divide_up(gp->measured, COLUMNS_PER_TASK), fill_columns, gp, NULL);
        if (cholesky_factor(gp->whitener, runtime))
            return true;
        jitter *= 10;
        for (size_t i = 0; i < gp->measured; i++)
            gp->noise[i] += jitter;
    }
    return false;
}

Model *gp_new(const Dataset *data, const Hyperparameters *hyperparameters, const Runtime *runtime,
              Error *error)
{
    Gp *gp = allocate(1, sizeof *gp);
    *gp = (Gp){.base = {.type = &gp_model,
                        .axes = data->axes,
                        .prior_variance = kernel_variance(&hyperparameters->kernel),
                        .noise = hyperparameters->noise + gp_least_noise},
               .kernel = kernel_copy(&hyperparameters->kernel),
               .mean = hyperparameters->mean,
               .noise_variance = hyperparameters->noise,
               .scatter = hyperparameters->scatter,
               .measured = data->count};
    make_room(gp, data->count + data->count / 64 + 1);
    for (size_t i = 0; i < data->count; i++) {
        const double shortfall = MIN(gp->scatter.top - data->values[i], gp->scatter.limit);
        const double learned = gp->noise_variance + gp->scatter.factor * shortfall * shortfall;
        append(gp, data->points + i * data->axes.count, data->values[i],
               dataset_noise(data, i, learned));
    }
    if (!factor(gp, runtime)) {
        error_set(error, STATUS_DATA,
                  "the Gaussian process is singular; give a larger --noise, or --model tpe");
        destroy(&gp->base);
        return NULL;
    }
    cholesky_invert_factor(gp->whitener, runtime);
    triangle_multiply(gp->whitener, true, gp->weights);
    triangle_multiply(gp->whitener, false, gp->weights);
    return &gp->base;
}

static void prepare_search(Model *model, const Dataset *data, const ModelSettings *settings,
                           const Runtime *runtime)
{
    (void)data;
    (void)settings;
    (void)runtime;
    gp_add_bounds((Gp *)model);
}

double *gp_project(const Gp *gp, size_t whitened, const double *points, size_t count,
                   Scratch *scratch, double *mean)
{
    const size_t rows = mean ? MAX(whitened, gp->measured) : whitened;
    const size_t stride = gp->inputs.stride;
    double *columns = kernel_columns(&gp->kernel, &gp->inputs, rows, points, count, scratch);
    for (size_t i = 0; mean && i < count; i++)
        mean[i] = gp->mean + cblas_ddot((int)gp->measured, columns + i * stride, 1, gp->weights, 1);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)whitened,
                (int)round_up(count, LANES), 1, gp->whitener.cells, (int)stride, columns,
                (int)stride);
    return columns;
}

double gp_std(const Gp *gp, double variance)
{
    return sqrt(fmax(variance, least_variance * kernel_variance(&gp->kernel)));
}

static void predict(const Model *model, const double *points, size_t count, Scratch *scratch,
                    Posterior *posterior)
{
    const Gp *gp = as_gp(model);
    const size_t depth = scratch->depth;
    const int pending = (int)(gp->inputs.count - gp->measured);
    const double *columns =
        gp_project(gp, gp->inputs.count, points, count, scratch, posterior->mean);
    for (size_t i = 0; i < count; i++) {
        const double *column = columns + i * gp->inputs.stride;
        const double *rest = column + gp->measured;
        const double variance =
            kernel_variance(&gp->kernel) - cblas_ddot((int)gp->measured, column, 1, column, 1);
        posterior->std[i] = gp_std(gp, variance);
        posterior->conditioned_std[i] =
            pending ? gp_std(gp, variance - cblas_ddot(pending, rest, 1, rest, 1))
                    : posterior->std[i];
    }
    scratch->depth = depth;
}

static void means(const Model *model, const double *points, size_t count, Scratch *scratch,
                  double *mean)
{
    const Gp *gp = as_gp(model);
    for (size_t i = 0; i < count; i++)
        mean[i] = gp->mean;
    kernel_add_weighted(&gp->kernel, &gp->inputs, gp->measured, gp->weights, points, count, scratch,
                        mean);
}

/* The point is believed to turn out at its mean (Ginsbourger, Le Riche and Carraro 2010), which
 * leaves the weights as they are and adds one column to W. */
static void add_pending(Model *model, const double *point, Scratch *scratch)
{
    (void)scratch;
    Gp *gp = (Gp *)model;
    const size_t count = gp->inputs.count;
    if (count == gp->inputs.stride)
        make_room(gp, count + count / 8 + BLOCK);
    /* gp_project's matrix product would copy all of W for this one column. */
    double *column = matrix_column(gp->whitener, count);
    kernel_row(&gp->kernel, &gp->inputs, count, point, column);
    const double mean = gp->mean + cblas_ddot((int)gp->measured, column, 1, gp->weights, 1);
    triangle_multiply(gp->whitener, true, column);
    const double left = kernel_variance(&gp->kernel) - cblas_ddot((int)count, column, 1, column, 1);
    const double noise = fmax(model->noise, 1e-8 * kernel_variance(&gp->kernel));
    const double pivot = 1 / sqrt(fmax(left, 0) + noise + gp_least_noise);
    cblas_dscal((int)count, -pivot, column, 1);
    triangle_multiply(gp->whitener, false, column);
    column[count] = pivot;
    append(gp, point, mean, noise);
    if (gp->bounds)
        gp_bounds_update(gp->bounds);
}

/* Rasmussen and Williams (2006), equation 5.12. Replicates act as one measurement at their weighted
 * mean, so it holds with K⁻¹ and the weights summed over the group. */
static void leave_out(const Model *model, const size_t *starts, size_t count, Scratch *scratch,
                      double *mean, double *std)
{
    (void)scratch;
    const Gp *gp = as_gp(model);
    double precisions[BLOCK] = {0};
    for (size_t j = starts[0]; j < gp->measured; j++) {
        const double *column = matrix_column(gp->whitener, j);
        for (size_t group = 0; group < count; group++) {
            double sum = 0;
            for (size_t row = starts[group]; row < MIN(starts[group + 1], j + 1); row++)
                sum += column[row];
            precisions[group] += sum * sum;
        }
    }
    for (size_t group = 0; group < count; group++) {
        double own_precision = 0;
        double total = 0;
        double weight = 0;
        for (size_t row = starts[group]; row < starts[group + 1]; row++) {
            own_precision += 1 / gp->noise[row];
            total += gp->values[row] / gp->noise[row];
            weight += gp->weights[row];
        }
        mean[group] = total / own_precision - weight / precisions[group];
        std[group] = sqrt(fmax(1 / precisions[group] - 1 / own_precision, 0));
    }
}

/* Rasmussen and Williams (2006), equation 5.8. */
static double log_evidence(const Model *model)
{
    const Gp *gp = as_gp(model);
    double sum = -0.5 * (double)gp->measured * log(2 * M_PI);
    for (size_t i = 0; i < gp->measured; i++)
        sum += log(matrix_column(gp->whitener, i)[i]) -
               gp->weights[i] * (gp->values[i] - gp->mean) / 2;
    return sum;
}

static void at_samples(const Model *model, double *mean, double *std)
{
    const Gp *gp = as_gp(model);
    for (size_t i = 0; i < gp->measured; i++)
        mean[i] = gp->values[i] - gp->weights[i] * gp->noise[i];
    if (!std)
        return;
    double *precisions = allocate(gp->inputs.count, sizeof *precisions);
    cholesky_inverse_diagonal(gp->whitener, precisions);
    for (size_t i = 0; i < gp->measured; i++)
        std[i] = gp_std(gp, gp->noise[i] * (1 - gp->noise[i] * precisions[i]));
    free(precisions);
}

/* Its variance is estimated again (Forrester, Keane and Bressloff 2006). */
static Model *reinterpolate(const Model *model, const Runtime *runtime, Error *error)
{
    const Gp *gp = as_gp(model);
    const size_t count = gp->inputs.count;
    double *values = duplicate(gp->values, count, sizeof *values);
    at_samples(model, values, NULL);
    double energy = 0;
    for (size_t i = 0; i < gp->measured; i++)
        energy += gp->weights[i] * (values[i] - gp->mean);
    Hyperparameters smooth = {.kernel = gp->kernel, .mean = gp->mean};
    for (size_t term = 0; term < KERNEL_TERMS; term++)
        smooth.kernel.variances[term] *= fmax(energy / (double)gp->measured, 1e-6);
    const Dataset data = {model->axes, count, gp->points, values, NULL};
    Model *interpolant = gp_new(&data, &smooth, runtime, error);
    if (interpolant)
        gp_add_bounds((Gp *)interpolant);
    free(values);
    return interpolant;
}

static void save(const Model *model, cJSON *object)
{
    const Gp *gp = as_gp(model);
    kernel_save(&gp->kernel, object);
    json_add_number(object, "mean", gp->mean);
    json_add_number(object, "noise_variance", gp->noise_variance);
    json_add_number(object, "scatter", gp->scatter.factor);
    json_add_number(object, "scatter_from", gp->scatter.top);
    json_add_number(object, "scatter_limit", gp->scatter.limit);
}

static Model *load(const cJSON *object, const Dataset *data, const Runtime *runtime, Error *error)
{
    Hyperparameters saved = {0};
    const bool ok = kernel_load(&saved.kernel, object, data->axes, error) &&
                    json_number(object, "mean", -1e6, 1e6, &saved.mean, error) &&
                    json_number(object, "noise_variance", 0, 1e12, &saved.noise, error) &&
                    json_optional(object, "scatter", 0, 1e6, &saved.scatter.factor, error) &&
                    json_optional(object, "scatter_from", -1e6, 1e6, &saved.scatter.top, error) &&
                    json_optional(object, "scatter_limit", 0, 1e7, &saved.scatter.limit, error);
    Model *model = ok ? gp_new(data, &saved, runtime, error) : NULL;
    kernel_release(&saved.kernel);
    return model;
}

static double log_chance(double mean, double std)
{
    return normal_log_cdf(mean / sqrt(1 + std * std));
}

const ModelType gp_model = {.name = "gp",
                            .title = "Gaussian process",
                            .traits = MODEL_GAUSSIAN,
                            .most_samples = MOST_GP_SAMPLES,
                            .fit = gp_fit,
                            .destroy = destroy,
                            .predict = predict,
                            .add_pending = add_pending,
                            .save = save,
                            .load = load,
                            .leave_out = leave_out,
                            .log_evidence = log_evidence,
                            .means = means,
                            .fit_classifier = gp_classifier_fit,
                            .log_chance = log_chance,
                            .prepare_search = prepare_search,
                            .bound = gp_bound,
                            .at_samples = at_samples,
                            .joint = gp_joint,
                            .reinterpolate = reinterpolate};
