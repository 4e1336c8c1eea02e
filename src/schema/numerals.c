#include "schema/numerals.h"

#include <stdlib.h>

#include "table/spelling.h"

/* Of a larger table, about this many rows are read again. */
enum { MOST_READ = 20000 };

typedef struct {
    double number;
    RowId row;
    size_t length;
    bool ends_in_zero;
} Sighting;

typedef struct {
    const Table *table;
    size_t column;
    Record record;
    Sighting *sightings;
    size_t count, capacity;
} Reader;

static bool sight(void *context, RowId id, const Value *row, Error *error)
{
    Reader *reader = context;
    const double number = row[reader->column];
    if (isnan(number) || number == floor(number) ||
        hash_add(0, id) % divide_up(reader->table->row_count, MOST_READ) != 0)
        return true;
    if (!table_record(reader->table, id, &reader->record, error))
        return false;
    const Text cell = record_cell(&reader->record, reader->column);
    reader->sightings =
        reserve(reader->sightings, &reader->capacity, reader->count + 1, sizeof(Sighting));
    reader->sightings[reader->count++] =
        (Sighting){number, id, cell.length, cell.length && cell.bytes[cell.length - 1] == '0'};
    return true;
}

static int compare_sightings(const void *a, const void *b)
{
    const Sighting *left = a;
    const Sighting *right = b;
    if (left->number != right->number)
        return compare_doubles(&left->number, &right->number);
    if (left->length != right->length)
        return left->length < right->length ? -1 : 1;
    return compare_row_ids(&left->row, &right->row);
}

bool numerals_warn_of_merged(const Table *table, size_t column, const Runtime *runtime,
                             Error *error)
{
    Reader reader = {.table = table, .column = column};
    const bool ok = sheet_visit(&(Sheet){.table = table}, sight, &reader, runtime, error);
    if (reader.count)
        qsort(reader.sightings, reader.count, sizeof(Sighting), compare_sightings);
    for (size_t i = 1; ok && i < reader.count; i++) {
        const Sighting *shorter = &reader.sightings[i - 1];
        const Sighting *longer = &reader.sightings[i];
        if (longer->number == shorter->number && longer->length > shorter->length &&
            longer->ends_in_zero) {
            table_warn(table, longer->row, column, runtime,
                       "is the same number, and so the same label, as that in line %zu; spell "
                       "them alike or, if they differ, add a letter, as in v3.10",
                       table_line(table, shorter->row));
            break;
        }
    }
    record_release(&reader.record);
    free(reader.sightings);
    return ok;
}

bool numerals_check_commas(const Table *table, size_t column, Error *error)
{
    const RowId first = table->spellings[column].first[SPELLING_COMMA];
    if (first == NO_ROW || table->dialect.separator != ',' || table->given_mark == MARK_COMMA ||
        table->spellings[column].first[SPELLING_POINT] != NO_ROW)
        return true;
    for (size_t other = 0; other < table->columns.count; other++)
        if (table->spellings[other].first[SPELLING_POINT] != NO_ROW)
            return FAIL_AT(table, first, column, error,
                           "could be a number or a label, since column \"%.100s\" has decimal "
                           "points; give --decimal comma, or write the labels without commas",
                           table->columns.items[other]);
    return true;
}
