/* What only the tree-structured Parzen estimator can do. */
#ifndef BGO_MODEL_TPE_TPE_H
#define BGO_MODEL_TPE_TPE_H

#include "base/random.h"
#include "model/model.h"

/* Draws a point from l(x). An axis is NaN where the draw is uniform, since only the caller knows
 * all that a parameter can be. */
void tpe_draw(const Model *model, gsl_rng *random, double *point);

#endif
