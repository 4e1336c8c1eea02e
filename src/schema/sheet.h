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
    double low, high;
    double sum, log2_sum;
    RowId first_word, first_blank, first_not_positive;
} ColumnStats;

typedef struct {
    const Table *table;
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

/* Fills in `row_count` and `stats`, on all cores. */
bool sheet_summarise(Sheet *sheet, const Runtime *runtime, Error *error);
void sheet_release(Sheet *sheet);

typedef bool RowVisitor(void *context, RowId id, const Value *row, Error *error);

/* Visits the sheet's rows in order, until the visitor fails. */
bool sheet_visit(const Sheet *sheet, RowVisitor *visit, void *context, const Runtime *runtime,
                 Error *error);

ColumnStats column_stats_merge(ColumnStats a, ColumnStats b);

static inline bool column_stats_is_numeric(const ColumnStats *stats)
{
    return stats->numbers > stats->words;
}

/* Whether the numbers differ by more than rounding. */
bool column_stats_varies(const ColumnStats *stats);

/* Fails if a column that is to be read as numbers holds other text, or a doubtful number. */
bool sheet_check_numbers(const Sheet *sheet, size_t column, const char *advice, Error *error);

#endif
