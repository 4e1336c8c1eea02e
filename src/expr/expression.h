/* Conditions on a row, such as `a + b <= 0.6 and solvent != "DMF"`. bgo(5) gives the grammar. */
#ifndef BGO_EXPR_EXPRESSION_H
#define BGO_EXPR_EXPRESSION_H

#include "base/names.h"
#include "table/value.h"

enum { DEEPEST_EXPRESSION = 200 };

/* collation.c: the alphabetical order of labels, which their Values do not hold. Starts as {0}. */
typedef struct {
    void *keys; /* a tree of tsearch(3) */
} Collation;

/* Does nothing with a number or an empty cell. */
void collation_add(Collation *collation, Value label, Text text);

/* Below 0 if `a` comes first, 0 if they are one label, and NaN unless both were added. Case and
 * accents count only between labels that differ in nothing else. */
double collation_compare(const Collation *collation, Value a, Value b);

void collation_release(Collation *collation);

typedef enum {
    OP_CONSTANT,
    OP_VARIABLE,
    OP_NEGATE, /* from here, one operand */
    OP_NOT,
    OP_FUNCTION,
    OP_ADD, /* from here, two */
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_MODULO,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_LESS, /* from here, the result is true or false */
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR
} Operation;

typedef enum {
    EMPTY_IS_LABEL, /* which == and != can tell from others */
    EMPTY_IS_UNKNOWN,
    EMPTY_IS_ZERO
} EmptyRule;

typedef struct {
    Operation operation;
    Value constant;
    const char *label; /* of a constant that was written in quotes */
    size_t variable;   /* an index into the names that the expression was parsed with */
    double (*function)(double);
    EmptyRule if_empty; /* of a variable */
} Instruction;

/* A program in postfix order. */
typedef struct {
    Instruction *code;
    size_t length;
    char *text;                 /* as it was typed */
    char *labels;               /* a copy of that, cut into the instructions' labels */
    const Collation *collation; /* borrowed; without one, the order of labels is unknown */
} Expression;

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

/* Fails with the place of the fault, also if the result is not true or false. */
Expression *expression_parse(const char *text, Names variables, Error *error);
void expression_free(Expression *expression);

/* Adds the variables that the text mentions and the list lacks, as far as it can be parsed. */
void expression_list_names(const char *text, NameList *names);

/* Adds the expression's own labels to a collation, and from now on orders labels by it. */
void expression_collate(Expression *expression, Collation *collation);

/* Comparisons allow for rounding. An empty cell, or the root of a negative number, makes the
 * result unknown unless the rest settles it. */
Truth expression_test(const Expression *expression, const Value *row);

typedef struct {
    double low, high;
    double slack; /* how far rounding may have moved the ends */
} Interval;

/* False only if no row within the bounds makes it true. NaN bounds admit anything. */
bool expression_could_hold(const Expression *expression, const Interval *row);

/* The value of the operand that ends at `last`. */
Value expression_evaluate(const Expression *expression, size_t last, const Value *row);

/* Whether the operand that ends at `last` has no variable. */
bool expression_is_constant(const Expression *expression, size_t last);

/* Where the operand that ends at `last` begins. */
size_t expression_operand_start(const Expression *expression, size_t last);

typedef enum {
    USE_EQUALITY, /* in == or != */
    USE_ORDER,    /* in < or its like, with a lone variable or label, so it may be a label too */
    USE_NUMBER
} Use;

/* What is done with the variable or constant at `index`. */
Use expression_use(const Expression *expression, size_t index);

/* The other side of the comparison that takes the variable or constant at `index`, if that side is
 * a lone variable or constant too; otherwise NULL. */
const Instruction *expression_compared_with(const Expression *expression, size_t index);

#endif
