#include "table/tuples.h"

static bool restore_row(const Table *table, RowId id, Record *record, Value *row, Error *error)
{
    if (!table_record(table, id, record, error))
        return false;
    for (size_t column = 0; column < table->columns.count; column++)
        if (table->holds_tuples[column] && is_tuple(record_cell(record, column)))
            row[column] = value_of_word(record_cell(record, column));
    return true;
}

/* Copies the part to another spool. */
static bool restore_part(Table *table, size_t part, Spool *spool, Scratch *scratch, Error *error)
{
    Rows rows;
    if (!table_rows(table, part, scratch, &rows, error))
        return false;
    const size_t bytes = rows.stride * sizeof(Value);
    Value *row = scratch_take(scratch, rows.stride, sizeof *row);
    Record record = {0};
    table->parts[part].spooled_at = spool->size;
    bool ok = spool_add(spool, (Text){(const char *)rows.ids, rows.count * sizeof(RowId)}, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        ok = restore_row(table, rows.ids[i], &record, memcpy(row, rows_at(&rows, i), bytes),
                         error) &&
             spool_add(spool, (Text){(const char *)row, bytes}, error);
    record_release(&record);
    return ok;
}

bool tuples_restore(Table *table, Scratch *scratch, Error *error)
{
    bool any = false;
    for (size_t column = 0; column < table->columns.count; column++) {
        any |= table->holds_tuples[column];
        for (size_t i = 0; table->holds_tuples[column] && i < SPELLING_COUNT; i++)
            table->spellings[column].first[i] = NO_ROW;
    }
    if (!any)
        return true;
    const size_t depth = scratch->depth;
    Spool restored = {0};
    bool ok = true;
    for (size_t part = 0; ok && part < table->part_count; part++) {
        ok = restore_part(table, part, &restored, scratch, error);
        scratch->depth = depth;
    }
    spool_release(&table->values);
    table->values = restored;
    return ok;
}
