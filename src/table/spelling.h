/* A file's decimal mark, which says whether 1,234 and 1.234 are decimals or thousands. */
#ifndef BGO_TABLE_SPELLING_H
#define BGO_TABLE_SPELLING_H

#include "table/table.h"

/* The mark that the file's numbers show, or else the one that goes with its separator; MARK_UNKNOWN
 * if all are whole. `groups` says whether the file shows the other mark to separate thousands. */
DecimalMark spelling_decide_mark(const Table *table, bool *groups);

/* Fails if a column that is to be read as numbers has one that could mean two things. */
bool spelling_check(const Table *table, size_t column, Error *error);

#endif
