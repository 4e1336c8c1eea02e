#include "search/problem.h"

#include "search/continuous_pool.h"
#include "space/grid.h"

/* A grid is scored whole if it has no more rows or cells than this, and is quick to list. */
enum { MOST_LISTED = 100000, MOST_LISTED_CELLS = 2000000, LISTING_EFFORT = 2000000 };

/* What a problem points into. */
typedef struct {
    Problem problem;
    SheetPool sheet_pool;
    MemoryPool listed;
    Pool *continuous;
    double *points; /* of `listed` */
    size_t *axes;   /* of `same` */
} Storage;

static bool find_same(const Study *study, Names same, Storage *storage, Error *error)
{
    for (size_t i = 0; i < same.count; i++) {
        size_t place = 0;
        if (!table_column(study->sample_table, same.items[i], &place, error))
            return false;
        const Column *column = schema_column_at(&study->schema, SAMPLES, place);
        if (column->role != ROLE_SETTING)
            return FAIL(error, STATUS_USAGE, "--same: \"%s\" is not a feature that varies",
                        same.items[i]);
        if (column_is_feature(column))
            storage->axes[storage->problem.same.count++] = column->axis;
    }
    return true;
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

static const Pool *open_pool(Study *study, uint64_t seed, Storage *storage, Error *error)
{
    const Schema *schema = &study->schema;
    if (!study->space) {
        storage->sheet_pool = sheet_pool(&study->candidate_sheet, schema, &study->where);
        return &storage->sheet_pool.base;
    }
    if (!space_check_feasible(study->space, error))
        return NULL;
    if (list_if_small(study->space, &study->stock)) {
        storage->points = encode_stock(schema, &study->stock, 0);
        storage->listed = memory_pool(schema->axes, storage->points, NULL, study->stock.count);
        return &storage->listed.base;
    }
    storage->continuous = continuous_pool_new(
        schema, &study->samples, hash_add(hash_add(1, seed), study->samples.count), &study->stock);
    return storage->continuous;
}

Problem *problem_open(Study *study, Names same, uint64_t seed, Error *error)
{
    Storage *storage = allocate(1, sizeof *storage);
    Problem *problem = &storage->problem;
    storage->axes = allocate(same.count, sizeof(size_t));
    *problem = (Problem){.goals = &study->goals,
                         .samples = &study->samples,
                         .pool = open_pool(study, seed, storage, error),
                         .same = {storage->axes, 0, NULL},
                         .nominal = &study->nominal};
    if (problem->pool && find_same(study, same, storage, error))
        return problem;
    problem_free(problem);
    return NULL;
}

void problem_free(Problem *problem)
{
    Storage *storage = (Storage *)problem;
    if (!storage)
        return;
    continuous_pool_free(storage->continuous);
    free(storage->axes);
    free(storage->points);
    free(storage);
}

Coverage problem_coverage(const Problem *problem, Scratch *scratch)
{
    Coverage coverage = {0};
    const Pool *pool = problem->pool;
    const size_t total = problem->samples->count + problem->nominal->count;
    PointSet *tried = point_set_new(pool->axes, total);
    SampleState *states = allocate(total, sizeof *states);
    for (size_t i = 0; i < total; i++) {
        const Samples *samples = i < problem->samples->count ? problem->samples : problem->nominal;
        const size_t index = samples == problem->samples ? i : i - problem->samples->count;
        states[point_set_count(tried)] = samples->items[index].state;
        point_set_add(tried, samples_point(samples, index));
    }
    const size_t depth = scratch->depth;
    for (size_t index = 0; index < pool->part_count; index++) {
        const PoolPart part = pool->read(pool, index, scratch);
        coverage.candidates += part.count;
        for (size_t i = 0; i < part.count; i++) {
            const size_t found = point_set_find(tried, part.points + i * pool->axes.count);
            if (found != NOT_FOUND)
                coverage.states[states[found]]++;
        }
        scratch->depth = depth;
    }
    point_set_free(tried);
    free(states);
    return coverage;
}
