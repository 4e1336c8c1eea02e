/* Signs that a column was measured and not set. A second outcome among the features would make a
 * useless model look perfect, so these need only be good enough to ask about. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "schema/infer.h"
#include "schema/naming.h"

enum { FEWEST_ROWS = 8, FEWEST_WELLS = 12 };

/* The rank correlation with the target from which a column is in step with it. */
static const double close_correlation = 0.95;

/* Replicates agree if this share of a column's variance, or less, is left among them. */
static const double replicate_share = 0.25;

/* The samples that have a result, in arrays of `count`. */
typedef struct {
    size_t count;
    double *results, *numbers, *sums;
    double *pairs; /* a code for the row's levels, and its number; or room to work */
} Columns;

static bool follows_target(const Columns *found, const double *numbers)
{
    return fabs(gsl_stats_spearman(numbers, 1, found->results, 1, found->count, found->pairs)) >
           close_correlation;
}

/* A setting varies freely among rows with the same levels. A measurement does not, and neither does
 * anything if the levels alone tell all the rows apart. */
static bool is_fixed_by_design(const Columns *found)
{
    double *pairs = found->pairs;
    qsort(pairs, found->count, 2 * sizeof *pairs, compare_doubles);
    double squares = 0;
    double freedom = 0;
    for (size_t start = 0, end = 0; start < found->count; start = end) {
        while (end < found->count && pairs[2 * end] == pairs[2 * start])
            end++;
        squares += gsl_stats_tss(pairs + 2 * start + 1, 2, end - start);
        freedom += (double)(end - start - 1);
    }
    return squares <=
           replicate_share * freedom * gsl_stats_variance(found->numbers, 1, found->count);
}

/* Adds a column to the sums. The first `levelled` settings make the code for a row's levels. */
static void read_column(const Sheet *sheet, const Column *column, Column **settings,
                        size_t levelled, Columns *found)
{
    found->count = 0;
    FOR_EACH_ROW (row, sheet) {
        const double number =
            isnan(row.cells[column->in[SAMPLES]]) ? 0 : row.cells[column->in[SAMPLES]];
        uint64_t levels = 0;
        for (size_t i = 0; i < levelled; i++)
            levels = hash_add(levels, bits_of(row.cells[settings[i]->in[SAMPLES]]));
        if (isnan(found->results[found->count] = row.cells[sheet->outcomes[0]]))
            continue;
        found->pairs[2 * found->count] = (double)(levels >> 12);
        found->pairs[2 * found->count + 1] = found->numbers[found->count] = number;
        found->sums[found->count++] += number;
    }
}

/* Among the last few of the `count` settings before the target, finds those that have a value of
 * their own in most rows, and that follow the target or the design. The mean of several readings
 * follows their sum. */
static void find_derived(const Schema *schema, Column **before, size_t count, bool *derived)
{
    const Sheet *sheet = schema->sheets[SAMPLES];
    const size_t rows = sheet->row_count;
    bool *many = allocate(count, sizeof *many);
    size_t levelled = 0; /* the settings at the start that repeat their values */
    for (size_t i = 0; i < count; i++) {
        GroupCounts values = {0};
        if (i == levelled || i + MOST_OUTCOMES >= count)
            group_column(sheet, before[i]->in[SAMPLES], &values);
        many[i] = !holds_labels(schema, before[i]) && 2 * group_counts_distinct(&values) > rows;
        levelled += i == levelled && !many[i];
        group_counts_release(&values);
    }
    double *storage = allocate(5 * rows, sizeof *storage);
    Columns found = {0, storage, storage + rows, storage + 2 * rows, storage + 3 * rows};
    bool trailing = true;
    for (size_t i = count; i-- > 1 && i + MOST_OUTCOMES >= count;) {
        trailing &= many[i];
        if (!many[i])
            continue;
        read_column(sheet, before[i], before, levelled, &found);
        if (found.count < FEWEST_ROWS)
            break;
        /* Only levels, and then only numbers that all differ, are the layout of a design. */
        bool designed = levelled > 0 && trailing;
        for (size_t k = levelled; designed && k < i; k++)
            designed = many[k];
        derived[i] =
            (designed && is_fixed_by_design(&found)) || follows_target(&found, found.numbers);
        for (size_t k = i; trailing && k < count && follows_target(&found, found.sums); k++)
            derived[k] = true;
        trailing &= designed || !derived[i] || follows_target(&found, found.numbers);
    }
    free(many);
    free(storage);
}

