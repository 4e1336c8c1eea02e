/* Upper bounds on a Gaussian process's mean and standard deviation, at a small part of the cost of
 * the values: one single-precision kernel row for each point, and no matrix product. */
#ifndef BGO_MODEL_GP_BOUNDS_H
#define BGO_MODEL_GP_BOUNDS_H

#include "model/gp/gp.h"

/* NULL if the kernel has a term that these bounds do not allow for. */
GpBounds *gp_bounds_new(const Gp *gp);
void gp_bounds_free(GpBounds *bounds);

/* Takes in the pending points that have been added. */
void gp_bounds_update(GpBounds *bounds);

void gp_bounds_at(const GpBounds *bounds, const double *points, size_t count, Scratch *scratch,
                  Posterior *posterior);

#endif
