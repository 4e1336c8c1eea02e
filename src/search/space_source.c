#include "search/space_source.h"

#include <stdlib.h>

#include "schema/features.h"
#include "search/continuous_pool.h"
#include "space/grid.h"

/* A grid is scored whole if it has no more rows or cells than this, and is quick to list. */
enum { MOST_LISTED = 100000, MOST_LISTED_CELLS = 2000000, LISTING_EFFORT = 2000000 };

struct SpaceSource {
    const Space *space;
    size_t *parameters;
    SpaceEncoder encoder;
    Stock stock; /* every candidate's row, by its id */
    double *points;
    MemoryPool listed;
    ContinuousPool *continuous;
};

SpaceSource *space_source_open(const Space *space, Error *error)
{
    return space_check_feasible(space, error)
               ? duplicate(&(SpaceSource){.space = space}, 1, sizeof(SpaceSource))
               : NULL;
}

void space_source_free(SpaceSource *source)
{
    if (!source)
        return;
    continuous_pool_free(source->continuous);
    stock_release(&source->stock);
    free(source->parameters);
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
    walk_release(&walk);
    return whole;
}

const Pool *space_source_pool(SpaceSource *source, const Domain *domain, const Samples *samples,
                              uint64_t seed, Error *error)
{
    source->parameters = space_bind(source->space, domain, error);
    if (!source->parameters)
        return NULL;
    source->encoder = (SpaceEncoder){source->space, domain, source->parameters};
    source->stock.width = source->space->count;
    if (list_if_small(source->space, &source->stock)) {
        source->points = space_encoder_points(&source->encoder, &source->stock, 0);
        source->listed = memory_pool(domain->axes, source->points, NULL, source->stock.count);
        return &source->listed.base;
    }
    source->continuous = continuous_pool_new(
        &source->encoder, samples, hash_add(hash_add(1, seed), samples->count), &source->stock);
    return continuous_pool_pool(source->continuous);
}

void space_source_cells(const SpaceSource *source, uint64_t id, Buffer *cells)
{
    const Value *row = stock_row(&source->stock, id);
    for (size_t i = 0; i < source->space->count; i++) {
        Numeral numeral;
        cells[i].length = 0;
        buffer_add(&cells[i], parameter_text(space_parameter(source->space, i), row[i], &numeral));
    }
}
