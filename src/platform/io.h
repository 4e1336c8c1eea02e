/* Reads and writes that go on until they are whole. */
#ifndef BGO_PLATFORM_IO_H
#define BGO_PLATFORM_IO_H

#include "base/text.h"

/* Reads exactly `length` bytes of a file, or leaves the cause in errno. */
bool read_whole(int descriptor, uint64_t offset, size_t length, void *bytes);

/* Writes all of the text to a descriptor, or leaves the cause in errno. */
bool write_whole(int descriptor, Text text);

#endif
