/* Designs that are balanced and nearly orthogonal.
 *
 * The distance between two rows is a sum over the columns. Once it is doubly centred, its sum over
 * all pairs of rows says how uneven the columns are (the energy distance), and the sum of its
 * squares says how much they depend on each other (the distance covariance; Székely and Rizzo
 * 2013). For labels the latter is the J2 criterion of orthogonal arrays (Xu 2002). */
#ifndef BGO_SPACE_BALANCE_H
#define BGO_SPACE_BALANCE_H

#include "base/random.h"

/* Designs of this many rows are even enough as they are drawn, and slow to improve. */
enum { LARGE_DESIGN = 512 };

/* A design is chosen among at most this many rows. */
enum { DESIGN_CHOICE = 2048 };

/* Points in whole numbers, a column at a time, so that every machine finds the same design. */
typedef struct {
    size_t count, width;
    int32_t *cells;
    int32_t *weights; /* make every column count about alike */
} Cloud;

/* A coordinate is a number from about 0 to 1, NaN if it is inactive, or a whole number that stands
 * for a label. The points must be in random order. Free the cells, which hold the weights too. */
Cloud cloud_new(const double *points, size_t count, size_t width);

/* Adds to each point's sum its likeness to one of them, which falls from 1 with distance. */
void cloud_add_likeness(const Cloud *cloud, size_t point, double *sums);

/* Swaps cells within each column, to make the columns independent and the rows distinct. The same
 * swaps are made in `companion`, which has a row for each point. Returns a measure of the
 * dependence that is left, which compares between arrangements of the same columns. */
double balance_columns(const Cloud *cloud, gsl_rng *random, double *companion);

/* Picks `wanted` of the first `choice` points. With the points after those, they are to spread as
 * the choice does, weighted by `appeal`. The picks that matter most come first. */
void balance_pick(const Cloud *cloud, size_t choice, const double *appeal, size_t wanted,
                  size_t *picks);

#endif
