#include "search/space_source.h"

#include <stdlib.h>

#include "search/continuous_pool.h"
#include "space/grid.h"

/* A grid is scored whole if it has no more rows or cells than this, and is quick to list. */
enum { MOST_LISTED = 100000, MOST_LISTED_CELLS = 2000000, LISTING_EFFORT = 2000000 };

struct SpaceSource {
    SpaceEncoder encoder;
    double *points;
    MemoryPool listed;
    ContinuousPool *continuous;
};

void space_source_free(SpaceSource *source)
{
    if (!source)
        return;
    continuous_pool_free(source->continuous);
    free(source->points);
    free(source);
}

static bool list_if_small(const Space *space, Stock *stock)
{
    const size_t most = MIN(MOST_LISTED, MOST_LISTED_CELLS / space->count);
    if (grid_obstacle(space) != NOT_FOUND || !(grid_count(space, most + 1, LISTING_EFFORT) <= most))
        return false;
    Walk walk = walk_new(space, LISTING_EFFORT);
    while (walk_next(&walk))
        stock_add(stock, walk.row);
    const bool whole = walk.effort > 0;
    stock->count = whole ? stock->count : 0;
    return whole;
}

SpaceSource *space_source_open(const Schema *schema, const Samples *samples, uint64_t seed,
                               Stock *stock, Error *error)
{
    if (!space_check_feasible(schema->space, error))
        return NULL;
    SpaceSource *source = allocate(1, sizeof *source);
    *source = (SpaceSource){.encoder = {schema->space, schema}};
    if (list_if_small(schema->space, stock)) {
        source->points = space_encoder_points(&source->encoder, stock, 0);
        source->listed = memory_pool(schema->axes, source->points, NULL, stock->count);
    } else {
        source->continuous = continuous_pool_new(
            &source->encoder, samples, hash_add(hash_add(1, seed), samples->count), stock);
    }
    return source;
}

const Pool *space_source_pool(const SpaceSource *source)
{
    return source->continuous ? continuous_pool_pool(source->continuous) : &source->listed.base;
}
