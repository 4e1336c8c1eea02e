/* Thompson sampling (1933): one joint draw of the outcome over the support. Any other candidate
 * gets its expected value given that draw. */
#include "acquire/acquisition.h"

enum { SUPPORT = 480 };

static bool prepare(Scorer *scorer)
{
    double *normals = joint_normals(scorer->joint, 2, scorer->seed);
    scorer->joint->fix_draw(scorer->joint, normals);
    free(normals);
    return true;
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    memcpy(keys, posteriors->merit->mean, posteriors->count * sizeof *keys);
    scorer->joint->add_draw(scorer->joint, posteriors->points, posteriors->count,
                            posteriors->scratch, keys);
}

const Acquisition thompson_sampling = {.name = "thompson",
                                       .needs = MODEL_GAUSSIAN,
                                       .goals = FOR_OPTIMUM,
                                       .traits = ACQUISITION_BOUNDED,
                                       .key = KEY_LEVEL,
                                       .support = SUPPORT,
                                       .prepare = prepare,
                                       .score = score};
