#include "space/propagation.h"

#include <stdlib.h>

#include "base/memory.h"

enum { NARROWING_ROUNDS = 10, ROOT_CELLS = 32, BISECTIONS = 64, MOST_DEALT = 32 };

/* A tenth of what comparisons forgive. */
static const double rounding = 1e-14;

/* The lowest positions of a parameter with atoms, which stand for those. */
static const double atom_share = 0.25;

/* A row in which the parameters below some rank have been filled in. */
typedef struct {
    const Space *space;
    const Value *row, *pins;
    const double *positions;
    size_t filled;
    Mapping mapping;
    double log_weight;
} Partial;

/* The value that a parameter is held at; empty if it is free. */
static inline Value pin_of(const Partial *partial, size_t index)
{
    const Dimension *dimension = &partial->space->dimensions[index];
    if (partial->pins && !is_inactive(partial->pins[index]))
        return partial->pins[index];
    if (dimension->atom_count && partial->mapping != MAP_NEAREST &&
        partial->positions[index] < atom_share)
        return dimension->atoms[(size_t)(partial->positions[index] / atom_share *
                                         (double)dimension->atom_count)];
    return dimension->counted && partial->positions && partial->positions[index] == 0
               ? dimension->parameter.reach.low
               : value_empty();
}

/* What a parameter can still be in a sum. NaN if it is inactive, or may yet be, unless that counts
 * as 0. */
static inline Interval still_possible(const Partial *partial, size_t index, bool is_total)
{
    const Dimension *dimension = &partial->space->dimensions[index];
    const Interval reach = dimension->parameter.reach;
    const double absent = is_total ? 0 : (double)NAN;
    if (dimension->when && (dimension->decided_by > partial->filled || !partial->row))
        return (Interval){absent + MIN(reach.low, 0), absent + MAX(reach.high, 0), 0};
    if (dimension->when && !space_is_active(partial->space, index, partial->row))
        return (Interval){absent, absent, 0};
    const Value pin = pin_of(partial, index);
    return is_inactive(pin) ? reach : (Interval){pin, pin, 0};
}

/* What the terms of a constraint can come to, but for one. */
typedef struct {
    Interval sum;
    size_t open;
    double widths[MOST_PARAMETERS]; /* of the open terms */
} Rest;

static void sum_without(const Partial *partial, const Constraint *constraint, size_t index,
                        Rest *rest)
{
    Interval sum = {0};
    size_t open = 0;
    for (size_t i = 0; i < constraint->term_count; i++) {
        const Term term = constraint->terms[i];
        if (partial->row && partial->space->ranks[term.variable] < partial->filled) {
            const Value value = partial->row[term.variable];
            const double part = isnan(value) && constraint->is_total ? 0 : term.coefficient * value;
            sum = (Interval){sum.low + part, sum.high + part, sum.slack + fabs(part)};
        } else if (term.variable != index) {
            const Interval values = still_possible(partial, term.variable, constraint->is_total);
            const double a = term.coefficient * values.low;
            const double b = term.coefficient * values.high;
            sum = (Interval){sum.low + MIN(a, b), sum.high + MAX(a, b),
                             sum.slack + MAX(fabs(a), fabs(b))};
            rest->widths[open] = fabs(a - b);
            open += a != b;
        }
    }
    rest->sum = (Interval){sum.low, sum.high, rounding * sum.slack};
    rest->open = open;
}

typedef struct {
    double mean; /* where in its interval a parameter should lie, from 0 to 1; NaN if settled */
    double left; /* how much of it would take all that is left to share */
} Share;

/* What a constraint has left to give is shared among the open terms by how much each could take.
 * An inequality keeps a share back. */
