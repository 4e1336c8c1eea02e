/* The rows that a dead run left running. It may have been stopped just to rule some of them out. */
#ifndef BGO_RUN_RESUME_H
#define BGO_RUN_RESUME_H

#include "run/layout.h"

/* Moves to `ruled_out` each trial that the candidates, the space or --where no longer allow. */
void resume_sift(Trials *leftovers, Trials *ruled_out, const Layout *layout, const Space *space,
                 const Study *study);

#endif
