#include "base/random.h"

#include <gsl/gsl_randist.h>

#include "base/hash.h"
#include "base/memory.h"

gsl_rng *random_new(uint64_t seed)
{
    /* Taus2 is seeded in nanoseconds, where GSL's default takes microseconds. */
    gsl_rng *random = allocated(gsl_rng_alloc(gsl_rng_taus2));
    gsl_rng_set(random, (unsigned long)(hash_add(seed, 0) >> 32));
    return random;
}

double random_normal(gsl_rng *random)
{
    return gsl_ran_gaussian_ziggurat(random, 1);
}

void random_permutation(gsl_rng *random, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    if (count)
        gsl_ran_shuffle(random, order, count, sizeof *order);
}
