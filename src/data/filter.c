#include "data/filter.h"

#include <stdlib.h>

#include "schema/dictionary.h"
#include "schema/group_counts.h"
#include "table/quantity.h"

bool filter_parse(Filter *filter, Names texts, Names columns, Error *error)
{
    filter->conditions =
        reallocate(filter->conditions, filter->count + texts.count, sizeof(Expression *));
    for (size_t i = 0; i < texts.count; i++) {
        Expression *condition = expression_parse(texts.items[i], columns, error);
        if (!condition)
            return false;
        filter->conditions[filter->count++] = condition;
    }
    return true;
}

void filter_release(Filter *filter)
{
    for (size_t i = 0; i < filter->count; i++)
        expression_free(filter->conditions[i]);
    free(filter->conditions);
    collation_release(&filter->collation);
    *filter = (Filter){0};
}

/* Where a column's 10 mg is read as 10, so is a "10 mg" that it is compared with. */
static void read_unit(Expression *condition, size_t index, const Table *table)
{
    const size_t column = condition->code[index].variable;
    const Instruction *other = expression_compared_with(condition, index);
    double number = 0;
    Text unit;
    if (other && other->label && table->readings[column] == READ_QUANTITIES &&
        quantity_parse(text_of(other->label), MARK_POINT, &number, &unit) != SPELLING_NONE &&
        bits_of(value_of_word(unit)) == table->spellings[column].units[0].hash)
        condition->code[other - condition->code].constant = number;
}

bool filter_collate(Filter *filter, const Sheet *sheet, const Runtime *runtime, Error *error)
{
    const Sheet whole = {.table = sheet->table};
    Dictionary labels = {0};
    bool ok = true;
    for (size_t i = 0; i < filter->count; i++) {
        Expression *condition = filter->conditions[i];
        expression_collate(condition, &filter->collation);
        for (size_t index = 0; ok && index < condition->length; index++) {
            const Instruction *step = &condition->code[index];
            if (step->operation == OP_VARIABLE)
                read_unit(condition, index, sheet->table);
            if (step->operation == OP_VARIABLE && sheet->stats[step->variable].words &&
                expression_use(condition, index) == USE_ORDER)
                ok = dictionary_read(&labels, &whole, step->variable, runtime, error);
        }
    }
    for (size_t i = 0; i < labels.count; i++)
        collation_add(&filter->collation, labels.entries[i].value, text_of(labels.entries[i].text));
    collation_settle(&filter->collation);
    dictionary_release(&labels);
    return ok;
}

static bool check_label(const Sheet *sheet, size_t column, const Instruction *label,
                        const Runtime *runtime, Error *error)
{
    GroupCounts groups = {0};
    const Grouping grouping = grouping_by(&column, &groups);
    const bool ok = group_rows(sheet, &grouping, 1, runtime, error);
    if (ok && sheet->row_count && group_counts_lacks(&groups, label->constant))
        runtime_warn(runtime, "--where: no candidate in %s has \"%s\" in column \"%s\"",
                     sheet->table->name, label->label, sheet->table->columns.items[column]);
    group_counts_release(&groups);
    return ok;
}

static bool check_variable(const Expression *condition, size_t index, const Sheet *sheet,
                           const Runtime *runtime, Error *error)
{
    const size_t column = condition->code[index].variable;
    const Instruction *other = expression_compared_with(condition, index);
    const ColumnStats *stats = &sheet->stats[column];
    const Use use = expression_use(condition, index);
    if (use == USE_EQUALITY && other && other->label)
        return !*other->label || check_label(sheet, column, other, runtime, error);
    if (use == USE_EQUALITY && !column_stats_is_numeric(stats))
        return true;
    if (use == USE_ORDER && !stats->numbers &&
        (other->label || !sheet->stats[other->variable].numbers))
        return true;
    if (use == USE_ORDER && other->label)
        return FAIL(error, STATUS_DATA,
                    "--where: column \"%s\" of %s holds numbers, which have no order among labels",
                    sheet->table->columns.items[column], sheet->table->name);
    return sheet_check_numbers(sheet, column, "--where needs numbers there", error);
}

bool filter_check(Filter *filter, const Sheet *sheet, const Runtime *runtime, Error *error)
{
    if (!filter_collate(filter, sheet, runtime, error))
        return false;
    for (size_t i = 0; i < filter->count; i++)
        for (size_t index = 0; index < filter->conditions[i]->length; index++)
            if (filter->conditions[i]->code[index].operation == OP_VARIABLE &&
                !check_variable(filter->conditions[i], index, sheet, runtime, error))
                return false;
    return true;
}

Truth filter_test(const Filter *filter, const Value *row)
{
    Truth all = TRUTH_TRUE;
    for (size_t i = 0; i < filter->count && all != TRUTH_FALSE; i++) {
        const Truth truth = expression_test(filter->conditions[i], row);
        all = truth == TRUTH_TRUE ? all : truth;
    }
    return all;
}
