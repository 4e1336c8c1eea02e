#include "data/filter.h"

#include "schema/dictionary.h"
#include "schema/group_counts.h"

bool filter_parse(Filter *filter, const char *text, Names columns, Error *error)
{
    Expression *condition = expression_parse(text, columns, error);
    if (condition)
        APPEND(filter->conditions, filter->count, condition);
    return condition != NULL;
}

void filter_release(Filter *filter)
{
    for (size_t i = 0; i < filter->count; i++)
        expression_free(filter->conditions[i]);
    free(filter->conditions);
    collation_release(&filter->collation);
    *filter = (Filter){0};
}

/* Where a column's 10 mg is read as 10, so is a "10 mg" that it is compared with; and where its
 * 64,32 is a label, so is "64,32". */
static void read_as_column(Expression *condition, size_t index, const Table *table)
{
    const size_t column = condition->code[index].variable;
    const Instruction *other = expression_compared_with(condition, index);
    double number = 0;
    Text unit;
    if (other && other->label && table->readings[column] == READ_QUANTITIES &&
        quantity_parse(text_of(other->label), MARK_POINT, &number, &unit) != SPELLING_NONE &&
        bits_of(value_of_word(unit)) == table->spellings[column].units[0].hash)
        condition->code[other - condition->code].constant = number;
    if (other && other->label && table->readings[column] == READ_TUPLES &&
        is_tuple(text_of(other->label)))
        condition->code[other - condition->code].constant = value_of_word(text_of(other->label));
}

static void warn_if_absent(const Sheet *sheet, size_t column, const Instruction *label)
{
    GroupCounts groups = {0};
    group_column(sheet, column, &groups);
    if (sheet->row_count && group_counts_lacks(&groups, label->constant))
        runtime_warn(sheet->table->runtime,
                     "--where: no candidate in %s has \"%s\" in column \"%s\"", sheet->table->name,
                     label->label, sheet->table->columns.items[column]);
    group_counts_release(&groups);
}

static bool check_variable(const Expression *condition, size_t index, const Sheet *sheet,
                           Error *error)
{
    const size_t column = condition->code[index].variable;
    const Instruction *other = expression_compared_with(condition, index);
    const ColumnStats *stats = &sheet->stats[column];
    const Use use = expression_use(condition, index);
    const bool labelled = use == USE_EQUALITY && other && other->label;
    if (labelled && *other->label)
        warn_if_absent(sheet, column, other);
    if (labelled || (use == USE_EQUALITY && !column_stats_is_numeric(stats)))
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

bool filter_bind(Filter *filter, const Sheet *sheet, bool strict, Error *error)
{
    Dictionary labels = {0};
    bool ok = true;
    for (size_t i = 0; i < filter->count; i++) {
        Expression *condition = filter->conditions[i];
        expression_collate(condition, &filter->collation);
        for (size_t index = 0; index < condition->length; index++) {
            const Instruction *step = &condition->code[index];
            if (step->operation != OP_VARIABLE)
                continue;
            read_as_column(condition, index, sheet->table);
            ok = ok && (!strict || check_variable(condition, index, sheet, error));
            if (sheet->stats[step->variable].words && expression_use(condition, index) == USE_ORDER)
                dictionary_read(&labels, &(Sheet){.table = sheet->table}, step->variable);
        }
    }
    for (size_t i = 0; i < labels.count; i++)
        collation_add(&filter->collation, labels.entries[i].value, text_of(labels.entries[i].text));
    dictionary_release(&labels);
    return ok;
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
