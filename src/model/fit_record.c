#include "model/fit_record.h"

#include <float.h>
#include <stdlib.h>

void fit_record_write(cJSON *fit, const OutcomeModel *outcome_model,
                      const Hyperparameters *hyperparameters)
{
    const Kernel *kernel = &hyperparameters->kernel;
    json_add_text(fit, "model", outcome_model->model->type->name);
    json_add_number(fit, "center", outcome_model->center);
    json_add_number(fit, "scale", outcome_model->scale);
    json_add_text(fit, "kernel", kernel_shape_name(kernel->shape));
    json_add_number(fit, "mean", hyperparameters->mean);
    json_add_number(fit, "joint_variance", kernel->joint);
    json_add_number(fit, "additive_variance", kernel->additive);
    json_add_number(fit, "noise_variance", hyperparameters->noise);
    cJSON *lengthscales = json_add(fit, "lengthscales", cJSON_CreateArray());
    for (size_t axis = 0; axis < kernel->axes.count; axis++)
        json_add_number(lengthscales, NULL, kernel_lengthscale(kernel, axis));
}

static bool read_kernel(const cJSON *fit, Axes axes, Kernel *kernel, Error *error)
{
    const char *name = json_text(fit, "kernel", error);
    size_t shape = 0;
    while (name && kernel_shape_name(shape) && strcmp(kernel_shape_name(shape), name) != 0)
        shape++;
    if (!name || !kernel_shape_name(shape))
        return json_refuse("kernel", error);
    *kernel = kernel_new((KernelShape)shape, axes);
    double *lengthscales = allocate(axes.count, sizeof *lengthscales);
    const bool ok = json_number(fit, "joint_variance", 1e-12, 1e12, &kernel->joint, error) &&
                    json_number(fit, "additive_variance", 0, 1e12, &kernel->additive, error) &&
                    json_numbers(fit, "lengthscales", 1e-6, 1e12, axes.count, lengthscales, error);
    for (size_t axis = 0; ok && axis < axes.count; axis++)
        kernel_set_lengthscale(kernel, axis, lengthscales[axis]);
    free(lengthscales);
    return ok;
}

const ModelType *fit_record_read(const cJSON *fit, Axes axes, OutcomeModel *outcome_model,
                                 Hyperparameters *hyperparameters, Error *error)
{
    *hyperparameters = (Hyperparameters){0};
    if (!json_number(fit, "center", -DBL_MAX, DBL_MAX, &outcome_model->center, error) ||
        !json_number(fit, "scale", DBL_TRUE_MIN, DBL_MAX, &outcome_model->scale, error) ||
        !json_number(fit, "mean", -1e6, 1e6, &hyperparameters->mean, error) ||
        !json_number(fit, "noise_variance", 0, 1e12, &hyperparameters->noise, error) ||
        !read_kernel(fit, axes, &hyperparameters->kernel, error))
        return NULL;
    const char *name = json_text(fit, "model", error);
    for (size_t i = 0; name && model_type_at(i); i++)
        if (strcmp(model_type_at(i)->name, name) == 0)
            return model_type_at(i);
    json_refuse("model", error);
    return NULL;
}
