/* Upper bounds on a Gaussian process's mean and standard deviation, at a small part of the cost of
 * the values: one single-precision kernel row for each point, and no matrix product. */
#ifndef BGO_MODEL_GP_BOUNDS_H
#define BGO_MODEL_GP_BOUNDS_H

#include "model/gp/gp.h"

GpBounds *gp_bounds_new(const Gp *gp);
void gp_bounds_free(GpBounds *gp_bounds);

/* Takes in the pending points that have been added. */
void gp_bounds_update(GpBounds *gp_bounds);

void gp_bounds_bound(const GpBounds *gp_bounds, const double *points, size_t count,
                     Scratch *scratch, Posterior *posterior);

#endif
