/* Signs that a column was measured and not set. A second outcome among the features would make a
 * useless model look perfect, so these need only be good enough to ask about. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "schema/infer.h"
#include "schema/naming.h"

enum { FEWEST_ROWS = 8 };

/* The rank correlation with the target from which a column is in step with it. */
static const double close_correlation = 0.95;

/* Replicates agree if this share of a column's variance, or less, is left among them. */
static const double replicate_share = 0.25;

typedef struct {
    double design; /* a code for the row's levels */
    double number;
} Reading;

/* One column beside the target, over the samples that have both. */
typedef struct {
    size_t target, place;
    Places levelled; /* the settings that repeat their values */
    size_t count;
    Reading *readings;
    double *results, *numbers, *sums, *work;
} Comparison;

static bool collect(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    Comparison *found = context;
    if (isnan(row[found->target]))
        return true;
    uint64_t design = 0;
    for (size_t i = 0; i < found->levelled.count; i++)
        design = hash_add(design, bits_of(row[found->levelled.items[i]]));
    const double number = isnan(row[found->place]) ? 0 : row[found->place];
    found->readings[found->count] = (Reading){(double)(design >> 12), number};
    found->results[found->count] = row[found->target];
    found->numbers[found->count] = number;
    found->sums[found->count++] += number;
    return true;
}

static bool follows_target(const Comparison *found, const double *numbers)
{
    return fabs(gsl_stats_spearman(numbers, 1, found->results, 1, found->count, found->work)) >
           close_correlation;
}

/* A setting varies freely among rows with the same levels. A measurement does not, and neither does
 * anything if the levels alone tell all the rows apart. */
static bool is_fixed_by_design(const Comparison *found)
{
    qsort(found->readings, found->count, sizeof(Reading), compare_doubles);
    double squares = 0;
    double freedom = 0;
    for (size_t start = 0, end = 0; start < found->count; start = end) {
        while (end < found->count && found->readings[end].design == found->readings[start].design)
            end++;
        squares += gsl_stats_tss(&found->readings[start].number, 2, end - start);
        freedom += (double)(end - start - 1);
    }
    return squares <=
           replicate_share * freedom * gsl_stats_variance(found->numbers, 1, found->count);
}

/* Results stand together at the end of a row. Returns the first of the `count` columns before the
 * target from which they look measured, or `count`. The mean of several readings is in step with
 * their sum. */
static bool find_derived(const Inference *inference, Column **before, size_t count, size_t *first)
{
    const Sheet *sheet = inference->schema->sheets[SAMPLES];
    const size_t rows = sheet->row_count;
    GroupCounts *values = allocate(count, sizeof *values);
    Grouping *groupings = allocate(count, sizeof *groupings);
    for (size_t i = 0; i < count; i++)
        groupings[i] = grouping_by(&before[i]->in[SAMPLES], &values[i]);
    bool ok = group_rows(sheet, groupings, count, inference->runtime, inference->error);

    size_t trailing = count;
    while (trailing > 1 && !holds_labels(inference->schema, before[trailing - 1]) &&
           4 * group_counts_distinct(&values[trailing - 1]) > 3 * rows)
        trailing--;
    size_t *places = allocate(trailing, sizeof *places);
    bool designed = true;
    for (size_t i = 0; i < trailing; i++) {
        places[i] = before[i]->in[SAMPLES];
        designed &= 2 * group_counts_distinct(&values[i]) <= rows;
    }
    double *storage = allocate(5 * rows, sizeof *storage);
    Comparison found = {sheet->outcomes[0],
                        .levelled = {places, trailing},
                        .readings = allocate(rows, sizeof(Reading)),
                        .results = storage,
                        .numbers = storage + rows,
                        .sums = storage + 2 * rows,
                        .work = storage + 3 * rows};
    *first = count;
    for (size_t i = count; ok && i-- > trailing && count - i <= MOST_OUTCOMES;) {
        found.place = before[i]->in[SAMPLES];
        found.count = 0;
        ok = sheet_visit(sheet, collect, &found, inference->runtime, inference->error);
        if (found.count >= FEWEST_ROWS &&
            (follows_target(&found, found.numbers) || follows_target(&found, found.sums) ||
             (designed && is_fixed_by_design(&found))))
            *first = i;
    }
    for (size_t i = 0; i < count; i++)
        group_counts_release(&values[i]);
    free(values);
    free(groupings);
    free(places);
    free(storage);
    free(found.readings);
    return ok;
}

static bool is_doubtable(const Schema *schema, const Column *column, bool zeros_only)
{
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    const ColumnStats all = schema_all_stats(schema, column);
    return column->reason == REASON_OFFERED &&
           (!zeros_only || (offered->low == 0 && offered->high == 0)) &&
           (column_stats_varies(&all) || column->values[SAMPLES].count > 1);
}

static Reason reason_by_name(const Inference *inference, const Column *column)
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
    /* Whoever picks a lot with --where means the model to tell the lots apart. */
    return naming == NAMED_CIRCUMSTANCE &&
                   names_find(inference->filtered, column->name) == NOT_FOUND
               ? REASON_CIRCUMSTANCE
               : column->reason;
}

bool doubt_measured(const Inference *inference, bool zeros_only)
{
    const Schema *schema = inference->schema;
    const Sheet *sheet = schema->sheets[SAMPLES];
    Column **before = allocate(schema->count, sizeof *before);
    size_t count = 0;
    bool past_target = false;
    bool any_doubtable = false;
    /* The samples' columns come first in the schema, in their own order. */
    for (Column *column = schema->columns; column < schema->columns + schema->count; column++) {
        past_target |= column->reason == REASON_GOAL && count > 0;
        if (is_doubtable(schema, column, zeros_only))
            column_assign(column,
                          past_target ? REASON_AFTER_TARGET : reason_by_name(inference, column));
        if (column_is_feature(column) && !past_target)
            before[count++] = column;
        any_doubtable |= is_doubtable(schema, column, zeros_only);
    }
    size_t first = count;
    const bool ok = !past_target || !any_doubtable || count > MOST_FEATURES ||
                    sheet->row_count < FEWEST_ROWS ||
                    find_derived(inference, before, count, &first);
    for (size_t i = first; i < count; i++)
        if (is_doubtable(schema, before[i], zeros_only))
            column_assign(before[i], REASON_DERIVED);
    free(before);
    return ok;
}
