#include "space/cube.h"

#include "base/memory.h"
#include "space/balance.h"

enum { SMALL_HYPERCUBE = 256 /* cells */, TRIES = 6 };

/* Two of Sobol's dimensions that start in the same halves would confound two factors, however they
 * are shifted. From this many points on, each differs from all that come before it. */
static const size_t distinct_from[SOBOL_DIMENSIONS] = {
    1,  4,  8,  16, 16, 8,  32, 16, 32, 32, 64, 32, 32,  16,  32,  32,   64,  64,   64,  32,
    64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 128, 256, 512, 2048, 256, 1024, 128, 512};

size_t cube_sobol_width(size_t count)
{
    size_t width = 0;
    for (size_t i = 0; i < SOBOL_DIMENSIONS; i++)
        width += distinct_from[i] <= count;
    return width;
}

Cube cube_new(CubeMethod method, const Space *space, size_t count, uint64_t seed)
{
    Cube cube = {.space = space, .count = count, .random = random_new(seed)};
    if ((method == CUBE_SOBOL || (method == CUBE_BALANCED && count >= LARGE_DESIGN)) &&
        space->count <= cube_sobol_width(count)) {
        unsigned used = 0;
        for (size_t i = 0; i < space->count; i++) {
            while (distinct_from[used] > count)
                used++;
            cube.dimensions[i] = used++;
            cube.shifts[i] = (uint32_t)gsl_rng_get(cube.random);
        }
        cube.sobol = allocated(gsl_qrng_alloc(gsl_qrng_sobol, used));
    } else if (method != CUBE_RANDOM) {
        cube.latin = allocate(space->count * count, sizeof(double));
    }
    return cube;
}

void cube_release(Cube *cube)
{
    gsl_rng_free(cube->random);
    gsl_qrng_free(cube->sobol);
    free(cube->latin);
}

/* A column's points lie alike in their strata, so its levels are as equally common as can be. */
static void shuffle_latin(const Cube *cube, uint64_t offset_seed, double *latin)
{
    const size_t width = cube->space->count;
    size_t *strata = allocate(cube->count, sizeof *strata);
    for (size_t k = 0; k < width; k++) {
        random_permutation(cube->random, strata, cube->count);
        const double offset = hash_uniform(hash_add(offset_seed, k));
        for (size_t i = 0; i < cube->count; i++)
            latin[i * width + k] = ((double)strata[i] + offset) / (double)cube->count;
    }
    free(strata);
}

/* What must be independent is the levels that the positions stand for. */
static double balance_latin(const Cube *cube, double *latin)
{
    const size_t width = cube->space->count;
    double *points = allocate(cube->count * width, sizeof *points);
    for (size_t i = 0; i < cube->count * width; i++) {
        const Parameter *parameter = space_parameter(cube->space, i % width);
        points[i] = parameter_coordinate(
            parameter, parameter_at(parameter, latin[i], parameter->reach, parameter->reach));
    }
    const Cloud cloud = cloud_new(points, cube->count, width);
    const double dependence = balance_columns(&cloud, cube->random, latin);
    free(cloud.cells);
    free(points);
    return dependence;
}

/* Only the first hypercube is balanced. A small one gets several tries, since swaps can stall. */
static void fill_latin(const Cube *cube)
{
    const uint64_t offset_seed = hash_add(0, gsl_rng_get(cube->random));
    const size_t cells = cube->count * cube->space->count;
    shuffle_latin(cube, offset_seed, cube->latin);
    if (cube->drawn || cube->count >= LARGE_DESIGN)
        return;
    double least = balance_latin(cube, cube->latin);
    for (size_t tries = 1; cells <= SMALL_HYPERCUBE && tries < TRIES; tries++) {
        double other[SMALL_HYPERCUBE];
        shuffle_latin(cube, offset_seed, other);
        const double dependence = balance_latin(cube, other);
        if (dependence < least)
            memcpy(cube->latin, other, cells * sizeof *other);
        least = fmin(least, dependence);
    }
}

/* GSL leaves out Sobol's origin, without which no run of 2^k points is balanced. A random digital
 * shift keeps that balance. */
void cube_next(Cube *cube, double *point)
{
    const size_t width = cube->space->count;
    const size_t row = cube->drawn % cube->count;
    if (cube->latin && row == 0)
        fill_latin(cube);
    if (cube->sobol) {
        double plain[SOBOL_DIMENSIONS] = {0};
        if (cube->drawn)
            gsl_qrng_get(cube->sobol, plain);
        for (size_t i = 0; i < width; i++)
            point[i] = (((uint32_t)(plain[cube->dimensions[i]] * 0x1p32) ^ cube->shifts[i]) + 0.5) *
                       0x1p-32;
    } else {
        for (size_t i = 0; i < width; i++)
            point[i] =
                cube->latin ? cube->latin[row * width + i] : gsl_rng_uniform_pos(cube->random);
    }
    cube->drawn++;
}
