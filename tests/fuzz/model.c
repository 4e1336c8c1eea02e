/* Any bytes as a saved model are refused, or give a model that predicts numbers. */
#include <stdlib.h>

#include "diagnose/predictor.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void predict_at_samples(const Predictor *predictor, size_t outcome, const Runtime *runtime)
{
    const Dataset *data = &predictor->models[outcome].data;
    const size_t count = MIN(data->count, BLOCK);
    Prediction predictions[BLOCK];
    predict_block(&predictor->models[outcome],
                  calibration_margin(&predictor->calibrations[outcome], 0.95), data->points, count,
                  runtime->scratch, predictions);
    for (size_t i = 0; i < count; i++)
        if (!(predictions[i].low <= predictions[i].high && predictions[i].std >= 0))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* The checksum would keep nearly every change away from the code behind it. */
    char *text = text_copy((Text){(const char *)bytes, size});
    char *checksum = strstr(text, "checksum");
    if (checksum)
        *checksum = '_';
    Runtime *runtime = runtime_new(1, (Monitor){0});
    Error error;
    Predictor predictor = {0};
    Schema schema = {0};
    const bool ok = predictor_parse(&predictor, &schema, (Text){text, size}, runtime, &error);
    for (size_t outcome = 0; ok && outcome < predictor.targets.count; outcome++)
        predict_at_samples(&predictor, outcome, runtime);
    predictor_release(&predictor);
    schema_release(&schema);
    runtime_free(runtime);
    free(text);
    return 0;
}
