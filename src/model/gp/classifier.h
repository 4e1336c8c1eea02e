/* A Gaussian process classifier with a probit link, by expectation propagation (Rasmussen and
 * Williams 2006, section 3.6). The result is a regression on the sites, so it predicts as any. */
#ifndef BGO_MODEL_GP_CLASSIFIER_H
#define BGO_MODEL_GP_CLASSIFIER_H

#include "model/gp/gp.h"

Model *gp_classifier_fit(const Dataset *data, const ModelSettings *settings, const Runtime *runtime,
                         Error *error);

/* At given hyperparameters. */
Model *gp_classifier_new(const Dataset *data, const Hyperparameters *hyperparameters,
                         const Runtime *runtime, Error *error);

#endif
