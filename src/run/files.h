/* A run's files: the log, locked and made if it is missing, and inputs that are read again. */
#ifndef BGO_RUN_FILES_H
#define BGO_RUN_FILES_H

#include "platform/lock.h"
#include "search/study.h"
#include "space/space.h"

typedef struct {
    StudyInputs inputs;
    const StudySettings *settings;
    Space *space; /* as it was at the start, or NULL */
    Lock *lock;
    bool piped;     /* one of the inputs is standard input */
    bool created;   /* clear it to keep a log that was made here */
    bool was_empty; /* and not missing */
} RunFiles;

/* Close them also after a failure. */
bool run_files_open(RunFiles *files, StudyInputs inputs, const StudySettings *settings,
                    const Runtime *runtime, Error *error);

/* The files as they are now. */
Study *run_files_study(const RunFiles *files, const Runtime *runtime, Error *error);

void run_files_close(RunFiles *files);

#endif
