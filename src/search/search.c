#include "search/search.h"

#include <stdlib.h>

#include "search/design.h"

/* After its first pick, a batch looks among this many candidates. */
enum { SHORTLIST = 1024 };

typedef struct {
    const Samples *samples;
    const Pool *pool;
    const Strategy *strategy;
    const Runtime *runtime;
    Error *error;
    uint64_t seed;
    PointSet *taken;
    Belief *belief;
    Scorer scorer;
} Search;

/* Candidates held in memory, and the key that no other had when they were chosen. */
typedef struct {
    double *points;
    uint64_t *ids;
    MemoryPool pool;
    double cutoff;
} Shortlist;

const Acquisition *strategy_acquisition(const Strategy *strategy, Error *error)
{
    return acquisition_find(strategy->acquisition.name, strategy->model.type, error);
}

static bool rank(const Search *search, const Pool *pool, const Scorer *scorer, size_t wanted,
                 Ranking *ranking)
{
    const Scan scan = {pool, scorer, search->taken, wanted, search->seed, false};
    return scan_run(&scan, search->runtime, ranking, search->error);
}

static bool first_design(const Search *search, size_t count, Ranking *rows)
{
    const Scan scan = {search->pool, NULL, search->taken, MAX(count, DESIGN_CHOICE),
                       search->seed, true};
    if (!scan_run(&scan, search->runtime, rows, search->error))
        return false;
    design_arrange(rows, count, search->samples);
    for (size_t i = 0; i < rows->count; i++)
        rows->entries[i].key = NAN;
    return true;
}

static void shortlist_release(Shortlist *shortlist)
{
    free(shortlist->points);
    free(shortlist->ids);
    *shortlist = (Shortlist){0};
}

static void shortlist_set(Shortlist *shortlist, const Ranking *ranking, double cutoff)
{
    shortlist_release(shortlist);
    shortlist->points = ranking_points(ranking);
    shortlist->ids = allocate(ranking->count, sizeof *shortlist->ids);
    for (size_t i = 0; i < ranking->count; i++)
        shortlist->ids[i] = ranking->entries[i].id;
    shortlist->pool = memory_pool(ranking->axes, shortlist->points, shortlist->ids, ranking->count);
    shortlist->cutoff = cutoff;
}

static Scorer plain_scorer(const Search *search, const Acquisition *acquisition)
{
    return (Scorer){
        .acquisition = acquisition, .belief = search->belief, .level = search->belief->best};
}

/* Drawn in proportion to expected improvement, so that a dense pool does not fill the list with
 * one peak's neighbours. */
static bool find_promising(const Search *search, size_t count, Shortlist *promising)
{
    const Scorer scorer = plain_scorer(search, &expected_improvement);
    const Scan scan = {search->pool, &scorer, search->taken, count, search->seed, true};
    Ranking ranking;
    const bool ok = scan_run(&scan, search->runtime, &ranking, search->error);
    shortlist_set(promising, &ranking, -HUGE_VAL);
    ranking_release(&ranking);
    return ok;
}

/* Pending points only lower keys, so a pick that beats the cutoff is the best of the whole pool.
 * Acquisitions with a support stay among the promising candidates. */
static bool next_pick(const Search *search, const Shortlist *promising, Shortlist *shortlist,
                      Ranking *best)
{
    if (shortlist->points) {
        const Shortlist *among = promising->points ? promising : shortlist;
        if (!rank(search, &among->pool.base, &search->scorer, 1, best))
            return false;
        if (best->count && best->entries[0].key > among->cutoff)
            return true;
        ranking_release(best);
    }
    const bool ok = rank(search, search->pool, &search->scorer, SHORTLIST, best);
    shortlist_set(shortlist, best, best->threshold);
    return ok;
}

static bool pick_batch(Search *search, const Shortlist *promising, size_t count, Ranking *rows)
{
    const size_t width = search->pool->axes.count;
    double *picked = allocate(count * width, sizeof *picked);
    Shortlist shortlist = {0};
    bool ok = true;
    *rows = ranking_new(search->pool->axes, count, scan_detail_count(&search->scorer));
    for (size_t pick = 0; ok && pick < count && pick == rows->count; pick++) {
        runtime_progress(search->runtime, "picking", (double)pick / (double)count);
        if (pick) {
            double *last =
                memcpy(picked + pick * width, ranking_point(rows, pick - 1), width * sizeof *last);
            point_set_add(search->taken, last);
            belief_add_pending(search->belief, last, search->runtime->scratch);
            search->scorer.seed = hash_add(search->seed, pick);
            ok = scorer_prepare(&search->scorer, search->runtime, search->error);
        }
        Ranking best = ranking_new(rows->axes, 1, 0);
        ok = ok && next_pick(search, promising, &shortlist, &best);
        if (ok && best.count)
            ranking_append(rows, best.entries[0], ranking_point(&best, 0),
                           ranking_details(&best, 0));
        ranking_release(&best);
    }
    shortlist_release(&shortlist);
    free(picked);
    return ok;
}

