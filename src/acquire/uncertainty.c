/* Uncertainty sampling, for mapping a boundary (Settles 2009, section 3.1). A pending point does
 * not change its neighbours' probabilities, so their scores shrink with their spread instead. */
#include "acquire/acquisition.h"
#include "base/normal.h"

/* The log of 1 - p for the likeliest label, from the others so that it cannot round to 0. */
static double log_doubt(const Verdicts *verdicts, size_t point, size_t likeliest)
{
    double sum = -HUGE_VAL;
    for (size_t class = 0; class < verdicts->count; class ++)
        if (class != likeliest)
            sum = log_add(sum, verdicts->log_chances[class][point]);
    return sum;
}

static double least_confident(const Verdicts *verdicts, size_t point)
{
    return log_doubt(verdicts, point, verdicts_likeliest(verdicts, point, NOT_FOUND));
}

/* 1 - (p₁ - p₂) */
static double margin(const Verdicts *verdicts, size_t point)
{
    const size_t first = verdicts_likeliest(verdicts, point, NOT_FOUND);
    const size_t second = verdicts_likeliest(verdicts, point, first);
    return log_add(log_doubt(verdicts, point, first), verdicts->log_chances[second][point]);
}

static double entropy(const Verdicts *verdicts, size_t point)
{
    const size_t first = verdicts_likeliest(verdicts, point, NOT_FOUND);
    const double doubt = log_doubt(verdicts, point, first);
    double sum = -HUGE_VAL;
    for (size_t class = 0; class < verdicts->count; class ++) {
        const double log_chance = verdicts->log_chances[class][point];
        sum = log_add(sum, class == first && doubt < -20 ? doubt : log_chance + log(-log_chance));
    }
    return sum;
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    double (*const measure)(const Verdicts *, size_t) =
        scorer->acquisition == &label_entropy  ? entropy
        : scorer->acquisition == &label_margin ? margin
                                               : least_confident;
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] = measure(&posteriors->verdicts, i) + posteriors->verdicts.log_openness[i];
}

const Acquisition label_entropy = {.name = "entropy",
                                   .goals = FOR_BOUNDARY,
                                   .traits = ACQUISITION_DIMINISHING,
                                   .key = KEY_LOG,
                                   .score = score};
const Acquisition label_margin = {.name = "margin",
                                  .goals = FOR_BOUNDARY,
                                  .traits = ACQUISITION_DIMINISHING,
                                  .key = KEY_LOG,
                                  .score = score};
const Acquisition label_least_confident = {.name = "least-confident",
                                           .goals = FOR_BOUNDARY,
                                           .traits = ACQUISITION_DIMINISHING,
                                           .key = KEY_LOG,
                                           .score = score};
