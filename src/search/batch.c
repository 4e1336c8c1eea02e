#include "search/batch.h"

#include <stdlib.h>

enum { MOST_LEADERS = 16 * SHORTLIST };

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
    ranking_merge(fresh, &some);
    ranking_trim(fresh);
    shortlist_release(&list);
    return ok;
}

static bool keys_diminish(const Search *search)
{
    const Goals *goals = search->models->goals;
    for (size_t i = 0; i < goals->objectives; i++)
        if (goals->items[i].aim == AIM_MATCH)
            return false;
    return search->scorer.acquisition->traits & ACQUISITION_DIMINISHING;
}

/* Where keys diminish, an old one is an upper bound, so the leaders need to be scored again only
 * until one of them beats all the old keys that are left (Minoux 1978). */
static bool update_leaders(const Search *search, Ranking *leaders)
{
    Ranking fresh = ranking_new(leaders->axes, leaders->wanted, leaders->details);
    const size_t fewest = keys_diminish(search) ? 2 * (size_t)BLOCK : leaders->count;
    bool ok = true;
    size_t done = 0;
    while (ok && done < leaders->count &&
           (fresh.count == 0 || fresh.entries[0].key <= leaders->entries[done].key)) {
        const size_t count = MIN(leaders->count - done, MAX(done, fewest));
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

/* Where keys diminish, a longer list costs little and changes no pick, so one follows each that
 * runs out. Every thread fills a list of its own first. */
static bool renew_leaders(const Search *search, Leaders *leaders)
{
    Scan scan = search->scan;
    const size_t most = keys_diminish(search) ? MOST_LEADERS / MAX(search->runtime->threads, 2) : 0;
    scan.wanted = MAX(MIN(4 * leaders->ranking.wanted, most), SHORTLIST);
    ranking_release(&leaders->ranking);
    const bool ok = scan_run(&scan, search->runtime, &leaders->ranking, search->error);
    leaders->cutoff = search->support.points ? -HUGE_VAL : leaders->ranking.threshold;
    return ok;
}

/* A leader that beats the cutoff stands for the best of the whole pool, as it is if keys diminish.
 */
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

/* After the first pick, an acquisition with a support stays within it. */
static bool next_pick(const Search *search, size_t pick, Leaders *leaders, Ranking *best)
{
    if (pick && search->support.points) {
        Scan scan = search->scan;
        scan.pool = &search->support.pool.base;
        if (!search_rank(search, scan, 1, best))
            return false;
        if (best->count)
            return true;
        ranking_release(best);
    }
    return pick_leader(search, leaders, best);
}

static bool add_pending(Search *search, const double *point, size_t pick)
{
    point_set_add(search->taken, point);
    model_list_add_pending(search->models, point, search->runtime->scratch);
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
        ok = (pick == 0 || add_pending(search, picked + (pick - 1) * axes.count, pick)) &&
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