static Share fair_share(Link link, Interval reach, const Rest *rest)
{
    const double a = link.coefficient * reach.low;
    const double b = link.coefficient * reach.high;
    const double above = link.constraint->limits.high - rest->sum.low - MIN(a, b);
    const double below = rest->sum.high + MAX(a, b) - link.constraint->limits.low;
    const double left = MIN(above, below);
    const bool equality = constraint_is_equality(link.constraint);
    double appetite = MIN(fabs(a - b), left) + (equality ? 0 : left);
    for (size_t i = 0; i < rest->open; i++)
        appetite += MIN(rest->widths[i], left);
    if (equality && !rest->open && !isnan(left))
        return (Share){NAN, 0};
    const double mean = left > 0 && 2 * left < appetite ? left / appetite : 0.5;
    return (Share){(above < below) == (link.coefficient > 0) ? mean : 1 - mean,
                   left / fabs(link.coefficient)};
}

/* Also replaces a share, unless that is NULL, by any fair one that is more lopsided. */
static Interval allowed(const Partial *partial, size_t index, Share *share)
{
    const Dimension *dimension = &partial->space->dimensions[index];
    Interval values = dimension->parameter.reach;
    for (size_t i = 0; i < dimension->link_count; i++) {
        const Link link = dimension->links[i];
        Rest rest;
        sum_without(partial, link.constraint, index, &rest);
        const double a = (link.constraint->limits.low - rest.sum.high) / link.coefficient;
        const double b = (link.constraint->limits.high - rest.sum.low) / link.coefficient;
        if (isnan(a) || isnan(b))
            continue;
        const double own = rounding * (isfinite(a) ? fabs(a) : fabs(b));
        values = (Interval){MAX(values.low, MIN(a, b)), MIN(values.high, MAX(a, b)),
                            MAX(values.slack, rest.sum.slack / fabs(link.coefficient) + own)};
        if (!share || link.constraint->is_order)
            continue;
        const Share fair = fair_share(link, dimension->parameter.reach, &rest);
        if (isnan(fair.mean) ||
            (!dimension->parameter.log && fabs(fair.mean - 0.5) > fabs(share->mean - 0.5)))
            *share = fair;
    }
    return values;
}

Interval space_allowed(const Space *space, size_t index, const Value *row)
{
    const Partial partial = {.space = space, .row = row, .filled = space->ranks[index]};
    return allowed(&partial, index, NULL);
}

bool space_checks_out(const Space *space, size_t index, const Value *row)
{
    const Dimension *dimension = &space->dimensions[index];
    for (size_t i = 0; i < dimension->check_count; i++)
        if (!constraint_holds(dimension->checks[i], row))
            return false;
    return true;
}

static bool is_reachable(const Partial *empty, const Constraint *constraint)
{
    Rest rest;
    sum_without(empty, constraint, NOT_FOUND, &rest);
    return !constraint->linear || !(rest.sum.low - 100 * rest.sum.slack > constraint->limits.high ||
                                    rest.sum.high + 100 * rest.sum.slack < constraint->limits.low);
}

/* An interval that has become empty is left as it was, for is_reachable to find. */
static void narrow(Parameter *parameter, Interval values)
{
    if (parameter->levels) {
        const LevelRange levels = parameter_levels(parameter, values);
        if (levels.first < levels.end)
            parameter->reach = (Interval){parameter_value(parameter, levels.first),
                                          parameter_value(parameter, levels.end - 1), 0};
    } else if (values.low <= values.high) {
        parameter->reach = (Interval){values.low, values.high, 0};
    }
}

bool space_narrow(Space *space, Error *error)
{
    const Partial empty = {.space = space};
    for (size_t round = 0; round < NARROWING_ROUNDS; round++) {
        for (size_t i = 0; i < space->constraints.count; i++)
            if (!is_reachable(&empty, &space->constraints.items[i]))
                return FAIL(error, STATUS_DATA, "%s: no setting meets '%.200s' within the ranges%s",
                            space->name, space->constraints.items[i].source,
                            space->constraints.count > 1 ? " and the other constraints" : "");
        for (size_t i = 0; i < space->count; i++)
            if (space->dimensions[i].link_count && !space->dimensions[i].when)
                narrow(&space->dimensions[i].parameter, allowed(&empty, i, NULL));
    }
    return true;
}

/* These three are inverse distribution functions with a mean below 1/2, and divide the weight by
 * their density. Stick breaking is Beta(1, b). */
