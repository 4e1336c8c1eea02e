/* What a column's name says of it, and the names of the columns that bgo adds. */
#ifndef BGO_SCHEMA_NAMING_H
#define BGO_SCHEMA_NAMING_H

#include "base/names.h"

typedef enum {
    NAMED_PLAINLY,
    NAMED_NOTES,        /* comment, status */
    NAMED_REPLICATE,    /* replicate, Rep No. */
    NAMED_RUN,          /* Run #, well */
    NAMED_ID,           /* id, Sample No., ligand_id */
    NAMED_DATE,         /* date, timestamp */
    NAMED_CIRCUMSTANCE, /* plate, operator */
    NAMED_RESULT        /* purity, reading_2 */
} Naming;

Naming naming_of(const char *name);

/* Whether the name is that of a number or a code that is given to each row. */
static inline bool naming_is_counting(Naming naming)
{
    return naming == NAMED_REPLICATE || naming == NAMED_RUN || naming == NAMED_ID;
}

/* Whether the words of `part` stand together in the name, as yield does in "NMR yield (%)". */
bool name_includes(const char *name, const char *part);

/* An allocated `target`_`name`, or `name` alone if the target is NULL. It is prefixed bgo_ if the
 * samples or the carried columns have it, and again until it differs from every carried column. */
char *added_name(const char *target, const char *name, Names samples, Names carried);

/* Whether a column is earlier output. A lone `rank` or `mean` is the user's own. */
bool is_added_column(Names columns, size_t column, Names targets);

#endif
