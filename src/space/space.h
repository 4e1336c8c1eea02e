/* A search space: parameters, the conditions under which each is active, and constraints. A row is
 * one Value for each parameter, in the order of their declaration, and is empty where inactive. */
#ifndef BGO_SPACE_SPACE_H
#define BGO_SPACE_SPACE_H

#include "space/parameter.h"

enum { MOST_PARAMETERS = 1000, MOST_CONSTRAINTS = 500, LARGEST_SPACE_FILE = 1 << 20 };

typedef struct {
    size_t variable;
    double coefficient;
} Term;

/* One condition on the rows, and its linear form if it has one. */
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
    size_t count;
} Constraints;

bool constraint_is_equality(const Constraint *constraint);

/* True also if only an inactive parameter leaves it undecided, as a total is if all its parts are.
 */
bool constraint_holds(const Constraint *constraint, const Value *row);

/* The left side less the right; NaN if that is undefined, or if there are no such sides. */
double constraint_gap(const Constraint *constraint, const Value *row);

/* A linear constraint, as one of its variables sees it. */
typedef struct {
    const Constraint *constraint;
    double coefficient;
} Link;

typedef struct {
    Parameter parameter;
    Parameter replaced; /* what the file had before --param; conditions may still name its labels */
    const Expression *when; /* NULL if it is always active */

    /* Rows are filled in one parameter at a time, by rank. These say what bears on this one. */
    size_t decided_by; /* how many must be filled in to know whether it is active */
    size_t read_until; /* the last rank at which anything but a linear sum reads it */
    Link *links;
    size_t link_count;
    const Constraint **checks; /* those that end on it */
    size_t check_count;
    const Constraint *equation; /* an equality that leaves a continuous parameter no freedom */
    size_t chains[2]; /* how many of a higher rank must lie below it, and above it, in a row */
    bool optional;    /* one of its links is */
    bool counted;     /* by a constraint, so that position 0 holds it at its lowest value */
    Value *atoms;     /* values that constraints single out, as in x == 0 or x >= 2 */
    size_t atom_count;
} Dimension;

typedef struct {
    char *name; /* for messages */
    size_t count;
    char *names[MOST_PARAMETERS];
    Dimension dimensions[MOST_PARAMETERS];
    size_t order[MOST_PARAMETERS]; /* each after those that switch it on; continuous ones late */
    size_t ranks[MOST_PARAMETERS]; /* the inverse of that */
    Expression **conditions; /* each parameter's `when` or NULL, then the constraints' sources */
    size_t condition_count;
    Constraints constraints;
    Collation collation;
    NameList tuples; /* the parameters with a choice such as 64,32, for TableSettings */
} Space;

/* Parameters come from the file, if there is one, and then from `parameters`. */
typedef struct {
    const char *file;
    Names parameters; /* as typed after --param */
    Names labelled;   /* those whose choices stay labels, though they have a unit */
} SpaceSettings;

static inline bool space_is_given(const SpaceSettings *settings)
{
    return settings->file || settings->parameters.count;
}

/* `where` adds constraints. */
Space *space_read(const SpaceSettings *settings, Names where, Error *error);

/* The same for a file's text, which must be followed by a NUL. With no `name` there is no file. */
Space *space_parse(const char *name, Text json, const SpaceSettings *settings, Names where,
                   Error *error);

void space_free(Space *space);

static inline Names space_names(const Space *space)
{
    return (Names){(const char *const *)space->names, space->count};
}

static inline const Parameter *space_parameter(const Space *space, size_t index)
{
    return &space->dimensions[index].parameter;
}

static inline bool space_is_active(const Space *space, size_t index, const Value *row)
{
    const Expression *when = space->dimensions[index].when;
    return !when || expression_test(when, row) == TRUTH_TRUE;
}

/* Whether it has one value, and always. A table needs no column for it. */
static inline bool space_is_constant(const Space *space, size_t index)
{
    return space_parameter(space, index)->levels == 1 && !space->dimensions[index].when;
}

/* Whether each active parameter admits its value, the others are blank, and all constraints hold.
 */
bool space_admits(const Space *space, const Value *row);

/* The rest is for building one. This compiles the conditions, of which those from `where` on were
 * options, orders the parameters and narrows their reach. */
bool space_finish(Space *space, Names texts, size_t where, Error *error);

/* Adds a constraint for each side of any outermost `and` in the operand that ends at `last`. */
bool space_constrain(Space *space, const Expression *expression, size_t last, Error *error);

/* Gaussian elimination: combines the linear equalities until no two end on the same variable. */
void space_eliminate(Space *space);

#endif
