#include "model/model.h"

/* The registry: a line for each model. */
// clang-format off
#define MODEL_TYPES(X) \
    X(gp_model)        \
    X(tpe_model)       \
    /* the end */
// clang-format on

#define DECLARE(type) extern const ModelType type;
#define ADDRESS(type) &(type),

MODEL_TYPES(DECLARE)

double dataset_typical_noise(const Dataset *data)
{
    size_t count = 0;
    double *given = sorted_finite(data->noise, 1, data->noise ? data->count : 0, &count);
    const double median = count ? given[count / 2] : (double)NAN;
    free(given);
    return median;
}

bool dataset_varies(const Dataset *data)
{
    for (size_t row = 1; row < data->count; row++)
        if (data->values[row] != data->values[0])
            return true;
    return false;
}

const char *kernel_shape_name(size_t shape)
{
    static const char *const names[] = {
        [KERNEL_MATERN52] = "matern52", [KERNEL_MATERN32] = "matern32", [KERNEL_RBF] = "rbf"};
    return shape < COUNT_OF(names) ? names[shape] : NULL;
}

const ModelType *model_type_at(size_t index)
{
    static const ModelType *const types[] = {MODEL_TYPES(ADDRESS)};
    return index < COUNT_OF(types) ? types[index] : NULL;
}

const ModelType *model_type_named(const char *name)
{
    size_t index = 0;
    while (model_type_at(index) && strcmp(model_type_at(index)->name, name) != 0)
        index++;
    return model_type_at(index);
}

void model_add_pending(Model *model, const double *point, Scratch *scratch)
{
    model->type->add_pending(model, point, scratch);
    model->pending++;
}

void model_means(const Model *model, const double *points, size_t count, Scratch *scratch,
                 double *mean)
{
    if (model->type->means) {
        model->type->means(model, points, count, scratch, mean);
        return;
    }
    Posterior posterior;
    model->type->predict(model, points, count, scratch, &posterior);
    memcpy(mean, posterior.mean, count * sizeof *mean);
}

double model_log_chance(const Model *model, double mean, double std)
{
    return model->type->log_chance ? model->type->log_chance(mean, std)
                                   : log(clamp((1 + mean) / 2, 1e-6, 1));
}

void model_prepare_search(Model *model, const Dataset *data, const ModelSettings *settings,
                          const Runtime *runtime)
{
    if (model->type->prepare_search)
        model->type->prepare_search(model, data, settings, runtime);
}

void model_free(Model *model)
{
    if (model)
        model->type->destroy(model);
}
