/* The rows of a table that are samples, or those that are candidates, and what each column holds
 * in them. */
#ifndef BGO_SCHEMA_SHEET_H
#define BGO_SCHEMA_SHEET_H

#include "table/table.h"

enum { MOST_OUTCOMES = 8 };

typedef enum { ROWS_ALL, ROWS_STARTED, ROWS_UNSTARTED } RowChoice;

typedef struct {
    size_t numbers, words; /* the other rows are empty or NA */
    size_t fractions;      /* numbers that are not whole */
    double low, high, sum;
    size_t positives; /* these three are of the numbers above 0 */
    double least, log2_sum;
    RowId first_word, first_blank, first_not_positive;
} ColumnStats;

extern const ColumnStats no_stats;

typedef struct {
    const Table *table;
    const Rows *held; /* in place of a table, for group_rows alone */
    RowChoice choice;
    size_t outcomes[MOST_OUTCOMES], outcome_count; /* a row has started if any is filled in */
    size_t row_count;
    ColumnStats *stats; /* one for each column */
} Sheet;

static inline bool sheet_has(const Sheet *sheet, const Value *row)
{
    if (sheet->choice == ROWS_ALL)
        return true;
    bool started = false;
    for (size_t i = 0; i < sheet->outcome_count; i++)
        started |= !value_is_blank(row[sheet->outcomes[i]]);
    return started == (sheet->choice == ROWS_STARTED);
}

/* Fills in `row_count` and `stats`, on all cores. The caller frees `stats`. */
void sheet_summarise(Sheet *sheet);

/* One of a sheet's rows, and the place in the sheet. */
typedef struct {
    RowId id;
    const Value *cells;
    const Sheet *sheet;
    size_t depth, next_part, next_row;
    Rows rows;
} RowCursor;

bool cursor_next(RowCursor *cursor);

/* For leaving a loop early, other than on an error: gives its scratch back, and returns false. */
static inline bool cursor_stop(const RowCursor *cursor)
{
    cursor->sheet->table->runtime->scratch->depth = cursor->depth;
    return false;
}

/* Goes through a sheet's rows in order, on the first thread. */
#define FOR_EACH_ROW(row, of)                                                            \
    for (RowCursor row = {.sheet = (of), .depth = (of)->table->runtime->scratch->depth}; \
         cursor_next(&(row));)

/* Whether a column is empty in most of the rows. */
static inline bool sheet_is_sparse(const Sheet *sheet, size_t column)
{
    return 2 * (sheet->stats[column].numbers + sheet->stats[column].words) < sheet->row_count;
}

void column_stats_add(ColumnStats *stats, double number);

/* On a log scale, only the positive numbers count. */
ColumnStats column_stats_on_scale(const ColumnStats *stats, bool log);

ColumnStats column_stats_merge(ColumnStats a, ColumnStats b);

static inline bool column_stats_is_numeric(const ColumnStats *stats)
{
    return stats->numbers > stats->words;
}

/* Whether the numbers differ by more than rounding. */
bool column_stats_varies(const ColumnStats *stats);

/* Fails on 0.85 beside 85%, which may be in the column or `elsewhere`, in another file. */
bool sheet_check_percent(const Sheet *sheet, size_t column, bool elsewhere, Error *error);

/* Fails if a column that is to be read as numbers holds other text, or a doubtful number. */
bool sheet_check_numbers(const Sheet *sheet, size_t column, const char *advice, Error *error);

#endif
