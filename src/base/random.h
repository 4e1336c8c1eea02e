/* Seeded random numbers. GSL's distributions stay behind this header, because theirs declares a
 * CBLAS that clashes with OpenBLAS's. */
#ifndef BGO_BASE_RANDOM_H
#define BGO_BASE_RANDOM_H

#include <gsl/gsl_rng.h>
#include <stdint.h>

/* Free it with gsl_rng_free. */
gsl_rng *random_new(uint64_t seed);

double random_normal(gsl_rng *random);

/* Fills the array with 0 to count - 1, in random order. */
void random_permutation(gsl_rng *random, size_t *order, size_t count);

#endif
