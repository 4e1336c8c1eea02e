/* TPE's acquisitions, which both rise with l(x) / g(x) (Bergstra et al. 2011). */
#include "acquire/acquisition.h"

static void score_ratio(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    (void)scorer;
    memcpy(keys, posteriors->merit->log_ratio, posteriors->count * sizeof *keys);
}

const Acquisition density_ratio = {.name = "ei",
                                   .needs = MODEL_DENSITIES,
                                   .goals = FOR_ONE_MERIT | FOR_FRONT,
                                   .traits = ACQUISITION_BOUNDED | ACQUISITION_DIMINISHING,
                                   .key = KEY_LOG,
                                   .score = score_ratio};

/* By Bayes' rule, the odds that a result is good are the ratio times the odds before. */
static void score_good(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    score_ratio(scorer, posteriors, keys);
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] += model_list_model(scorer->models)->log_odds_of_good;
}

const Acquisition probability_of_good = {.name = "pi",
                                         .needs = MODEL_DENSITIES,
                                         .goals = FOR_ONE_MERIT | FOR_FRONT,
                                         .traits = ACQUISITION_BOUNDED | ACQUISITION_DIMINISHING,
                                         .key = KEY_LOG_ODDS,
                                         .score = score_good};
