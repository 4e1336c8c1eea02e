#include "expr/expression.h"

#include <stdlib.h>

/* Cells typed to 15 digits, or computed in binary, are this close to what was meant. */
static const double rounding = 1e-13;

/* A value, and how far rounding may have moved it. */
typedef struct {
    Value value;
    double slack;
} Operand;

static size_t operand_count(Operation operation)
{
    return operation >= OP_ADD ? 2 : operation >= OP_NEGATE;
}

static Operand leaf(Value value)
{
    return (Operand){value, isnan(value) ? 0 : rounding * fabs(value)};
}

static Operand computed(double value, double slack)
{
    /* Arithmetic on a label would keep its NaN, and with it the label's identity. */
    if (isnan(value))
        return (Operand){value_box(VALUE_NOT_FINITE, 0), 0};
    return (Operand){value, isfinite(slack) ? slack : 0};
}

static Operand truth(bool holds)
{
    return (Operand){holds, 0};
}

static Operand unknown(void)
{
    return computed(NAN, 0);
}

static Operand apply(const Instruction *instruction, Operand a)
{
    if (instruction->operation == OP_NEGATE)
        return computed(-a.value, a.slack);
    if (instruction->operation == OP_NOT)
        return isnan(a.value) ? unknown() : truth(fabs(a.value) <= a.slack);
    double (*const function)(double) = instruction->function;
    if (function == floor || function == ceil || function == round)
        return leaf(function(fabs(a.value - round(a.value)) <= a.slack ? round(a.value) : a.value));
    const double x = fabs(a.value) <= a.slack ? 0 : a.value;
    const double value = function(x);
    return computed(value, fabs(function(x + a.slack) - value) + rounding * fabs(value));
}

static Operand calculate(Operation operation, Operand a, Operand b)
{
    if (isnan(a.value) || isnan(b.value))
        return unknown();
    switch (operation) {
    case OP_ADD:
        return computed(a.value + b.value, a.slack + b.slack);
    case OP_SUBTRACT:
        return computed(a.value - b.value, a.slack + b.slack);
    case OP_MULTIPLY:
        return computed(a.value * b.value, fabs(a.value) * b.slack + fabs(b.value) * a.slack);
    case OP_DIVIDE:
        return computed(a.value / b.value,
                        (a.slack + fabs(a.value / b.value) * b.slack) / fabs(b.value));
    case OP_POWER: {
        const double power = pow(a.value, b.value);
        return computed(power, fabs(power) * (fabs(b.value * a.slack / a.value) + rounding));
    }
    case OP_MODULO: {
        const double quotient = a.value / b.value;
        const double slack = a.slack + fabs(quotient) * b.slack;
        const bool divides = fabs(a.value - round(quotient) * b.value) <= slack;
        return computed(divides ? 0 : a.value - floor(quotient) * b.value, slack);
    }
    default:
        return (a.value < b.value) == (operation == OP_MINIMUM) ? a : b;
    }
}

static inline Operand compare(Operation operation, Operand a, Operand b)
{
    if (a.value == b.value || fabs(a.value - b.value) <= a.slack + b.slack)
        return truth(operation == OP_AT_MOST || operation == OP_AT_LEAST || operation == OP_EQUAL);
    if (operation >= OP_EQUAL)
        return truth(operation == OP_UNEQUAL);
    return truth((a.value < b.value) == (operation <= OP_AT_MOST));
}

/* For two values that are not both numbers. */
static Operand compare_labels(Operation operation, Value a, Value b, const Collation *collation)
{
    const Value undefined = unknown().value;
    if (value_equal(a, undefined) || value_equal(b, undefined))
        return unknown();
    if (operation >= OP_EQUAL)
        return truth(value_equal(a, b) == (operation == OP_EQUAL));
    const double order = collation ? collation_compare(collation, a, b) : undefined;
    return isnan(order) ? unknown() : compare(operation, leaf(order), leaf(0));
}

/* Kleene's logic: a side that is unknown matters only if the other does not decide. */
static Operand join(Operation operation, Operand a, Operand b)
{
    const bool decisive = operation == OP_OR;
    if ((!isnan(a.value) && (fabs(a.value) > a.slack) == decisive) ||
        (!isnan(b.value) && (fabs(b.value) > b.slack) == decisive))
        return truth(decisive);
    return isnan(a.value) || isnan(b.value) ? unknown() : truth(!decisive);
}

