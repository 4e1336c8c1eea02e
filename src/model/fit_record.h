/* All that was fitted, as the "fit" member of a model's document. A new fitted quantity goes here,
 * with a default that leaves older files predicting as they did. */
#ifndef BGO_MODEL_FIT_RECORD_H
#define BGO_MODEL_FIT_RECORD_H

#include "model/regression.h"
#include "table/json.h"

void fit_record_write(cJSON *fit, const OutcomeModel *outcome_model,
                      const Hyperparameters *hyperparameters);

/* Sets the response's units. Release the kernel, also after a failure. */
const ModelType *fit_record_read(const cJSON *fit, Axes axes, OutcomeModel *outcome_model,
                                 Hyperparameters *hyperparameters, Error *error);

#endif
