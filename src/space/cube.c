#include "space/cube.h"

#include <gsl/gsl_qrng.h>
#include <stdlib.h>

#include "base/memory.h"
#include "space/balance.h"

enum { SOBOL_DIMENSIONS = 40, SMALL_HYPERCUBE = 256 /* cells */, TRIES = 6 };

struct Cube {
    const Space *space;
    size_t count, drawn;
    gsl_rng *random;
    gsl_qrng *sobol;
    size_t dimensions[SOBOL_DIMENSIONS]; /* of Sobol's, for each parameter */
    uint32_t shifts[SOBOL_DIMENSIONS];
    double *latin; /* for each parameter, `count` positions */
};

/* Two dimensions that start in the same halves would confound two factors, however they are
 * shifted, so the later one is left out. */
static size_t list_distinct(const uint64_t *halves, size_t *dimensions)
{
    size_t kept = 0;
    for (size_t i = 0; i < SOBOL_DIMENSIONS; i++) {
        size_t twin = 0;
        while (halves[twin] != halves[i])
            twin++;
        if (twin == i)
            dimensions[kept++] = i;
    }
    return kept;
}

/* Stops once it has the first `wanted`. The points at powers of two decide the halves of the rest.
 */
static size_t list_sobol_dimensions(size_t count, size_t wanted, size_t *dimensions)
{
    uint64_t halves[SOBOL_DIMENSIONS] = {0};
    gsl_qrng *sobol = allocated(gsl_qrng_alloc(gsl_qrng_sobol, SOBOL_DIMENSIONS));
    size_t kept = list_distinct(halves, dimensions);
    for (size_t drawn = 0, run = 1;
         2 * run <= count && (kept < wanted || dimensions[wanted - 1] >= wanted); run *= 2) {
        double point[SOBOL_DIMENSIONS] = {0};
        for (; drawn < run; drawn++)
            gsl_qrng_get(sobol, point);
        for (size_t i = 0; i < SOBOL_DIMENSIONS; i++)
            halves[i] = 2 * halves[i] + (point[i] >= 0.5);
        kept = list_distinct(halves, dimensions);
    }
    gsl_qrng_free(sobol);
    return kept;
}

size_t cube_sobol_width(size_t count)
{
    size_t dimensions[SOBOL_DIMENSIONS];
    return list_sobol_dimensions(count, SOBOL_DIMENSIONS, dimensions);
}

Cube *cube_new(CubeMethod method, const Space *space, size_t count, uint64_t seed)
{
    Cube *cube = allocate(1, sizeof *cube);
    *cube = (Cube){.space = space, .count = count, .random = random_new(seed)};
    if ((method == CUBE_SOBOL || (method == CUBE_BALANCED && count >= LARGE_DESIGN)) &&
        space->count <= list_sobol_dimensions(count, space->count, cube->dimensions)) {
        const size_t width = cube->dimensions[space->count - 1] + 1;
        cube->sobol = allocated(gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)width));
        for (size_t i = 0; i < space->count; i++)
            cube->shifts[i] = (uint32_t)gsl_rng_get(cube->random);
    } else if (method != CUBE_RANDOM) {
        cube->latin = allocate(space->count * count, sizeof(double));
    }
    return cube;
}

void cube_free(Cube *cube)
{
    if (!cube)
        return;
    gsl_rng_free(cube->random);
    gsl_qrng_free(cube->sobol);
    free(cube->latin);
    free(cube);
}

/* GSL leaves out the origin, without which no run of 2^k points is balanced. A random digital
 * shift keeps that balance. */
static void next_sobol(const Cube *cube, double *point)
{
    double plain[SOBOL_DIMENSIONS] = {0};
    if (cube->drawn)
        gsl_qrng_get(cube->sobol, plain);
    for (size_t i = 0; i < cube->space->count; i++)
        point[i] =
            (((uint32_t)(plain[cube->dimensions[i]] * 0x1p32) ^ cube->shifts[i]) + 0.5) * 0x1p-32;
}

/* What must be independent is the levels that the positions stand for. */
static double balance_latin(const Cube *cube, double *latin)
{
    const size_t width = cube->space->count;
    double *points = allocate(cube->count * width, sizeof *points);
    for (size_t k = 0; k < width; k++) {
        const Parameter *parameter = space_parameter(cube->space, k);
        const Interval reach = parameter->reach;
        for (size_t i = 0; i < cube->count; i++)
            points[i * width + k] = parameter_coordinate(
                parameter, parameter_at(parameter, latin[k * cube->count + i], reach, reach));
    }
    Cloud cloud = cloud_new(points, cube->count, width);
    const double dependence = balance_columns(&cloud, cube->random, latin);
    cloud_release(&cloud);
    free(points);
    return dependence;
}

/* A column's points lie alike in their strata, so its levels are as equally common as can be. */
static void shuffle_latin(const Cube *cube, uint64_t offset_seed, double *latin)
{
    size_t *strata = allocate(cube->count, sizeof *strata);
    for (size_t k = 0; k < cube->space->count; k++) {
        random_permutation(cube->random, strata, cube->count);
        const double offset = hash_uniform(hash_add(offset_seed, k));
        for (size_t i = 0; i < cube->count; i++)
            latin[k * cube->count + i] = ((double)strata[i] + offset) / (double)cube->count;
    }
    free(strata);
}

/* Only the first hypercube is balanced. A small one gets several tries, since swaps can stall. */
static void fill_latin(const Cube *cube)
{
    const uint64_t offset_seed = hash_add(0, gsl_rng_get(cube->random));
    if (cube->drawn || cube->count >= LARGE_DESIGN) {
        shuffle_latin(cube, offset_seed, cube->latin);
        return;
    }
    const size_t cells = cube->count * cube->space->count;
    double *latin = allocate(cells, sizeof *latin);
    double least = HUGE_VAL;
    for (size_t tries = cells <= SMALL_HYPERCUBE ? TRIES : 1; tries; tries--) {
        shuffle_latin(cube, offset_seed, latin);
        const double dependence = balance_latin(cube, latin);
        if (dependence < least)
            memcpy(cube->latin, latin, cells * sizeof *latin);
        least = fmin(least, dependence);
    }
    free(latin);
}

void cube_next(Cube *cube, double *point)
{
    const size_t row = cube->drawn % cube->count;
    if (cube->latin && row == 0)
        fill_latin(cube);
    if (cube->sobol)
        next_sobol(cube, point);
    else
        for (size_t i = 0; i < cube->space->count; i++)
            point[i] = cube->latin ? cube->latin[i * cube->count + row]
                                   : gsl_rng_uniform_pos(cube->random);
    cube->drawn++;
}
