/* A run's files: the log, locked and made if it is missing, and inputs that are read again. */
#ifndef BGO_RUN_FILES_H
#define BGO_RUN_FILES_H

#include "platform/lock.h"
#include "search/problem.h"
#include "space/space.h"

/* The prefix keeps it from being a feature in any command. */
#define REASON_COLUMN "bgo_reason"

typedef struct {
    StudyInputs inputs;
    StudySettings settings;
    Space *space; /* as it was at the start, or NULL */
    Lock *lock;
    bool existed;       /* the log, perhaps empty */
    size_t header_size; /* of a log that was started here, or 0 */
} RunFiles;

/* Close them also after a failure. */
bool run_files_open(RunFiles *files, StudyInputs inputs, const StudySettings *settings,
                    const Runtime *runtime, Error *error);

/* The files as they are now. */
Study *run_files_study(const RunFiles *files, const Runtime *runtime, Error *error);

void run_files_close(RunFiles *files);

#endif
