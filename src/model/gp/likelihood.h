/* A Gaussian process's log marginal likelihood and its gradient. */
#ifndef BGO_MODEL_GP_LIKELIHOOD_H
#define BGO_MODEL_GP_LIKELIHOOD_H

#include "model/gp/gp.h"

/* After the log of each length scale and of each kernel term's variance, a gradient has these. */
typedef enum {
    BY_LOG_NOISE = KERNEL_TERMS,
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
