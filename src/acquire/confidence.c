/* Acquisitions that are the posterior itself: its mean, its spread, or a mix. */
#include "acquire/acquisition.h"

/* Srinivas, Krause, Kakade and Seeger (2010), with a constant weight. */
static void score_upper(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const Posterior *target = posteriors->merit;
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] = target->mean[i] + scorer->settings->beta * target->conditioned_std[i];
}

const Acquisition upper_confidence_bound = {.name = "ucb",
                                            .goals = FOR_ONE_MERIT,
                                            .traits = ACQUISITION_BOUNDED | ACQUISITION_DIMINISHING,
                                            .key = KEY_LEVEL,
                                            .score = score_upper};

static void score_mean(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    (void)scorer;
    memcpy(keys, posteriors->merit->mean, posteriors->count * sizeof *keys);
}

const Acquisition posterior_mean = {.name = "mean",
                                    .goals = FOR_ONE_MERIT,
                                    .traits = ACQUISITION_BOUNDED | ACQUISITION_DIMINISHING,
                                    .key = KEY_LEVEL,
                                    .score = score_mean};

static void score_std(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    (void)scorer;
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] = log(posteriors->merit->conditioned_std[i]);
}

const Acquisition posterior_std = {.name = "std",
                                   .goals = FOR_ONE_MERIT,
                                   .traits = ACQUISITION_BOUNDED | ACQUISITION_DIMINISHING,
                                   .key = KEY_LOG_GAIN,
                                   .score = score_std};
