/* The two passes that turn a table's bytes into values. Only table.c calls them. */
#ifndef BGO_TABLE_PARSE_H
#define BGO_TABLE_PARSE_H

#include "table/table.h"

/* Cuts the rows below the header into parts that end where records do. */
bool parse_cut_parts(Table *table, Error *error);

/* Parses every part, replacing the table's values and spellings. */
bool parse_values(Table *table, DecimalMark mark, const Runtime *runtime, Error *error);

/* Frees the values and spellings. */
void parse_release(Table *table);

#endif
