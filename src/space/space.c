#include "space/space.h"

#include "base/memory.h"
#include "space/propagation.h"

static bool has_choice(const Parameter *parameter, const Instruction *constant)
{
    const char *label = constant->label;
    return (parameter->kind == PARAMETER_LABELS || parameter->unit) &&
           parameter_admits(parameter,
                            label ? parameter_read(parameter, text_of(label)) : constant->constant);
}

static bool holds_a_number(const Parameter *parameter)
{
    for (size_t level = 0; parameter->choices && level < parameter->levels; level++)
        if (!isnan(parameter->choices[level].value))
            return true;
    return !parameter->choices;
}

static bool check_use(const Space *space, const Expression *expression, size_t at, Error *error)
{
    const size_t index = expression->code[at].variable;
    const Dimension *dimension = &space->dimensions[index];
    const bool labelled = dimension->parameter.kind == PARAMETER_LABELS;
    const Instruction *other = expression_compared_with(expression, at);
    const Use use = expression_use(expression, at);
    if (use == USE_NUMBER)
        return !labelled ||
               FAIL(error, STATUS_DATA, "\"%s\" holds labels, so it cannot be used as a number",
                    space->names[index]);
    if (use == USE_ORDER)
        return !holds_a_number(&dimension->parameter) ||
               (other->operation == OP_VARIABLE &&
                space_parameter(space, other->variable)->kind != PARAMETER_LABELS) ||
               FAIL(error, STATUS_DATA, "\"%s\" holds numbers, which have no order among labels",
                    space->names[index]);
    if (!other || other->operation != OP_CONSTANT || is_inactive(other->constant) ||
        (!labelled && !isnan(other->constant) && !(other->label && dimension->parameter.unit)) ||
        has_choice(&dimension->parameter, other) || has_choice(&dimension->replaced, other))
        return true;
    const Numeral numeral = number_format_exact(other->constant);
    const char *label = other->label ? other->label : numeral.text;
    error_set(error, STATUS_DATA, "\"%s\" is never \"%.100s\"", space->names[index], label);
    return dimension->parameter.choices &&
           names_suggest(names_of(&dimension->parameter.texts), label, error);
}

/* 10mg equals the label 10mg, and not 10g. So where a condition equates two parameters that do not
 * share a unit, they must be labels. Makes one so, and returns false if none is left. */
static bool drop_unlike_units(Space *space, const Expression *expression)
{
    for (size_t at = 0; expression && at < expression->length; at++) {
        const Instruction *other = expression_compared_with(expression, at);
        if (expression->code[at].operation != OP_VARIABLE || !other ||
            other->operation != OP_VARIABLE || expression_use(expression, at) != USE_EQUALITY)
            continue;
        Parameter *own = &space->dimensions[expression->code[at].variable].parameter;
        const char *unit = space_parameter(space, other->variable)->unit;
        if (own->unit && (!unit || strcmp(own->unit, unit) != 0)) {
            parameter_drop_unit(own);
            return true;
        }
    }
    return false;
}

/* Gives a condition its meaning in a space. Labels are read as choices are, and an empty cell makes
 * every comparison unknown, except one with "". */
static bool interpret(Space *space, Expression *expression, Error *error)
{
    for (size_t at = 0; at < expression->length; at++) {
        if (expression->code[at].operation != OP_VARIABLE)
            continue;
        const Instruction *other = expression_compared_with(expression, at);
        const char *label = other ? other->label : NULL;
        if (label)
            expression->code[other - expression->code].constant = parameter_read(
                space_parameter(space, expression->code[at].variable), text_of(label));
        if (!label || *label)
            expression->code[at].if_empty = EMPTY_IS_UNKNOWN;
        if (!check_use(space, expression, at, error))
            return FAIL_WITHIN(error, "'%.200s': ", expression->text);
    }
    expression_collate(expression, &space->collation);
    return true;
}

