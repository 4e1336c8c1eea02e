#include "search/batch.h"

#include <stdlib.h>

#include "base/normal.h"

enum { MOST_LEADERS = 8 * SHORTLIST, MOST_SHARED_TRIED = 16, MOST_SHARED_COUNTED = 1 << 18 };

/* The best candidates for a batch, and a key that no other had when they were chosen. */
typedef struct {
    Ranking ranking;
    double cutoff;
} Leaders;

void shortlist_release(Shortlist *shortlist)
{
    free(shortlist->points);
    free(shortlist->ids);
    *shortlist = (Shortlist){0};
}

void shortlist_set(Shortlist *shortlist, const Ranking *ranking)
{
    shortlist_release(shortlist);
    shortlist->points = ranking_points(ranking);
    shortlist->ids = allocate(ranking->count, sizeof *shortlist->ids);
    for (size_t i = 0; i < ranking->count; i++)
        shortlist->ids[i] = ranking->entries[i].id;
    shortlist->pool = memory_pool(ranking->axes, shortlist->points, shortlist->ids, ranking->count);
}

static bool refine(const Search *search, Scan scan, Ranking *ranking)
{
    const Pool *pool = search->scan.pool;
    scan.pool = pool;
    scan.wanted = ranking->wanted;
    return !pool->refine || pool->refine(&scan, search->runtime, ranking, search->error);
}

bool search_rank(const Search *search, Scan scan, size_t count, Ranking *ranking)
{
    scan.wanted = count;
    return scan_run(&scan, search->runtime, ranking, search->error) &&
           refine(search, scan, ranking);
}

/* Scores some of the entries again, and adds those that are still allowed to `fresh`. */
static bool rescore(const Search *search, const Ranking *stale, size_t first, size_t count,
                    Ranking *fresh)
{
    Ranking some = *stale;
    some.entries += first;
    some.count = count;
    Shortlist list = {0};
    shortlist_set(&list, &some);
    Scan scan = search->scan;
    scan.pool = &list.pool.base;
    scan.wanted = stale->wanted;
    const bool ok = scan_run(&scan, search->runtime, &some, search->error);
    ranking_absorb(fresh, &some);
    ranking_settle(fresh);
    shortlist_release(&list);
    return ok;
}

/* Pending points only lower keys, so an old key is an upper bound, and the leaders need to be
 * scored again only until one of them beats all the old keys that are left (Minoux 1978). */
static bool update_leaders(const Search *search, Ranking *leaders)
{
    Ranking fresh = ranking_new(leaders->axes, leaders->wanted, leaders->details);
    bool ok = true;
    size_t done = 0;
    while (ok && done < leaders->count &&
           (fresh.count == 0 || fresh.entries[0].key <= leaders->entries[done].key)) {
        const size_t count = MIN(leaders->count - done, MAX(done, 2 * (size_t)BLOCK));
        ok = rescore(search, leaders, done, count, &fresh);
        done += count;
    }
    for (; done < leaders->count; done++)
        ranking_append(&fresh, leaders, done);
    ranking_settle(&fresh);
    ranking_release(leaders);
    *leaders = fresh;
    return ok;
}

/* Each list that runs out is followed by a longer one. */
static bool renew_leaders(const Search *search, Leaders *leaders)
{
    Scan scan = search->scan;
    scan.wanted = MIN(MAX(4 * leaders->ranking.wanted, SHORTLIST), MOST_LEADERS);
    ranking_release(&leaders->ranking);
    const bool ok = scan_run(&scan, search->runtime, &leaders->ranking, search->error);
    leaders->cutoff = search->promising.points ? -HUGE_VAL : leaders->ranking.threshold;
    return ok;
}

/* A leader that beats the cutoff is the best of the whole pool. If the pool refines, it only says
 * where to start. */
static bool pick_leader(const Search *search, Leaders *leaders, Ranking *best)
{
    Ranking *ranking = &leaders->ranking;
    if (!update_leaders(search, ranking))
        return false;
    const bool in_doubt = ranking->count == 0 || ranking->entries[0].key <= leaders->cutoff;
    if (in_doubt && !renew_leaders(search, leaders))
        return false;
    *best = ranking_new(ranking->axes, 1, ranking->details);
    if (ranking->count)
        ranking_append(best, ranking, 0);
    return refine(search, search->scan, best);
}

