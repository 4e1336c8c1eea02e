/* Any bytes as a saved model are refused, or give a model that predicts numbers. */
#include <stdlib.h>

#include "diagnose/predictor.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void predict_at_samples(const Predictor *predictor, const Runtime *runtime)
{
    const Dataset *data = &predictor->outcome_model.data;
    const size_t count = MIN(data->count, BLOCK);
    Prediction predictions[BLOCK];
    predict_block(&predictor->outcome_model, calibration_margin(&predictor->calibration, 0.95),
                  data->points, count, runtime->scratch, predictions);
    for (size_t i = 0; i < count; i++)
        if (!(predictions[i].low <= predictions[i].high && predictions[i].std >= 0))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const Text text = {(const char *)bytes, size};
    Runtime *runtime = runtime_new(1, (Monitor){0});
    Error error;
    cJSON *document = model_parse(text, &error);
    /* The checksum would keep nearly every change away from the code behind it. */
    if (!document)
        document = cJSON_ParseWithLength(text.bytes, text.length);
    Predictor *predictor = document ? predictor_new(document, runtime, &error) : NULL;
    if (predictor)
        predict_at_samples(predictor, runtime);
    predictor_free(predictor);
    runtime_free(runtime);
    return 0;
}
