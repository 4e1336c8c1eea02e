/* Candidates, as parts that any thread can read any number of times. */
#ifndef BGO_SEARCH_POOL_H
#define BGO_SEARCH_POOL_H

#include "data/filter.h"
#include "schema/schema.h"
#include "search/ranking.h"

typedef struct {
    size_t count;
    const double *points;
    const uint64_t *ids; /* of two candidates that are the same, the lower id is kept */
} PoolPart;

typedef struct Scan Scan;

/* Each kind of pool's own struct begins with this. */
typedef struct Pool {
    Axes axes;
    size_t part_count;
    size_t size; /* at most */
    PoolPart (*read)(const struct Pool *pool, size_t index, Scratch *scratch);

    /* For a pool with no parts to read: the best that it can find under the scan's rules. */
    Ranking (*optimise)(const Scan *scan);

    size_t results_before_model; /* if it should be explored for longer than usual */
} Pool;

typedef struct {
    Pool base;
    const double *points;
    const uint64_t *ids;
} MemoryPool;

/* Borrows its arrays. With no ids, each candidate's is its index. */
MemoryPool memory_pool(Axes axes, const double *points, const uint64_t *ids, size_t count);

typedef struct {
    Pool base;
    const Sheet *sheet;
    const Schema *schema;
    const Filter *where;
} SheetPool;

/* The sheet's rows that pass the filter, with their RowIds. */
SheetPool sheet_pool(const Sheet *sheet, const Schema *schema, const Filter *where);

#endif
