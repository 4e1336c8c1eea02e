/* Candidates, as parts that any thread can read any number of times. */
#ifndef BGO_SEARCH_POOL_H
#define BGO_SEARCH_POOL_H

#include "space/domain.h"
#include "space/filter.h"

typedef struct {
    size_t count;
    const double *points;
    const uint64_t *ids; /* of two candidates that are the same, the lower id is kept */
} PoolPart;

/* Each kind of pool's own struct begins with this. */
typedef struct Pool {
    Axes axes;
    size_t part_count;
    size_t size; /* at most */
    bool (*read)(const struct Pool *pool, size_t index, Scratch *scratch, PoolPart *part,
                 Error *error);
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
    const Domain *domain;
    const size_t *columns;
    const Filter *where;
} SheetPool;

/* The sheet's rows that pass the filter, with their RowIds. `columns` is from domain_bind. */
SheetPool sheet_pool(const Sheet *sheet, const Domain *domain, const size_t *columns,
                     const Filter *where);

#endif
