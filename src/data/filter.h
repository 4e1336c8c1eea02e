/* The --where conditions, bound to the columns of one table. */
#ifndef BGO_DATA_FILTER_H
#define BGO_DATA_FILTER_H

#include "expr/expression.h"
#include "schema/sheet.h"

/* Starts as {0}, which passes every row. */
typedef struct {
    Expression **conditions;
    size_t count;
    Collation collation;
} Filter;

/* Adds a condition on the given columns. */
bool filter_parse(Filter *filter, const char *text, Names columns, Error *error);
void filter_release(Filter *filter);

/* Reads the table's labels, where conditions put them in order. The filter must then stay put. If
 * `strict`, it fails where text is used as a number, and warns of a label that no row has. */
bool filter_bind(Filter *filter, const Sheet *sheet, bool strict, Error *error);

/* False if any condition is; otherwise unknown if any is. */
Truth filter_test(const Filter *filter, const Value *row);

#endif
