/* An input whose bytes can be read in any order and more than once, even if it is a pipe. */
#ifndef BGO_TABLE_SOURCE_H
#define BGO_TABLE_SOURCE_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "platform/spool.h"

typedef struct {
    const char *name; /* for messages */
    uint64_t size;
    bool converted; /* to UTF-8, from an encoding that the user named */
    int descriptor; /* -1 when the bytes are in the spool */
    struct stat opened;
    Spool spool;
    char *held;
} Source;

/* "-" is standard input. `encoding` is a name that iconv knows, or NULL to take bytes as they are.
 */
Source *source_open(const char *path, const char *encoding, Error *error);
void source_free(Source *source);

/* Replaces the buffer's contents with up to `length` bytes. Threads may call it at once. */
bool source_read(const Source *source, uint64_t offset, size_t length, Buffer *buffer,
                 Error *error);

/* Keeps all the bytes in memory, before many small reads. */
bool source_hold(Source *source, Error *error);

/* Fails if another program has written to the file since it was opened. */
bool source_check_unchanged(const Source *source, Error *error);

#endif
