/* Endless sequences of points that fill the unit cube. */
#ifndef BGO_SPACE_CUBE_H
#define BGO_SPACE_CUBE_H

#include <stddef.h>
#include <stdint.h>

typedef enum { CUBE_SOBOL, CUBE_LHS, CUBE_RANDOM } CubeMethod;

enum { MOST_SOBOL_DIMENSIONS = 40 };

typedef struct Cube Cube;

/* With CUBE_LHS, each run of `count` points is one Latin hypercube. */
Cube *cube_new(CubeMethod method, size_t dimensions, size_t count, uint64_t seed);
void cube_free(Cube *cube);

void cube_next(Cube *cube, double *point);

#endif
