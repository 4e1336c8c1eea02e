/* One condition on the rows of a space, and its linear form if it has one. */
#ifndef BGO_SPACE_CONSTRAINT_H
#define BGO_SPACE_CONSTRAINT_H

#include "space/parameter.h"

typedef struct {
    size_t variable;
    double coefficient;
} Term;

typedef struct {
    Expression *test; /* NULL if it only follows from the others */
    char *source;     /* for messages */
    bool linear;      /* if so, the terms' sum must lie within the limits */
    bool counts;      /* it limits how many of its variables are in use */
    bool optional;    /* one of its variables may be inactive */
    bool is_total;    /* a sum of parts, in which an inactive one counts as 0 */
    Term *terms;      /* one for each variable that it mentions */
    size_t term_count;
    Interval limits;
} Constraint;

/* Starts as {0}. */
typedef struct {
    Constraint *items;
    size_t count, capacity;
} Constraints;

enum { MOST_CONSTRAINTS = 500 };

/* Adds a constraint for each side of any outermost `and`. `width` is the number of variables. */
bool constraints_add(Constraints *constraints, const Expression *expression, const char *source,
                     size_t width, Error *error);

/* Adds combinations of the linear equalities, by Gaussian elimination, until no two end on the
 * same variable. `ranks` orders the variables. */
void constraints_eliminate(Constraints *constraints, const size_t *ranks, size_t width);

void constraints_release(Constraints *constraints);

bool constraint_is_equality(const Constraint *constraint);

/* Whether a linear constraint keeps one variable below another, as a + 5 <= b does. */
bool constraint_is_order(const Constraint *constraint);

/* The variable of the highest rank; NOT_FOUND if it mentions none. */
size_t constraint_last(const Constraint *constraint, const size_t *ranks);

/* True also if only an inactive parameter leaves it undecided, as a total is if all its parts are.
 */
bool constraint_holds(const Constraint *constraint, const Value *row);

/* The left side less the right; NaN if that is undefined, or if there are no such sides. */
double constraint_gap(const Constraint *constraint, const Value *row);

#endif
