#include "search/pool.h"

#include "base/vector.h"

static PoolPart read_memory(const Pool *pool, size_t index, Scratch *scratch)
{
    const MemoryPool *memory = (const MemoryPool *)pool;
    const size_t start = index * BLOCK;
    const size_t count = MIN(pool->size - start, BLOCK);
    uint64_t *ids = scratch_take(scratch, count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = memory->ids ? memory->ids[start + i] : start + i;
    return (PoolPart){count, memory->points + start * pool->axes.count, ids};
}

MemoryPool memory_pool(Axes axes, const double *points, const uint64_t *ids, size_t count)
{
    return (MemoryPool){
        {.axes = axes, .part_count = divide_up(count, BLOCK), .size = count, .read = read_memory},
        points,
        ids};
}

static PoolPart read_sheet(const Pool *pool, size_t index, Scratch *scratch)
{
    const SheetPool *source = (const SheetPool *)pool;
    const Rows rows = table_rows(source->sheet->table, index, scratch);
    double *points = scratch_take(scratch, rows.count * pool->axes.count, sizeof *points);
    uint64_t *ids = scratch_take(scratch, rows.count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const Value *row = rows_at(&rows, i);
        if (!sheet_has(source->sheet, row) ||
            (source->where->count && filter_test(source->where, row) != TRUTH_TRUE))
            continue;
        schema_encode(source->schema, CANDIDATES, row, points + count * pool->axes.count);
        ids[count++] = rows.ids[i];
    }
    return (PoolPart){count, points, ids};
}

SheetPool sheet_pool(const Sheet *sheet, const Schema *schema, const Filter *where)
{
    return (SheetPool){{.axes = schema->axes,
                        .part_count = sheet->table->part_count,
                        .size = sheet->row_count,
                        .read = read_sheet},
                       sheet,
                       schema,
                       where};
}
