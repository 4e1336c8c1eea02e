/* The alphabetical order of labels, which their Values do not hold. */
#ifndef BGO_EXPR_COLLATION_H
#define BGO_EXPR_COLLATION_H

#include "table/value.h"

/* Starts as {0}. */
typedef struct {
    void *keys; /* a tree of tsearch(3) */
} Collation;

/* Does nothing with a number or an empty cell. */
void collation_add(Collation *collation, Value label, Text text);

/* Below 0 if `a` comes first, 0 if they are one label, and NaN unless both were added. Case and
 * accents count only between labels that differ in nothing else. */
double collation_compare(const Collation *collation, Value a, Value b);

void collation_release(Collation *collation);

#endif
