/* The places where the optimum may lie, for acquisitions that reason about it. */
#ifndef BGO_ACQUIRE_SUPPORT_H
#define BGO_ACQUIRE_SUPPORT_H

#include "acquire/acquisition.h"

/* The posterior mean at each row of the first outcome's data, as an allocated array. It is -inf
 * where the optimum cannot be: at a row that breaks a limit or is excluded. Fills in
 * each row's conditioned `std`, unless that is NULL. */
double *support_incumbent_means(const ModelList *models, double *std);

/* The joint posterior over the scorer's support and the best of the samples. */
Joint *support_joint(const Scorer *scorer);

#endif
