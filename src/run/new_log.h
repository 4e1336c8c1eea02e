/* The header of a log that does not exist yet. */
#ifndef BGO_RUN_NEW_LOG_H
#define BGO_RUN_NEW_LOG_H

#include "search/study.h"
#include "space/space.h"

/* Writes `inputs->samples` with the candidates' columns and the measured ones, in the candidate
 * file's dialect. `space` may be NULL. */
bool new_log_write(const StudyInputs *inputs, const StudySettings *settings, const Space *space,
                   const Runtime *runtime, Error *error);

#endif