static double break_stick(double mean, double position, double *weight)
{
    const double power = mean / (1 - mean);
    const double tail = MAX(1 - position, 1e-12);
    const double rest = pow(tail, power);
    *weight *= power * rest / tail;
    return 1 - rest;
}

/* The same in whole steps is beta-binomial. It takes time for each, so suits a mean of few. */
static double deal_steps(double mean, LevelRange levels, double position, double *weight)
{
    const double steps = (double)(MAX(levels.end, levels.first + 1) - levels.first - 1);
    const double b = (1 - mean) / mean;
    double mass = b / (steps + b);
    double left = steps;
    for (; left > 0 && position >= mass; left--) {
        position -= mass;
        mass *= left / (left - 1 + b);
    }
    *weight /= mass * (steps + 1);
    return (steps - left + 0.5) / (steps + 1);
}

/* Under a cap it is a truncated exponential, with about that mean. */
static double decay_to_cap(double mean, double position, double *weight)
{
    const double rate = (1 - 8 * mean * mean * mean) / mean;
    const double mass = -expm1(-rate);
    const double tail = MAX(1 - position * mass, 1e-12);
    *weight *= mass / (rate * tail);
    return -log(tail) / rate;
}

static double lean(const Parameter *parameter, Interval values, Share share, double position,
                   double *weight)
{
    const double width = values.high - values.low;
    const double step = parameter->step;
    if (width + 100 * values.slack < share.left)
        return decay_to_cap((share.mean * width + step / 2) / (width + step), position, weight);
    if (!parameter->log && share.mean * width < MOST_DEALT * step)
        return deal_steps(share.mean, parameter_levels(parameter, values), position, weight);
    return break_stick(share.mean, position, weight);
}

/* Leans by the most lopsided fair share. On a simplex or a chain, all rows get the same weight. */
static Value spread(Partial *partial, size_t index, Interval values, Share share)
{
    const Dimension *dimension = &partial->space->dimensions[index];
    const Parameter *parameter = &dimension->parameter;
    double position = partial->positions[index];
    if (dimension->atom_count)
        position = (position - atom_share) / (1 - atom_share);
    if (!dimension->link_count)
        return parameter_at(parameter, position, values, values);
    double weight = isnan(share.mean) ? 1 : parameter_share(parameter, values);
    if (partial->mapping == MAP_LEANING && values.low < values.high && share.mean < 0.499)
        position = lean(parameter, values, share, position, &weight);
    else if (partial->mapping == MAP_LEANING && values.low < values.high && share.mean > 0.501)
        position =
            1 - lean(parameter, values, (Share){1 - share.mean, share.left}, 1 - position, &weight);
    const Value value = parameter_at(parameter, position, values, values);
    /* A branch of a conditional space keeps its share, however narrow its own parameters are. */
    if (!dimension->optional)
        partial->log_weight += log(isnan(share.mean) && parameter->log ? 1 / value : weight);
    return value;
}

static double gap_at(const Constraint *equation, Value *row, size_t index, double value)
{
    row[index] = value;
    return constraint_gap(equation, row);
}

/* Leaves the root in the row, with as few digits as satisfy the equation. */
static bool bisect(const Constraint *equation, Value *row, size_t index, double from, double to)
{
    const double first = gap_at(equation, row, index, from);
    if (constraint_holds(equation, row))
        return true;
    if (!(first * gap_at(equation, row, index, to) <= 0))
        return false;
    for (size_t i = 0; i < BISECTIONS; i++) {
        const double middle = from / 2 + to / 2;
        *(first * gap_at(equation, row, index, middle) > 0 ? &from : &to) = middle;
    }
    static const int digits[] = {USUAL_DIGITS, 14, ALL_DIGITS};
    for (size_t i = 0; i < COUNT_OF(digits); i++) {
        row[index] = strtod(number_format(to, digits[i]).text, NULL);
        if (constraint_holds(equation, row))
            return true;
    }
    return false;
}

