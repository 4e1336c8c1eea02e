#include "table/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_QUOTED = 60 };

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_names_differ(const Table *table, Error *error)
{
    NameList names = names_compose(table->columns);
    char **sorted = names.items;
    qsort(sorted, names.count, sizeof *sorted, compare_names);
    bool ok = true;
    for (size_t i = 1; ok && i < names.count; i++)
        if (*sorted[i] && strcmp(sorted[i - 1], sorted[i]) == 0)
            ok = FAIL(error, STATUS_DATA, "%s: two columns are named \"%s\"; rename one",
                      table->name, sorted[i]);
    name_list_release(&names);
    return ok;
}

static bool read_header(Table *table, Error *error)
{
    const Dialect *dialect = &table->dialect;
    Record *header = &table->header;
    if (!source_read(table->source, dialect->header_start, dialect->header_length, &header->raw,
                     error))
        return false;
    record_split(header, buffer_text(&header->raw), dialect->separator);
    table->width = record_width(header);
    if (table->width > MOST_COLUMNS)
        return FAIL(error, STATUS_DATA, "%s: %zu columns are more than the limit of %d; cut some",
                    table->name, table->width, MOST_COLUMNS);
    table->names = allocate(header->count, sizeof *table->names);
    table->readings = allocate(header->count, sizeof *table->readings);
    for (size_t column = 0; column < header->count; column++)
        table->names[column] = record_cell(header, column).bytes;
    table->columns = (Names){table->names, table->width};
    return check_names_differ(table, error);
}

static void set_reading(const Table *table, Names names, CellReading reading)
{
    for (size_t i = 0; i < names.count; i++) {
        const size_t column = names_find(table->columns, names.items[i]);
        if (column != NOT_FOUND)
            table->readings[column] = reading;
    }
}

Table *table_open(const char *path, const TableSettings *settings, Names expected,
                  const Runtime *runtime, Error *error)
{
    const SourceSettings reading = {settings->encoding, LONGEST_ROW, settings->snapshot};
    Source *source = source_open(path, &reading, error);
    if (!source)
        return NULL;
    Table *table = allocate(1, sizeof *table);
    *table = (Table){source, runtime, source->name, .given_mark = settings->mark};
    if (dialect_detect(table, expected, error) && read_header(table, error)) {
        set_reading(table, settings->tuples, READ_TUPLES);
        set_reading(table, settings->quantities, READ_QUANTITIES);
        if (parse_cut_parts(table, error) && table_reread(table, error))
            return table;
    }
    table_free(table);
    return NULL;
}

void table_free(Table *table)
{
    if (!table)
        return;
    source_free(table->source);
    free(table->names);
    parse_release(table);
    free(table->readings);
    free(table->parts);
    record_release(&table->header);
    free(table);
}

Rows table_rows(const Table *table, size_t part, Scratch *scratch)
{
    const TablePart *where = &table->parts[part];
    const size_t id_bytes = where->row_count * sizeof(RowId);
    const size_t bytes = id_bytes + where->row_count * table->columns.count * sizeof(Value);
    const void *stored = spool_peek(where->spool, where->spooled_at, bytes);
    if (!stored) {
        void *copy = scratch_take(scratch, bytes, 1);
        Error error;
        if (!spool_read(where->spool, where->spooled_at, bytes, copy, &error))
            fatal(error.message);
        stored = copy;
    }
    const void *values = (const char *)stored + id_bytes;
    return (Rows){where->row_count, table->columns.count, stored, values};
}

bool table_record(const Table *table, RowId row, Record *record, Error *error)
{
    if (!source_read(table->source, row_offset(row), row_length(row), &record->raw, error))
        return false;
    record_split(record, buffer_text(&record->raw), table->dialect.separator);
    return true;
}

void table_prefetch(const Table *table, RowId row)
{
    const char *text = spool_peek(&table->source->spool, row_offset(row), row_length(row));
    if (!text)
        return;
    __builtin_prefetch(text);
    __builtin_prefetch(text + row_length(row));
}

void table_cell(const Table *table, RowId row, size_t column, Buffer *cell)
{
    Record record = {0};
    Error ignored;
    table_record(table, row, &record, &ignored);
    buffer_add(cell, record_cell(&record, column));
    record_release(&record);
}

size_t table_line(const Table *table, RowId row)
{
    const uint64_t offset = row_offset(row);
    size_t part = table->part_count - 1;
    while (part && table->parts[part].offset > offset)
        part--;
    const TablePart *where = &table->parts[part];
    const size_t before = (size_t)(offset - where->offset);
    Buffer text = {0};
    Error ignored;
    const bool readable = source_read(table->source, where->offset, before + 1, &text, &ignored);
    const size_t breaks = readable ? count_line_breaks((Text){text.bytes, before}) : 0;
    buffer_release(&text);
    return where->first_line + breaks;
}

bool table_column(const Table *table, const char *name, size_t *column, Error *error)
{
    *column = names_find(table->columns, name);
    if (*column != NOT_FOUND)
        return true;
    error_set(error, STATUS_DATA, "%s: there is no column \"%s\"", table->name, name);
    if (table->columns.count == 1 && strpbrk(table->columns.items[0], " |"))
        error_append(error, " (cells must be separated by commas, semicolons or tabs)");
    else if (table->columns.count && is_digit(*table->columns.items[0]))
        error_append(error, " (the first line must name the columns)");
    return names_suggest(table->columns, name, error);
}

void table_blame(const Table *table, RowId row, size_t column, Error *error, const char *format,
                 ...)
{
    char fault[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    Buffer cell = {0};
    table_cell(table, row, column, &cell);
    error_set(error, STATUS_DATA, "%s:%zu: column \"%.100s\": ", table->name,
              table_line(table, row), record_cell(&table->header, column).bytes);
    if (cell.length)
        error_append(error, "\"%.*s%s\" %s", LONGEST_QUOTED, cell.bytes,
                     cell.length > LONGEST_QUOTED ? "..." : "", fault);
    else
        error_append(error, "an empty cell %s", fault);
    buffer_release(&cell);
}

void table_warn(const Table *table, RowId row, size_t column, const char *fault)
{
    Error warning;
    table_blame(table, row, column, &warning, "%s", fault);
    runtime_warn(table->runtime, "%s", warning.message);
}

int compare_row_ids(const void *a, const void *b)
{
    const RowId left = *(const RowId *)a;
    const RowId right = *(const RowId *)b;
    return (left > right) - (left < right);
}