static Operand combine(Operation operation, Operand a, Operand b, const Collation *collation)
{
    if (operation >= OP_AND)
        return join(operation, a, b);
    if (operation < OP_LESS)
        return calculate(operation, a, b);
    return isunordered(a.value, b.value) ? compare_labels(operation, a.value, b.value, collation)
                                         : compare(operation, a, b);
}

static Operand load(const Instruction *step, const Value *row)
{
    if (step->operation == OP_CONSTANT)
        return leaf(step->constant);
    const Value cell = row[step->variable];
    if (!isnan(cell))
        return leaf(cell);
    if (step->if_empty == EMPTY_IS_ZERO && value_is_blank(cell))
        return leaf(0);
    return step->if_empty && value_equal(cell, value_empty()) ? unknown() : leaf(cell);
}

static Value run(const Expression *expression, size_t start, size_t end, const Value *row)
{
    Operand below[DEEPEST_EXPRESSION + 1];
    Operand top = unknown();
    size_t depth = 0;
    for (size_t i = start; i < end; i++) {
        const Instruction *step = &expression->code[i];
        const size_t operands = operand_count(step->operation);
        if (operands == 0) {
            below[depth++] = top;
            top = load(step, row);
        } else if (operands == 1) {
            top = apply(step, top);
        } else if (depth) {
            top = combine(step->operation, below[--depth], top, expression->collation);
        }
    }
    return top.value;
}

Truth expression_test(const Expression *expression, const Value *row)
{
    const Value value = run(expression, 0, expression->length, row);
    return isnan(value) ? TRUTH_UNKNOWN : value != 0 ? TRUTH_TRUE : TRUTH_FALSE;
}

Value expression_evaluate(const Expression *expression, size_t last, const Value *row)
{
    return run(expression, expression_operand_start(expression, last), last + 1, row);
}

size_t expression_operand_start(const Expression *expression, size_t last)
{
    size_t start = last;
    for (size_t missing = operand_count(expression->code[last].operation); missing;)
        missing += operand_count(expression->code[--start].operation) - 1;
    return start;
}

bool expression_is_constant(const Expression *expression, size_t last)
{
    for (size_t i = expression_operand_start(expression, last); i <= last; i++)
        if (expression->code[i].operation == OP_VARIABLE)
            return false;
    return true;
}

/* The instruction that takes the result of the one at `index`. */
static size_t parent_of(const Expression *expression, size_t index)
{
    size_t above = 0;
    for (size_t i = index + 1; i < expression->length; i++) {
        const size_t operands = operand_count(expression->code[i].operation);
        if (operands > above)
            return i;
        above += 1 - operands;
    }
    return index;
}

Use expression_use(const Expression *expression, size_t index)
{
    const Operation operation = expression->code[parent_of(expression, index)].operation;
    if (operation == OP_EQUAL || operation == OP_UNEQUAL)
        return USE_EQUALITY;
    const Instruction *other = expression_compared_with(expression, index);
    return other && (other->operation == OP_VARIABLE || isnan(other->constant)) ? USE_ORDER
                                                                                : USE_NUMBER;
}

const Instruction *expression_compared_with(const Expression *expression, size_t index)
{
    const size_t parent = parent_of(expression, index);
    const Operation operation = expression->code[parent].operation;
    if (operation < OP_LESS || operation > OP_UNEQUAL)
        return NULL;
    const Instruction *other = &expression->code[parent == index + 1 ? index - 1 : parent - 1];
    return operand_count(other->operation) == 0 ? other : NULL;
}

void expression_collate(Expression *expression, Collation *collation)
{
    expression->collation = collation;
    for (size_t i = 0; i < expression->length; i++)
        if (expression->code[i].label)
            collation_add(collation, expression->code[i].constant,
                          text_of(expression->code[i].label));
}

void expression_free(Expression *expression)
{
    if (!expression)
        return;
    free(expression->text);
    free(expression->labels);
    free(expression->code);
    free(expression);
}
