#include "space/space.h"

#include <stdlib.h>

#include "base/memory.h"
#include "space/propagation.h"

static bool has_choice(const Parameter *parameter, Value value)
{
    return parameter->kind == PARAMETER_LABELS && parameter_level(parameter, value) != NOT_FOUND;
}

static bool fail_as_no_choice(const Space *space, size_t index, const Instruction *constant,
                              Error *error)
{
    const Parameter *parameter = space_parameter(space, index);
    const Numeral numeral = number_format_exact(constant->constant);
    const char *label = constant->label ? constant->label : numeral.text;
    error_set(error, STATUS_DATA, "\"%s\" is never \"%.100s\"", space->names[index], label);
    if (parameter->kind != PARAMETER_LABELS)
        return false;
    const char **texts = allocate(parameter->levels, sizeof *texts);
    for (size_t i = 0; i < parameter->levels; i++)
        texts[i] = parameter->choices[i].text;
    names_suggest((Names){texts, parameter->levels}, label, error);
    free(texts);
    return false;
}

static bool is_label(const Space *space, const Instruction *step)
{
    return step->operation == OP_CONSTANT
               ? isnan(step->constant)
               : space_parameter(space, step->variable)->kind == PARAMETER_LABELS;
}

static bool check_order(const Space *space, const Instruction *step, const Instruction *other,
                        Error *error)
{
    const Parameter *parameter = space_parameter(space, step->variable);
    bool numbers = parameter->kind != PARAMETER_LABELS;
    for (size_t level = 0; !numbers && level < parameter->levels; level++)
        numbers = !isnan(parameter->choices[level].value);
    return !numbers || !is_label(space, other) ||
           FAIL(error, STATUS_DATA, "\"%s\" holds numbers, which have no order among labels",
                space->names[step->variable]);
}

static bool check_use(const Space *space, const Expression *expression, size_t at, Error *error)
{
    const size_t index = expression->code[at].variable;
    const Dimension *dimension = &space->dimensions[index];
    const bool labelled = dimension->parameter.kind == PARAMETER_LABELS;
    const Instruction *other = expression_compared_with(expression, at);
    const Use use = expression_use(expression, at);
    if (use == USE_ORDER)
        return check_order(space, &expression->code[at], other, error);
    if (use == USE_NUMBER)
        return !labelled ||
               FAIL(error, STATUS_DATA, "\"%s\" holds labels, so it cannot be used as a number",
                    space->names[index]);
    if (!other || other->operation != OP_CONSTANT || is_inactive(other->constant) ||
        (!labelled && !isnan(other->constant)))
        return true;
    return has_choice(&dimension->parameter, other->constant) ||
           has_choice(&dimension->replaced, other->constant) ||
           fail_as_no_choice(space, index, other, error);
}

static Expression *compile(Space *space, const char *text, Error *error)
{
    Expression *expression = expression_parse(text, space_names(space), error);
    for (size_t at = 0; expression && at < expression->length; at++) {
        Instruction *step = &expression->code[at];
        if (step->label && expression_compared_with(expression, at))
            step->constant = choice_value(text_of(step->label));
    }
    for (size_t at = 0; expression && at < expression->length; at++) {
        if (expression->code[at].operation == OP_VARIABLE &&
            !check_use(space, expression, at, error)) {
            error_prefix(error, "'%.200s': ", text);
            expression_free(expression);
            return NULL;
        }
    }
    if (expression) {
        expression_require_cells(expression);
        expression_collate(expression, &space->collation);
    }
    return expression;
}

static bool compile_conditions(Space *space, Error *error)
{
    for (size_t i = 0; i < space->count; i++) {
        Dimension *dimension = &space->dimensions[i];
        if (dimension->when_text &&
            !(dimension->when = compile(space, dimension->when_text, error))) {
            error->status = STATUS_DATA;
            error_prefix(error, "%s: parameter \"%s\": when ", space->name, space->names[i]);
            return false;
        }
    }
    return true;
}

