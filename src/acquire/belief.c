#include "acquire/belief.h"

#include <stdlib.h>

#include "base/tune.h"
#include "model/gp.h"

bool belief_is_possible(const Samples *samples, const Goals *goals)
{
    for (size_t outcome = 0; outcome < goals->count; outcome++)
        if (samples_count_results(samples, outcome) < FEWEST_RESULTS)
            return false;
    return true;
}

/* A result that --where rules out, such as one from an earlier campaign, is not one to beat. */
static double best_so_far(const Response *response, const Samples *samples, bool fitted)
{
    double best[2] = {-HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < response->data.count; i++) {
        const bool excluded = fitted && samples->items[response->samples[i]].excluded;
        const bool smooth = fitted && (response->model->type->traits & MODEL_GAUSSIAN);
        best[excluded] = fmax(best[excluded], smooth ? gp_mean_at_input(as_gp(response->model), i)
                                                     : response->data.values[i]);
    }
    return isinf(best[0]) ? best[1] : best[0];
}

static void set_levels(Belief *belief, const Samples *samples, Best best)
{
    const Response *response = &belief->responses[0];
    belief->best_is_given = best.kind == BEST_GIVEN;
    belief->best = belief->best_is_given ? response_standardise(response, best.value)
                                         : best_so_far(response, samples, best.kind == BEST_FITTED);
    for (size_t i = 0; i < response->data.count; i++)
        belief->worst = fmin(belief->worst, response->data.values[i]);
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

static void add_unfinished(Belief *belief, const Samples *samples, Scratch *scratch)
{
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        if (sample->state == SAMPLE_RUNNING)
            belief_add_pending(belief, samples_point(samples, i), scratch);
        /* Where an experiment has failed there is nothing to learn, however little is known. */
        for (size_t outcome = 0; TUNE(failpend, 1) && outcome < belief->goals->count; outcome++) {
            Model *model = belief->responses[outcome].model;
            if (sample->state == SAMPLE_FAILED && value_is_blank(sample->results[outcome]))
                model->type->add_pending(model, samples_point(samples, i), scratch);
        }
    }
}

Belief *belief_new(const Samples *samples, const Goals *goals, const ModelSettings *settings,
                   Best best, const Runtime *runtime, Error *error)
{
    Belief *belief = allocate(1, sizeof *belief);
    belief->goals = goals;
    bool ok = true;
    for (size_t outcome = 0; ok && outcome < goals->count; outcome++) {
        const bool minimize = goals->items[outcome].aim == AIM_MINIMIZE;
        ok =
            response_fit(&belief->responses[outcome], samples, outcome,
                         minimize ? SMALLER_IS_BETTER : LARGER_IS_BETTER, settings, runtime, error);
    }
    if (!ok || !fit_success(belief, samples, settings, runtime, error)) {
        belief_free(belief);
        return NULL;
    }
    set_levels(belief, samples, best);
    add_unfinished(belief, samples, runtime->scratch);
    return belief;
}

void belief_free(Belief *belief)
{
    if (!belief)
        return;
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++)
        response_release(&belief->responses[outcome]);
    model_free(belief->success);
    free(belief);
}

void belief_add_pending(Belief *belief, const double *point, Scratch *scratch)
{
    Outlook outlook;
    belief_predict(belief, point, 1, scratch, &outlook);
    if (!belief->best_is_given && outlook.log_chance[0] > log(0.5))
        belief->best = fmax(belief->best, outlook.outcomes[0].mean[0]);
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++) {
        Model *model = belief->responses[outcome].model;
        model->type->add_pending(model, point, scratch);
    }
}

static void start_outlook(Outlook *outlook, const double *points, size_t count, bool is_bound)
{
    outlook->points = points;
    outlook->count = count;
    outlook->is_bound = is_bound;
    memset(outlook->log_chance, 0, sizeof outlook->log_chance);
}

void belief_predict(const Belief *belief, const double *points, size_t count, Scratch *scratch,
                    Outlook *outlook)
{
    start_outlook(outlook, points, count, false);
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++) {
        const Model *model = belief->responses[outcome].model;
        model->type->predict(model, points, count, scratch, &outlook->outcomes[outcome]);
    }
    const Model *success = belief->success;
    if (success) {
        Forecast latent;
        success->type->predict(success, points, count, scratch, &latent);
        for (size_t i = 0; i < count; i++)
            outlook->log_chance[i] = success->type->log_chance(latent.mean[i], latent.std[i]);
    }
}

void belief_bound(const Belief *belief, const double *points, size_t count, Scratch *scratch,
                  Outlook *outlook)
{
    start_outlook(outlook, points, count, true);
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++) {
        const Model *model = belief->responses[outcome].model;
        model->type->bound(model, points, count, scratch, &outlook->outcomes[outcome]);
    }
}
