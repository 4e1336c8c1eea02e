/* A space as the models see it: from rows to points and back. */
#ifndef BGO_SEARCH_TERRAIN_H
#define BGO_SEARCH_TERRAIN_H

#include "base/random.h"
#include "parameter/draw.h"
#include "space/domain.h"

typedef struct {
    const Space *space;
    const Domain *domain;
    const size_t *parameters; /* each feature's */
} Terrain;

static inline void terrain_encode(const Terrain *terrain, const Value *row, double *point)
{
    domain_encode(terrain->domain, terrain->parameters, row, point);
}

/* The points of a stock's rows from `first` on, in an allocated array. */
double *terrain_points(const Terrain *terrain, const Stock *stock, size_t first);

/* Each parameter's position nearest to a point, or a random one where the point is inactive or has
 * a label that is no choice. */
void terrain_locate(const Terrain *terrain, const double *point, gsl_rng *random,
                    double *positions);

#endif
