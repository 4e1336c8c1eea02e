/* Pareto fronts and hypervolume. Points have `width` merits each, and larger is better. */
#ifndef BGO_ACQUIRE_PARETO_H
#define BGO_ACQUIRE_PARETO_H

#include "data/goals.h"

/* Peels fronts until at least `enough` points have a rank. The first front is 0, and all points
 * that are left share the rank after the last. */
void pareto_ranks(const double *merits, size_t count, size_t width, size_t enough, size_t *ranks);

/* Indices into each objective's levels. */
typedef struct {
    uint32_t low[MOST_OBJECTIVES], high[MOST_OBJECTIVES];
} Box;

/* What lies above a reference point and is not dominated, as boxes that do not overlap. */
typedef struct {
    size_t width;
    size_t level_count;
    double
        *levels[MOST_OBJECTIVES]; /* the reference, then each point of the front, then infinity */
    Box *boxes;
    size_t box_count;
    double hypervolume; /* of what is dominated */
} Region;

Region region_new(const double *merits, size_t count, size_t width, const double *reference);
void region_release(Region *region);

/* The indices of the samples that meet every limit and that no other such sample beats, best in
 * the first objective first, as an allocated array. With one objective they tie for best. */
size_t *pareto_samples(const Samples *samples, const Goals *goals, size_t *count);

#endif
