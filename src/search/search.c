#include "search/search.h"

#include "search/batch.h"
#include "space/balance.h"

enum { MOST_IMPUTED = 256 };

const Acquisition *strategy_acquisition(const Strategy *strategy, const Goals *goals, Error *error)
{
    const AcquisitionSettings *settings = &strategy->acquisition;
    if (goals->seeking == SEEK_BOUNDARY && !isnan(strategy->stop_below))
        error_set(error, STATUS_USAGE,
                  "--stop-below needs something to improve, and --boundary seeks no optimum");
    else if (goals->objectives > 1 && (settings->best.kind == BEST_GIVEN || settings->xi != 0))
        error_set(
            error, STATUS_USAGE,
            "--best VALUE and --xi are in one target's units; for several goals, see --reference");
    else
        return acquisition_find(settings->name, strategy->model.type, goals->seeking, error);
    return NULL;
}

static Ranking first_design(Search *search, const Problem *problem, size_t count)
{
    /* With nothing to fit in with, a space makes a better design than can be picked from it. */
    const bool made = problem->pool->optimise && !problem->samples->count && !problem->same.count;
    search->scan.scatter = true;
    if (problem->same.count)
        batch_choose_shared(search, problem->same, count);
    Ranking rows = scan_best(search->scan, made ? count : MAX(count, DESIGN_CHOICE));
    design_arrange(&rows, count, problem->samples);
    for (size_t i = 0; i < rows.count; i++)
        rows.entries[i].key = NAN;
    return rows;
}

static void keys_to_scores(const Scorer *scorer, Ranking *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        rows->entries[i].key = scorer_score(scorer, rows->entries[i].key);
}

/* Scores by one of the plain acquisitions, whose preparation cannot fail. */
static Ranking rank_by(const Search *search, const Acquisition *acquisition, bool scatter,
                       size_t count)
{
    const AcquisitionSettings plain = {0};
    Scorer scorer = {.acquisition = acquisition, .settings = &plain, .models = search->models};
    scorer.unweighted = acquisition == &density_ratio; /* which is compared with 1 */
    Scan scan = search->scan;
    scan.scorer = &scorer;
    scan.scatter = scatter;
    scorer_prepare(&scorer);
    Ranking ranking = scan_best(scan, count);
    keys_to_scores(&scorer, &ranking);
    scorer_release(&scorer);
    return ranking;
}

static double top_score(const Search *search, const Acquisition *acquisition)
{
    Ranking best = rank_by(search, acquisition, false, 1);
    const double score = best.count ? best.entries[0].key : (double)NAN;
    ranking_release(&best);
    return score;
}

/* Drawn in proportion to expected improvement, so that a dense pool does not fill the list with
 * one peak's neighbours. */
static void draw_support(Search *search, size_t count)
{
    Ranking ranking = rank_by(search, &expected_improvement, true, count);
    shortlist_set(&search->support, &ranking);
    search->scorer.support = search->support.points;
    search->scorer.support_count = ranking.count;
    ranking_release(&ranking);
}

/* Nothing says how large an improvement could be while the incumbent is only predicted, or while
 * every result is the same. */
static bool can_judge(const ModelList *models)
{
    if (incumbent_is_imputed(&models->incumbent))
        return false;
    for (size_t j = 0; j < models->goals->objectives; j++)
        if (dataset_varies(&models->outcome_models[j].data))
            return true;
    return false;
}

static void assess(const Search *search, const Strategy *strategy, Request request,
                   Suggestions *suggestions)
{
    const Seeking seeking = search->models->goals->seeking;
    if (seeking == SEEK_BOUNDARY)
        return;
    const bool densities = strategy->model.type->traits & MODEL_DENSITIES;
    const Acquisition *improvement = expected_improvement.goals & 1U << seeking
                                         ? &expected_improvement
                                         : &hypervolume_improvement;
    if (!isnan(strategy->stop_below) || (request.assess && !densities))
        suggestions->gain = top_score(search, improvement);
    if (request.assess && densities)
        suggestions->ratio = top_score(search, &density_ratio);
    suggestions->stopped = suggestions->gain < strategy->stop_below && can_judge(search->models);
}

/* What the excluded samples say about the candidates reaches the incumbent through the model. One
 * merit needs the best predicted candidate; a front and TPE's split need a spread of them. */
static void impute(const Search *search, const ModelType *type)
{
    const Incumbent *incumbent = &search->models->incumbent;
    const bool front = incumbent->goals->seeking == SEEK_FRONT;
    Scan random = search->scan;
    random.scatter = true;
    Ranking rows = front || type->traits & MODEL_DENSITIES
                       ? scan_best(random, MIN(incumbent->excluded, MOST_IMPUTED))
                       : ranking_new(random.pool->axes, 0, 0);
    if (!front) {
        Ranking best = rank_by(search, &posterior_mean, false, 1);
        if (best.count)
            ranking_append(&rows, &best, 0);
        ranking_release(&best);
    }
    model_list_impute(search->models, ranking_points(&rows), rows.count, random.runtime->scratch);
    ranking_release(&rows);
}

static bool fit_models(Search *search, const Problem *problem, const Strategy *strategy)
{
    const Runtime *runtime = search->scan.runtime;
    Error *error = search->scorer.error;
    ModelSettings model = strategy->model;
    model.continuous = problem->pool->optimise != NULL;
    search->scorer.models = search->models = model_list_new(
        problem->samples, problem->goals, &model, strategy->acquisition.best, runtime, error);
    if (!search->models)
        return false;
    if (incumbent_is_imputed(&search->models->incumbent))
        impute(search, model.type);
    return model_list_prepare(search->models, problem->samples, &model, runtime, error);
}

