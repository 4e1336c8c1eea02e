/* A space-filling first design, for when there is nothing to model yet. */
#ifndef BGO_SEARCH_DESIGN_H
#define BGO_SEARCH_DESIGN_H

#include "data/samples.h"
#include "search/ranking.h"

/* The design is chosen among this many candidates. */
enum { DESIGN_CHOICE = 2048 };

/* Reorders a random ranking so that each of its first `wanted` rows fills the widest gap that the
 * samples and the rows before it leave. */
void design_arrange(Ranking *ranking, size_t wanted, const Samples *samples);

#endif
