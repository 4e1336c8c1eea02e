#include "space/constraint.h"

#include <stdlib.h>

#include "base/memory.h"

/* A sum of multiples of every variable, and a constant. */
typedef struct {
    double *coefficients;
    double constant;
} Form;

static size_t left_of(const Expression *expression, size_t last)
{
    return expression_operand_start(expression, last - 1) - 1;
}

static Operation outermost(const Expression *expression)
{
    return expression->code[expression->length - 1].operation;
}

/* Adds a multiple of the operand that ends at `last`, or returns false if that is not linear. */
static bool add_operand(Form *form, const Expression *expression, size_t last, double factor)
{
    const Operation operation = expression->code[last].operation;
    if (!isfinite(factor))
        return false;
    if (operation == OP_VARIABLE) {
        form->coefficients[expression->code[last].variable] += factor;
        return true;
    }
    if (operation == OP_NEGATE)
        return add_operand(form, expression, last - 1, -factor);
    if (operation == OP_ADD || operation == OP_SUBTRACT)
        return add_operand(form, expression, last - 1, operation == OP_ADD ? factor : -factor) &&
               add_operand(form, expression, left_of(expression, last), factor);
    if ((operation == OP_MULTIPLY || operation == OP_DIVIDE) &&
        expression_is_constant(expression, last - 1)) {
        const double right = expression_evaluate(expression, last - 1, NULL);
        return add_operand(form, expression, left_of(expression, last),
                           operation == OP_MULTIPLY ? factor * right : factor / right);
    }
    if (operation == OP_MULTIPLY && expression_is_constant(expression, left_of(expression, last)))
        return add_operand(form, expression, last - 1,
                           factor *
                               expression_evaluate(expression, left_of(expression, last), NULL));
    if (!expression_is_constant(expression, last))
        return false;
    form->constant += factor * expression_evaluate(expression, last, NULL);
    return isfinite(form->constant);
}

static void append(Constraints *constraints, Constraint constraint, const Form *form,
                   const bool *mentioned, size_t width)
{
    constraint.terms = allocate(width, sizeof(Term));
    for (size_t i = 0; i < width; i++)
        if (form->coefficients[i] != 0 || (mentioned && mentioned[i]))
            constraint.terms[constraint.term_count++] = (Term){i, form->coefficients[i]};
    constraints->items = reserve(constraints->items, &constraints->capacity, constraints->count + 1,
                                 sizeof constraint);
    constraints->items[constraints->count++] = constraint;
}

static void add_test(Constraints *constraints, Expression *test, const char *source, size_t width)
{
    const Operation relation = outermost(test);
    const size_t last = test->length - 1;
    Form form = {allocate(width, sizeof(double)), 0};
    bool *mentioned = allocate(width, sizeof *mentioned);
    for (size_t i = 0; i < test->length; i++)
        if (test->code[i].operation == OP_VARIABLE)
            mentioned[test->code[i].variable] = true;
    Constraint constraint = {.test = test, .source = text_copy(text_of(source))};
    constraint.linear = relation >= OP_LESS && relation <= OP_EQUAL &&
                        add_operand(&form, test, left_of(test, last), 1) &&
                        add_operand(&form, test, last - 1, -1);
    constraint.counts = expression_counts(test);
    constraint.limits = (Interval){
        relation == OP_LESS || relation == OP_AT_MOST ? -HUGE_VAL : -form.constant,
        relation == OP_GREATER || relation == OP_AT_LEAST ? HUGE_VAL : -form.constant, 0};
    size_t signs[3] = {0};
    for (size_t i = 0; i < width; i++)
        signs[(form.coefficients[i] >= 0) + (form.coefficients[i] > 0)] += mentioned[i];
    constraint.is_total =
        constraint.linear && MAX(signs[0], signs[2]) > 1 && !(signs[0] && signs[2]);
    for (size_t i = 0; constraint.is_total && i < test->length; i++)
        test->code[i].if_empty = EMPTY_IS_ZERO;
    append(constraints, constraint, &form, mentioned, width);
    free(form.coefficients);
    free(mentioned);
}

static bool add_sides(Constraints *constraints, const Expression *expression, size_t last,
                      const char *source, size_t width, Error *error)
{
    if (expression->code[last].operation == OP_AND)
        return add_sides(constraints, expression, left_of(expression, last), source, width,
                         error) &&
               add_sides(constraints, expression, last - 1, source, width, error);
    if (constraints->count == MOST_CONSTRAINTS)
        return FAIL(error, STATUS_DATA, "there can be at most %d constraints", MOST_CONSTRAINTS);
    add_test(constraints, expression_part(expression, last), source, width);
    return true;
}

