/* The rows of sums and averages that people put at the foot of a sheet. */
#ifndef BGO_TABLE_TOTALS_H
#define BGO_TABLE_TOTALS_H

#include "table/table.h"

/* Fails if one of the last rows is called a total or a mean, and its numbers are that. */
bool totals_check(const Table *table, Scratch *scratch, Error *error);

#endif
