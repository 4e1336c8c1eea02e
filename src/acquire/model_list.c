#include "acquire/model_list.h"

#include <stdlib.h>

/* Labels are not modelled by a response. */
static size_t first_outcome_model(const Goals *goals)
{
    return goals->items[0].aim == AIM_LABELS;
}

bool model_list_is_possible(const Samples *samples, const Goals *goals)
{
    for (size_t outcome = 0; outcome < goals->count; outcome++)
        if (samples_count_results(samples, outcome) < FEWEST_RESULTS)
            return false;
    OneVsRest one_vs_rest;
    return goals->items[0].aim != AIM_LABELS || !one_vs_rest_list(&one_vs_rest, samples) ||
           one_vs_rest.count > 1;
}

static bool fit_outcomes(ModelList *models, const Samples *samples, const ModelSettings *settings,
                         const Runtime *runtime, Error *error)
{
    const Goals *goals = models->goals;
    for (size_t outcome = first_outcome_model(goals); outcome < goals->count; outcome++) {
        OutcomeModel *own = &models->outcome_models[outcome];
        if (!outcome_model_fit(own, samples, goals, outcome, settings, runtime, error))
            return false;
        if (outcome < goals->objectives)
            model_prepare_search(own->model, &own->data, settings, runtime);
    }
    if (goals->items[0].aim != AIM_LABELS)
        return true;
    if (!one_vs_rest_list(&models->one_vs_rest, samples))
        return FAIL(error, STATUS_DATA,
                    "column \"%s\" has more than %d labels; for a contour of a number, give "
                    "--boundary COL=VALUE",
                    goals->items[0].name, MOST_CLASSES);
    return one_vs_rest_fit(&models->one_vs_rest, samples, settings, runtime, error);
}

static bool fit_success(ModelList *models, const Samples *samples, const ModelSettings *settings,
                        const Runtime *runtime, Error *error)
{
    static const signed char label_of[] = {
        [SAMPLE_MEASURED] = 1, [SAMPLE_RUNNING] = 0, [SAMPLE_FAILED] = -1};
    if (samples_count_in(samples, SAMPLE_FAILED) == 0)
        return true;
    signed char *labels = allocate(samples->count, sizeof *labels);
    for (size_t i = 0; i < samples->count; i++)
        labels[i] = label_of[samples->items[i].state];
    models->success = classifier_fit(samples, labels, settings, runtime, error);
    free(labels);
    return models->success != NULL;
}

static bool fit_ranker(ModelList *models, const Samples *samples, const ModelSettings *settings,
                       const Runtime *runtime, Error *error)
{
    const Goals *goals = models->goals;
    const Incumbent *incumbent = &models->incumbent;
    bool is_ranked = goals->seeking == SEEK_OPTIMUM; /* by the first outcome's own model */
    for (size_t i = 0; i < incumbent->count; i++)
        is_ranked &= incumbent->rows[i].feasible;
    if (!(settings->type->traits & MODEL_DENSITIES) || goals->seeking == SEEK_BOUNDARY || is_ranked)
        return true;
    const size_t width = samples->axes.count;
    double *points = allocate(incumbent->count * width, sizeof *points);
    for (size_t i = 0; i < incumbent->count; i++)
        memcpy(points + i * width, samples_point(samples, incumbent->rows[i].sample),
               width * sizeof *points);
    double *grades = incumbent_grades(incumbent);
    const Dataset data = {samples->axes, incumbent->count, points, grades, NULL};
    models->ranker = settings->type->fit(&data, &data, settings, runtime, error);
    if (models->ranker)
        model_prepare_search(models->ranker, &data, settings, runtime);
    free(points);
    free(grades);
    return models->ranker != NULL;
}

static void add_unfinished(ModelList *models, const Samples *samples, Scratch *scratch)
{
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        const bool counted_on = sample->state == SAMPLE_RUNNING &&
                                (!sample->excluded || models->goals->seeking == SEEK_BOUNDARY);
        if (counted_on)
            model_list_add_pending(models, samples_point(samples, i), scratch);
        if (counted_on || sample->state == SAMPLE_MEASURED)
            continue;
        /* A failed row, or a running one that --where rules out, is no result to beat. But there
         * is nothing more to learn at it, however little is known. */
        for (size_t outcome = first_outcome_model(models->goals); outcome < models->goals->count;
             outcome++) {
            Model *model = models->outcome_models[outcome].model;
            if (value_is_blank(sample->results[outcome]) && (model->type->traits & MODEL_GAUSSIAN))
                model_add_pending(model, samples_point(samples, i), scratch);
        }
    }
}

ModelList *model_list_new(const Samples *samples, const Goals *goals, const ModelSettings *settings,
                          Best best, const Runtime *runtime, Error *error)
{
    ModelList *models = allocate(1, sizeof *models);
    models->goals = goals;
    bool ok = fit_outcomes(models, samples, settings, runtime, error) &&
              fit_success(models, samples, settings, runtime, error);
    if (ok)
        models->incumbent =
            incumbent_new(samples, goals, models->outcome_models, best, runtime->scratch);
    if (!ok || !fit_ranker(models, samples, settings, runtime, error)) {
        model_list_free(models);
        return NULL;
    }
    add_unfinished(models, samples, runtime->scratch);
    return models;
}

void model_list_free(ModelList *models)
{
    if (!models)
        return;
    for (size_t outcome = 0; outcome < models->goals->count; outcome++)
        outcome_model_release(&models->outcome_models[outcome]);
    one_vs_rest_release(&models->one_vs_rest);
    model_free(models->success);
    model_free(models->ranker);
    incumbent_release(&models->incumbent);
    free(models);
}

void model_list_add_pending(ModelList *models, const double *point, Scratch *scratch)
{
    const Goals *goals = models->goals;
    PosteriorList posteriors;
    model_list_predict(models, point, 1, scratch, &posteriors);
    double means[MOST_OUTCOMES] = {0};
    for (size_t outcome = first_outcome_model(goals); outcome < goals->count; outcome++) {
        Model *model = models->outcome_models[outcome].model;
        model_add_pending(model, point, scratch);
        means[outcome] = posteriors.outcomes[outcome].mean[0];
    }
    if (goals->seeking == SEEK_FRONT && posteriors.log_chance[0] > log(0.5))
        incumbent_join(&models->incumbent, means);
    else if (goals->seeking != SEEK_FRONT && goals->seeking != SEEK_BOUNDARY)
        incumbent_raise(&models->incumbent, posteriors.merit->mean[0],
                        posteriors.merit->conditioned_std[0], posteriors.log_chance[0]);
    one_vs_rest_add_pending(&models->one_vs_rest, point, scratch);
    if (models->ranker)
        model_add_pending(models->ranker, point, scratch);
}
