/* Whether 1,234 and 1.234 are decimals or thousands, judged from the rest of their file. */
#ifndef BGO_TABLE_SPELLING_H
#define BGO_TABLE_SPELLING_H

#include "table/table.h"

/* Whether any number in the column is written with a decimal comma, or with a decimal point. */
bool spelling_has_commas(const Table *table, size_t column);
bool spelling_has_points(const Table *table, size_t column);

/* The mark that the table's own parser used for a column. */
DecimalMark spelling_column_mark(const Table *table, size_t column);

/* The mark to parse again with, where the file shows that its doubtful numbers are thousands. */
DecimalMark spelling_needs_mark(const Table *table);

/* The mark that most columns use, or MARK_UNKNOWN if there are only whole numbers. */
DecimalMark spelling_usual_mark(const Table *table);

/* Fails if a column that is to be read as numbers has one that could mean two things. */
bool spelling_check(const Table *table, size_t column, Error *error);

/* Fails if one column has 85% and another, or the same, has 0.85. */
bool spelling_check_percent(const Table *table, size_t column, const Table *other,
                            size_t other_column, double other_high, Error *error);

#endif
