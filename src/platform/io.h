/* Reads and writes that go on until they are whole, and what else the users of files share. */
#ifndef BGO_PLATFORM_IO_H
#define BGO_PLATFORM_IO_H

#include "base/buffer.h"

/* Reads exactly `length` bytes of a file, or leaves the cause in errno. */
bool read_whole(int descriptor, uint64_t offset, size_t length, void *bytes);

/* Writes all of the text to a descriptor, or leaves the cause in errno. */
bool write_whole(int descriptor, Text text);

/* Replaces the buffer's contents by a file's, or leaves the cause in errno. */
bool read_file_into(int descriptor, Buffer *bytes);

/* Whether the path still leads to this open file. */
bool is_at_path(int descriptor, const char *path);

/* The allocated name of a hidden file beside this one, the same through any symbolic link. */
char *path_beside(const char *path, const char *suffix);

/* As strerror, but names the limit to raise if one was reached. */
const char *explain_errno(int code);

#endif