static bool is_doubtable(const Schema *schema, const Column *column, bool zeros_only)
{
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    return column->reason == REASON_OFFERED &&
           (!zeros_only || (offered->low == 0 && offered->high == 0)) &&
           column_varies(schema, column);
}

/* Whether every label is like A1 to P24, with several rows and columns of a plate among them. */
static bool holds_wells(const Schema *schema, const Column *column)
{
    uint32_t rows = 0;
    uint32_t columns = 0;
    bool wells = false;
    Buffer cell = {0};
    FOR_EACH_GROUP (group, &column->values[SAMPLES]) {
        cell.length = 0;
        table_cell(schema->tables[SAMPLES], group->first, column->in[SAMPLES], &cell);
        char *end = cell.bytes;
        const long number = cell.length > 1 ? strtol(cell.bytes + 1, &end, 10) : 0;
        wells =
            number >= 1 && number <= 24 && !*end && cell.bytes[0] >= 'A' && cell.bytes[0] <= 'P';
        if (!wells)
            break;
        rows |= 1U << (cell.bytes[0] - 'A');
        columns |= 1U << number;
    }
    buffer_release(&cell);
    return wells && (rows & (rows - 1)) && (columns & (columns - 1)) &&
           column->values[SAMPLES].count >= FEWEST_WELLS;
}

static Reason reason_by_looks(const Inference *inference, const Column *column)
{
    const Schema *schema = inference->schema;
    const Sheet *sheet = schema->sheets[SAMPLES];
    const Naming naming = naming_of(column->name);
    bool like_result = naming == NAMED_RESULT;
    for (size_t i = 0; i < sheet->outcome_count; i++) {
        const char *target = schema->columns[sheet->outcomes[i]].name;
        like_result |= strlen(target) > 1 && name_includes(column->name, target);
    }
    if (like_result && !holds_labels(schema, column))
        return REASON_RESULT_NAME;
    const bool like_record =
        naming == NAMED_CIRCUMSTANCE || naming_is_counting(naming) || holds_wells(schema, column);
    /* Whoever picks a lot with --where means the model to tell the lots apart. */
    return like_record && names_find(inference->filtered, column->name) == NOT_FOUND
               ? REASON_CIRCUMSTANCE
               : column->reason;
}

void doubt_measured(const Inference *inference, bool zeros_only)
{
    const Schema *schema = inference->schema;
    Column **before = allocate(schema->count, sizeof *before);
    size_t count = 0;
    bool past_target = false;
    bool any_doubtable = false;
    /* The samples' columns come first in the schema, in their own order. */
    FOR_EACH_COLUMN (column, schema) {
        past_target |= column->reason == REASON_GOAL && count > 0;
        if (is_doubtable(schema, column, zeros_only))
            column_assign(column,
                          past_target ? REASON_AFTER_TARGET : reason_by_looks(inference, column));
        if (column_is_feature(column) && !past_target)
            before[count++] = column;
        any_doubtable |= is_doubtable(schema, column, zeros_only);
    }
    bool *derived = allocate(count, sizeof *derived);
    if (past_target && any_doubtable && count <= MOST_FEATURES)
        find_derived(schema, before, count, derived);
    for (size_t i = 0; i < count; i++)
        if (derived[i] && is_doubtable(schema, before[i], zeros_only))
            column_assign(before[i], REASON_DERIVED);
    free(derived);
    free(before);
}
