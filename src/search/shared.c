/* Chooses the values that a batch's rows share, for --same. */
#include "base/normal.h"
#include "search/batch.h"

enum { MOST_SHARED_TRIED = 16, MOST_SHARED_COUNTED = 1 << 18 };

/* The sum of the scores, in the keys' own form. With no model, all values are equally good. */
static double worth_of(const Scan *scan, const Ranking *rows)
{
    const bool in_logs = scan->scorer && scan->scorer->acquisition->key != KEY_LEVEL;
    double worth = in_logs ? -HUGE_VAL : 0;
    for (size_t i = 0; scan->scorer && i < rows->count; i++)
        worth = in_logs ? log_add(worth, rows->entries[i].key) : worth + rows->entries[i].key;
    return worth;
}

static bool is_new_value(const Ranking *leaders, size_t index, Restriction same)
{
    for (size_t i = 0; i < index; i++) {
        same.point = ranking_point(leaders, i);
        if (restriction_allows(&same, ranking_point(leaders, index)))
            return false;
    }
    return true;
}

/* For when none of the leading values can fill the batch: takes the first value to have `count`
 * rows, or else as many as any, if those are more than `most_rows`. */
static void share_fuller(Scan scan, size_t count, size_t most_rows, double *shared)
{
    scan.same.point = NULL;
    Ranking ranking = scan_best(scan, MOST_SHARED_COUNTED);
    const size_t width = ranking.axes.count;
    double *values = allocate(ranking.count * width, sizeof *values);
    size_t *tallies = allocate(ranking.count, sizeof *tallies);
    PointSet *seen = point_set_new(ranking.axes, ranking.count);
    for (size_t i = 0; i < ranking.count && most_rows < count; i++) {
        double *value = values + i * width;
        for (size_t j = 0; j < scan.same.count; j++)
            value[scan.same.axes[j]] = ranking_point(&ranking, i)[scan.same.axes[j]];
        point_set_add(seen, value);
        if (++tallies[point_set_find(seen, value)] > most_rows) {
            most_rows++;
            memcpy(shared, ranking_point(&ranking, i), width * sizeof *shared);
        }
    }
    point_set_free(seen);
    free(tallies);
    free(values);
    ranking_release(&ranking);
}

void batch_choose_shared(Search *search, Restriction same, size_t count)
{
    Scan scan = search->scan;
    double *shared = search->shared = allocate(scan.pool->axes.count, sizeof *shared);
    Ranking leaders = scan_best(scan, scan.pool->optimise ? MOST_SHARED_TRIED / 4 : SHORTLIST);
    size_t most_rows = 0;
    double best_worth = -HUGE_VAL;
    scan.same = same;
    for (size_t i = 0, tried = 0; i < leaders.count && tried < MOST_SHARED_TRIED; i++) {
        if (!is_new_value(&leaders, i, same))
            continue;
        scan.same.point = ranking_point(&leaders, i);
        Ranking rows = scan_best(scan, count);
        const double worth = worth_of(&scan, &rows);
        /* A value that cannot fill the batch is chosen only if none can. */
        if (rows.count > most_rows || (rows.count == most_rows && worth > best_worth)) {
            most_rows = rows.count;
            best_worth = worth;
            same.point = memcpy(shared, scan.same.point, leaders.axes.count * sizeof *shared);
            search->scan.same = same;
        }
        ranking_release(&rows);
        tried++;
    }
    ranking_release(&leaders);
    if (most_rows && most_rows < count && !scan.pool->optimise)
        share_fuller(scan, count, most_rows, shared);
}
