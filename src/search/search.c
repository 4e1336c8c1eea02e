#include "search/search.h"

#include <stdlib.h>

#include "search/batch.h"
#include "search/design.h"

enum { MOST_IMPUTED = 256 };

const Acquisition *strategy_acquisition(const Strategy *strategy, const Goals *goals, Error *error)
{
    const AcquisitionSettings *settings = &strategy->acquisition;
    const char *fault = NULL;
    if (goals->seeking == SEEK_BOUNDARY && !isnan(strategy->stop_below))
        fault = "--stop-below needs something to improve, and --boundary seeks no optimum";
    else if (goals->objectives > 1 && (settings->best.kind == BEST_GIVEN || settings->xi != 0))
        fault =
            "--best VALUE and --xi are in one target's units; for several goals, see --reference";
    if (!fault)
        return acquisition_find(settings->name, strategy->model.type, goals->seeking, error);
    error_set(error, STATUS_USAGE, "%s", fault);
    return NULL;
}

static bool first_design(Search *search, const Problem *problem, size_t count, double *shared,
                         Ranking *rows)
{
    /* With nothing to fit in with, a space makes a better design than can be picked from it. */
    const bool made = problem->pool->refine && !problem->samples->count && !problem->same.count;
    search->scan.scatter = true;
    if ((problem->same.count && !batch_choose_shared(search, problem->same, count, shared)) ||
        !search_rank(search, search->scan, made ? count : MAX(count, DESIGN_CHOICE), rows))
        return false;
    design_arrange(rows, count, problem->samples);
    for (size_t i = 0; i < rows->count; i++)
        rows->entries[i].key = NAN;
    return true;
}

/* Ranks by an acquisition that is not the user's, or by none. */
static bool rank_by(const Search *search, const Acquisition *acquisition, bool scatter,
                    size_t count, Ranking *ranking, double *top_score)
{
    const AcquisitionSettings plain = {0};
    Scorer scorer = {.acquisition = acquisition, .settings = &plain, .models = search->models};
    scorer.unweighted = acquisition == &density_ratio; /* which is compared with 1 */
    Scan scan = search->scan;
    scan.scorer = acquisition ? &scorer : NULL;
    scan.scatter = scatter;
    *ranking = ranking_new(scan.pool->axes, count, 0);
    const bool ok = (!acquisition || scorer_prepare(&scorer, search->runtime, search->error)) &&
                    search_rank(search, scan, count, ranking);
    if (top_score && ranking->count)
        *top_score = scorer_score(&scorer, ranking->entries[0].key);
    scorer_release(&scorer);
    return ok;
}

static bool find_top_score(const Search *search, const Acquisition *acquisition, double *score)
{
    Ranking best;
    const bool ok = rank_by(search, acquisition, false, 1, &best, score);
    ranking_release(&best);
    return ok;
}

/* Drawn in proportion to expected improvement, so that a dense pool does not fill the list with
 * one peak's neighbours. */
