/* The candidates of a space that is too large to list: a sample of it, which each scan extends
 * with rows from where the scores are best. */
#ifndef BGO_SEARCH_CONTINUOUS_POOL_H
#define BGO_SEARCH_CONTINUOUS_POOL_H

#include "data/samples.h"
#include "search/pool.h"
#include "search/space_encoder.h"

/* How many rows can be asked for. */
enum { MOST_CONTINUOUS_ROWS = 5000 };

typedef struct ContinuousPool ContinuousPool;

/* A candidate's id is its index in the stock, which grows. All the
 * arguments are borrowed. */
ContinuousPool *continuous_pool_new(const SpaceEncoder *encoder, const Samples *samples,
                                    uint64_t seed, Stock *stock);
void continuous_pool_free(ContinuousPool *continuous);

const Pool *continuous_pool_pool(const ContinuousPool *continuous);

#endif
