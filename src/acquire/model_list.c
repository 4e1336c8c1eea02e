#include "acquire/model_list.h"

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
    const bool labelled = goals->items[0].aim == AIM_LABELS; /* a classifier models that outcome */
    for (size_t outcome = labelled; outcome < goals->count; outcome++) {
        OutcomeModel *own = &models->outcome_models[outcome];
        if (!outcome_model_fit(own, samples, goals, outcome, settings, runtime, error))
            return false;
        if (outcome < goals->objectives)
            model_prepare_search(own->model, &own->data, settings, runtime);
    }
    if (!labelled)
        return true;
    if (!one_vs_rest_list(&models->one_vs_rest, samples))
        return FAIL(error, STATUS_DATA,
                    "column \"%s\" has more than %d labels; for a contour of a number, give "
                    "--boundary COL=VALUE",
                    goals->items[0].name, MOST_CLASSES);
    return one_vs_rest_fit(&models->one_vs_rest, samples, settings, runtime, error);
}

/* The average over samples in one state. Their order is random, so the first BLOCK will do. */
static double mean_chance(const Model *success, const Samples *samples, SampleState state,
                          Scratch *scratch)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < samples->count && count < BLOCK; i++) {
        if (samples->items[i].state != state)
            continue;
        Posterior latent;
        success->type->predict(success, samples_point(samples, i), 1, scratch, &latent);
        sum += exp(model_log_chance(success, latent.mean[0], latent.std[0]));
        count++;
    }
    return count ? sum / (double)count : 0;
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
    if (!models->success)
        return false;
    /* Failures that strike anywhere cannot be avoided, and trying would only hem the search in. So
     * their cost falls steeply with the classifier's coefficient of discrimination (Tjur 2009). */
    const double discrimination =
        mean_chance(models->success, samples, SAMPLE_MEASURED, runtime->scratch) -
        mean_chance(models->success, samples, SAMPLE_FAILED, runtime->scratch);
    models->failure_cost = pow(fmax(discrimination, 0), 3);
    return true;
}

static bool fit_ranker(ModelList *models, const Samples *samples, const ModelSettings *settings,
                       const Runtime *runtime, Error *error)
{
    const Goals *goals = models->goals;
    const Incumbent *incumbent = &models->incumbent;
    bool is_ranked = goals->seeking == SEEK_OPTIMUM && !incumbent->excluded; /* by its own model */
    for (size_t i = 0; i < incumbent->count; i++)
        is_ranked &= incumbent->rows[i].feasible;
    if (!(settings->type->traits & MODEL_DENSITIES) || incumbent->count == 0 || is_ranked)
        return true;
    const size_t width = samples->axes.count;
    double *points = allocate(incumbent->count * width, sizeof *points);
    for (size_t i = 0; i < incumbent->count; i++)
        memcpy(points + i * width, incumbent->rows[i].point, width * sizeof *points);
    double *grades = incumbent_grades(incumbent);
    const Dataset data = {samples->axes, incumbent->count, points, grades, NULL};
    models->ranker = settings->type->fit(&data, &data, settings, runtime, error);
    if (models->ranker)
        model_prepare_search(models->ranker, &data, settings, runtime);
    free(points);
    free(grades);
    return models->ranker != NULL;
}

ModelList *model_list_new(const Samples *samples, const Goals *goals, const ModelSettings *settings,
                          Best best, const Runtime *runtime, Error *error)
{
    ModelList *models = allocate(1, sizeof *models);
    models->goals = goals;
    if (!fit_outcomes(models, samples, settings, runtime, error) ||
        !fit_success(models, samples, settings, runtime, error)) {
        model_list_free(models);
        return NULL;
    }
    models->incumbent =
        incumbent_new(samples, goals, models->outcome_models, best, runtime->scratch);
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
    free(models->incumbent.rows);
    free(models->imputed);
    free(models);
}

/* The model's own chance decides whether a predicted row counts as feasible. */
static IncumbentRow *add_predicted(ModelList *models, const PosteriorList *posteriors)
{
    double means[MOST_OBJECTIVES] = {0};
    for (size_t j = 0; j < models->goals->objectives; j++)
        means[j] = posteriors->outcomes[j].mean[0];
    IncumbentRow *row = incumbent_add(&models->incumbent, means);
    row->feasible = posteriors->log_chance[0] > log(0.5);
    return row;
}

void model_list_impute(ModelList *models, double *points, size_t count, Scratch *scratch)
{
    models->imputed = points;
    for (size_t i = 0; i < count; i++, points += model_list_model(models)->axes.count) {
        PosteriorList posteriors;
        model_list_predict(models, points, 1, scratch, &posteriors);
        IncumbentRow *row = add_predicted(models, &posteriors);
        row->point = points;
        /* A mean that matches a value exactly is no exact match. */
        double variance = 0;
        for (size_t j = 0; j < models->goals->objectives; j++)
            posterior_list_merit(&posteriors, models, j, 0, &row->merits[j], &variance);
    }
    incumbent_update(&models->incumbent);
}

static void condition_on(ModelList *models, const double *point, Scratch *scratch)
{
    for (size_t outcome = 0; outcome < models->goals->count; outcome++)
        if (models->outcome_models[outcome].model)
            model_add_pending(models->outcome_models[outcome].model, point, scratch);
    one_vs_rest_add_pending(&models->one_vs_rest, point, scratch);
    if (models->success)
        model_add_pending(models->success, point, scratch);
    if (models->ranker)
        model_add_pending(models->ranker, point, scratch);
}

void model_list_add_pending(ModelList *models, const double *point, Scratch *scratch)
{
    const Seeking seeking = models->goals->seeking;
    PosteriorList posteriors;
    model_list_predict(models, point, 1, scratch, &posteriors);
    if (seeking == SEEK_FRONT)
        add_predicted(models, &posteriors);
    else if (seeking != SEEK_BOUNDARY)
        incumbent_raise(&models->incumbent, posteriors.merit->mean[0],
                        posteriors.merit->conditioned_std[0],
                        posteriors.log_chance[0] + posteriors.log_overlap[0]);
    condition_on(models, point, scratch);
}

bool model_list_prepare(ModelList *models, const Samples *samples, const ModelSettings *settings,
                        const Runtime *runtime, Error *error)
{
    if (!fit_ranker(models, samples, settings, runtime, error))
        return false;
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        if (sample->state != SAMPLE_RUNNING)
            continue;
        models->running += !sample->excluded;
        if (sample->excluded)
            condition_on(models, samples_point(samples, i), runtime->scratch);
        else
            model_list_add_pending(models, samples_point(samples, i), runtime->scratch);
    }
    return true;
}
