/* Interval arithmetic on an expression. Bounds err only on the wide side. A truth runs from whether
 * it surely holds to whether it possibly does. */
#include "base/memory.h"
#include "expr/expression.h"

/* Far more than comparisons forgive. */
static const double margin = 1e-9;

/* Rounding is in proportion to the largest number that went into a result. */
static Interval between(double a, double b)
{
    if (isnan(a) || isnan(b))
        return (Interval){-HUGE_VAL, HUGE_VAL, HUGE_VAL};
    return (Interval){MIN(a, b), MAX(a, b), margin * MAX(fabs(a), fabs(b))};
}

static Interval hull(Interval a, Interval b)
{
    return between(MIN(a.low, b.low), MAX(a.high, b.high));
}

static Interval widened(Interval a)
{
    return between(a.low - a.slack, a.high + a.slack);
}

static bool holds_zero(Interval a)
{
    return a.low <= 0 && a.high >= 0;
}

static Interval truth(Interval a)
{
    return (Interval){!holds_zero(widened(a)), a.low != 0 || a.high != 0, 0};
}

static Interval at_most(Interval a, Interval b)
{
    return (Interval){a.high <= b.low, !(a.low - a.slack > b.high + b.slack), 0};
}

static Interval negation(Interval a)
{
    return (Interval){1 - a.high, 1 - a.low, 0};
}

static Interval both(Interval a, Interval b)
{
    return (Interval){a.low * b.low, a.high * b.high, 0};
}

/* For a function that turns, if at all, at 0. */
static Interval through(double at_low, double at_high, double at_zero, Interval a)
{
    const Interval ends = between(at_low, at_high);
    return holds_zero(a) ? hull(ends, between(at_zero, at_zero)) : ends;
}

static Interval apply(const Instruction *step, Interval a)
{
    double (*const f)(double) = step->function;
    const Interval x = widened(a);
    if (step->operation == OP_NEGATE)
        return (Interval){-a.high, -a.low, a.slack};
    if (step->operation == OP_NOT)
        return negation(truth(a));
    if (f == sin || f == cos)
        return between(-1, 1);
    if (f == sqrt)
        return between(sqrt(fmax(x.low, 0)), sqrt(x.high));
    return f == tan ? between(NAN, NAN) : through(f(x.low), f(x.high), f(0), x);
}

/* `power` is NaN unless the right side is one number. */
static Interval calculate(Operation operation, Interval a, Interval b, double power)
{
    if (operation == OP_DIVIDE && !holds_zero(b))
        return calculate(OP_MULTIPLY, a, between(1 / b.low, 1 / b.high), NAN);
    if (operation == OP_MULTIPLY)
        return hull(between(a.low * b.low, a.low * b.high),
                    between(a.high * b.low, a.high * b.high));
    if (operation == OP_POWER && !isnan(power) && (power > 0 || !holds_zero(a)))
        return through(pow(a.low, power), pow(a.high, power), 0, a);
    if (operation == OP_MINIMUM)
        return between(fmin(a.low, b.low), fmin(a.high, b.high));
    return operation == OP_MAXIMUM ? between(fmax(a.low, b.low), fmax(a.high, b.high))
                                   : between(NAN, NAN);
}

static Interval combine(Operation operation, Interval a, Interval b)
{
    switch (operation) {
    case OP_ADD: {
        const Interval sum = between(a.low + b.low, a.high + b.high);
        return (Interval){sum.low, sum.high, sum.slack + a.slack + b.slack};
    }
    case OP_SUBTRACT:
        return combine(OP_ADD, a, (Interval){-b.high, -b.low, b.slack});
    case OP_LESS:
        return negation(at_most(b, a));
    case OP_AT_MOST:
        return at_most(a, b);
    case OP_GREATER:
        return negation(at_most(a, b));
    case OP_AT_LEAST:
        return at_most(b, a);
    case OP_EQUAL:
        return both(at_most(a, b), at_most(b, a));
    case OP_UNEQUAL:
        return negation(combine(OP_EQUAL, a, b));
    case OP_AND:
        return both(truth(a), truth(b));
    case OP_OR:
        return negation(both(negation(truth(a)), negation(truth(b))));
    default:
        return calculate(operation, widened(a), widened(b), b.low == b.high ? b.low : (double)NAN);
    }
}

bool expression_could_hold(const Expression *expression, const Interval *row)
{
    Interval below[DEEPEST_EXPRESSION + 1];
    Interval top = {0};
    for (size_t i = 0, depth = 0; i < expression->length; i++) {
        const Instruction *step = &expression->code[i];
        if (step->operation <= OP_VARIABLE) {
            below[depth++] = top;
            top = step->operation == OP_CONSTANT
                      ? between(step->constant, step->constant)
                      : between(row[step->variable].low, row[step->variable].high);
        } else if (step->operation < OP_ADD) {
            top = apply(step, top);
        } else if (depth) {
            top = combine(step->operation, below[--depth], top);
        }
    }
    return top.high != 0;
}