/* Looks for a root of a nonlinear equality in ever farther cells on both sides of a position. */
static void solve(const Space *space, size_t index, Interval values, double position, Value *row)
{
    const Dimension *dimension = &space->dimensions[index];
    const Parameter *parameter = &dimension->parameter;
    const Value wished = row[index];
    if (constraint_holds(dimension->equation, row))
        return;
    const int home = (int)fmin(position * ROOT_CELLS, ROOT_CELLS - 1);
    for (int i = 0; i < 2 * ROOT_CELLS; i++) {
        const double cell = home + (i % 2 ? (i + 1) / 2 : -i / 2);
        if (cell >= 0 && cell < ROOT_CELLS &&
            bisect(dimension->equation, row, index,
                   parameter_at(parameter, cell / ROOT_CELLS, values, values),
                   parameter_at(parameter, (cell + 1) / ROOT_CELLS, values, values)))
            return;
    }
    row[index] = wished;
}

static double fill(const Space *space, Mapping mapping, const double *positions, const Value *pins,
                   Value *row)
{
    bool ok = true;
    Partial partial = {space, row, pins, positions, 0, mapping, 0};
    for (; partial.filled < space->count; partial.filled++) {
        const size_t index = space->order[partial.filled];
        const Dimension *dimension = &space->dimensions[index];
        const Parameter *parameter = &dimension->parameter;
        const bool active = space_is_active(space, index, row);
        row[index] = active ? pin_of(&partial, index) : value_empty();
        if (active && is_inactive(row[index])) {
            const double below = (double)dimension->chains[0];
            Share share = {(1 + below) / (2 + below + (double)dimension->chains[1]), 0};
            const Interval values =
                allowed(&partial, index, mapping == MAP_NEAREST ? NULL : &share);
            const double position = positions[index];
            row[index] = mapping != MAP_NEAREST
                             ? spread(&partial, index, values, share)
                             : parameter_at(parameter, position, parameter->reach, values);
            if (dimension->equation && !dimension->equation->linear)
                solve(space, index, values, position, row);
        }
        ok = ok && space_checks_out(space, index, row);
    }
    return ok ? partial.log_weight : -HUGE_VAL;
}

/* The counted parameter with the lowest position above 0 in a broken constraint, or NOT_FOUND. */
static size_t least_used(const Space *space, const double *positions, const Value *row)
{
    size_t least = NOT_FOUND;
    for (size_t i = 0; i < space->constraints.count; i++) {
        const Constraint *constraint = &space->constraints.items[i];
        if (!constraint->counts || constraint_holds(constraint, row))
            continue;
        for (size_t k = 0; k < constraint->term_count; k++) {
            const size_t index = constraint->terms[k].variable;
            if (space->dimensions[index].counted && positions[index] > 0 &&
                (least == NOT_FOUND || positions[index] < positions[least]))
                least = index;
        }
    }
    return least;
}

double space_map(const Space *space, Mapping mapping, double *positions, const Value *pins,
                 Value *row)
{
    for (;;) {
        const double log_weight = fill(space, mapping, positions, pins, row);
        const size_t least = isfinite(log_weight) ? NOT_FOUND : least_used(space, positions, row);
        if (least == NOT_FOUND)
            return log_weight;
        /* Positions that were even above the lowest become even from 0 again. */
        const double lowest = positions[least];
        for (size_t i = 0; mapping != MAP_NEAREST && i < space->count; i++)
            if (space->dimensions[i].counted && positions[i] > lowest)
                positions[i] = (positions[i] - lowest) / (1 - lowest);
        positions[least] = 0;
    }
}

double space_position(const Space *space, size_t index, Value value)
{
    const Dimension *dimension = &space->dimensions[index];
    return dimension->counted && value <= dimension->parameter.reach.low
               ? 0
               : parameter_position(&dimension->parameter, value);
}

void space_locate(const Space *space, const Value *row, double *positions)
{
    for (size_t i = 0; i < space->count; i++)
        if (!is_inactive(row[i]))
            positions[i] = space_position(space, i, row[i]);
}
