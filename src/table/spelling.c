#include "table/spelling.h"

static bool column_has(const Table *table, size_t column, Spelling spelling)
{
    return table->spellings[column].first[spelling] != NO_ROW;
}

bool spelling_has_commas(const Table *table, size_t column)
{
    return column_has(table, column, SPELLING_COMMA) ||
           column_has(table, column, SPELLING_DOUBTFUL_COMMA) ||
           column_has(table, column, SPELLING_GROUPING_POINT);
}

bool spelling_has_points(const Table *table, size_t column)
{
    return column_has(table, column, SPELLING_POINT) ||
           column_has(table, column, SPELLING_DOUBTFUL_POINT) ||
           column_has(table, column, SPELLING_GROUPING_COMMA);
}

DecimalMark spelling_column_mark(const Table *table, size_t column)
{
    const bool doubtful = column_has(table, column, SPELLING_DOUBTFUL_POINT) ||
                          column_has(table, column, SPELLING_DOUBTFUL_COMMA);
    return doubtful ? MARK_UNKNOWN : table->dialect.mark;
}

static size_t columns_with(const Table *table, Spelling spelling)
{
    size_t count = 0;
    for (size_t column = 0; column < table->columns.count; column++)
        count += column_has(table, column, spelling);
    return count;
}

static size_t sure_of_point(const Table *table)
{
    return columns_with(table, SPELLING_POINT) + columns_with(table, SPELLING_GROUPING_COMMA);
}

static size_t sure_of_comma(const Table *table)
{
    return columns_with(table, SPELLING_COMMA) + columns_with(table, SPELLING_GROUPING_POINT);
}

DecimalMark spelling_needs_mark(const Table *table)
{
    if (columns_with(table, SPELLING_DOUBTFUL_COMMA) &&
        columns_with(table, SPELLING_GROUPING_COMMA) && !sure_of_comma(table))
        return MARK_POINT;
    if (columns_with(table, SPELLING_DOUBTFUL_POINT) &&
        columns_with(table, SPELLING_GROUPING_POINT) && !sure_of_point(table))
        return MARK_COMMA;
    return MARK_UNKNOWN;
}

DecimalMark spelling_usual_mark(const Table *table)
{
    const size_t points = sure_of_point(table) + columns_with(table, SPELLING_DOUBTFUL_POINT);
    const size_t commas = sure_of_comma(table) + columns_with(table, SPELLING_DOUBTFUL_COMMA);
    return commas > points ? MARK_COMMA : points ? MARK_POINT : MARK_UNKNOWN;
}

/* Spreadsheets separate with semicolons where the comma is the decimal mark. */
static bool expects_commas(const Table *table)
{
    return table->dialect.separator == ';' && table->header.count > 1 && !sure_of_point(table);
}

static bool comma_is_decimal(const Table *table, size_t column)
{
    if (column_has(table, column, SPELLING_POINT) ||
        column_has(table, column, SPELLING_DOUBTFUL_POINT))
        return false;
    return column_has(table, column, SPELLING_COMMA) || expects_commas(table) ||
           (sure_of_comma(table) && !sure_of_point(table));
}

static bool point_is_decimal(const Table *table, size_t column)
{
    if (column_has(table, column, SPELLING_POINT))
        return true;
    if (column_has(table, column, SPELLING_COMMA))
        return false;
    return sure_of_point(table) || (!sure_of_comma(table) && !expects_commas(table));
}

bool spelling_check(const Table *table, size_t column, Error *error)
{
    const RowId *first = table->spellings[column].first;
    RowId doubtful = NO_ROW;
    if (first[SPELLING_DOUBTFUL_COMMA] != NO_ROW && !comma_is_decimal(table, column))
        doubtful = first[SPELLING_DOUBTFUL_COMMA];
    else if (first[SPELLING_DOUBTFUL_POINT] != NO_ROW && !point_is_decimal(table, column))
        doubtful = first[SPELLING_DOUBTFUL_POINT];
    return doubtful == NO_ROW ||
           FAIL_AT(table, doubtful, column, error,
                   "could be a decimal or have a thousands separator; "
                   "name the decimal mark with --decimal point or --decimal comma");
}

bool spelling_check_percent(const Table *table, size_t column, const Table *other,
                            size_t other_column, double other_high, Error *error)
{
    const Spellings *seen = &other->spellings[other_column];
    const RowId percent = table->spellings[column].first_percent;
    /* Plain numbers above 1 show that the whole column is in percent. */
    if (percent == NO_ROW || seen->first_fraction == NO_ROW ||
        (seen->first_percent == NO_ROW && other_high > 1))
        return true;
    return FAIL_AT(other, seen->first_fraction, other_column, error,
                   "could be a fraction or a percentage, since %s:%zu has a percent sign; "
                   "write the column in one way",
                   table->name, table_line(table, percent));
}
