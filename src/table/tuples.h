/* Labels such as 64,32, which the parser has taken for numbers with a decimal or grouping comma. */
#ifndef BGO_TABLE_TUPLES_H
#define BGO_TABLE_TUPLES_H

#include "table/table.h"

static inline bool is_tuple(Text cell)
{
    return memchr(cell.bytes, ',', cell.length) != NULL;
}

/* Makes them words in the columns that hold tuples, which then say nothing of the decimal mark. */
bool tuples_restore(Table *table, Scratch *scratch, Error *error);

#endif