static bool add_constraints(Space *space, Names texts, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < texts.count; i++) {
        Expression *expression = compile(space, texts.items[i], error);
        ok = expression &&
             constraints_add(&space->constraints, expression, texts.items[i], space->count, error);
        expression_free(expression);
    }
    return ok;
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
    space->order = allocate(space->count, sizeof(size_t));
    space->ranks = allocate(space->count, sizeof(size_t));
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

static void link_constraint(Space *space, const Constraint *constraint)
{
    const size_t found = constraint_last(constraint, space->ranks);
    const size_t last = found == NOT_FOUND ? space->order[0] : found;
    Dimension *end = &space->dimensions[last];
    end->checks = reallocate(end->checks, end->check_count + 1, sizeof *end->checks);
    end->checks[end->check_count++] = constraint;
    for (const Term *term = constraint->terms; term < constraint->terms + constraint->term_count;
         term++) {
        Dimension *dimension = &space->dimensions[term->variable];
        const bool summed = constraint->linear && term->coefficient != 0;
        dimension->counted |= constraint->counts && dimension->parameter.kind != PARAMETER_LABELS;
        if (summed) {
            dimension->links =
                reallocate(dimension->links, dimension->link_count + 1, sizeof(Link));
            dimension->links[dimension->link_count++] = (Link){constraint, term->coefficient};
        } else {
            note_reader(space, term->variable, space->ranks[last]);
        }
        if (dimension == end && !end->parameter.levels && constraint_is_equality(constraint) &&
            (summed || (!constraint->linear && !end->equation)))
            end->equation = constraint;
    }
}

static void count_chains(Space *space)
{
    for (size_t rank = space->count; rank--;) {
        Dimension *dimension = &space->dimensions[space->order[rank]];
        for (size_t i = 0; i < dimension->link_count; i++) {
            const Link link = dimension->links[i];
            const Dimension *next =
                &space->dimensions[constraint_last(link.constraint, space->ranks)];
            const bool above = link_caps(link);
            if (next != dimension && constraint_is_order(link.constraint))
                dimension->chains[above] = MAX(dimension->chains[above], next->chains[above] + 1);
        }
    }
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
        if (dimension->parameter.levels ||
            !(value == range.low || (inside && expression_use(test, at) == USE_EQUALITY)))
            continue;
        dimension->atoms = reallocate(dimension->atoms, dimension->atom_count + 1, sizeof value);
        dimension->atoms[dimension->atom_count++] = value;
    }
}

static void link_constraints(Space *space)
{
    Constraints *constraints = &space->constraints;
    for (Constraint *c = constraints->items; c && c < constraints->items + constraints->count;
         c++) {
        for (size_t i = 0; i < c->term_count; i++) {
            const Dimension *dimension = &space->dimensions[c->terms[i].variable];
            c->linear &= dimension->parameter.kind != PARAMETER_LABELS;
            c->optional |= dimension->when != NULL;
        }
    }
    constraints_eliminate(constraints, space->ranks, space->count);
    for (size_t i = 0; i < constraints->count; i++) {
        const Constraint *constraint = &constraints->items[i];
        link_constraint(space, constraint);
        if (constraint->test && !constraint->linear && !constraint->counts)
            find_atoms(space, constraint->test);
    }
    count_chains(space);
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
    collation_settle(&space->collation);
}

bool space_finish(Space *space, Names constraints, Names where, Error *error)
{
    if (!compile_conditions(space, error) || !put_in_order(space, error))
        return false;
    if (!add_constraints(space, constraints, error)) {
        error->status = STATUS_DATA;
        error_prefix(error, "%s: constraint ", space->name);
        return false;
    }
    if (!add_constraints(space, where, error)) {
        error_prefix(error, "--where ");
        return false;
    }
    link_constraints(space);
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
        expression_free(dimension->when);
        free(dimension->when_text);
        free(dimension->links);
        free(dimension->checks);
        free(dimension->atoms);
        free(space->names[i]);
    }
    constraints_release(&space->constraints);
    name_list_release(&space->tuples);
    collation_release(&space->collation);
    free(space->dimensions);
    free(space->names);
    free(space->order);
    free(space->ranks);
    free(space->name);
    free(space);
}
