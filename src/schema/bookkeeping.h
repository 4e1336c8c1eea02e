/* Signs that a column describes a row and not an experiment. */
#ifndef BGO_SCHEMA_BOOKKEEPING_H
#define BGO_SCHEMA_BOOKKEEPING_H

#include "schema/sheet.h"

/* Whether a name is like `id`, `Run #` or none at all. */
bool is_named_like_an_id(const char *name);

bool is_named_like_notes(const char *name);

/* Whether a column is empty in most of the sheet's rows. */
bool is_sparse(const Sheet *sheet, size_t column);

#endif
