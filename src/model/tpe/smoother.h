/* TPE's mean and standard deviation. Each row's kernel carries its result, and one flat component
 * carries the overall mean and spread; the posterior is the mean and spread of that mixture
 * (Nadaraya 1964, Watson 1964). Bandwidths are chosen by leaving one row out. */
#ifndef BGO_MODEL_TPE_SMOOTHER_H
#define BGO_MODEL_TPE_SMOOTHER_H

#include "model/tpe/parzen.h"

typedef struct {
    Kernel kernel;
    size_t count;
    double *points, *values;
    double noise;
} Smoother;

typedef struct {
    Kernel kernel; /* its length scales are the bandwidths */
    double noise;  /* the variance of a measurement */
} Tuning;

Tuning smoother_tune(const Dataset *data, Scratch *scratch);

/* Copies the data, and takes over the kernel. */
Smoother smoother_new(const Dataset *data, Tuning tuning);
void smoother_release(Smoother *smoother);

void smoother_predict(const Smoother *smoother, const Panel *block, double *mean, double *std);

/* As a model's `leave_out`. */
void smoother_leave_out(const Smoother *smoother, const size_t *starts, size_t count,
                        Scratch *scratch, double *mean, double *std);

#endif
