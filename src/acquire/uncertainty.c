/* Uncertainty sampling, for mapping a boundary (Settles 2009, section 3.1). A pending point does
 * not change its neighbours' probabilities, so their scores shrink with their spread instead. */
#include "acquire/acquisition.h"
#include "base/normal.h"

static double log_uncertainty(const Acquisition *measure, const Verdicts *verdicts, size_t point)
{
    const size_t first = verdicts_likeliest(verdicts, point, NOT_FOUND);
    double doubt = -HUGE_VAL; /* log(1 - p₁), from the others so that it cannot round to 0 */
    for (size_t class = 0; class < verdicts->count; class ++)
        if (class != first)
            doubt = log_add(doubt, verdicts->log_chances[class][point]);
    if (measure == &label_least_confident)
        return doubt;
    if (measure == &label_margin) /* 1 - (p₁ - p₂) */
        return log_add(doubt,
                       verdicts->log_chances[verdicts_likeliest(verdicts, point, first)][point]);
    double sum = -HUGE_VAL;
    for (size_t class = 0; class < verdicts->count; class ++) {
        const double log_chance = verdicts->log_chances[class][point];
        sum = log_add(sum, class == first && doubt < -20 ? doubt : log_chance + log(-log_chance));
    }
    return sum;
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const Verdicts *verdicts = &posteriors->verdicts;
    for (size_t i = 0; i < posteriors->count; i++)
        keys[i] = log_uncertainty(scorer->acquisition, verdicts, i) + verdicts->log_openness[i];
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
