/* Changes a file that is someone's only copy, while other programs may be appending to it. */
#ifndef BGO_PLATFORM_REWRITE_H
#define BGO_PLATFORM_REWRITE_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Text before; /* the file as it was read */
    Text after;
    Text in_place; /* as good as `after`, and no shorter than `before` */
} Revision;

/* Changes all or nothing, durably, and keeps whatever has been appended. Fails if the file has
 * changed in any other way. The caller holds the file's lock. */
bool rewrite_file(const char *path, const Revision *revision, Error *error);

/* Undoes a change that was cut off halfway, if there is one. The caller holds the file's lock. */
bool rewrite_recover(const char *path, Error *error);

/* The allocated name of a hidden file beside this one, the same through any symbolic link. */
char *path_beside(const char *path, const char *suffix);

/* Starts as {0}. */
typedef struct {
    char *path;
    int descriptor;
    bool held;
} Lock;

/* lock.c: fails at once if a run is alive, and waits while a dead run's experiments are being
 * ended: each process that is forked from here on keeps the next run waiting until it exits or
 * execs. Undoes a change that the last holder left half made. Release it also after a failure. */
bool lock_take(Lock *lock, const char *log, Error *error);
void lock_release(Lock *lock);

#endif
