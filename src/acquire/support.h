/* The places where the optimum may lie, for acquisitions that reason about it. */
#ifndef BGO_ACQUIRE_SUPPORT_H
#define BGO_ACQUIRE_SUPPORT_H

#include "acquire/acquisition.h"
#include "model/joint.h"

/* The joint posterior over the scorer's promising candidates and the best of the samples. */
Joint *support_joint(const Scorer *scorer, const Runtime *runtime);

/* The index of the largest of the support's values. */
size_t support_argmax(const Joint *joint, const double *values);

#endif
