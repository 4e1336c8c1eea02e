/* Expected improvement, its probability, and the forms of it for noisy results. All are in logs
 * (Ament et al. 2023). */
#include "acquire/support.h"
#include "base/normal.h"

/* Φ⁻¹(0.9), for the quantile that `eqi` improves. */
static const double quantile_z = 1.2815515655446004;

/* With less spread there may be less to lose past a ceiling, so a bound knows of none. */
static void improve(const Scorer *scorer, const PosteriorList *posteriors, const double *mean,
                    const double *std, double *keys)
{
    if (posteriors->is_bound)
        log_improvements(mean, std, scorer->level, posteriors->count, keys);
    else
        incumbent_log_gains(&scorer->models->incumbent, mean, std, scorer->level, posteriors->count,
                            keys);
}

/* Jones, Schonlau and Welch (1998). */
static void score_expected(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    improve(scorer, posteriors, posteriors->merit->mean, posteriors->merit->conditioned_std, keys);
}

const Acquisition expected_improvement = {.name = "ei",
                                          .goals = FOR_OPTIMUM | FOR_COMPROMISE,
                                          .traits = ACQUISITION_BOUNDED | ACQUISITION_USES_BEST |
                                                    ACQUISITION_DIMINISHING,
                                          .key = KEY_LOG_GAIN,
                                          .score = score_expected};

/* Kushner (1964). Above the level, less spread is better, so there is no bound. */
static void score_probable(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const Posterior *target = posteriors->merit;
    for (size_t i = 0; i < posteriors->count; i++) {
        const double z = (target->mean[i] - scorer->level) / target->conditioned_std[i];
        keys[i] = posteriors->is_bound && z > 0 ? HUGE_VAL : normal_log_cdf(z) - normal_log_cdf(-z);
    }
}

const Acquisition probability_of_improvement = {.name = "pi",
                                                .needs = MODEL_GAUSSIAN,
                                                .goals = FOR_OPTIMUM | FOR_COMPROMISE,
                                                .traits =
                                                    ACQUISITION_BOUNDED | ACQUISITION_USES_BEST,
                                                .key = KEY_LOG_ODDS,
                                                .score = score_probable};

/* Finds the sample with the highest mean less `caution` standard deviations, and gives its mean
 * less `discount` of them. Where the samples do not set the incumbent, it gives the incumbent's. */
static double safest_level(const ModelList *models, double caution, double discount)
{
    const size_t count = models->outcome_models[0].data.count;
    double *std = allocate(count, sizeof *std);
    double *means = support_incumbent_means(models, std);
    double level = models->incumbent.best;
    double highest = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        if (means[i] - caution * std[i] > highest) {
            highest = means[i] - caution * std[i];
            level = means[i] - discount * std[i];
        }
    }
    free(means);
    free(std);
    return incumbent_is_imputed(&models->incumbent) ? models->incumbent.best : level;
}

static bool prepare_augmented(Scorer *scorer)
{
    scorer->level = safest_level(scorer->models, 1, 0);
    return true;
}

/* Huang, Allen, Notz and Zeng (2006): times 1 - noise / √(std² + noise²). */
static void score_augmented(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const double noise = model_list_model(scorer->models)->noise;
    const double *std = posteriors->merit->conditioned_std;
    score_expected(scorer, posteriors, keys);
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] += log_subtract(0, -0.5 * log1p(std[i] * std[i] / noise));
}

const Acquisition augmented_improvement = {.name = "aei",
                                           .needs = MODEL_GAUSSIAN,
                                           .goals = FOR_OPTIMUM,
                                           .traits = ACQUISITION_BOUNDED,
                                           .key = KEY_LOG_GAIN,
                                           .prepare = prepare_augmented,
                                           .score = score_augmented};

static bool prepare_quantile(Scorer *scorer)
{
    scorer->level = safest_level(scorer->models, quantile_z, quantile_z);
    return true;
}

/* Picheny, Ginsbourger, Richet and Caplin (2013): of the cautious quantile after measuring. */
static void score_quantile(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const double noise = model_list_model(scorer->models)->noise;
    const Posterior *target = posteriors->merit;
    Posterior quantile;
    for (size_t i = 0; i < posteriors->count; i++) {
        const double variance = target->conditioned_std[i] * target->conditioned_std[i];
        const double left = posteriors->is_bound ? 0 : sqrt(noise * variance / (noise + variance));
        quantile.mean[i] = target->mean[i] - quantile_z * left;
        quantile.std[i] = variance / sqrt(noise + variance);
    }
    improve(scorer, posteriors, quantile.mean, quantile.std, keys);
}

const Acquisition quantile_improvement = {.name = "eqi",
                                          .needs = MODEL_GAUSSIAN,
                                          .goals = FOR_OPTIMUM,
                                          .traits = ACQUISITION_BOUNDED,
                                          .key = KEY_LOG_GAIN,
                                          .prepare = prepare_quantile,
                                          .score = score_quantile};

static bool prepare_reinterpolated(Scorer *scorer)
{
    const Model *model = model_list_model(scorer->models);
    scorer->state = model->type->reinterpolate(model, scorer->runtime, scorer->error);
    return scorer->state != NULL;
}

static void release_model(void *state)
{
    model_free(state);
}

/* Forrester, Keane and Bressloff (2006): with a spread that vanishes at every sample. */
static void score_reinterpolated(const Scorer *scorer, const PosteriorList *posteriors,
                                 double *keys)
{
    Posterior posterior;
    posterior_list_consult(posteriors, scorer->state, &posterior);
    improve(scorer, posteriors, posteriors->merit->mean, posterior.conditioned_std, keys);
}

const Acquisition reinterpolated_improvement = {.name = "rei",
                                                .needs = MODEL_GAUSSIAN,
                                                .goals = FOR_OPTIMUM,
                                                .traits =
                                                    ACQUISITION_BOUNDED | ACQUISITION_USES_BEST,
                                                .key = KEY_LOG_GAIN,
                                                .prepare = prepare_reinterpolated,
                                                .release = release_model,
                                                .score = score_reinterpolated};
