#include "search/batch.h"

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

/* Scores some of the entries again, and adds those that are still allowed to `fresh`. */
static void rescore(Scan scan, const Ranking *stale, size_t first, size_t count, Ranking *fresh)
{
    Ranking some = *stale;
    some.entries += first;
    some.count = count;
    Shortlist list = {0};
    shortlist_set(&list, &some);
    scan_into(scan, &list.pool.base, fresh);
    shortlist_release(&list);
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
static void update_leaders(const Search *search, Ranking *leaders)
{
    Ranking fresh = ranking_new(leaders->axes, leaders->wanted, leaders->details);
    const size_t fewest = keys_diminish(search) ? 2 * (size_t)BLOCK : leaders->count;
    size_t done = 0;
    while (done < leaders->count &&
           (fresh.count == 0 || fresh.entries[0].key <= leaders->entries[done].key)) {
        const size_t count = MIN(leaders->count - done, MAX(done, fewest));
        rescore(search->scan, leaders, done, count, &fresh);
        done += count;
    }
    for (; done < leaders->count; done++)
        ranking_append(&fresh, leaders, done);
    ranking_settle(&fresh);
    ranking_release(leaders);
    *leaders = fresh;
}

/* Where keys diminish, a longer list costs little and changes no pick, so one follows each that
 * runs out. Every thread fills a list of its own first. */
static void renew_leaders(const Search *search, Leaders *leaders)
{
    const size_t threads = MAX(search->scan.runtime->threads, 2);
    const size_t most = keys_diminish(search) ? MOST_LEADERS / threads : 0;
    const size_t wanted = MAX(MIN(4 * leaders->ranking.wanted, most), SHORTLIST);
    ranking_release(&leaders->ranking);
    leaders->ranking = scan_best(search->scan, wanted);
    leaders->cutoff = search->support.points ? -HUGE_VAL : leaders->ranking.threshold;
}

/* After the first pick, an acquisition with a support stays within it. A leader that beats the
 * cutoff stands for the best of the whole pool, as it is if keys diminish. */
static Ranking next_pick(const Search *search, size_t pick, Leaders *leaders)
{
    if (search->scan.pool->optimise)
        return scan_best(search->scan, 1);
    if (pick && search->support.points) {
        Scan scan = search->scan;
        scan.pool = &search->support.pool.base;
        Ranking best = scan_best(scan, 1);
        if (best.count)
            return best;
        ranking_release(&best);
    }
    Ranking *ranking = &leaders->ranking;
    update_leaders(search, ranking);
    if (ranking->count == 0 || ranking->entries[0].key <= leaders->cutoff)
        renew_leaders(search, leaders);
    Ranking best = ranking_new(ranking->axes, 1, ranking->details);
    if (ranking->count)
        ranking_append(&best, ranking, 0);
    return best;
}

static bool add_pending(Search *search, const double *point, size_t pick)
{
    point_set_add(search->taken, point);
    model_list_add_pending(search->models, point, search->scan.runtime->scratch);
    search->scorer.seed = hash_add(search->scan.seed, pick);
    return scorer_prepare(&search->scorer);
}

bool batch_pick(Search *search, size_t count, Ranking *rows)
{
    const Axes axes = search->scan.pool->axes;
    double *picked = allocate(count * axes.count, sizeof *picked);
    Leaders leaders = {ranking_new(axes, 0, 0), HUGE_VAL};
    bool ok = true;
    *rows = ranking_new(axes, count, scan_detail_count(&search->scorer));
    for (size_t pick = 0; ok && pick < count && pick == rows->count; pick++) {
        runtime_progress(search->scan.runtime, "picking", (double)pick / (double)count);
        Ranking best = next_pick(search, pick, &leaders);
        if (best.count) {
            double *point = picked + pick * axes.count;
            memcpy(point, ranking_point(&best, 0), axes.count * sizeof *point);
            ranking_append(rows, &best, 0);
            ok = pick + 1 == count || add_pending(search, point, pick + 1);
        }
        ranking_release(&best);
    }
    ranking_release(&leaders.ranking);
    free(picked);
    return ok;
}
