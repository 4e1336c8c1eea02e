#include "base/text.h"

#include <strings.h>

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

bool text_starts_with(Text text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

size_t text_count(Text text, char byte)
{
    size_t count = 0;
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = memchr(at, byte, (size_t)(end - at))); at++)
        count++;
    return count;
}

Text text_trim(Text text)
{
    static const char no_break_space[] = "\xC2\xA0";
    for (;;) {
        if (text.length && (text.bytes[0] == ' ' || text.bytes[0] == '\t'))
            text = text_after(text, 1);
        else if (text_starts_with(text, no_break_space))
            text = text_after(text, 2);
        else if (text.length &&
                 (text.bytes[text.length - 1] == ' ' || text.bytes[text.length - 1] == '\t'))
            text.length--;
        else if (text.length >= 2 &&
                 text_starts_with(text_after(text, text.length - 2), no_break_space))
            text.length -= 2;
        else
            return text;
    }
}

size_t text_decode(Text text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = (unsigned char)text.bytes[0];
    *code_point = lead;
    if (lead < 0x80)
        return 1;
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > text.length)
        return 0;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        const uint32_t next = (unsigned char)text.bytes[i];
        if ((next & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (next & 0x3F);
    }
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return 0;
    *code_point = code;
    return length;
}

bool text_is_utf8(Text text)
{
    uint32_t code = 0;
    size_t step = 1;
    while (text.length && (step = text_decode(text, &code)))
        text = text_after(text, step);
    return step > 0;
}

/* wcwidth would need the user's locale, which cron does not set and which changes printf. */
static size_t character_width(uint32_t code)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {{0x0300, 0x036F, 0},   {0x1100, 0x115F, 2},  {0x200B, 0x200F, 0},
                  {0x2E80, 0xA4CF, 2},   {0xAC00, 0xD7A3, 2},  {0xF900, 0xFAFF, 2},
                  {0xFE00, 0xFE0F, 0},   {0xFE30, 0xFE6F, 2},  {0xFF00, 0xFF60, 2},
                  {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2}};
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t text_width(Text text)
{
    size_t width = 0;
    while (text.length) {
        uint32_t code = 0;
        const size_t step = text_decode(text, &code);
        width += character_width(code);
        text = text_after(text, MAX(step, 1));
    }
    return width;
}
