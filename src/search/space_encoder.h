/* A space as the models see it: from rows to points and back. */
#ifndef BGO_SEARCH_SPACE_ENCODER_H
#define BGO_SEARCH_SPACE_ENCODER_H

#include "base/random.h"
#include "schema/schema.h"
#include "space/draw.h"

typedef struct {
    const Space *space;
    const Schema *schema;
} SpaceEncoder;

static inline void space_encoder_encode(const SpaceEncoder *encoder, const Value *row,
                                        double *point)
{
    schema_encode(encoder->schema, CANDIDATES, row, point);
}

/* The points of a stock's rows from `first` on, in an allocated array. */
double *space_encoder_points(const SpaceEncoder *encoder, const Stock *stock, size_t first);

/* Each parameter's position nearest to a point, or a random one where the point is inactive or has
 * a label that is no choice. */
void space_encoder_locate(const SpaceEncoder *encoder, const double *point, gsl_rng *random,
                          double *positions);

#endif
