#include "model/model.h"

#include <stdlib.h>

double dataset_typical_noise(const Dataset *data)
{
    if (!data->noise)
        return 0;
    double *sorted = sorted_copy(data->noise, data->count);
    const double median = sorted[data->count / 2];
    free(sorted);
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
    static const ModelType *const types[] = {&gp_model, &tpe_model};
    return index < COUNT_OF(types) ? types[index] : NULL;
}

void model_free(Model *model)
{
    if (model)
        model->type->destroy(model);
}
