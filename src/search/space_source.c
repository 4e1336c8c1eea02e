#include "search/space_source.h"

#include <stdlib.h>

#include "parameter/features.h"
#include "parameter/grid.h"
#include "search/prospect.h"

/* A grid is scored whole if it has no more rows or cells than this, and is quick to list. */
enum { MOST_LISTED = 100000, MOST_LISTED_CELLS = 2000000, LISTING_EFFORT = 2000000 };

struct SpaceSource {
    Space *space;
    Value *known; /* a row that meets the constraints */
    size_t *parameters;
    Terrain terrain;
    Stock stock; /* every candidate's row, by its id */
    double *points;
    MemoryPool listed;
    Prospect *prospect;
};

SpaceSource *space_source_open(const SpaceSettings *settings, Names where, Error *error)
{
    SpaceSource *source = allocate(1, sizeof *source);
    source->space = space_read(settings->file, settings->parameters, where, error);
    source->known = source->space ? space_find_row(source->space, error) : NULL;
    if (source->known)
        return source;
    space_source_free(source);
    return NULL;
}

static void release_pool(SpaceSource *source)
{
    prospect_free(source->prospect);
    stock_release(&source->stock);
    free(source->parameters);
    free(source->points);
    *source = (SpaceSource){.space = source->space, .known = source->known};
}

void space_source_free(SpaceSource *source)
{
    if (!source)
        return;
    release_pool(source);
    space_free(source->space);
    free(source->known);
    free(source);
}

Names space_source_names(const SpaceSource *source)
{
    return space_names(source->space);
}

bool space_source_add_features(SpaceSource *source, const Sheet *samples,
                               const ColumnSettings *settings, Names reserved,
                               const Runtime *runtime, Domain *domain, Error *error)
{
    return space_add_features(source->space, samples, settings, reserved, runtime, domain, error);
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
                              uint64_t seed, const Runtime *runtime, Error *error)
{
    (void)runtime;
    release_pool(source);
    source->parameters = space_bind(source->space, domain, error);
    if (!source->parameters)
        return NULL;
    source->terrain = (Terrain){source->space, domain, source->parameters};
    source->stock.width = source->space->count;
    if (list_if_small(source->space, &source->stock)) {
        source->points = terrain_points(&source->terrain, &source->stock, 0);
        source->listed = memory_pool(domain->axes, source->points, NULL, source->stock.count);
        return &source->listed.base;
    }
    source->prospect = prospect_new(&source->terrain, samples, source->known,
                                    hash_add(hash_add(1, seed), samples->count), &source->stock);
    return prospect_pool(source->prospect);
}

void space_source_cells(const SpaceSource *source, uint64_t id, const double *point, Buffer *cells)
{
    (void)point;
    const Value *row = stock_row(&source->stock, id);
    for (size_t i = 0; i < source->space->count; i++) {
        Numeral numeral;
        cells[i].length = 0;
        buffer_add(&cells[i], parameter_text(space_parameter(source->space, i), row[i], &numeral));
    }
}
