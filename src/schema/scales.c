/* Decides whether each column holds labels or numbers, and the scale of its numbers. */
#include <stdlib.h>

#include "schema/infer.h"

enum { FEWEST_TO_TELL = 6, MOST_LEVELS = 256 };
enum { WIDTHS_NEARBY = 2, WIDTHS_IN_GAP = 8, FEWEST_DISTINCT = 5 };

bool holds_labels(const Schema *schema, const Column *column)
{
    if (!schema->tables[SAMPLES])
        return column->scale == SCALE_CATEGORY;
    if ((column->declared & DECLARED_CATEGORY) || column->reason == REASON_DISTINGUISHES)
        return true;
    if (column->parameter || (column->declared & (DECLARED_LOG | DECLARED_LINEAR)))
        return column->parameter && column->parameter->kind == PARAMETER_LABELS;
    /* A few samples may happen to be numbers where the candidates' labels are mostly not. */
    const ColumnStats all = schema_all_stats(schema, column);
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    return !column_stats_is_numeric(&all) && !column_stats_is_numeric(offered) &&
           !(column_stats_is_numeric(schema_stats(schema, column, SAMPLES)) && !offered->numbers);
}

static void list_choices(const Parameter *parameter, Column *column)
{
    for (size_t level = 0; level < parameter->levels; level++) {
        Numeral numeral;
        const Value value = parameter_value(parameter, level);
        group_counts_add(&column->values[CANDIDATES], value);
        dictionary_add(&column->known, value, parameter_text(parameter, value, &numeral));
    }
    dictionary_settle(&column->known);
}

bool column_varies(const Schema *schema, const Column *column)
{
    const ColumnStats all = schema_all_stats(schema, column);
    return column_stats_varies(&all) ||
           group_counts_union(&column->values[SAMPLES], &column->values[CANDIDATES]) > 1;
}

void count_values(const Schema *schema, bool labels)
{
    Grouping *groupings = allocate(schema->count, sizeof *groupings);
    /* Of numbers, only those that the scale is to cover are wanted. */
    const Side scaled = schema->scaled_by_samples ? SAMPLES : CANDIDATES;
    for (Side side = labels ? SAMPLES : scaled; side <= (labels ? CANDIDATES : scaled); side++) {
        size_t count = 0;
        FOR_EACH_COLUMN (column, schema) {
            if (!column_is_feature(column) || holds_labels(schema, column) != labels ||
                column->values[side].slots)
                continue;
            if (side == CANDIDATES && column->parameter &&
                (labels || column->parameter->levels <= MOST_LEVELS))
                list_choices(column->parameter, column);
            groupings[count++] = (Grouping){
                &column->values[side], {&column->in[side], 1}, .limit = labels ? 0 : MOST_LEVELS};
        }
        if (schema->sheets[side])
            group_rows(schema->sheets[side], groupings, count);
    }
    free(groupings);
}

static void list_levels(Column *column, const GroupCounts *values)
{
    column->levels = allocate(values->count, sizeof(double));
    for (const Group *group = NULL; !values->abandoned && (group = group_next(values, group));)
        if (!isnan(group->value))
            column->levels[column->level_count++] = group->value;
    qsort(column->levels, column->level_count, sizeof(double), compare_doubles);
}

static bool is_spread_in_logs(const ColumnStats *stats)
{
    const double count = (double)stats->positives;
    return stats->low >= 0 &&
           suits_log_scale(stats->least, stats->high, stats->sum / count, stats->log2_sum / count);
}

/* A dose series may have a control at 0, as one level among the others. A component of a mixture is
 * 0 far more often than that, or has levels that are not spread in logs. */
static bool is_series(const Column *column, const ColumnStats *stats)
{
    ColumnStats levels = no_stats;
    for (size_t i = 0; i < column->level_count; i++)
        column_stats_add(&levels, column->levels[i]);
    return is_spread_in_logs(&levels) &&
           (stats->numbers - stats->positives) * column->level_count <= 3 * stats->numbers;
}

/* Values that crowd at one end of their range, as a minor component's do near 0, have most of their
 * effect there. */
static double input_warp_for(const ColumnStats *stats)
{
    const double share =
        (stats->sum / (double)stats->numbers - stats->low) / (stats->high - stats->low);
    const double log_odds = log((1 - share) / share);
    /* Whole steps keep a few more rows, or rounding, from changing it. */
    const double steps = fmin(floor(3 * (fabs(log_odds) - 0.9) + 0.5), 5);
    return steps > 0 ? copysign(expm1(steps), log_odds) : 0;
}

