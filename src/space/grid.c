#include "space/grid.h"

#include "base/memory.h"
#include "space/propagation.h"

enum { MEMO_SLOTS = 1 << 17, DESCENTS = 1000 };

typedef struct {
    uint64_t key;
    long double count;
} Memo;

static bool is_settled(const Space *space, const Dimension *dimension)
{
    const Constraint *equation = dimension->equation;
    for (size_t i = 0; equation && i < equation->term_count; i++) {
        const Dimension *other = &space->dimensions[equation->terms[i].variable];
        if (other != dimension && other->when)
            return false;
    }
    return equation && equation->linear;
}

size_t grid_obstacle(const Space *space)
{
    for (size_t i = 0; i < space->count; i++)
        if (!space_parameter(space, i)->levels && !is_settled(space, &space->dimensions[i]))
            return i;
    return NOT_FOUND;
}

/* A parameter that is inactive or settled is filled in here, and has the one level NOT_FOUND - 1.
 */
static void enter(Walk *walk, size_t rank)
{
    const Space *space = walk->space;
    const size_t index = space->order[rank];
    const Parameter *parameter = space_parameter(space, index);
    walk->ahead[rank] = (LevelRange){NOT_FOUND - 1, NOT_FOUND};
    if (!space_is_active(space, index, walk->row)) {
        walk->row[index] = value_empty();
        return;
    }
    const Interval values = space_allowed(space, index, walk->row);
    if (parameter->levels)
        walk->ahead[rank] = parameter_levels(parameter, values);
    else
        walk->row[index] = parameter_at(parameter, 0.5, values, values);
}

/* Whether the nonlinear constraints that go on past a parameter could still hold, if it lay between
 * its present value and `highest`. One with a parameter that is or may be inactive always could. */
static bool has_hope(const Walk *walk, size_t rank, Value highest)
{
    const Space *space = walk->space;
    Interval bounds[MOST_PARAMETERS];
    for (size_t i = 0; i < space->constraints.count; i++) {
        const Constraint *constraint = &space->constraints.items[i];
        bool firm = !constraint->linear;
        bool open = false;
        for (size_t k = 0; firm && k < constraint->term_count; k++) {
            const size_t index = constraint->terms[k].variable;
            const Dimension *dimension = &space->dimensions[index];
            const Value value = walk->row[index];
            bounds[index] = dimension->parameter.reach;
            if (space->ranks[index] <= rank)
                bounds[index] = (Interval){value, space->ranks[index] == rank ? highest : value, 0};
            if (dimension->parameter.kind == PARAMETER_LABELS)
                bounds[index].low = NAN;
            open |= space->ranks[index] > rank;
            firm = space->ranks[index] > rank ? !dimension->when : !is_inactive(value);
        }
        if (firm && open && !expression_could_hold(constraint->test, bounds))
            return false;
    }
    return true;
}

static bool advance(Walk *walk, size_t rank)
{
    const size_t index = walk->space->order[rank];
    const Dimension *dimension = &walk->space->dimensions[index];
    for (LevelRange *ahead = &walk->ahead[rank]; ahead->first < ahead->end && walk->effort;) {
        walk->effort--;
        if (ahead->end != NOT_FOUND)
            walk->row[index] = parameter_value(&dimension->parameter, ahead->first);
        ahead->first++;
        if (!space_checks_out(walk->space, index, walk->row))
            continue;
        if (dimension->read_until <= rank || has_hope(walk, rank, walk->row[index]))
            return true;
        if (ahead->first < ahead->end &&
            !has_hope(walk, rank, parameter_value(&dimension->parameter, ahead->end - 1)))
            ahead->first = ahead->end;
    }
    return false;
}

Walk walk_new(const Space *space, uint64_t effort)
{
    Walk walk = {.space = space, .filled = 1, .effort = effort};
    enter(&walk, 0);
    return walk;
}

bool walk_next(Walk *walk)
{
    while (walk->filled) {
        if (!advance(walk, walk->filled - 1))
            walk->filled--;
        else if (walk->filled == walk->space->count)
            return true;
        else
            enter(walk, walk->filled++);
    }
    return false;
}

/* The sum so far of a linear constraint that is still open, less its last few bits; else 0. */
static uint64_t open_sum(const Walk *walk, const Constraint *constraint, size_t filled)
{
    double sum = 0;
    uint64_t inactive = 0;
    bool open = false;
    for (size_t i = 0; constraint->linear && i < constraint->term_count; i++) {
        const Term term = constraint->terms[i];
        if (walk->space->ranks[term.variable] >= filled)
            open = true;
        else if (is_inactive(walk->row[term.variable]))
            inactive++;
        else
            sum += term.coefficient * walk->row[term.variable];
    }
    return open ? ((bits_of(sum) + 32) >> 6) ^ inactive << 58 : 0;
}

/* A hash of all that the rest of a row depends on. */
static uint64_t remainder_key(const Walk *walk, size_t filled)
{
    const Space *space = walk->space;
    uint64_t key = hash_add(1, filled);
    for (size_t rank = 0; rank < filled; rank++)
        if (space->dimensions[space->order[rank]].read_until >= filled)
            key = hash_add(key, bits_of(walk->row[space->order[rank]]));
    for (size_t i = 0; i < space->constraints.count; i++)
        key = hash_add(key, open_sum(walk, &space->constraints.items[i], filled));
    return key;
}

/* Beginnings with the same key have as many endings, so each is counted once. */
static long double count_endings(Walk *walk, Memo *memos, long double enough, size_t filled)
{
    if (filled == walk->space->count)
        return 1;
    const uint64_t key = remainder_key(walk, filled);
    Memo *memo = &memos[key % MEMO_SLOTS];
    if (memo->key == key)
        return memo->count;
    const Dimension *dimension = &walk->space->dimensions[walk->space->order[filled]];
    long double count = 0;
    enter(walk, filled);
    if (!dimension->link_count && !dimension->check_count && dimension->read_until <= filled) {
        const LevelRange levels = walk->ahead[filled];
        count = (long double)(levels.end - levels.first) *
                count_endings(walk, memos, enough, filled + 1);
    } else {
        while (count < enough && advance(walk, filled))
            count += count_endings(walk, memos, enough, filled + 1);
    }
    *memo = (Memo){key, count};
    return count;
}

long double grid_count(const Space *space, long double enough, uint64_t effort)
{
    Walk walk = walk_new(space, effort);
    Memo *memos = allocate(MEMO_SLOTS, sizeof *memos);
    const long double count = count_endings(&walk, memos, enough, 0);
    free(memos);
    return walk.effort || count >= enough ? count : (long double)NAN;
}

double grid_effort(const Space *space)
{
    Walk walk = walk_new(space, UINT64_MAX);
    double effort = 0;
    for (uint64_t descent = 0; descent < DESCENTS; descent++) {
        double branches = 1;
        for (size_t rank = 0; branches > 0 && rank < space->count; rank++) {
            enter(&walk, rank);
            LevelRange *ahead = &walk.ahead[rank];
            if (ahead->first >= ahead->end)
                break;
            branches *= (double)(ahead->end - ahead->first);
            ahead->first += hash_add(hash_add(0, descent), rank) % (ahead->end - ahead->first);
            ahead->end = ahead->first + 1;
            branches *= advance(&walk, rank);
            effort += branches;
        }
    }
    return effort / DESCENTS;
}
