/* A Gaussian process's log marginal likelihood and its gradient. */
#ifndef BGO_MODEL_GP_LIKELIHOOD_H
#define BGO_MODEL_GP_LIKELIHOOD_H

#include "model/gp/gp.h"

/* After one entry for the log of each length scale, a gradient has these. */
typedef enum {
    BY_LOG_JOINT,
    BY_LOG_ADDITIVE,
    BY_LOG_NOISE,
    BY_LOG_SCATTER,
    BY_MEAN,
    FURTHER_PARAMETERS
} FurtherParameter;

/* Rasmussen and Williams (2006), equations 5.8 and 5.9. Returns -inf if K is singular. `inputs`
 * holds the dataset's points. The runtime's first scratch is used. */
double log_likelihood(const Dataset *data, const Panel *inputs,
                      const Hyperparameters *hyperparameters, const Runtime *runtime,
                      double *gradient);

#endif