/* A few samples from far outside the range of interest are left out of their column's scale, since
 * covering them would squeeze all the others into less than any length scale. */
typedef struct {
    bool log;
    double low, high;
} Range;

static double span(Range range, double low, double high)
{
    return range.log ? log(high) - log(low) : high - low;
}

static bool is_near(Range range, double number)
{
    const double room = WIDTHS_NEARBY * span(range, range.low, range.high);
    return span(range, number, range.low) <= room && span(range, range.high, number) <= room;
}

/* A few numbers beyond a gap draw the mean towards the other end. */
static bool is_lopsided(Range range, const ColumnStats *stats)
{
    const double count = (double)stats->numbers;
    const double mean = range.log ? exp2(stats->log2_sum / count) : stats->sum / count;
    return fabs(span(range, stats->low, mean) / span(range, stats->low, stats->high) - 0.5) > 0.2;
}

/* Takes the sorted numbers from `first` to `last` as the range, if they stand apart so. */
static void try_range(Range *range, const double *sorted, size_t first, size_t last)
{
    const double gap = first ? span(*range, sorted[first - 1], sorted[first])
                             : span(*range, sorted[last], sorted[last + 1]);
    if (!(gap > WIDTHS_IN_GAP * span(*range, sorted[first], sorted[last])))
        return;
    size_t distinct = 1;
    for (size_t i = first; i < last; i++)
        distinct += sorted[i] != sorted[i + 1];
    if (distinct >= FEWEST_DISTINCT)
        *range = (Range){range->log, sorted[first], sorted[last]};
}

/* The statistics of a column's numbers on a scale, without the far ones. The range
 * of interest is that of `offered` or, if that is NULL, that of the samples less any few beyond a
 * huge gap. */
static ColumnStats robust_stats(const Sheet *samples, size_t column, bool log,
                                const ColumnStats *offered)
{
    const ColumnStats all = column_stats_on_scale(&samples->stats[column], log);
    Range range = {log, offered ? offered->low : all.low, offered ? offered->high : all.high};
    if (offered ? !all.numbers || !column_stats_varies(offered) ||
                      (is_near(range, all.low) && is_near(range, all.high))
                : all.numbers <= FEWEST_DISTINCT || !is_lopsided(range, &all))
        return all;
    double *sorted = allocate(all.numbers, sizeof *sorted);
    size_t count = 0;
    FOR_EACH_ROW (row, samples)
        if (row.cells[column] > (log ? 0 : -HUGE_VAL))
            sorted[count++] = row.cells[column];
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    for (size_t far = 1; !offered && far <= MAX(count / 8, 1); far++) {
        try_range(&range, sorted, far, count - 1);
        try_range(&range, sorted, 0, count - 1 - far);
    }
    ColumnStats near = no_stats;
    for (size_t i = 0; i < count; i++)
        if (is_near(range, sorted[i]))
            column_stats_add(&near, sorted[i]);
    free(sorted);
    return 3 * near.numbers >= 2 * count && near.numbers < count ? near : all;
}

/* The numbers that the scale is to cover: the candidates' or the space's, and the samples' unless
 * they are far. On a log scale they are the positive ones. */
static ColumnStats covered_stats(const Schema *schema, const Column *column, bool log)
{
    const Sheet *samples = schema->sheets[SAMPLES];
    if (schema->scaled_by_samples)
        return robust_stats(samples, column->in[SAMPLES], log, NULL);
    ColumnStats offered = column_stats_on_scale(schema_stats(schema, column, CANDIDATES), log);
    if (column->parameter) {
        const bool control = log && column->parameter->range.low == 0;
        column_stats_add(&offered, control ? parameter_value(column->parameter, 1)
                                           : column->parameter->range.low);
        column_stats_add(&offered, column->parameter->range.high);
    }
    return column_stats_merge(robust_stats(samples, column->in[SAMPLES], log, &offered), offered);
}

