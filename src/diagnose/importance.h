/* How much each feature moves a model's mean: the mean squared change when a sample takes that one
 * feature from another sample, which is Jansen's (1999) estimate of the total effect. */
#ifndef BGO_DIAGNOSE_IMPORTANCE_H
#define BGO_DIAGNOSE_IMPORTANCE_H

#include "data/samples.h"
#include "model/model.h"

/* Each feature's share of the total, as an allocated array; all 0 if the model is flat. */
double *importance_of(const Model *model, const Schema *schema, const Samples *samples,
                      const Runtime *runtime);

/* The features' indices, the most important first, as an allocated array. */
size_t *importance_order(const double *shares, size_t count);

#endif
