/* Interval arithmetic on an expression. Bounds err only on the wide side. */
#include "expr/expression.h"

/* Far more than comparisons forgive. */
static const double margin = 1e-9;

static const Bounds anything = {-HUGE_VAL, HUGE_VAL};

static Bounds between(double a, double b)
{
    return isnan(a) || isnan(b) ? anything : a < b ? (Bounds){a, b} : (Bounds){b, a};
}

static Bounds hull(Bounds a, Bounds b)
{
    return (Bounds){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static bool holds_zero(Bounds a)
{
    return a.low <= 0 && a.high >= 0;
}

static Bounds verdict(bool surely, bool possibly)
{
    return (Bounds){surely, possibly};
}

/* Rounding is in proportion to the largest number that went into a result. */
typedef struct {
    Bounds bounds;
    double slack;
} Operand;

static Operand operand(Bounds bounds, double slack)
{
    const double size = fabs(bounds.low) > fabs(bounds.high) ? bounds.low : bounds.high;
    return (Operand){bounds, slack + margin * fabs(size)};
}

static Bounds widened(Operand a)
{
    return between(a.bounds.low - a.slack, a.bounds.high + a.slack);
}

static bool is_true(Operand a)
{
    return !holds_zero(widened(a));
}

static bool is_false(Operand a)
{
    return a.bounds.low == 0 && a.bounds.high == 0;
}

/* For a function that turns, if at all, at 0. */
static Bounds through(double at_low, double at_high, double at_zero, Bounds a)
{
    const Bounds ends = between(at_low, at_high);
    return holds_zero(a) ? hull(ends, between(at_zero, at_zero)) : ends;
}

static Operand apply(const Instruction *step, Operand a)
{
    double (*const f)(double) = step->function;
    const Bounds x = widened(a);
    if (step->operation == OP_NEGATE)
        return (Operand){{-a.bounds.high, -a.bounds.low}, a.slack};
    if (step->operation == OP_NOT)
        return (Operand){verdict(is_false(a), !is_true(a)), 0};
    if (f == sin || f == cos)
        return operand((Bounds){-1, 1}, 0);
    if (f == sqrt)
        return operand(between(sqrt(fmax(x.low, 0)), sqrt(x.high)), 0);
    return operand(f == tan ? anything : through(f(x.low), f(x.high), f(0), x), 0);
}

static Bounds calculate(Operation operation, Operand left, Operand right)
{
    const Bounds a = widened(left);
    const Bounds b = widened(right);
    const double power = right.bounds.low;
    if (operation == OP_MULTIPLY)
        return hull(between(a.low * b.low, a.low * b.high),
                    between(a.high * b.low, a.high * b.high));
    if (operation == OP_DIVIDE && !holds_zero(b))
        return hull(between(a.low / b.low, a.low / b.high),
                    between(a.high / b.low, a.high / b.high));
    if (operation == OP_POWER && power == right.bounds.high && (power > 0 || !holds_zero(a)))
        return through(pow(a.low, power), pow(a.high, power), 0, a);
    if (operation == OP_MINIMUM)
        return (Bounds){fmin(a.low, b.low), fmin(a.high, b.high)};
    if (operation == OP_MAXIMUM)
        return (Bounds){fmax(a.low, b.low), fmax(a.high, b.high)};
    return anything;
}

static Bounds compare(Operation operation, Operand a, Operand b)
{
    const bool below = widened(a).high < widened(b).low;
    const bool above = widened(a).low > widened(b).high;
    const bool at_most = a.bounds.high <= b.bounds.low;
    const bool at_least = a.bounds.low >= b.bounds.high;
    switch (operation) {
    case OP_LESS:
        return verdict(below, !at_least);
    case OP_AT_MOST:
        return verdict(at_most, !above);
    case OP_GREATER:
        return verdict(above, !at_most);
    case OP_AT_LEAST:
        return verdict(at_least, !below);
    case OP_EQUAL:
        return verdict(at_most && at_least, !below && !above);
    case OP_UNEQUAL:
        return verdict(below || above, !(at_most && at_least));
    case OP_AND:
        return verdict(is_true(a) && is_true(b), !is_false(a) && !is_false(b));
    default:
        return verdict(is_true(a) || is_true(b), !is_false(a) || !is_false(b));
    }
}

static Operand combine(Operation operation, Operand a, Operand b)
{
    if (operation == OP_SUBTRACT)
        b.bounds = (Bounds){-b.bounds.high, -b.bounds.low};
    if (operation == OP_ADD || operation == OP_SUBTRACT)
        return operand(between(a.bounds.low + b.bounds.low, a.bounds.high + b.bounds.high),
                       a.slack + b.slack);
    return operation >= OP_LESS ? (Operand){compare(operation, a, b), 0}
                                : operand(calculate(operation, a, b), 0);
}

bool expression_could_hold(const Expression *expression, const Bounds *row)
{
    Operand below[DEEPEST_EXPRESSION + 1];
    Operand top = {anything, 0};
    size_t depth = 0;
    for (const Instruction *step = expression->code; step < expression->code + expression->length;
         step++) {
        if (step->operation <= OP_VARIABLE) {
            const Bounds leaf = step->operation == OP_VARIABLE
                                    ? row[step->variable]
                                    : (Bounds){step->constant, step->constant};
            below[depth++] = top;
            top = operand(between(leaf.low, leaf.high), 0);
        } else if (step->operation < OP_ADD) {
            top = apply(step, top);
        } else if (depth) {
            top = combine(step->operation, below[--depth], top);
        }
    }
    return !is_false(top);
}
