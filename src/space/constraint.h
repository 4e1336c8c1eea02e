/* One condition on the rows of a space, and its linear form if it has one. */
#ifndef BGO_SPACE_CONSTRAINT_H
#define BGO_SPACE_CONSTRAINT_H

#include "space/parameter.h"

typedef struct {
    size_t variable;
    double coefficient;
} Term;

typedef struct {
    Expression *test;   /* a view of part of its source; NULL if it only follows from the others */
    const char *source; /* for messages */
    bool linear;        /* if so, the terms' sum must lie within the limits */
    bool counts;        /* it limits how many of its variables are in use */
    bool optional;      /* one of its variables may be inactive */
    bool is_total;      /* a sum of parts, in which an inactive one counts as 0 */
    bool is_order;      /* it keeps one variable below another, as a + 5 <= b does */
    Term *terms;        /* one for each variable that it mentions */
    size_t term_count;
    size_t last; /* the variable of the highest rank, or else the very first */
    Interval limits;
} Constraint;

typedef struct {
    Constraint *items;
    size_t count, capacity;
} Constraints;

bool constraint_is_equality(const Constraint *constraint);

/* True also if only an inactive parameter leaves it undecided, as a total is if all its parts are.
 */
bool constraint_holds(const Constraint *constraint, const Value *row);

/* The left side less the right; NaN if that is undefined, or if there are no such sides. */
double constraint_gap(const Constraint *constraint, const Value *row);

#endif
