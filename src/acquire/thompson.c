/* Thompson sampling (1933): one joint draw of the outcome over the support. Any other candidate
 * gets its expected value given that draw. */
#include "acquire/support.h"

enum { SUPPORT = 480 };

static bool prepare(Scorer *scorer, const Runtime *runtime, Error *error)
{
    (void)error;
    scorer->state = support_joint(scorer, runtime);
    joint_fix_draw(scorer->state, scorer->seed);
    return true;
}

static void release(void *state)
{
    joint_free(state);
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, Scratch *scratch,
                  double *keys)
{
    memcpy(keys, posteriors->merit->mean, posteriors->count * sizeof *keys);
    joint_add_draw(scorer->state, posteriors->points, posteriors->count, scratch, keys);
}

const Acquisition thompson_sampling = {.name = "thompson",
                                       .needs = MODEL_GAUSSIAN,
                                       .goals = FOR_OPTIMUM,
                                       .traits = ACQUISITION_BOUNDED,
                                       .key = KEY_LEVEL,
                                       .support = SUPPORT,
                                       .prepare = prepare,
                                       .release = release,
                                       .score = score};
