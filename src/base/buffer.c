#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

char *buffer_extend(Buffer *buffer, size_t length)
{
    const size_t start = buffer->length;
    buffer->length += length;
    if (buffer->length >= buffer->capacity)
        buffer->bytes = reserve(buffer->bytes, &buffer->capacity, buffer->length + 1, 1);
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes + start;
}

void buffer_add(Buffer *buffer, Text text)
{
    memcpy(buffer_extend(buffer, text.length), text.bytes, text.length);
}

void buffer_add_byte(Buffer *buffer, char byte)
{
    *buffer_extend(buffer, 1) = byte;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    char *formatted = NULL;
    const int length = vasprintf(&formatted, format, arguments);
    if (length < 0)
        out_of_memory();
    buffer_add(buffer, (Text){formatted, (size_t)length});
    free(formatted);
}

void buffer_add_printable(Buffer *buffer, Text text)
{
    buffer_extend(buffer, 0);
    while (text.length) {
        uint32_t code = 0;
        const size_t step = text_decode(text, &code);
        if (code < ' ' || (code >= 0x7F && code < 0xA0))
            buffer_format(buffer, "\\x%02x", code);
        else
            buffer_add(buffer, (Text){text.bytes, MAX(step, 1)});
        text = text_after(text, MAX(step, 1));
    }
}

void buffer_release(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
