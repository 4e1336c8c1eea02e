/* The posteriors of all the models at a block of points, and what follows from them together. */
#include "acquire/model_list.h"
#include "base/normal.h"

/* A lower chance of success than this is a risk. */
static const double safe_chance = 0.75;

/* The distance to a matched value is a folded normal. */
void posterior_list_merit(const PosteriorList *posteriors, const ModelList *models,
                          size_t objective, size_t point, double *mean, double *variance)
{
    const Goal *goal = &models->goals->items[objective];
    const Transform *transform = &models->outcome_models[objective].transform;
    const double std = posteriors->outcomes[objective].conditioned_std[point];
    *mean = posteriors->outcomes[objective].mean[point];
    *variance = std * std;
    if (models->goals->seeking != SEEK_OPTIMUM)
        *mean = transform_confine(transform, *mean);
    if (goal->aim != AIM_MATCH)
        return;
    const double gap = fabs(*mean - transform_apply(transform, goal->value));
    const double added = 2 * exp(log_improvement(-gap, std, 0));
    *mean = -(gap + added);
    *variance -= added * (2 * gap + added);
}

/* The goals' models are independent, so a weighted sum's variances add. */
static void combine(const ModelList *models, PosteriorList *posteriors)
{
    const Goals *goals = models->goals;
    for (size_t i = 0; i < posteriors->count; i++) {
        double mean = 0;
        double variance = 0;
        for (size_t j = 0; j < goals->objectives; j++) {
            const double weight = goals->objectives > 1 ? goals->items[j].weight : 1;
            double own_mean = 0;
            double own_variance = 0;
            posterior_list_merit(posteriors, models, j, i, &own_mean, &own_variance);
            mean += weight * own_mean;
            variance += weight * weight * own_variance;
        }
        posteriors->combined.mean[i] = mean;
        posteriors->combined.conditioned_std[i] = sqrt(variance);
    }
}

static void judge_contour(const ModelList *models, PosteriorList *posteriors)
{
    const Posterior *posterior = &posteriors->outcomes[0];
    const double level =
        transform_apply(&models->outcome_models[0].transform, models->goals->items[0].value);
    Verdicts *verdicts = &posteriors->verdicts;
    verdicts->count = 2;
    for (size_t i = 0; i < posteriors->count; i++) {
        const double z = (posterior->mean[i] - level) / posterior->std[i];
        verdicts->log_chances[0][i] = normal_log_cdf(-z);
        verdicts->log_chances[1][i] = normal_log_cdf(z);
        verdicts->log_openness[i] = log(posterior->conditioned_std[i] / posterior->std[i]);
    }
}

/* A point beside a pending one shares its luck, and is no second chance. So its chance counts to
 * the power by which pending points raise the precision there, which spares what is certain. */
static void add_chance(PosteriorList *posteriors, const Posterior *posterior, size_t i,
                       double log_chance)
{
    posteriors->log_chance[i] += log_chance;
    if (posterior->conditioned_std[i] < posterior->std[i])
        posteriors->log_overlap[i] +=
            log_chance * (pow(posterior->std[i] / posterior->conditioned_std[i], 2) - 1);
}

static void weigh_limit(const Goal *goal, const OutcomeModel *outcome_model,
                        const Posterior *posterior, PosteriorList *posteriors)
{
    /* What the model expects beyond an end of the range is at that end, and meets a limit there. */
    const Transform *transform = &outcome_model->transform;
    const double a = transform_apply(transform, goal->low > transform->low ? goal->low : -HUGE_VAL);
    const double b =
        transform_apply(transform, goal->high < transform->high ? goal->high : HUGE_VAL);
    for (size_t i = 0; i < posteriors->count; i++)
        add_chance(posteriors, posterior, i,
                   normal_log_between((MIN(a, b) - posterior->mean[i]) / posterior->std[i],
                                      (MAX(a, b) - posterior->mean[i]) / posterior->std[i]));
}

