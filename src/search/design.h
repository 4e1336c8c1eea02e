/* A space-filling first design, for when there is nothing to model yet. */
#ifndef BGO_SEARCH_DESIGN_H
#define BGO_SEARCH_DESIGN_H

#include "data/samples.h"
#include "search/ranking.h"
#include "space/balance.h"

/* Reorders a random ranking so that its first `wanted` rows, with the samples, are balanced and
 * nearly orthogonal. */
void design_arrange(Ranking *ranking, size_t wanted, const Samples *samples);

#endif
