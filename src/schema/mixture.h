/* Settings with a fixed sum, as the parts of a mixture have. */
#ifndef BGO_SCHEMA_MIXTURE_H
#define BGO_SCHEMA_MIXTURE_H

#include "schema/schema.h"

/* Whether a constraint is such a sum. */
bool is_mixture(const Constraint *constraint);

/* Whether a row misses the sum by more than weighing and rounding would. */
bool mixture_is_missed(const Constraint *mixture, const Value *row, double *sum);

/* Fails if a sample misses a sum that most samples keep, and that the space asks for or that
 * neighbouring columns have in every candidate. */
bool mixtures_validate(const Schema *schema, Error *error);

#endif
