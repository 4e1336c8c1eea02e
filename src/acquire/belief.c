#include "acquire/belief.h"

#include <stdlib.h>

/* Labels are not modelled by a response. */
static size_t first_response(const Goals *goals)
{
    return goals->items[0].aim == AIM_LABELS;
}

bool belief_is_possible(const Samples *samples, const Goals *goals)
{
    for (size_t outcome = 0; outcome < goals->count; outcome++)
        if (samples_count_results(samples, outcome) < FEWEST_RESULTS)
            return false;
    Labeller labeller;
    return goals->items[0].aim != AIM_LABELS || !labeller_list(&labeller, samples) ||
           labeller.count > 1;
}

static Direction direction_of(const Goal *goal)
{
    if (goal->aim == AIM_NONE && isfinite(goal->low) != isfinite(goal->high))
        return isfinite(goal->low) ? LARGER_IS_BETTER : SMALLER_IS_BETTER;
    return goal->aim == AIM_MAXIMIZE   ? LARGER_IS_BETTER
           : goal->aim == AIM_MINIMIZE ? SMALLER_IS_BETTER
                                       : NEITHER_IS_BETTER;
}

static Levels levels_of(const Goal *goal)
{
    Levels levels = {NAN, NAN};
    for (size_t i = 0; i < GOAL_LEVELS; i++) {
        const double level = goal_level(goal, i);
        if (isfinite(level))
            levels = (Levels){fmin(levels.lowest, level), fmax(levels.highest, level)};
    }
    return levels;
}

static bool fit_outcomes(Belief *belief, const Samples *samples, const ModelSettings *settings,
                         Best best, const Runtime *runtime, Error *error)
{
    const Goals *goals = belief->goals;
    /* With a second goal or a limit, middling results matter as much as the best. */
    ModelSettings own = *settings;
    own.favour_best = goals->seeking == SEEK_OPTIMUM && !goals_are_limited(goals);
    /* Whoever names the level to beat expects the textbook formula on the mean and std. */
    own.may_warp = own.favour_best && best.kind == BEST_FITTED;
    for (size_t outcome = first_response(goals); outcome < goals->count; outcome++)
        if (!response_fit_around(&belief->responses[outcome], samples, outcome,
                                 direction_of(&goals->items[outcome]),
                                 levels_of(&goals->items[outcome]), &own, runtime, error))
            return false;
    if (goals->items[0].aim != AIM_LABELS)
        return true;
    if (!labeller_list(&belief->labeller, samples))
        return FAIL(error, STATUS_DATA,
                    "column \"%s\" has more than %d labels; for a contour of a number, give "
                    "--boundary COL=VALUE",
                    goals->items[0].name, MOST_CLASSES);
    return labeller_fit(&belief->labeller, samples, settings, runtime, error);
}

static bool fit_success(Belief *belief, const Samples *samples, const ModelSettings *settings,
                        const Runtime *runtime, Error *error)
{
    static const signed char label_of[] = {
        [SAMPLE_MEASURED] = 1, [SAMPLE_RUNNING] = 0, [SAMPLE_FAILED] = -1};
    if (samples_count_in(samples, SAMPLE_FAILED) == 0)
        return true;
    signed char *labels = allocate(samples->count, sizeof *labels);
    for (size_t i = 0; i < samples->count; i++)
        labels[i] = label_of[samples->items[i].state];
    belief->success = classifier_fit(samples, labels, settings, runtime, error);
    free(labels);
    return belief->success != NULL;
}

static bool fit_ranker(Belief *belief, const Samples *samples, const ModelSettings *settings,
                       const Runtime *runtime, Error *error)
{
    const Goals *goals = belief->goals;
    if (!(settings->type->traits & MODEL_DENSITIES) || goals->seeking == SEEK_BOUNDARY ||
        (goals->seeking == SEEK_OPTIMUM && !goals_are_limited(goals)))
        return true;
    const Standing *standing = &belief->standing;
    const size_t width = samples->axes.count;
    double *points = allocate(standing->count * width, sizeof *points);
    for (size_t i = 0; i < standing->count; i++)
        memcpy(points + i * width, samples_point(samples, standing->rows[i].sample),
               width * sizeof *points);
    double *grades = standing_grades(standing);
    const Dataset data = {samples->axes, standing->count, points, grades, NULL};
    belief->ranker = settings->type->fit(&data, settings, runtime, error);
    free(points);
    free(grades);
    return belief->ranker != NULL;
}

static void add_unfinished(Belief *belief, const Samples *samples, Scratch *scratch)
{
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        const bool counted_on = sample->state == SAMPLE_RUNNING &&
                                (!sample->excluded || belief->goals->seeking == SEEK_BOUNDARY);
        if (counted_on)
            belief_add_pending(belief, samples_point(samples, i), scratch);
        if (counted_on || sample->state == SAMPLE_MEASURED)
            continue;
        /* A failed row, or a running one that --where rules out, is no result to beat. But there
         * is nothing more to learn at it, however little is known. */
        for (size_t outcome = first_response(belief->goals); outcome < belief->goals->count;
             outcome++) {
            Model *model = belief->responses[outcome].model;
            if (value_is_blank(sample->results[outcome]) && (model->type->traits & MODEL_GAUSSIAN))
                model->type->add_pending(model, samples_point(samples, i), scratch);
        }
    }
}

Belief *belief_new(const Samples *samples, const Goals *goals, const ModelSettings *settings,
                   Best best, const Runtime *runtime, Error *error)
{
    Belief *belief = allocate(1, sizeof *belief);
    belief->goals = goals;
    bool ok = fit_outcomes(belief, samples, settings, best, runtime, error) &&
              fit_success(belief, samples, settings, runtime, error);
    if (ok)
        belief->standing = standing_new(samples, goals, belief->responses, best, runtime->scratch);
    if (!ok || !fit_ranker(belief, samples, settings, runtime, error)) {
        belief_free(belief);
        return NULL;
    }
    add_unfinished(belief, samples, runtime->scratch);
    return belief;
}

void belief_free(Belief *belief)
{
    if (!belief)
        return;
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++)
        response_release(&belief->responses[outcome]);
    labeller_release(&belief->labeller);
    model_free(belief->success);
    model_free(belief->ranker);
    standing_release(&belief->standing);
    free(belief);
}

void belief_add_pending(Belief *belief, const double *point, Scratch *scratch)
{
    const Goals *goals = belief->goals;
    Outlook outlook;
    belief_predict(belief, point, 1, scratch, &outlook);
    double means[MOST_OUTCOMES] = {0};
    for (size_t outcome = first_response(goals); outcome < goals->count; outcome++) {
        Model *model = belief->responses[outcome].model;
        model->type->add_pending(model, point, scratch);
        means[outcome] = outlook.outcomes[outcome].mean[0];
    }
    if (goals->seeking == SEEK_FRONT && outlook.log_chance[0] > log(0.5))
        standing_join(&belief->standing, means);
    else if (goals->seeking != SEEK_FRONT && goals->seeking != SEEK_BOUNDARY)
        standing_raise(&belief->standing, outlook.merit->mean[0], outlook.merit->open_std[0],
                       outlook.log_chance[0]);
    labeller_add_pending(&belief->labeller, point, scratch);
    if (belief->ranker)
        belief->ranker->type->add_pending(belief->ranker, point, scratch);
}
