/* Chooses a Gaussian process's hyperparameters, by maximum a posteriori. */
#ifndef BGO_MODEL_GP_FIT_H
#define BGO_MODEL_GP_FIT_H

#include "model/gp/gp.h"

/* The caller releases the fitted kernel, also after a failure. */

bool gp_fit(Hyperparameters *fitted, const Dataset *data, const ModelSettings *settings,
            const Runtime *runtime, Error *error);

/* For a classifier's latent function. With no data, gives the medians of the priors. */
bool gp_fit_latent(Hyperparameters *fitted, const Dataset *data, KernelShape shape, double mean,
                   const Runtime *runtime, Error *error);

#endif
