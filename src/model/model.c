#include "model/model.h"

#include <stdlib.h>

double dataset_typical_noise(const Dataset *data)
{
    if (!data->noise)
        return 0;
    double *sorted = duplicate(data->noise, data->count, sizeof *sorted);
    qsort(sorted, data->count, sizeof *sorted, compare_doubles);
    const double median = sorted[data->count / 2];
    free(sorted);
    return median;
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
