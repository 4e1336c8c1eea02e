#include "schema/robust_range.h"

#include <stdlib.h>

enum { WIDTHS_NEARBY = 2, WIDTHS_IN_GAP = 8, FEWEST_DISTINCT = 5 };

typedef struct {
    size_t column, count;
    double *numbers;
    bool log;
} Collection;

static bool collect(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    Collection *found = context;
    if (row[found->column] > (found->log ? 0 : -HUGE_VAL))
        found->numbers[found->count++] = row[found->column];
    return true;
}

/* The caller frees the numbers, also after a failure. */
static bool collect_sorted(const RobustRange *robust, const Runtime *runtime, Collection *found,
                           Error *error)
{
    const size_t count = robust->samples->stats[robust->column].numbers;
    *found = (Collection){robust->column, 0, allocate(count, sizeof(double)), robust->log};
    const bool ok = sheet_visit(robust->samples, collect, found, runtime, error);
    qsort(found->numbers, found->count, sizeof(double), compare_doubles);
    return ok;
}

/* On the column's scale. */
static double span(const RobustRange *robust, double low, double high)
{
    return robust->log ? log(high) - log(low) : high - low;
}

static bool is_near(const RobustRange *robust, double number)
{
    const double room = WIDTHS_NEARBY * span(robust, robust->low, robust->high);
    return span(robust, number, robust->low) <= room && span(robust, robust->high, number) <= room;
}

/* A few numbers beyond a gap draw the mean towards the other end. */
static bool is_lopsided(const RobustRange *robust, const ColumnStats *stats)
{
    const double count = (double)stats->numbers;
    const double mean = robust->log ? exp2(stats->log2_sum / count) : stats->sum / count;
    const double share = span(robust, stats->low, mean) / span(robust, stats->low, stats->high);
    return fabs(share - 0.5) > 0.2;
}

/* Takes the sorted numbers from `first` to `last` as the range, if they stand apart so. */
static void try_range(RobustRange *robust, const double *sorted, size_t first, size_t last)
{
    const double gap = first ? span(robust, sorted[first - 1], sorted[first])
                             : span(robust, sorted[last], sorted[last + 1]);
    if (!(gap > WIDTHS_IN_GAP * span(robust, sorted[first], sorted[last])))
        return;
    size_t distinct = 1;
    for (size_t i = first; i < last; i++)
        distinct += sorted[i] != sorted[i + 1];
    if (distinct >= FEWEST_DISTINCT) {
        robust->low = sorted[first];
        robust->high = sorted[last];
    }
}

bool robust_range_find(RobustRange *robust, const Runtime *runtime, Error *error)
{
    const ColumnStats stats =
        column_stats_on_scale(&robust->samples->stats[robust->column], robust->log);
    robust->low = stats.low;
    robust->high = stats.high;
    if (stats.numbers <= FEWEST_DISTINCT || !is_lopsided(robust, &stats))
        return true;
    Collection found;
    const bool ok = collect_sorted(robust, runtime, &found, error);
    for (size_t far = 1; ok && far <= MAX(found.count / 8, 1); far++) {
        try_range(robust, found.numbers, far, found.count - 1);
        try_range(robust, found.numbers, 0, found.count - 1 - far);
    }
    free(found.numbers);
    return ok;
}

bool robust_range_stats(const RobustRange *robust, const Runtime *runtime, ColumnStats *stats,
                        Error *error)
{
    *stats = column_stats_on_scale(&robust->samples->stats[robust->column], robust->log);
    if (!stats->numbers || !(robust->high > robust->low) ||
        (is_near(robust, stats->low) && is_near(robust, stats->high)))
        return true;
    Collection found;
    const bool ok = collect_sorted(robust, runtime, &found, error);
    ColumnStats near = no_stats;
    for (size_t i = 0; i < found.count; i++)
        if (is_near(robust, found.numbers[i]))
            column_stats_add(&near, found.numbers[i]);
    free(found.numbers);
    if (3 * near.numbers >= 2 * stats->numbers)
        *stats = near;
    return ok;
}
