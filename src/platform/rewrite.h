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

#endif
