#include "space/cube.h"

#include <gsl/gsl_qrng.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"

struct Cube {
    size_t dimensions, count, drawn;
    gsl_rng *random;
    gsl_qrng *sobol;
    uint32_t *shifts; /* of each of Sobol's coordinates */
    size_t *strata;   /* of a hypercube: for each dimension, `count` of them */
};

Cube *cube_new(CubeMethod method, size_t dimensions, size_t count, uint64_t seed)
{
    Cube *cube = allocate(1, sizeof *cube);
    *cube = (Cube){.dimensions = dimensions, .count = count, .random = random_new(seed)};
    if (method == CUBE_LHS)
        cube->strata = allocate(dimensions * count, sizeof(size_t));
    if (method == CUBE_SOBOL) {
        cube->sobol = allocated(gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)dimensions));
        cube->shifts = allocate(dimensions, sizeof(uint32_t));
        for (size_t i = 0; i < dimensions; i++)
            cube->shifts[i] = (uint32_t)gsl_rng_get(cube->random);
    }
    return cube;
}

void cube_free(Cube *cube)
{
    if (!cube)
        return;
    gsl_rng_free(cube->random);
    gsl_qrng_free(cube->sobol);
    free(cube->shifts);
    free(cube->strata);
    free(cube);
}

/* GSL leaves out the origin, without which no run of 2^k points is balanced. A random digital
 * shift keeps that balance. */
static void next_sobol(const Cube *cube, double *point)
{
    memset(point, 0, cube->dimensions * sizeof *point);
    if (cube->drawn)
        gsl_qrng_get(cube->sobol, point);
    for (size_t i = 0; i < cube->dimensions; i++)
        point[i] = (((uint32_t)(point[i] * 0x1p32) ^ cube->shifts[i]) + 0.5) * 0x1p-32;
}

static void next_latin(const Cube *cube, double *point)
{
    const size_t row = cube->drawn % cube->count;
    for (size_t i = 0; i < cube->dimensions; i++) {
        size_t *strata = cube->strata + i * cube->count;
        if (row == 0)
            random_permutation(cube->random, strata, cube->count);
        point[i] = ((double)strata[row] + gsl_rng_uniform_pos(cube->random)) / (double)cube->count;
    }
}

void cube_next(Cube *cube, double *point)
{
    if (cube->sobol)
        next_sobol(cube, point);
    else if (cube->strata)
        next_latin(cube, point);
    else
        for (size_t i = 0; i < cube->dimensions; i++)
            point[i] = gsl_rng_uniform_pos(cube->random);
    cube->drawn++;
}