/* After the first pick, an acquisition with a support stays among the promising candidates. */
static bool next_pick(const Search *search, size_t pick, Leaders *leaders, Ranking *best)
{
    if (pick && search->promising.points) {
        Scan scan = search->scan;
        scan.pool = &search->promising.pool.base;
        if (!search_rank(search, scan, 1, best))
            return false;
        if (best->count)
            return true;
        ranking_release(best);
    }
    return pick_leader(search, leaders, best);
}

static bool count_on(Search *search, const double *point, size_t pick)
{
    point_set_add(search->taken, point);
    belief_add_pending(search->belief, point, search->runtime->scratch);
    search->scorer.seed = hash_add(search->scan.seed, pick);
    return scorer_prepare(&search->scorer, search->runtime, search->error);
}

bool batch_pick(Search *search, size_t count, Ranking *rows)
{
    const Axes axes = search->scan.pool->axes;
    double *picked = allocate(count * axes.count, sizeof *picked);
    Leaders leaders = {ranking_new(axes, 0, 0), HUGE_VAL};
    bool ok = true;
    *rows = ranking_new(axes, count, scan_detail_count(&search->scorer));
    for (size_t pick = 0; ok && pick < count && pick == rows->count; pick++) {
        runtime_progress(search->runtime, "picking", (double)pick / (double)count);
        Ranking best = ranking_new(axes, 1, 0);
        ok = (pick == 0 || count_on(search, picked + (pick - 1) * axes.count, pick)) &&
             next_pick(search, pick, &leaders, &best);
        if (ok && best.count) {
            memcpy(picked + pick * axes.count, ranking_point(&best, 0),
                   axes.count * sizeof *picked);
            ranking_append(rows, &best, 0);
        }
        ranking_release(&best);
    }
    ranking_release(&leaders.ranking);
    free(picked);
    return ok;
}

/* The sum of the scores, in the keys' own form. With no model, every value is as good as another.
 */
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

/* The entry at which a value first has `count` rows, or else as many as any; and that number. */
static size_t find_fullest(const Ranking *ranking, Restriction same, size_t count, size_t *rows)
{
    const size_t width = ranking->axes.count;
    double *values = allocate(ranking->count * width, sizeof *values);
    size_t *tallies = allocate(ranking->count, sizeof *tallies);
    PointSet *seen = point_set_new(ranking->axes, ranking->count);
    size_t fullest = 0;
    *rows = 0;
    for (size_t i = 0; i < ranking->count && *rows < count; i++) {
        double *value = values + i * width;
        for (size_t j = 0; j < same.count; j++)
            value[same.axes[j]] = ranking_point(ranking, i)[same.axes[j]];
        point_set_add(seen, value);
        if (++tallies[point_set_find(seen, value)] > *rows) {
            ++*rows;
            fullest = i;
        }
    }
    point_set_free(seen);
    free(tallies);
    free(values);
    return fullest;
}

/* For when none of the leading values can fill the batch. */
static bool share_fuller(Search *search, size_t count, size_t rows_so_far, double *shared)
{
    Scan scan = search->scan;
    scan.same.point = NULL;
    Ranking ranking;
    const bool ok = search_rank(search, scan, MOST_SHARED_COUNTED, &ranking);
    size_t rows = 0;
    const size_t fullest = find_fullest(&ranking, scan.same, count, &rows);
    if (rows > rows_so_far)
        memcpy(shared, ranking_point(&ranking, fullest), ranking.axes.count * sizeof *shared);
    ranking_release(&ranking);
    return ok;
}

bool batch_choose_shared(Search *search, Restriction same, size_t count, double *shared)
{
    Scan scan = search->scan;
    Ranking leaders;
    bool ok =
        search_rank(search, scan, scan.pool->refine ? MOST_SHARED_TRIED / 4 : SHORTLIST, &leaders);
    size_t most_rows = 0;
    double best_worth = -HUGE_VAL;
    scan.same = same;
    for (size_t i = 0, tried = 0; ok && i < leaders.count && tried < MOST_SHARED_TRIED; i++) {
        if (!is_new_value(&leaders, i, same))
            continue;
        Ranking rows;
        scan.same.point = ranking_point(&leaders, i);
        ok = search_rank(search, scan, count, &rows);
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
    const bool short_of_rows = most_rows && most_rows < count && !scan.pool->refine;
    return ok && (!short_of_rows || share_fuller(search, count, most_rows, shared));
}