static void scale_numbers(const Schema *schema, Column *column)
{
    const Parameter *parameter = column->parameter;
    const Side side = schema->scaled_by_samples ? SAMPLES : CANDIDATES;
    const ColumnStats *samples = schema_stats(schema, column, SAMPLES);
    const ColumnStats *own = schema_stats(schema, column, side);
    const ColumnStats all = side == SAMPLES ? *samples : schema_all_stats(schema, column);
    ColumnStats covered = covered_stats(schema, column, false);
    list_levels(column, &column->values[side]);
    const bool free_choice = !parameter && !(column->declared & (DECLARED_LOG | DECLARED_LINEAR));
    bool log = parameter ? parameter->log : column->declared & DECLARED_LOG;
    /* Far samples alone do not make a scale logarithmic, if there are enough others to tell. */
    if (free_choice)
        log = is_spread_in_logs(&all) && (own->low > 0 || is_series(column, own)) &&
              (samples->numbers < FEWEST_TO_TELL || is_spread_in_logs(&covered));
    covered = log ? covered_stats(schema, column, true) : covered;
    column->scale = log ? SCALE_LOG : SCALE_LINEAR;
    column->low = covered.numbers ? covered.low : 1;
    column->high = column_stats_varies(&covered) ? covered.high : column->low;
    if (log && (all.low == 0 || (parameter && parameter->range.low == 0)))
        column->low = column->zero = column->low / 10;
    if (!log && free_choice && column_stats_varies(&covered))
        column->input_warp = input_warp_for(&covered);
    if (!parameter && all.first_blank != NO_ROW)
        find_parent(schema, column, false);
    column->empty = column->parent != NOT_FOUND ? EMPTY_INACTIVE : EMPTY_REFUSED;
}

static void scale_labels(const Schema *schema, Column *column)
{
    column->scale = SCALE_CATEGORY;
    column->empty = schema->space ? EMPTY_REFUSED : EMPTY_LABEL;
    column->label_count =
        schema->scaled_by_samples
            ? group_counts_distinct(&column->values[SAMPLES])
            : group_counts_union(&column->values[SAMPLES], &column->values[CANDIDATES]);
}

/* Percentages that all lie from 0 to 100 are taken to stay there. */
static void scale_outcome(const Schema *schema, Column *column)
{
    const ColumnStats *stats = schema_stats(schema, column, SAMPLES);
    const bool percent =
        column->unit ? strcmp(column->unit, "%") == 0 : strchr(column->name, '%') != NULL;
    const bool bounded = percent && stats->low >= 0 && stats->high <= 100;
    column->scale = column->declared & DECLARED_LOG ? SCALE_LOG : SCALE_LINEAR;
    column->empty = EMPTY_UNKNOWN;
    column->low = bounded ? 0 : -HUGE_VAL;
    column->high = bounded ? 100 : HUGE_VAL;
}

/* Keeps the one value that the samples have, to hold other rows to it. */
static void make_constant(const Schema *schema, Column *column)
{
    column_assign(column, REASON_CONSTANT);
    if (column->known.count)
        return;
    const Group *label = group_next(&column->values[SAMPLES], NULL);
    if (column->scale == SCALE_CATEGORY && label) {
        char *cell = schema_cell(schema, column, SAMPLES, label->first);
        dictionary_add(&column->known, label->value, text_of(cell));
        free(cell);
    } else {
        dictionary_add(&column->known, column->low, text_of(number_format_exact(column->low).text));
    }
}

void decide_scales(const Schema *schema)
{
    size_t features = 0;
    count_values(schema, false);
    FOR_EACH_COLUMN (column, schema) {
        const bool conditional = column_is_feature(column) && schema->space &&
                                 schema->space->dimensions[column->in[CANDIDATES]].when;
        if (conditional && holds_labels(schema, column))
            group_counts_add(&column->values[CANDIDATES], value_empty());
        if (column_is_modelled(column))
            scale_outcome(schema, column);
        else if (column_is_feature(column) && holds_labels(schema, column))
            scale_labels(schema, column);
        else if (column_is_feature(column))
            scale_numbers(schema, column);
        column->empty = conditional ? EMPTY_INACTIVE : column->empty;
        features += column_is_feature(column);
    }
    /* A constant tells a model nothing, but there must be some axis. */
    FOR_EACH_COLUMN (column, schema) {
        if (features > 1 && column_is_feature(column) && column->label_count <= 1 &&
            column->high == column->low && column->empty != EMPTY_INACTIVE) {
            make_constant(schema, column);
            features--;
        }
    }
}
