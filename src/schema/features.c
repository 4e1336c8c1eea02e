#include "schema/features.h"

#include <stdlib.h>

#include "schema/labels.h"
#include "schema/robust_range.h"

typedef struct {
    Space *space;
    const Sheet *samples;
    size_t *columns; /* each parameter's; NOT_FOUND for a constant that the samples leave out */
    unsigned *declared;
    Value *row;
    bool *outside; /* that of the next row */
    const Runtime *runtime;
    Error *error;
} Matcher;

static bool find_column(const Matcher *matcher, size_t index, Names reserved)
{
    const Space *space = matcher->space;
    const Table *table = matcher->samples->table;
    const char *name = space->names[index];
    const size_t column = matcher->columns[index] = names_find(table->columns, name);
    if (column == NOT_FOUND) {
        if (space_is_constant(space, index) && !names_nearest(table->columns, name))
            return true;
        error_set(matcher->error, STATUS_DATA, "%s: the parameter \"%s\" needs a column",
                  table->name, name);
        names_suggest(table->columns, name, matcher->error);
        return false;
    }
    for (size_t i = 0; i < reserved.count; i++)
        if (strcmp(reserved.items[i], table->columns.items[column]) == 0)
            return FAIL(matcher->error, STATUS_USAGE,
                        "\"%s\" is a measured column, so it cannot be a parameter", name);
    for (size_t i = 0; i < index; i++)
        if (matcher->columns[i] == column)
            return FAIL(matcher->error, STATUS_DATA,
                        "%s: needs both a column \"%s\" and a column \"%s\"", table->name,
                        space->names[i], name);
    return true;
}

static bool declare(void *context, const char *name, Declaration declaration)
{
    const Matcher *matcher = context;
    const Names parameters = space_names(matcher->space);
    const size_t index = names_find(parameters, name);
    size_t column = 0;
    if (index == NOT_FOUND && declaration == DECLARED_IGNORED)
        return table_column(matcher->samples->table, name, &column, matcher->error);
    if (index == NOT_FOUND) {
        error_set(matcher->error, STATUS_USAGE, "\"%s\" is not a parameter of the space", name);
        names_suggest(parameters, name, matcher->error);
        return false;
    }
    matcher->declared[index] |= declaration;
    return true;
}

static bool obey(const Matcher *matcher, size_t index, bool listed)
{
    Dimension *dimension = &matcher->space->dimensions[index];
    const char *name = matcher->space->names[index];
    const unsigned declared = matcher->declared[index];
    if ((declared & DECLARED_IGNORED) || (listed && !(declared & DECLARED_FEATURE))) {
        matcher->columns[index] = NOT_FOUND;
        return space_is_constant(matcher->space, index) ||
               FAIL(matcher->error, STATUS_USAGE,
                    "\"%s\" varies in the space, so it must be a feature; take it out of the "
                    "space, or fix it with --param '%s=VALUE'",
                    name, name);
    }
    if (!declarations_check(declared, name, matcher->error))
        return false;
    if ((declared & DECLARED_CATEGORY) &&
        (!dimension->parameter.levels || dimension->parameter.levels > MOST_CHOICES))
        return FAIL(matcher->error, STATUS_USAGE,
                    "\"%s\" has too many values to be categorical; list its choices", name);
    if (!(declared & (DECLARED_LOG | DECLARED_LINEAR)) ||
        parameter_set_log(&dimension->parameter, declared & DECLARED_LOG, matcher->error))
        return true;
    matcher->error->status = STATUS_USAGE;
    error_prefix(matcher->error, "--%s %s: ", (declared & DECLARED_LOG) ? "log" : "linear", name);
    return false;
}

static bool check_spelling(const Matcher *matcher, size_t index, RowId row)
{
    const Parameter *parameter = space_parameter(matcher->space, index);
    const Table *table = matcher->samples->table;
    Buffer label = {0};
    table_cell(table, row, matcher->columns[index], &label);
    size_t level = 0;
    while (level < parameter->levels &&
           !labels_look_alike(buffer_text(&label), text_of(parameter->choices[level].text)))
        level++;
    buffer_release(&label);
    return level == parameter->levels ||
           FAIL_AT(table, row, matcher->columns[index], matcher->error,
                   "is nearly the choice \"%.60s\"; " SPELLING_ADVICE,
                   parameter->choices[level].text);
}

static bool describe_category(const Matcher *matcher, size_t index, Feature *feature)
{
    const Parameter *parameter = space_parameter(matcher->space, index);
    GroupCounts groups = group_counts_of_column(&matcher->columns[index]);
    bool ok = group_counts_take(matcher->samples, &groups, 1, matcher->runtime, matcher->error);
    bool *known = allocate(groups.capacity, sizeof *known);
    feature->scale = SCALE_CATEGORY;
    feature->labels = group_counts_totals(&groups).distinct;
    for (size_t level = 0; ok && level < parameter->levels + feature->conditional; level++) {
        const Group *group = group_counts_find(
            &groups, level < parameter->levels ? parameter_value(parameter, level) : value_empty());
        if (group)
            known[group - groups.slots] = true;
        else
            feature->labels++;
    }
    for (size_t i = 0; ok && !(matcher->declared[index] & DECLARED_CATEGORY) && i < groups.capacity;
         i++)
        if (groups.slots[i].key && !known[i])
            ok = check_spelling(matcher, index, groups.slots[i].first);
    free(known);
    group_counts_release(&groups);
    return ok;
}

