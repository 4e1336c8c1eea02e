/* The candidates of a space that is too large to list: a sample of it, which each scan extends
 * with rows from where the scores are best. */
#ifndef BGO_SEARCH_CONTINUOUS_POOL_H
#define BGO_SEARCH_CONTINUOUS_POOL_H

#include "data/samples.h"
#include "search/pool.h"
#include "space/draw.h"

/* The points of a stock's rows from `first` on, in an allocated array. */
double *encode_stock(const Schema *schema, const Stock *stock, size_t first);

/* A candidate's id is its index in the stock, which grows. All the arguments are borrowed. */
Pool *continuous_pool_new(const Schema *schema, const Samples *samples, uint64_t seed,
                          Stock *stock);
void continuous_pool_free(Pool *pool);

#endif