/* Only evidence makes a risk. A label that was never tried has none, however many others fail. */
static double risk_of(const Model *success, double std, double log_chance)
{
    const double explained =
        success->prior_variance > 0 ? 1 - std * std / success->prior_variance : 1;
    return fmax(1 - exp(log_chance) / safe_chance, 0) * explained * explained;
}

static void weigh_chances(const ModelList *models, PosteriorList *posteriors)
{
    for (size_t j = 0; j < models->goals->count; j++)
        if (goal_is_limited(&models->goals->items[j]))
            weigh_limit(&models->goals->items[j], &models->outcome_models[j],
                        &posteriors->outcomes[j], posteriors);
    memcpy(posteriors->log_feasible, posteriors->log_chance, sizeof posteriors->log_chance);
    const Model *success = models->success;
    if (!success)
        return;
    Posterior latent;
    posterior_list_consult(posteriors, success, &latent);
    for (size_t i = 0; i < posteriors->count; i++) {
        const double log_chance = model_log_chance(success, latent.mean[i], latent.std[i]);
        add_chance(posteriors, &latent, i, log_chance);
        posteriors->risk[i] = risk_of(success, latent.std[i], log_chance);
    }
}

void posterior_list_consult(const PosteriorList *posteriors, const Model *model,
                            Posterior *posterior)
{
    Scratch *scratch = posteriors->scratch;
    if (posteriors->is_bound)
        model->type->bound(model, posteriors->tier, posteriors->points, posteriors->count, scratch,
                           posterior);
    else
        model->type->predict(model, posteriors->points, posteriors->count, scratch, posterior);
}

static void predict_or_bound(const ModelList *models, const double *points, size_t count,
                             bool is_bound, Scratch *scratch, PosteriorList *posteriors)
{
    const Goals *goals = models->goals;
    posteriors->points = points;
    posteriors->count = count;
    posteriors->scratch = scratch;
    posteriors->is_bound = is_bound;
    posteriors->merit = &posteriors->outcomes[0];
    memset(posteriors->risk, 0, sizeof posteriors->risk);
    memset(posteriors->log_overlap, 0, sizeof posteriors->log_overlap);
    memset(posteriors->log_chance, 0, sizeof posteriors->log_chance);
    for (size_t j = 0; j < (is_bound ? goals->objectives : goals->count); j++)
        if (models->outcome_models[j].model)
            posterior_list_consult(posteriors, models->outcome_models[j].model,
                                   &posteriors->outcomes[j]);
    if (models->ranker)
        posterior_list_consult(posteriors, models->ranker, &posteriors->combined);
    if (goals->items[0].aim == AIM_LABELS) {
        one_vs_rest_predict(&models->one_vs_rest, points, count, scratch, &posteriors->verdicts);
    } else if (goals->items[0].aim == AIM_CONTOUR) {
        judge_contour(models, posteriors);
    } else if (goals->seeking == SEEK_FRONT) {
        posteriors->merit = &posteriors->combined;
    } else if (goals->seeking != SEEK_OPTIMUM || models->ranker) {
        combine(models, posteriors);
        posteriors->merit = &posteriors->combined;
    }
}

void model_list_predict(const ModelList *models, const double *points, size_t count,
                        Scratch *scratch, PosteriorList *posteriors)
{
    predict_or_bound(models, points, count, false, scratch, posteriors);
    weigh_chances(models, posteriors);
}

size_t model_list_tiers(const ModelList *models)
{
    for (size_t j = 0; j < models->goals->objectives; j++)
        if (models->goals->items[j].aim > AIM_MINIMIZE || !models->outcome_models[j].model->tiers)
            return 0;
    return model_list_model(models)->tiers;
}

void model_list_bound(const ModelList *models, size_t tier, const double *points, size_t count,
                      Scratch *scratch, PosteriorList *posteriors)
{
    posteriors->tier = tier;
    predict_or_bound(models, points, count, true, scratch, posteriors);
}
