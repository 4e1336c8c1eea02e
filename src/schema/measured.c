/* Signs that a column was measured and not set. A second outcome among the features would make a
 * useless model look perfect, so these need only be good enough to ask about. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "schema/infer.h"
#include "schema/naming.h"

enum { FEWEST_ROWS = 8, FEWEST_WELLS = 12, MOST_REPLICATES = 12 };

/* The rank correlation with the target from which a column is in step with it. */
static const double close_correlation = 0.95;

/* The shares of variance that replicates leave, at most: of a measurement, and of the target if a
 * column does nothing but tell them apart. */
static const double replicate_share = 0.25, idle_share = 0.05;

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

/* The share of the numbers' variance that is left among rows with the same levels; NaN unless more
 * than `repeats` rows repeat earlier levels. */
static double share_within_levels(const Columns *found, size_t repeats)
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
    const double variance = gsl_stats_variance(found->numbers, 1, found->count);
    return freedom > (double)repeats ? squares / freedom / variance : (double)NAN;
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
        /* A setting varies freely within the levels, unless they alone tell the rows apart. */
        derived[i] = (designed && !(share_within_levels(&found, 0) > replicate_share)) ||
                     follows_target(&found, found.numbers);
        for (size_t k = i; trailing && k < count && follows_target(&found, found.sums); k++)
            derived[k] = true;
        trailing &= designed || !derived[i] || follows_target(&found, found.numbers);
    }
    free(many);
    free(storage);
}

/* Candidates show that a number is set only by varying it. */
static bool is_doubtable(const Schema *schema, const Column *column, bool planned)
{
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    return column->reason == REASON_OFFERED && (!planned || offered->low == offered->high) &&
           column_varies(schema, column);
}

/* Whether it counts from 1, and the results hardly differ among rows that differ in nothing else.
 */
static bool numbers_replicates(const Schema *schema, const Column *column)
{
    const Sheet *sheet = schema->sheets[SAMPLES];
    const ColumnStats *stats = schema_stats(schema, column, SAMPLES);
    if (stats->fractions || stats->words || stats->low != 1 || stats->high > MOST_REPLICATES)
        return false;
    Column **others = allocate(schema->count, sizeof *others);
    size_t count = 0;
    FOR_EACH_COLUMN (other, schema)
        if (column_is_feature(other) && other != column)
            others[count++] = other;
    const size_t rows = sheet->row_count;
    double *storage = allocate(5 * rows, sizeof *storage);
    Columns found = {0, storage, storage + rows, storage + 2 * rows, storage + 3 * rows};
    read_column(sheet, &schema->columns[sheet->outcomes[0]], others, count, &found);
    const bool agree =
        found.count >= FEWEST_ROWS && share_within_levels(&found, found.count / 3) < idle_share;
    free(others);
    free(storage);
    return agree;
}

/* Whether every label is like A1 to P24, with several rows and columns of a plate among them. */
static bool holds_wells(const Schema *schema, const Column *column)
{
    uint32_t rows = 0;
    uint32_t columns = 0;
    FOR_EACH_GROUP (group, &column->values[SAMPLES]) {
        char *cell = schema_cell(schema, column, SAMPLES, group->first);
        char *end = cell;
        const int row = cell[0] - 'A';
        const long number = row >= 0 && row < 16 ? strtol(cell + 1, &end, 10) : 0;
        const bool is_well = number >= 1 && number <= 24 && !*end;
        free(cell);
        if (!is_well)
            return false;
        rows |= 1U << row;
        columns |= 1U << number;
    }
    return (rows & (rows - 1)) && (columns & (columns - 1)) &&
           column->values[SAMPLES].count >= FEWEST_WELLS;
}

static Reason reason_by_looks(const Inference *inference, const Column *column, bool planned)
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
    if (planned)
        return column->reason;
    const bool like_record =
        naming == NAMED_CIRCUMSTANCE || naming_is_counting(naming) || holds_wells(schema, column);
    /* Whoever picks a lot, in the candidates or with --where, means the model to tell the lots
     * apart. */
    if (like_record && names_find(inference->filtered, column->name) == NOT_FOUND)
        return REASON_CIRCUMSTANCE;
    return numbers_replicates(schema, column) ? REASON_REPLICATES : column->reason;
}

void doubt_measured(const Inference *inference, bool planned)
{
    const Schema *schema = inference->schema;
    Column **before = allocate(schema->count, sizeof *before);
    size_t count = 0;
    bool past_target = false;
    bool any_doubtable = false;
    /* The samples' columns come first in the schema, in their own order. */
    FOR_EACH_COLUMN (column, schema) {
        past_target |= column->reason == REASON_GOAL && count > 0;
        if (is_doubtable(schema, column, planned))
            column_assign(column, past_target ? REASON_AFTER_TARGET
                                              : reason_by_looks(inference, column, planned));
        if (column_is_feature(column) && !past_target)
            before[count++] = column;
        any_doubtable |= is_doubtable(schema, column, planned);
    }
    bool *derived = allocate(count, sizeof *derived);
    if (past_target && any_doubtable && count <= MOST_FEATURES)
        find_derived(schema, before, count, derived);
    for (size_t i = 0; i < count; i++)
        if (derived[i] && is_doubtable(schema, before[i], planned))
            column_assign(before[i], REASON_DERIVED);
    free(derived);
    free(before);
}