static bool describe_number(const Matcher *matcher, size_t index, Feature *feature)
{
    const Parameter *parameter = space_parameter(matcher->space, index);
    const size_t column = matcher->columns[index];
    const Interval range = parameter->range;
    const RobustRange robust = {matcher->samples, column, parameter->log, range.low, range.high};
    ColumnStats stats;
    if (!robust_range_column_stats(&robust, matcher->runtime, &stats, matcher->error))
        return false;
    feature->scale = parameter->log ? SCALE_LOG : SCALE_LINEAR;
    feature->low = fmin(range.low, stats.low);
    feature->high = fmax(range.high, stats.high);
    if (parameter->log && stats.first_not_positive != NO_ROW)
        return FAIL_AT(matcher->samples->table, stats.first_not_positive, column, matcher->error,
                       "is not positive, but the parameter is on a log scale; correct it, or give "
                       "--linear");
    return sheet_check_numbers(matcher->samples, column, "the space has numbers there",
                               matcher->error);
}

static bool is_category(const Matcher *matcher, size_t index)
{
    return space_parameter(matcher->space, index)->kind == PARAMETER_LABELS ||
           (matcher->declared[index] & DECLARED_CATEGORY);
}

static bool add_features(const Matcher *matcher, Domain *domain)
{
    const Space *space = matcher->space;
    for (size_t i = 0; i < space->count; i++) {
        if (matcher->columns[i] == NOT_FOUND)
            continue;
        Feature feature = {.conditional = space->dimensions[i].when != NULL};
        const bool category = is_category(matcher, i);
        if (!(category ? describe_category : describe_number)(matcher, i, &feature))
            return false;
        /* A constant tells a model nothing, but there must be some axis. */
        if ((category ? feature.labels > 1 : feature.high > feature.low) || feature.conditional ||
            (i + 1 == space->count && domain->count == 0))
            domain_add(domain, space->names[i], feature);
    }
    return domain->count ||
           FAIL(matcher->error, STATUS_DATA, "%s: no parameter varies", space->name);
}

static bool check_cell(const Matcher *matcher, size_t index, RowId id, Error *error)
{
    const Dimension *dimension = &matcher->space->dimensions[index];
    const Table *table = matcher->samples->table;
    const size_t column = matcher->columns[index];
    const Value value = matcher->row[index];
    const bool labelled = is_category(matcher, index);
    if (space_is_active(matcher->space, index, matcher->row))
        return !value_is_blank(value) ||
               (labelled && parameter_admits(&dimension->parameter, value)) ||
               FAIL_AT(table, id, column, error,
                       "is not a setting, though the parameter is active here; fill in the value "
                       "that was used");
    matcher->row[index] = value_empty();
    return (labelled ? is_inactive(value) : value_is_blank(value)) ||
           FAIL_AT(table, id, column, error,
                   "is filled in, but the parameter is active only when %.200s; empty the cell",
                   dimension->when_text);
}

static bool check_row(void *context, RowId id, const Value *cells, Error *error)
{
    Matcher *matcher = context;
    const Space *space = matcher->space;
    for (size_t rank = 0; rank < space->count; rank++) {
        const size_t index = space->order[rank];
        const size_t column = matcher->columns[index];
        matcher->row[index] =
            column == NOT_FOUND ? parameter_value(space_parameter(space, index), 0) : cells[column];
        if (column != NOT_FOUND && !check_cell(matcher, index, id, error))
            return false;
    }
    *matcher->outside++ = !space_admits(space, matcher->row);
    return true;
}

bool space_add_features(Space *space, const Sheet *samples, const ColumnSettings *settings,
                        Names reserved, const Runtime *runtime, Domain *domain, bool *outside,
                        Error *error)
{
    Matcher matcher = {.space = space,
                       .samples = samples,
                       .columns = allocate(space->count, sizeof(size_t)),
                       .declared = allocate(space->count, sizeof *matcher.declared),
                       .row = allocate(space->count, sizeof(Value)),
                       .outside = outside,
                       .runtime = runtime,
                       .error = error};
    bool ok = declarations_visit(settings, space_names(space), samples->table->columns, declare,
                                 &matcher);
    for (size_t i = 0; ok && i < space->count; i++)
        ok = find_column(&matcher, i, reserved) && obey(&matcher, i, settings->features.count > 0);
    ok = ok && add_features(&matcher, domain) &&
         sheet_visit(samples, check_row, &matcher, runtime, error);
    free(matcher.columns);
    free(matcher.declared);
    free(matcher.row);
    return ok;
}

static bool check_described(const Parameter *parameter, const Feature *feature, Error *error)
{
    for (size_t level = 0; feature->descriptors && level < parameter->levels; level++) {
        const Value value = parameter_value(parameter, level);
        if (descriptors_find(feature->descriptors, value))
            continue;
        Numeral numeral;
        const Text text = parameter_text(parameter, value, &numeral);
        return FAIL(error, STATUS_DATA,
                    "the choice \"%.*s\" of \"%s\" is not in %s; add a row for it there",
                    (int)text.length, text.bytes, feature->name, feature->descriptors->source);
    }
    return true;
}

size_t *space_bind(const Space *space, const Domain *domain, Error *error)
{
    size_t *parameters = allocate(domain->count, sizeof *parameters);
    for (size_t i = 0; i < domain->count; i++) {
        parameters[i] = names_find(space_names(space), domain->features[i].name);
        if (!check_described(space_parameter(space, parameters[i]), &domain->features[i], error)) {
            free(parameters);
            return NULL;
        }
    }
    return parameters;
}