/* A parameter with no rank yet that this one's condition reads, or NOT_FOUND. */
static size_t awaited_by(const Space *space, size_t index)
{
    const Expression *when = space->dimensions[index].when;
    for (size_t at = 0; when && at < when->length; at++)
        if (when->code[at].operation == OP_VARIABLE &&
            space->ranks[when->code[at].variable] == NOT_FOUND)
            return when->code[at].variable;
    return NOT_FOUND;
}

static bool fail_as_cycle(const Space *space, Error *error)
{
    size_t start = 0;
    while (space->ranks[start] != NOT_FOUND)
        start++;
    for (size_t i = 0; i < space->count; i++)
        start = awaited_by(space, start);
    error_set(error, STATUS_DATA, "%s: the \"when\" conditions form a cycle: \"%s\"", space->name,
              space->names[start]);
    size_t index = start;
    do {
        index = awaited_by(space, index);
        error_append(error, " needs \"%s\"", space->names[index]);
    } while (index != start);
    return false;
}

/* Continuous parameters come last, since they can make up whatever an equality still lacks. */
static size_t next_in_order(const Space *space)
{
    size_t continuous = NOT_FOUND;
    for (size_t i = 0; i < space->count; i++) {
        if (space->ranks[i] != NOT_FOUND || awaited_by(space, i) != NOT_FOUND)
            continue;
        if (space_parameter(space, i)->levels)
            return i;
        continuous = MIN(continuous, i);
    }
    return continuous;
}

static void note_reader(Space *space, size_t index, size_t rank)
{
    space->dimensions[index].read_until = MAX(space->dimensions[index].read_until, rank);
}

static bool put_in_order(Space *space, Error *error)
{
    for (size_t i = 0; i < space->count; i++)
        space->ranks[i] = NOT_FOUND;
    for (size_t rank = 0; rank < space->count; rank++) {
        const size_t index = space->order[rank] = next_in_order(space);
        if (index == NOT_FOUND)
            return fail_as_cycle(space, error);
        space->ranks[index] = rank;
        Dimension *dimension = &space->dimensions[index];
        for (size_t at = 0; dimension->when && at < dimension->when->length; at++) {
            const Instruction *step = &dimension->when->code[at];
            if (step->operation != OP_VARIABLE)
                continue;
            dimension->decided_by = MAX(dimension->decided_by, space->ranks[step->variable] + 1);
            note_reader(space, step->variable, rank);
        }
    }
    return true;
}

/* A range is drawn at any one value only by luck, unless that value is given a share. */
static void find_atoms(Space *space, const Expression *test)
{
    for (size_t at = 0; at < test->length; at++) {
        const Instruction *other = expression_compared_with(test, at);
        if (test->code[at].operation != OP_VARIABLE || !other || other->operation != OP_CONSTANT)
            continue;
        Dimension *dimension = &space->dimensions[test->code[at].variable];
        const Interval range = dimension->parameter.range;
        const double value = other->constant;
        const bool inside = range.low < value && value <= range.high;
        if (!dimension->parameter.levels &&
            (value == range.low || (inside && expression_use(test, at) == USE_EQUALITY)))
            APPEND(dimension->atoms, dimension->atom_count, value);
    }
}

static void link_constraint(Space *space, const Constraint *constraint)
{
    Dimension *end = &space->dimensions[constraint->last];
    APPEND(end->checks, end->check_count, constraint);
    for (const Term *term = constraint->terms; term < constraint->terms + constraint->term_count;
         term++) {
        Dimension *dimension = &space->dimensions[term->variable];
        const bool summed = constraint->linear && term->coefficient != 0;
        dimension->counted |= constraint->counts && dimension->parameter.kind != PARAMETER_LABELS;
        if (summed) {
            dimension->optional |= constraint->optional;
            APPEND(dimension->links, dimension->link_count, (Link){constraint, term->coefficient});
        } else {
            note_reader(space, term->variable, space->ranks[constraint->last]);
        }
        if (dimension == end && !end->parameter.levels && constraint_is_equality(constraint) &&
            (summed || (!constraint->linear && !end->equation)))
            end->equation = constraint;
    }
    if (constraint->test && !constraint->linear && !constraint->counts)
        find_atoms(space, constraint->test);
}

