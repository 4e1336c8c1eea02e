/* A few samples from far outside the range of interest are left out of their column's scale, since
 * covering them would squeeze all the others into less than any length scale. */
#include <stdlib.h>

#include "schema/infer.h"

enum { WIDTHS_NEARBY = 2, WIDTHS_IN_GAP = 8, FEWEST_DISTINCT = 5 };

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

ColumnStats robust_stats(const Sheet *samples, size_t column, bool log, const ColumnStats *offered)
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
