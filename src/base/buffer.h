/* Byte strings that grow. */
#ifndef BGO_BASE_BUFFER_H
#define BGO_BASE_BUFFER_H

#include <stdarg.h>

#include "base/error.h"
#include "base/text.h"

/* Owned bytes, always followed by a NUL once anything has been added. Starts as {0}. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

/* Lengthens the buffer and returns the new, uninitialised part. */
char *buffer_extend(Buffer *buffer, size_t length);

void buffer_add(Buffer *buffer, Text text);
void buffer_add_byte(Buffer *buffer, char byte);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Adds text with anything that a terminal would obey replaced by an escape such as \x1b. */
void buffer_add_printable(Buffer *buffer, Text text);

void buffer_release(Buffer *buffer);

#endif
