/* Reads and writes that go on until they are whole, and what else the users of files share. */
#ifndef BGO_PLATFORM_IO_H
#define BGO_PLATFORM_IO_H

#include "base/buffer.h"

/* Reads exactly `length` bytes of a file, or leaves the cause in errno. */
bool read_whole(int descriptor, uint64_t offset, size_t length, void *bytes);

/* Writes all of the text to a descriptor, or leaves the cause in errno. */
bool write_whole(int descriptor, Text text);

/* Whether the path still leads to this open file. */
bool is_at_path(int descriptor, const char *path);

/* As strerror, but names the limit to raise if one was reached. */
const char *explain_errno(int code);

/* Words errno. A closed pipe gives STATUS_OK and no message: the reader has all that it wanted. */
bool fail_to_write(const char *name, Error *error);

#endif
