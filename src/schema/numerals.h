/* Cells that read as numbers but may be meant as labels, such as 3.10 and 64,32. */
#ifndef BGO_SCHEMA_NUMERALS_H
#define BGO_SCHEMA_NUMERALS_H

#include "schema/sheet.h"

/* Warns if a column of labels has one number both with and without a final 0. */
bool numerals_warn_of_merged(const Table *table, size_t column, const Runtime *runtime,
                             Error *error);

/* Fails if a feature's decimal commas are at odds with the rest of a comma-separated file. */
bool numerals_check_commas(const Table *table, size_t column, Error *error);

#endif