static bool choose(Search *search, const Problem *problem, Request request, Ranking *rows)
{
    const size_t support = search->scorer.acquisition->support;
    const bool batch = request.together && request.count > 1;
    search->scan.scorer = &search->scorer;
    if (support)
        draw_support(search, batch ? MAX(support, SHORTLIST / 2) : support);
    if (support && search->scorer.support_count == 0)
        return true; /* no candidate is left */
    if (!scorer_prepare(&search->scorer))
        return false;
    if (batch && problem->same.count)
        batch_choose_shared(search, problem->same, request.count);
    if (!batch)
        *rows = scan_best(search->scan, request.count);
    else if (!batch_pick(search, request.count, rows))
        return false;
    keys_to_scores(&search->scorer, rows);
    return true;
}

static bool suggest(Search *search, const Problem *problem, const Strategy *strategy,
                    Request request, Suggestions *suggestions)
{
    const Samples *samples = problem->samples;
    if (!model_list_is_possible(samples, problem->goals) ||
        samples_count_results(samples, 0) < problem->pool->results_before_model) {
        suggestions->rows = first_design(search, problem, request.count);
        return true;
    }
    const bool fitted = fit_models(search, problem, strategy);
    suggestions->models = search->models;
    if (!fitted)
        return false;
    assess(search, strategy, request, suggestions);
    return suggestions->stopped || choose(search, problem, request, &suggestions->rows);
}

static void take_tried(PointSet *taken, const Samples *samples, bool repeat)
{
    for (size_t i = 0; samples && i < samples->count; i++)
        if (!repeat || samples->items[i].state != SAMPLE_MEASURED)
            point_set_add(taken, samples_point(samples, i));
}

/* With room for `picks` more candidates to be taken. Its acquisition is NULL after a failure. */
static Search search_begin(const Problem *problem, const Strategy *strategy, size_t picks,
                           const Runtime *runtime, Error *error)
{
    const Samples *samples = problem->samples;
    const uint64_t seed = hash_add(hash_add(0, strategy->seed), samples->count);
    PointSet *taken =
        point_set_new(problem->pool->axes,
                      samples->count + (problem->nominal ? problem->nominal->count : 0) + picks);
    take_tried(taken, samples, strategy->repeat);
    take_tried(taken, problem->nominal, strategy->repeat);
    return (Search){
        .scan = {.pool = problem->pool, .taken = taken, .runtime = runtime, .seed = seed},
        .taken = taken,
        .scorer = {.acquisition = strategy_acquisition(strategy, problem->goals, error),
                   .settings = &strategy->acquisition,
                   .runtime = runtime,
                   .error = error,
                   .seed = hash_add(seed, 0)}};
}

static void search_end(Search *search)
{
    scorer_release(&search->scorer);
    shortlist_release(&search->support);
    point_set_free(search->taken);
    free(search->shared);
}

bool search(const Problem *problem, const Strategy *strategy, Request request,
            const Runtime *runtime, Suggestions *suggestions, Error *error)
{
    const Pool *pool = problem->pool;
    *suggestions = (Suggestions){.rows = ranking_new(pool->axes, 0, 0), .gain = NAN, .ratio = NAN};
    if (pool->optimise && request.count > pool->size)
        return FAIL(error, STATUS_USAGE,
                    "this space is too large to rank whole; ask for --top %zu or fewer, or list "
                    "candidates with `bgo grid`",
                    pool->size);
    request.count = MIN(request.count, MAX(pool->size, 1));
    Search state =
        search_begin(problem, strategy, request.together ? request.count : 0, runtime, error);
    const bool ok =
        state.scorer.acquisition && suggest(&state, problem, strategy, request, suggestions);
    search_end(&state);
    return ok;
}

bool first_pick_find(FirstPick *first_pick, const Problem *problem, const Strategy *strategy,
                     const Suggestions *suggestions, bool together, const Runtime *runtime,
                     Error *error)
{
    *first_pick = (FirstPick){0};
    if (!suggestions->models)
        return true;
    Search state = search_begin(problem, strategy, 0, runtime, error);
    state.scorer.models = state.models = suggestions->models;
    /* Picking a batch leaves its rows pending in the model list. */
    bool ok = state.scorer.acquisition && (!together || fit_models(&state, problem, strategy));
    if (ok && suggestions->rows.count) {
        if (state.scorer.acquisition->support)
            draw_support(&state, state.scorer.acquisition->support);
        ok = scorer_prepare(&state.scorer);
    }
    *first_pick =
        (FirstPick){state.scorer, state.models == suggestions->models ? NULL : state.models,
                    state.support.points};
    state.scorer = (Scorer){0};
    state.support.points = NULL;
    search_end(&state);
    return ok;
}

void first_pick_release(FirstPick *first_pick)
{
    scorer_release(&first_pick->scorer);
    model_list_free(first_pick->own_models);
    free(first_pick->support);
}

void suggestions_release(Suggestions *suggestions)
{
    ranking_release(&suggestions->rows);
    model_list_free(suggestions->models);
    suggestions->models = NULL;
}

bool suggestions_look_converged(const Suggestions *suggestions)
{
    /* With few results a model is often sure of itself and wrong. */
    const ModelList *models = suggestions->models;
    if (!models || !can_judge(models) ||
        models->incumbent.measured < 10 + 2 * suggestions->rows.axes.count)
        return false;
    if (!isnan(suggestions->ratio))
        return suggestions->ratio < 1.5;
    return suggestions->gain < 0.005 * models->incumbent.unit;
}