static void count_chains(Space *space)
{
    for (size_t rank = space->count; rank--;) {
        Dimension *dimension = &space->dimensions[space->order[rank]];
        for (size_t i = 0; i < dimension->link_count; i++) {
            const Link link = dimension->links[i];
            const Dimension *next = &space->dimensions[link.constraint->last];
            const bool above = isfinite(link.constraint->limits.high) == (link.coefficient > 0);
            if (next != dimension && link.constraint->is_order)
                dimension->chains[above] = MAX(dimension->chains[above], next->chains[above] + 1);
        }
    }
}

static void list_labels(Space *space)
{
    for (size_t i = 0; i < space->count; i++) {
        const Parameter *parameter = space_parameter(space, i);
        bool any = false;
        for (size_t level = 0; parameter->choices && level < parameter->levels; level++) {
            const Choice choice = parameter->choices[level];
            any |= is_tuple(text_of(choice.text));
            collation_add(&space->collation, choice.value, text_of(choice.text));
        }
        if (any)
            name_list_add(&space->tuples, text_of(space->names[i]));
    }
}

/* Says where the condition that is at fault was written. Those from `where` on are options. */
static bool blame(const Space *space, size_t index, size_t where, Error *error)
{
    if (index < space->count)
        error_prefix(error, "%s: parameter \"%s\": when ", space->name, space->names[index]);
    else if (index < where)
        error_prefix(error, "%s: constraint ", space->name);
    else
        error_prefix(error, "--where ");
    error->status = index < where ? STATUS_DATA : error->status;
    return false;
}

bool space_finish(Space *space, Names texts, size_t where, Error *error)
{
    Expression **conditions = space->conditions = allocate(texts.count, sizeof *conditions);
    space->condition_count = texts.count;
    for (size_t i = 0; i < texts.count; i++)
        if (texts.items[i] &&
            !(conditions[i] = expression_parse(texts.items[i], space_names(space), error)))
            return blame(space, i, where, error);
    for (size_t i = 0; i < texts.count;)
        i = drop_unlike_units(space, conditions[i]) ? 0 : i + 1;
    for (size_t i = 0; i < texts.count; i++)
        if (conditions[i] && !interpret(space, conditions[i], error))
            return blame(space, i, where, error);
    for (size_t i = 0; i < space->count; i++)
        space->dimensions[i].when = conditions[i];
    if (!put_in_order(space, error))
        return false;
    for (size_t i = space->count; i < texts.count; i++)
        if (!space_constrain(space, conditions[i], conditions[i]->length - 1, error))
            return blame(space, i, where, error);
    space_eliminate(space);
    for (size_t i = 0; i < space->constraints.count; i++)
        link_constraint(space, &space->constraints.items[i]);
    count_chains(space);
    list_labels(space);
    return space_narrow(space, error);
}

bool space_admits(const Space *space, const Value *row)
{
    for (size_t i = 0; i < space->count; i++)
        if (space_is_active(space, i, row) ? !parameter_admits(space_parameter(space, i), row[i])
                                           : !value_is_blank(row[i]))
            return false;
    for (size_t i = 0; i < space->constraints.count; i++)
        if (!constraint_holds(&space->constraints.items[i], row))
            return false;
    return true;
}

void space_free(Space *space)
{
    if (!space)
        return;
    for (size_t i = 0; i < space->count; i++) {
        Dimension *dimension = &space->dimensions[i];
        parameter_release(&dimension->parameter);
        parameter_release(&dimension->replaced);
        free(dimension->links);
        free(dimension->checks);
        free(dimension->atoms);
        free(space->names[i]);
    }
    for (size_t i = 0; i < space->constraints.count; i++) {
        free(space->constraints.items[i].test);
        free(space->constraints.items[i].terms);
    }
    for (size_t i = 0; i < space->condition_count; i++)
        expression_free(space->conditions[i]);
    free(space->constraints.items);
    free(space->conditions);
    name_list_release(&space->tuples);
    collation_release(&space->collation);
    free(space->name);
    free(space);
}
