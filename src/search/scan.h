/* One pass over a pool on all cores, keeping its best candidates. Those whose upper bound cannot
 * reach the ranking are never predicted in full, and the result is the same as if they were. */
#ifndef BGO_SEARCH_SCAN_H
#define BGO_SEARCH_SCAN_H

#include "acquire/acquisition.h"
#include "search/pool.h"
#include "search/ranking.h"
#include "space/point_set.h"

/* An entry's details are these for each outcome, in the outcome's units. */
typedef enum { DETAIL_MEAN, DETAIL_STD, DETAILS_PER_OUTCOME } Detail;

typedef struct {
    const Pool *pool;
    const Scorer *scorer;  /* NULL to give every candidate the same key */
    const PointSet *taken; /* candidates to leave out */
    size_t wanted;
    uint64_t seed;
    bool scatter; /* draw in proportion to exp(key), without replacement, in place of the top */
} Scan;

size_t scan_detail_count(const Scorer *scorer);

/* The ranking is settled. The caller releases it, also after a failure. */
bool scan_run(const Scan *scan, const Runtime *runtime, Ranking *ranking, Error *error);

#endif
