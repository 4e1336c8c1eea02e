#include "model/regression.h"

#include <stdlib.h>

#include "model/gp/fit.h"
#include "model/tpe/smoother.h"

typedef struct {
    Model base;
    Smoother smoother;
} Smoothing;

typedef struct {
    const Model *model;
    const size_t *starts;
    size_t count;
    double *mean, *std;
} LeaveOut;

static bool is_gaussian(const ModelType *type)
{
    return type->traits & MODEL_GAUSSIAN;
}

static Hyperparameters fit_smoother(const Dataset *data, const Runtime *runtime)
{
    Smoother smoother = smoother_new(data, runtime->scratch);
    const Hyperparameters fitted = {.kernel = kernel_copy(&smoother.kernel),
                                    .noise = smoother.noise};
    smoother_release(&smoother);
    return fitted;
}

Hyperparameters regression_fit(const Dataset *data, const ModelSettings *settings,
                               const Runtime *runtime)
{
    return is_gaussian(settings->type) ? gp_fit(data, settings, runtime)
                                       : fit_smoother(data, runtime);
}

Hyperparameters regression_hyperparameters(const OutcomeModel *outcome_model,
                                           const Runtime *runtime)
{
    if (!is_gaussian(outcome_model->model->type))
        return fit_smoother(&outcome_model->data, runtime);
    const Gp *gp = as_gp(outcome_model->model);
    return (Hyperparameters){.kernel = kernel_copy(&gp->kernel),
                             .noise = fmax(gp->base.noise - gp_least_noise, 0),
                             .mean = gp->mean};
}

static void destroy_smoothing(Model *model)
{
    smoother_release(&((Smoothing *)model)->smoother);
    free(model);
}

static void predict_by_smoothing(const Model *model, const double *points, size_t count,
                                 Scratch *scratch, Posterior *posterior)
{
    const size_t depth = scratch->depth;
    const Panel block = panel_of_block(model->axes, points, count, scratch);
    smoother_predict(&((const Smoothing *)model)->smoother, &block, posterior->mean,
                     posterior->std);
    scratch->depth = depth;
}

Model *regression_new(const ModelType *type, const Dataset *data,
                      const Hyperparameters *hyperparameters, const Runtime *runtime, Error *error)
{
    static const ModelType smoothing_type = {
        .name = "tpe", .destroy = destroy_smoothing, .predict = predict_by_smoothing};
    if (is_gaussian(type))
        return gp_new(data, hyperparameters, runtime, error);
    Smoothing *smoothing = allocate(1, sizeof *smoothing);
    smoothing->smoother = smoother_with(data, kernel_copy(&hyperparameters->kernel));
    smoothing->base =
        (Model){.type = &smoothing_type, .axes = data->axes, .noise = smoothing->smoother.noise};
    return &smoothing->base;
}

/* Replicates act as one measurement at their weighted mean, so equation 5.12 of Rasmussen and
 * Williams (2006) holds with K⁻¹ and the weights summed over the group. */
static void leave_out_of_gp(const Gp *gp, const size_t *starts, size_t count, double *mean,
                            double *std)
{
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
        double sharpness = 0;
        double total = 0;
        double weight = 0;
        for (size_t row = starts[group]; row < starts[group + 1]; row++) {
            sharpness += 1 / gp->noise[row];
            total += gp->values[row] / gp->noise[row];
            weight += gp->weights[row];
        }
        mean[group] = total / sharpness - weight / precisions[group];
        std[group] = sqrt(fmax(1 / precisions[group] - 1 / sharpness, 0));
    }
}

static bool leave_out_block(void *context, size_t task, const Worker *worker)
{
    const LeaveOut *job = context;
    const size_t first = task * BLOCK;
    const size_t count = MIN(job->count - first, BLOCK);
    if (is_gaussian(job->model->type))
        leave_out_of_gp(as_gp(job->model), job->starts + first, count, job->mean + first,
                        job->std + first);
    else
        smoother_leave_groups_out(&((const Smoothing *)job->model)->smoother, job->starts + first,
                                  count, worker->scratch, job->mean + first, job->std + first);
    return true;
}

void regression_leave_out(const Model *model, const size_t *starts, size_t count,
                          const Runtime *runtime, double *mean, double *std)
{
    LeaveOut job = {.model = model, .starts = starts, .count = count};
    job.mean = mean;
    job.std = std;
    run_tasks(runtime, "validating", divide_up(count, BLOCK), leave_out_block, &job, NULL);
}

void regression_means(const Model *model, const double *points, size_t count, Scratch *scratch,
                      double *mean)
{
    if (!is_gaussian(model->type)) {
        Posterior posterior;
        model->type->predict(model, points, count, scratch, &posterior);
        memcpy(mean, posterior.mean, count * sizeof *mean);
        return;
    }
    const Gp *gp = as_gp(model);
    const size_t depth = scratch->depth;
    double *row = scratch_take(scratch, gp->inputs.stride, sizeof *row);
    for (size_t i = 0; i < count; i++)
        mean[i] = gp->mean + kernel_weighted_sum(&gp->kernel, &gp->inputs, gp->measured,
                                                 points + i * model->axes.count, gp->weights, row);
    scratch->depth = depth;
}