static bool top_score(const Search *search, const Acquisition *acquisition, double *score)
{
    const Scorer scorer = plain_scorer(search, acquisition);
    Ranking best;
    const bool ok = rank(search, search->pool, &scorer, 1, &best);
    *score = best.count ? scorer_score(&scorer, best.entries[0].key) : (double)NAN;
    ranking_release(&best);
    return ok;
}

static bool assess(const Search *search, Request request, Suggestions *suggestions)
{
    const bool densities = search->strategy->model.type->traits & MODEL_DENSITIES;
    const bool needs_gain = !isnan(search->strategy->stop_below) || (request.assess && !densities);
    if ((needs_gain && !top_score(search, &expected_improvement, &suggestions->gain)) ||
        (request.assess && densities && !top_score(search, &density_ratio, &suggestions->ratio)))
        return false;
    suggestions->stopped = suggestions->gain < search->strategy->stop_below;
    return true;
}

static bool choose(Search *search, Request request, Ranking *rows)
{
    const Strategy *strategy = search->strategy;
    const Acquisition *acquisition = strategy_acquisition(strategy, search->error);
    const bool batch = request.together && request.count > 1;
    Shortlist promising = {0};
    bool ok = acquisition &&
              (!acquisition->support ||
               find_promising(search, batch ? SHORTLIST : acquisition->support, &promising));
    search->scorer = (Scorer){.acquisition = acquisition,
                              .settings = &strategy->acquisition,
                              .belief = search->belief,
                              .support = promising.points,
                              .support_count = promising.pool.base.size,
                              .seed = hash_add(search->seed, 0)};
    ok = ok && scorer_prepare(&search->scorer, search->runtime, search->error) &&
         (batch ? pick_batch(search, &promising, request.count, rows)
                : rank(search, search->pool, &search->scorer, request.count, rows));
    for (size_t i = 0; ok && i < rows->count; i++)
        rows->entries[i].key = scorer_score(&search->scorer, rows->entries[i].key);
    scorer_release(&search->scorer);
    shortlist_release(&promising);
    return ok;
}

static bool suggest(Search *search, Request request, Suggestions *suggestions)
{
    const Strategy *strategy = search->strategy;
    if (!belief_is_possible(search->samples, &strategy->goals))
        return first_design(search, request.count, &suggestions->rows);
    search->belief = suggestions->belief =
        belief_new(search->samples, &strategy->goals, &strategy->model, strategy->acquisition.best,
                   search->runtime, search->error);
    return search->belief && assess(search, request, suggestions) &&
           (suggestions->stopped || choose(search, request, &suggestions->rows));
}

bool search(const Samples *samples, const Pool *pool, const Strategy *strategy, Request request,
            const Runtime *runtime, Suggestions *suggestions, Error *error)
{
    *suggestions = (Suggestions){.rows = ranking_new(pool->axes, 0, 0), .gain = NAN, .ratio = NAN};
    request.count = MIN(request.count, MAX(pool->size, 1));
    Search state = {.samples = samples,
                    .pool = pool,
                    .strategy = strategy,
                    .runtime = runtime,
                    .error = error,
                    .seed = hash_add(hash_add(0, strategy->seed), samples->count),
                    .taken = point_set_new(pool->axes, samples->count +
                                                           (request.together ? request.count : 0))};
    for (size_t i = 0; i < samples->count; i++)
        if (!strategy->repeat || samples->items[i].state != SAMPLE_MEASURED)
            point_set_add(state.taken, samples_point(samples, i));
    const bool ok = suggest(&state, request, suggestions);
    point_set_free(state.taken);
    return ok;
}

void suggestions_release(Suggestions *suggestions)
{
    ranking_release(&suggestions->rows);
    belief_free(suggestions->belief);
    suggestions->belief = NULL;
}

bool suggestions_look_converged(const Suggestions *suggestions)
{
    /* With few results a model is often sure of itself and wrong. */
    const Belief *belief = suggestions->belief;
    if (!belief || belief->responses[0].data.count < 10 + 2 * suggestions->rows.axes.count)
        return false;
    if (!isnan(suggestions->ratio))
        return suggestions->ratio < 1.5;
    return suggestions->gain < 0.005 * fabs(belief->responses[0].scale);
}