bool constraints_add(Constraints *constraints, const Expression *expression, const char *source,
                     size_t width, Error *error)
{
    return add_sides(constraints, expression, expression->length - 1, source, width, error);
}

static double cancelled(double a, double b)
{
    return fabs(a - b) > 1e-12 * fabs(a) ? a - b : 0;
}

static size_t last_of_form(const Form *form, const size_t *ranks, size_t width)
{
    size_t last = NOT_FOUND;
    for (size_t i = 0; i < width; i++)
        if (form->coefficients[i] != 0 && (last == NOT_FOUND || ranks[i] > ranks[last]))
            last = i;
    return last;
}

/* `pivots` has, for each variable, the equality that ends on it. Returns where this one ends. */
static size_t reduce(Form *form, const Form *pivots, const size_t *ranks, size_t width)
{
    size_t last = last_of_form(form, ranks, width);
    while (last != NOT_FOUND && pivots[last].coefficients) {
        const Form *pivot = &pivots[last];
        const double factor = form->coefficients[last] / pivot->coefficients[last];
        for (size_t i = 0; i < width; i++)
            form->coefficients[i] =
                cancelled(form->coefficients[i], factor * pivot->coefficients[i]);
        form->coefficients[last] = 0;
        form->constant = cancelled(form->constant, factor * pivot->constant);
        last = last_of_form(form, ranks, width);
    }
    return last;
}

void constraints_eliminate(Constraints *constraints, const size_t *ranks, size_t width)
{
    Form *pivots = allocate(width, sizeof *pivots);
    for (size_t i = 0, given = constraints->count; i < given; i++) {
        const Constraint equality = constraints->items[i];
        if (equality.optional || !equality.linear || !constraint_is_equality(&equality))
            continue;
        Form form = {allocate(width, sizeof(double)), -equality.limits.low};
        for (size_t k = 0; k < equality.term_count; k++)
            form.coefficients[equality.terms[k].variable] = equality.terms[k].coefficient;
        const size_t last = reduce(&form, pivots, ranks, width);
        if (last != constraint_last(&equality, ranks))
            append(constraints,
                   (Constraint){.source = text_copy(text_of(equality.source)),
                                .linear = true,
                                .limits = {-form.constant, -form.constant, 0}},
                   &form, NULL, width);
        if (last == NOT_FOUND)
            free(form.coefficients);
        else
            pivots[last] = form;
    }
    for (size_t i = 0; i < width; i++)
        free(pivots[i].coefficients);
    free(pivots);
}

void constraints_release(Constraints *constraints)
{
    for (size_t i = 0; i < constraints->count; i++) {
        expression_free(constraints->items[i].test);
        free(constraints->items[i].source);
        free(constraints->items[i].terms);
    }
    free(constraints->items);
    *constraints = (Constraints){0};
}

bool constraint_is_equality(const Constraint *constraint)
{
    return !constraint->test || outermost(constraint->test) == OP_EQUAL;
}

bool constraint_is_order(const Constraint *constraint)
{
    return constraint->term_count == 2 && !constraint_is_equality(constraint) &&
           constraint->terms[0].coefficient * constraint->terms[1].coefficient < 0;
}

size_t constraint_last(const Constraint *constraint, const size_t *ranks)
{
    size_t last = NOT_FOUND;
    for (size_t i = 0; i < constraint->term_count; i++)
        if (last == NOT_FOUND || ranks[constraint->terms[i].variable] > ranks[last])
            last = constraint->terms[i].variable;
    return last;
}

bool constraint_holds(const Constraint *constraint, const Value *row)
{
    const Truth truth = constraint->test ? expression_test(constraint->test, row) : TRUTH_TRUE;
    if (truth == TRUTH_TRUE || !constraint->optional)
        return truth == TRUTH_TRUE;
    size_t inactive = 0;
    for (size_t i = 0; i < constraint->term_count; i++)
        inactive += value_is_blank(row[constraint->terms[i].variable]);
    return constraint->is_total ? inactive == constraint->term_count
                                : inactive && truth == TRUTH_UNKNOWN;
}

double constraint_gap(const Constraint *constraint, const Value *row)
{
    const Expression *test = constraint->test;
    if (!test || outermost(test) < OP_LESS || outermost(test) > OP_EQUAL)
        return NAN;
    return expression_evaluate(test, left_of(test, test->length - 1), row) -
           expression_evaluate(test, test->length - 2, row);
}
