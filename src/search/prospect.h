/* The candidates of a space that is too large to list: a sample of it, which each scan extends
 * with rows from where the scores are best. */
#ifndef BGO_SEARCH_PROSPECT_H
#define BGO_SEARCH_PROSPECT_H

#include "search/pool.h"
#include "search/terrain.h"
#include "space/samples.h"

/* How many rows can be asked for. */
enum { MOST_PROSPECTS = 5000 };

typedef struct Prospect Prospect;

/* A candidate's id is its index in the stock, which grows. `known` meets the constraints. All the
 * arguments are borrowed. */
Prospect *prospect_new(const Terrain *terrain, const Samples *samples, const Value *known,
                       uint64_t seed, Stock *stock);
void prospect_free(Prospect *prospect);

const Pool *prospect_pool(const Prospect *prospect);

#endif
