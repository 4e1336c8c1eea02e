/* Synthetic results at random settings, for tests of what models say. */
#ifndef BGO_TESTS_MADE_UP_H
#define BGO_TESTS_MADE_UP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t rows, width; /* the columns are x0, x1 ... between 0 and 1, and then y */
    size_t replicates;  /* of each row; 0 is 1 */
    double (*response)(const double *x);
    double noise;
    uint64_t seed;
} MadeUp;

void make_up(const char *path, MadeUp recipe);

/* A smooth response of two columns. */
double wave(const double *x);

#endif
