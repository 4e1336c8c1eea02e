/* One pass over a pool on all cores, keeping its best candidates. Those whose upper bound cannot
 * reach the ranking are never predicted in full, and the result is the same as if they were. */
#ifndef BGO_SEARCH_SCAN_H
#define BGO_SEARCH_SCAN_H

#include "acquire/acquisition.h"
#include "data/point_set.h"
#include "search/pool.h"

/* An entry's details, in users' units. A mean and a std for each outcome follow these. */
typedef enum { DETAIL_FEASIBLE, DETAIL_CLASS, DETAIL_PROBABILITY, FIXED_DETAILS } Detail;

static inline size_t detail_mean(size_t outcome)
{
    return FIXED_DETAILS + 2 * outcome;
}

static inline size_t detail_std(size_t outcome)
{
    return detail_mean(outcome) + 1;
}

/* Allows only candidates that agree with a point on some axes; all, if there is no point. */
typedef struct {
    const size_t *axes;
    size_t count;
    const double *point;
} Restriction;

bool restriction_allows(const Restriction *restriction, const double *point);

struct Scan {
    const Pool *pool;
    const Scorer *scorer;  /* NULL to give every candidate the same key */
    const PointSet *taken; /* candidates to leave out */
    const Runtime *runtime;
    Restriction same;
    size_t wanted;
    uint64_t seed;
    bool scatter; /* draw in proportion to exp(key), without replacement, in place of the top */
};

size_t scan_detail_count(const Scorer *scorer);

/* The best `count` of the pool, by a scan or by the pool's own means. It is settled. */
Ranking scan_best(Scan scan, size_t count);

/* Adds the best of another pool to a settled ranking. */
void scan_into(Scan scan, const Pool *pool, Ranking *ranking);

#endif
