#include "table/spelling.h"

static size_t columns_with(const Table *table, Spelling spelling)
{
    size_t count = 0;
    for (size_t column = 0; column < table->columns.count; column++)
        count += table->spellings[column].first[spelling] != NO_ROW;
    return count;
}

/* Such as 1,234 where the decimal mark is a point. */
static Spelling doubtful_beside(DecimalMark mark)
{
    return mark == MARK_COMMA ? SPELLING_DOUBTFUL_POINT : SPELLING_DOUBTFUL_COMMA;
}

DecimalMark spelling_decide_mark(const Table *table, bool *groups)
{
    const size_t points =
        columns_with(table, SPELLING_POINT) + columns_with(table, SPELLING_GROUPING_COMMA);
    const size_t commas =
        columns_with(table, SPELLING_COMMA) + columns_with(table, SPELLING_GROUPING_POINT);
    /* Spreadsheets separate with semicolons where the comma is the decimal mark. */
    const bool semicolons = table->dialect.separator == ';' && table->header.count > 1;
    const bool comma = points == commas ? semicolons : commas > points;
    const DecimalMark mark = comma ? MARK_COMMA : MARK_POINT;
    *groups = !(comma ? points : commas) && columns_with(table, doubtful_beside(mark)) &&
              columns_with(table, comma ? SPELLING_GROUPING_POINT : SPELLING_GROUPING_COMMA);
    const size_t doubtful =
        columns_with(table, SPELLING_DOUBTFUL_POINT) + columns_with(table, SPELLING_DOUBTFUL_COMMA);
    return points + commas + doubtful ? mark : MARK_UNKNOWN;
}

bool spelling_check(const Table *table, size_t column, Error *error)
{
    const RowId *first = table->spellings[column].first;
    const bool comma = table->dialect.mark == MARK_COMMA;
    RowId doubtful = first[doubtful_beside(table->dialect.mark)];
    if (first[comma ? SPELLING_POINT : SPELLING_COMMA] != NO_ROW)
        doubtful = MIN(first[SPELLING_DOUBTFUL_POINT], first[SPELLING_DOUBTFUL_COMMA]);
    return doubtful == NO_ROW ||
           FAIL_AT(table, doubtful, column, error,
                   "could be a decimal or have a thousands separator; "
                   "name the decimal mark with --decimal point or --decimal comma");
}
