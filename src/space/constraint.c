#include "base/memory.h"
#include "space/space.h"

enum { CONSTANT = MOST_PARAMETERS };

/* The coefficient of each parameter, and last of all a constant. */
typedef double Form[CONSTANT + 1];

static size_t left_of(const Expression *expression, size_t last)
{
    return expression_operand_start(expression, last - 1) - 1;
}

static Operation outermost(const Expression *expression)
{
    return expression->code[expression->length - 1].operation;
}

/* Adds a multiple of the operand that ends at `last`, or returns false if that is not linear. */
static bool add_operand(Form form, const Expression *expression, size_t last, double factor)
{
    const Operation operation = expression->code[last].operation;
    if (!isfinite(factor))
        return false;
    if (operation == OP_VARIABLE) {
        form[expression->code[last].variable] += factor;
        return true;
    }
    if (operation == OP_NEGATE)
        return add_operand(form, expression, last - 1, -factor);
    const size_t left = operation >= OP_ADD ? left_of(expression, last) : last;
    if (operation == OP_ADD || operation == OP_SUBTRACT)
        return add_operand(form, expression, last - 1, operation == OP_ADD ? factor : -factor) &&
               add_operand(form, expression, left, factor);
    if ((operation == OP_MULTIPLY || operation == OP_DIVIDE) &&
        expression_is_constant(expression, last - 1)) {
        const double right = expression_evaluate(expression, last - 1, NULL);
        return add_operand(form, expression, left,
                           operation == OP_MULTIPLY ? factor * right : factor / right);
    }
    if (operation == OP_MULTIPLY && expression_is_constant(expression, left))
        return add_operand(form, expression, last - 1,
                           factor * expression_evaluate(expression, left, NULL));
    if (!expression_is_constant(expression, last))
        return false;
    form[CONSTANT] += factor * expression_evaluate(expression, last, NULL);
    return isfinite(form[CONSTANT]);
}

static void append(Space *space, Constraint constraint, const Form form, const bool *mentioned)
{
    Term *terms = constraint.terms = allocate(space->count, sizeof(Term));
    constraint.last = space->order[0];
    for (size_t i = 0; i < space->count; i++) {
        if (form[i] == 0 && !(mentioned && mentioned[i]))
            continue;
        terms[constraint.term_count++] = (Term){i, form[i]};
        constraint.linear &= space_parameter(space, i)->kind != PARAMETER_LABELS;
        constraint.optional |= space->dimensions[i].when != NULL;
        if (space->ranks[i] > space->ranks[constraint.last])
            constraint.last = i;
    }
    constraint.is_order = constraint.term_count == 2 && !constraint_is_equality(&constraint) &&
                          terms[0].coefficient * terms[1].coefficient < 0;
    APPEND(space->constraints.items, space->constraints.count, constraint);
}

bool space_constrain(Space *space, const Expression *expression, size_t last, Error *error)
{
    const Operation relation = expression->code[last].operation;
    if (relation == OP_AND)
        return space_constrain(space, expression, left_of(expression, last), error) &&
               space_constrain(space, expression, last - 1, error);
    if (space->constraints.count == MOST_CONSTRAINTS)
        return FAIL(error, STATUS_DATA, "there can be at most %d constraints", MOST_CONSTRAINTS);
    Expression *test = duplicate(expression, 1, sizeof *test);
    const size_t start = expression_operand_start(expression, last);
    test->code += start;
    test->length = last + 1 - start;
    Form form = {0};
    Constraint constraint = {.test = test, .source = test->text};
    constraint.linear = relation >= OP_LESS && relation <= OP_EQUAL &&
                        add_operand(form, expression, left_of(expression, last), 1) &&
                        add_operand(form, expression, last - 1, -1);
    constraint.limits = (Interval){
        relation == OP_LESS || relation == OP_AT_MOST ? -HUGE_VAL : -form[CONSTANT],
        relation == OP_GREATER || relation == OP_AT_LEAST ? HUGE_VAL : -form[CONSTANT], 0};
    size_t signs[3] = {0};
    for (size_t i = 0; i < space->count; i++)
        signs[(form[i] >= 0) + (form[i] > 0)]++;
    constraint.is_total =
        constraint.linear && MAX(signs[0], signs[2]) > 1 && !(signs[0] && signs[2]);
    bool mentioned[MOST_PARAMETERS] = {false};
    for (Instruction *step = test->code; step < test->code + test->length; step++) {
        mentioned[step->variable] |= step->operation == OP_VARIABLE;
        constraint.counts |= step->operation == OP_ADD && step[-1].operation >= OP_LESS;
        if (constraint.is_total)
            step->if_empty = EMPTY_IS_ZERO;
    }
    append(space, constraint, form, mentioned);
    return true;
}

/* `pivots` has, for each variable, any equality that ends on it. Reduces the form until it can join
 * them, and returns where it then ends; NOT_FOUND if no variable is left. */
static size_t reduce(const Space *space, Form form, Form *pivots)
{
    for (size_t rank = space->count; rank--;) {
        const size_t last = space->order[rank];
        double *pivot = pivots[last];
        if (form[last] == 0)
            continue;
        if (pivot[last] == 0) {
            memcpy(pivot, form, sizeof(Form));
            return last;
        }
        const double factor = form[last] / pivot[last];
        for (size_t i = 0; i <= CONSTANT; i++) {
            const double rest = form[i] - factor * pivot[i];
            form[i] = fabs(rest) > 1e-12 * fabs(form[i]) ? rest : 0;
        }
    }
    return NOT_FOUND;
}

void space_eliminate(Space *space)
{
    Form *pivots = allocate(space->count, sizeof *pivots);
    for (size_t i = 0, given = space->constraints.count; i < given; i++) {
        const Constraint equality = space->constraints.items[i];
        if (equality.optional || !equality.linear || !constraint_is_equality(&equality))
            continue;
        Form form = {[CONSTANT] = -equality.limits.low};
        for (size_t k = 0; k < equality.term_count; k++)
            form[equality.terms[k].variable] = equality.terms[k].coefficient;
        if (reduce(space, form, pivots) == equality.last)
            continue;
        const Interval limits = {-form[CONSTANT], -form[CONSTANT], 0};
        append(space, (Constraint){.source = equality.source, .linear = true, .limits = limits},
               form, NULL);
    }
    free(pivots);
}

bool constraint_is_equality(const Constraint *constraint)
{
    return !constraint->test || outermost(constraint->test) == OP_EQUAL;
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
