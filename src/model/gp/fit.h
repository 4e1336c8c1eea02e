/* Chooses a Gaussian process's hyperparameters, by maximum a posteriori. */
#ifndef BGO_MODEL_GP_FIT_H
#define BGO_MODEL_GP_FIT_H

#include "model/gp/gp.h"

/* The caller releases the kernel of each result. */

Hyperparameters gp_fit(const Dataset *data, const ModelSettings *settings, const Runtime *runtime);

/* For a classifier's latent function. With no data, gives the medians of the priors. */
Hyperparameters gp_fit_latent(const Dataset *data, KernelShape shape, double mean,
                              const Runtime *runtime);

#endif
