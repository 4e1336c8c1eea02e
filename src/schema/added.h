/* The names of the columns that bgo adds: choosing them, and knowing them when they come back. */
#ifndef BGO_SCHEMA_ADDED_H
#define BGO_SCHEMA_ADDED_H

#include "base/names.h"

/* An allocated `target`_`name`, or `name` alone if the target is NULL. It is prefixed bgo_ if the
 * samples or the carried columns have it, and again until it differs from every carried column. */
char *added_name(const char *target, const char *name, Names samples, Names carried);

/* Whether a column is earlier output. A lone `rank` or `mean` is the user's own. */
bool is_added_column(Names columns, size_t column, Names targets);

#endif
