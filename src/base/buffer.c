#include "base/buffer.h"

#include <stdio.h>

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
    size_t plain = 0;
    while (plain < text.length) {
        uint32_t code = 0;
        const size_t step = text_decode(text_after(text, plain), &code);
        const size_t end = plain + MAX(step, 1);
        if ((code >= ' ' && code <= '~') || !is_control(code)) {
            plain = end;
            continue;
        }
        buffer_add(buffer, (Text){text.bytes, plain});
        buffer_format(buffer, "\\x%02x", code);
        text = text_after(text, end);
        plain = 0;
    }
    buffer_add(buffer, text);
}

void buffer_release(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
