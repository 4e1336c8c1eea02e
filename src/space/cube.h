/* Endless sequences of points that fill the unit cube, with a coordinate for each parameter. */
#ifndef BGO_SPACE_CUBE_H
#define BGO_SPACE_CUBE_H

#include <gsl/gsl_qrng.h>

#include "base/random.h"
#include "space/space.h"

enum { SOBOL_DIMENSIONS = 40 };

typedef enum {
    CUBE_BALANCED, /* Sobol's for a large design that it suits, and otherwise a Latin hypercube */
    CUBE_SOBOL,
    CUBE_LHS,
    CUBE_RANDOM
} CubeMethod;

typedef struct {
    const Space *space;
    size_t count, drawn;
    gsl_rng *random;
    gsl_qrng *sobol;
    uint32_t dimensions[SOBOL_DIMENSIONS], shifts[SOBOL_DIMENSIONS]; /* for each parameter */
    double *latin;                                                   /* `count` points */
} Cube;

/* How many of Sobol's dimensions its first `count` points can tell apart. */
size_t cube_sobol_width(size_t count);

/* With CUBE_LHS, each run of `count` points is one Latin hypercube. CUBE_SOBOL needs a space that
 * is no wider than cube_sobol_width. */
Cube cube_new(CubeMethod method, const Space *space, size_t count, uint64_t seed);
void cube_release(Cube *cube);

void cube_next(Cube *cube, double *point);

#endif
