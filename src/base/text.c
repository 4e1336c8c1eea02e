#include "base/text.h"

#include <strings.h>
#include <utf8proc.h>

#include "base/memory.h"

char *text_copy(Text text)
{
    return memcpy(allocate(text.length + 1, 1), text.bytes, text.length);
}

bool text_equal(Text a, Text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

bool text_equal_folded(Text a, Text b)
{
    return a.length == b.length && strncasecmp(a.bytes, b.bytes, a.length) == 0;
}

size_t text_count(Text text, char byte)
{
    size_t count = 0;
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = memchr(at, byte, (size_t)(end - at))); at++)
        count++;
    return count;
}

/* The length of the space or tab that starts the text, or 0. */
static inline size_t space_length(Text text)
{
    if (!(text.bytes[0] & 0x80))
        return text.bytes[0] == ' ' || text.bytes[0] == '\t';
    uint32_t code = 0;
    const size_t length = text_decode(text, &code);
    return utf8proc_category((int32_t)code) == UTF8PROC_CATEGORY_ZS ? length : 0;
}

Text text_trim(Text text)
{
    for (size_t space = 0; text.length && (space = space_length(text));)
        text = text_after(text, space);
    while (text.length) {
        size_t last = text.length - 1;
        while (last && (text.bytes[last] & 0xC0) == 0x80)
            last--;
        if (last + space_length(text_after(text, last)) != text.length)
            break;
        text.length = last;
    }
    return text;
}

size_t text_decode(Text text, uint32_t *code_point)
{
    *code_point = (unsigned char)text.bytes[0];
    if (*code_point < 0x80)
        return 1;
    int32_t code = 0;
    const ptrdiff_t length =
        utf8proc_iterate((const uint8_t *)text.bytes, (ptrdiff_t)text.length, &code);
    if (length < 0)
        return 0;
    *code_point = (uint32_t)code;
    return (size_t)length;
}

bool is_control(uint32_t code_point)
{
    return utf8proc_category((int32_t)code_point) == UTF8PROC_CATEGORY_CC;
}

bool text_is_ascii(Text text)
{
    while (text.length && !(text.bytes[text.length - 1] & 0x80))
        text.length--;
    return text.length == 0;
}

char *text_normalise(Text text, NormalForm form)
{
    uint8_t *normal = NULL;
    if (!text_is_ascii(text))
        utf8proc_map((const uint8_t *)text.bytes, (ptrdiff_t)text.length, &normal,
                     UTF8PROC_STABLE |
                         (form == FORM_COMPOSED ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE));
    return normal ? (char *)normal : text_copy(text);
}

bool text_is_utf8(Text text)
{
    uint32_t code = 0;
    size_t step = 1;
    while (text.length && (step = text_decode(text, &code)))
        text = text_after(text, step);
    return step > 0;
}

size_t text_width(Text text)
{
    size_t width = 0;
    while (text.length) {
        uint32_t code = 0;
        const size_t step = text_decode(text, &code);
        width += step && code >= 0x80 ? (size_t)utf8proc_charwidth((int32_t)code) : 1;
        text = text_after(text, MAX(step, 1));
    }
    return width;
}
