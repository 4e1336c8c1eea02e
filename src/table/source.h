/* An input whose bytes can be read in any order and more than once, even if it is a pipe. */
#ifndef BGO_TABLE_SOURCE_H
#define BGO_TABLE_SOURCE_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "platform/spool.h"

typedef struct {
    const char *encoding; /* a name that iconv knows, or NULL to take bytes as they are */
    size_t longest_line;  /* that a stream may have, or 0 */
    bool snapshot;        /* copy it now, since other programs may be writing to it */
} SourceSettings;

typedef struct Source {
    const char *name; /* for messages */
    uint64_t size;
    bool converted; /* to UTF-8, from an encoding that the user named */
    int descriptor; /* -1 if the bytes were copied at once */
    struct stat opened;
    Spool spool;     /* all of the bytes, or none */
    char *kept_path; /* of a stream, which stays open for the next reader */
    struct Source *next;
} Source;

/* "-" is standard input. The settings may be NULL. */
Source *source_open(const char *path, const SourceSettings *settings, Error *error);
void source_free(Source *source);

/* Replaces the buffer's contents with up to `length` bytes. Threads may call it at once. */
bool source_read(const Source *source, uint64_t offset, size_t length, Buffer *buffer,
                 Error *error);

/* Fails if the first bytes are those of a workbook, a compressed file or UTF-16. */
bool source_check_is_text(const Source *source, Text head, Error *error);

/* Keeps all the bytes in memory, before many small reads. */
bool source_hold(Source *source, Error *error);

/* Fails if another program has written to the file since it was opened. */
bool source_check_unchanged(const Source *source, Error *error);

#endif
