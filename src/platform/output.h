/* Standard output, or a file that is replaced in one step and only when all of it is on disk.
 * It keeps its owner, group, ACL and other attributes as far as the user may set them. */
#ifndef BGO_PLATFORM_OUTPUT_H
#define BGO_PLATFORM_OUTPUT_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    int descriptor;
    const char *name;
    char *destination; /* NULL when writing straight to a stream or device */
    bool synced;
} Output;

/* NULL and "-" are standard output. One file at a time may be open. */
bool output_open(Output *output, const char *path, Error *error);

/* Puts the text on disk, ready to be committed as `path` with the permissions of `like`. */
bool output_draft(Output *output, const char *path, const char *like, Text text, Error *error);

bool output_write(Output *output, Text text, Error *error);
bool output_commit(Output *output, Error *error);

/* Discards whatever has not been committed. Call it also after a failure to open or draft. */
void output_close(Output *output);

/* Opens, writes and commits. */
bool output_save(const char *path, Text text, Error *error);

/* Whether both paths lead to one regular file. "-" as `input` is standard input. */
bool output_is_input(const char *path, const char *input);

#endif
