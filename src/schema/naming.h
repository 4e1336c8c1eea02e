/* What a column's name says of it. */
#ifndef BGO_SCHEMA_NAMING_H
#define BGO_SCHEMA_NAMING_H

#include <stdbool.h>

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

#endif