static bool draw_support(Search *search, size_t count)
{
    Ranking ranking;
    const bool ok = rank_by(search, &expected_improvement, true, count, &ranking, NULL);
    shortlist_set(&search->support, &ranking);
    search->scorer.support = search->support.points;
    search->scorer.support_count = ranking.count;
    ranking_release(&ranking);
    return ok;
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

static bool assess(const Search *search, const Strategy *strategy, Request request,
                   Suggestions *suggestions)
{
    const Seeking seeking = search->models->goals->seeking;
    if (seeking == SEEK_BOUNDARY)
        return true;
    const bool densities = strategy->model.type->traits & MODEL_DENSITIES;
    const Acquisition *improvement = expected_improvement.goals & 1U << seeking
                                         ? &expected_improvement
                                         : &hypervolume_improvement;
    const bool needs_gain = !isnan(strategy->stop_below) || (request.assess && !densities);
    if ((needs_gain && !find_top_score(search, improvement, &suggestions->gain)) ||
        (request.assess && densities &&
         !find_top_score(search, &density_ratio, &suggestions->ratio)))
        return false;
    suggestions->stopped = suggestions->gain < strategy->stop_below && can_judge(search->models);
    return true;
}

/* What the excluded samples say about the candidates reaches the incumbent through the model. One
 * merit needs the best predicted candidate; a front and TPE's split need a spread of them. */
static bool impute(const Search *search, const ModelType *type)
{
    const Incumbent *incumbent = &search->models->incumbent;
    if (!incumbent_is_imputed(incumbent))
        return true;
    const bool front = incumbent->goals->seeking == SEEK_FRONT;
    const size_t count = MIN(incumbent->excluded, MOST_IMPUTED);
    Ranking spread = ranking_new(search->scan.pool->axes, 0, 0);
    Ranking best = spread;
    const bool ok = (!(front || type->traits & MODEL_DENSITIES) ||
                     rank_by(search, NULL, true, count, &spread, NULL)) &&
                    (front || rank_by(search, &posterior_mean, false, 1, &best, NULL));
    if (best.count)
        ranking_append(&spread, &best, 0);
    model_list_impute(search->models, ranking_points(&spread), spread.count,
                      search->runtime->scratch);
    ranking_release(&spread);
    ranking_release(&best);
    return ok;
}

static bool find_model_list(Search *search, const Problem *problem, const Strategy *strategy)
{
    ModelSettings model = strategy->model;
    model.continuous = problem->pool->refine != NULL;
    search->scorer.models = search->models =
        model_list_new(problem->samples, problem->goals, &model, strategy->acquisition.best,
                       search->runtime, search->error);
    return search->models && impute(search, model.type) &&
           model_list_prepare(search->models, problem->samples, &model, search->runtime,
                              search->error);
}

static bool choose(Search *search, const Problem *problem, Request request, double *shared,
                   Ranking *rows)
{
    const size_t support = search->scorer.acquisition->support;
    const bool batch = request.together && request.count > 1;
    search->scan.scorer = &search->scorer;
    if (support && !draw_support(search, batch ? MAX(support, SHORTLIST / 2) : support))
        return false;
    if (support && search->scorer.support_count == 0)
        return true; /* no candidate is left */
    const bool ok = scorer_prepare(&search->scorer, search->runtime, search->error) &&
                    (!batch || !problem->same.count ||
                     batch_choose_shared(search, problem->same, request.count, shared)) &&
                    (batch ? batch_pick(search, request.count, rows)
                           : search_rank(search, search->scan, request.count, rows));
    for (size_t i = 0; ok && i < rows->count; i++)
        rows->entries[i].key = scorer_score(&search->scorer, rows->entries[i].key);
    return ok;
}

static bool suggest(Search *search, const Problem *problem, const Strategy *strategy,
                    Request request, double *shared, Suggestions *suggestions)
{
    const Samples *samples = problem->samples;
    if (!model_list_is_possible(samples, problem->goals) ||
        samples_count_results(samples, 0) < problem->pool->results_before_model)
        return first_design(search, problem, request.count, shared, &suggestions->rows);
    const bool fitted = find_model_list(search, problem, strategy);
    suggestions->models = search->models;
    return fitted && assess(search, strategy, request, suggestions) &&
           (suggestions->stopped || choose(search, problem, request, shared, &suggestions->rows));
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
    return (Search){.scan = {.pool = problem->pool, .taken = taken, .seed = seed},
                    .taken = taken,
                    .scorer = {.acquisition = strategy_acquisition(strategy, problem->goals, error),
                               .settings = &strategy->acquisition,
                               .seed = hash_add(seed, 0)},
                    .runtime = runtime,
                    .error = error};
}

static void search_end(Search *search)
{
    scorer_release(&search->scorer);
    shortlist_release(&search->support);
    point_set_free(search->taken);
}

bool search(const Problem *problem, const Strategy *strategy, Request request,
            const Runtime *runtime, Suggestions *suggestions, Error *error)
{
    const Pool *pool = problem->pool;
    *suggestions = (Suggestions){.rows = ranking_new(pool->axes, 0, 0), .gain = NAN, .ratio = NAN};
    request.count = MIN(request.count, MAX(pool->size, 1));
    Search state =
        search_begin(problem, strategy, request.together ? request.count : 0, runtime, error);
    double *shared = allocate(pool->axes.count, sizeof *shared);
    const bool ok = state.scorer.acquisition &&
                    suggest(&state, problem, strategy, request, shared, suggestions);
    free(shared);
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
    bool ok = state.scorer.acquisition && (!together || find_model_list(&state, problem, strategy));
    const size_t support = ok ? state.scorer.acquisition->support : 0;
    if (ok && suggestions->rows.count)
        ok = (!support || draw_support(&state, support)) &&
             scorer_prepare(&state.scorer, runtime, error);
    *first_pick =
        (FirstPick){state.scorer, state.models == suggestions->models ? NULL : state.models,
                    state.support.points};
    state.scorer.state = state.support.points = NULL;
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
