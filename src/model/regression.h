/* The part of either model that posteriors a result, with its hyperparameters in the open, so that
 * they can be stored, or chosen on some rows and used on others. TPE's part is its smoother. */
#ifndef BGO_MODEL_REGRESSION_H
#define BGO_MODEL_REGRESSION_H

#include "model/gp/gp.h"
#include "model/outcome_model.h"

/* The caller releases the kernel. */
Hyperparameters regression_fit(const Dataset *data, const ModelSettings *settings,
                               const Runtime *runtime);

/* Those of a response that was fitted as NEITHER_IS_BETTER, and so has no scatter. */
Hyperparameters regression_hyperparameters(const OutcomeModel *outcome_model,
                                           const Runtime *runtime);

/* Copies all that it is given. The model predicts `mean` and `std`, and need do nothing else. */
Model *regression_new(const ModelType *type, const Dataset *data,
                      const Hyperparameters *hyperparameters, const Runtime *runtime, Error *error);

/* For a model from regression_new: the posterior for each of `count` groups of replicates from all
 * the other rows. Group i is rows starts[i] to starts[i + 1] - 1. */
void regression_leave_out(const Model *model, const size_t *starts, size_t count,
                          const Runtime *runtime, double *mean, double *std);

/* Any model's means alone at up to BLOCK points, which costs a Gaussian process far less. */
void regression_means(const Model *model, const double *points, size_t count, Scratch *scratch,
                      double *mean);

#endif
