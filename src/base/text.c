#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"

enum { LONGEST_COMPARED = 96, MOST_LISTED = 12 };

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

bool text_is_among(Text text, Names names)
{
    for (size_t i = 0; i < names.count; i++)
        if (text_equal_folded(text, text_of(names.items[i])))
            return true;
    return false;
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

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a);
    const size_t columns = strlen(b);
    if (MAX(rows, columns) > LONGEST_COMPARED)
        return strcasecmp(a, b) == 0 ? 0 : MAX(rows, columns);
    size_t cost[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        size_t *now = cost[i % 3];
        const size_t *above = cost[(i + 2) % 3];
        const size_t *two_above = cost[(i + 1) % 3];
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                now[j] = i + j;
                continue;
            }
            const size_t changed = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            now[j] = MIN(changed, MIN(above[j], now[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                now[j] = MIN(now[j], two_above[j - 2] + 1);
        }
    }
    return cost[rows % 3][columns];
}

size_t names_find(Names names, const char *wanted)
{
    const Text trimmed = text_trim(text_of(wanted));
    size_t found = NOT_FOUND;
    size_t matches = 0;
    for (size_t i = 0; i < names.count; i++) {
        const Text name = text_of(names.items[i]);
        if (text_equal(name, trimmed))
            return i;
        if (text_equal_folded(name, trimmed)) {
            found = i;
            matches++;
        }
    }
    return matches == 1 ? found : NOT_FOUND;
}

const char *names_nearest(Names names, const char *wanted)
{
    const char *nearest = NULL;
    size_t least = strlen(wanted) / 3 + 2;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const bool extends = strlen(wanted) > 2 && strncasecmp(name, wanted, strlen(wanted)) == 0;
        const size_t edits = edit_distance(name, wanted);
        const size_t distance = extends ? MIN(edits, 2) : edits;
        if (distance < least && distance < strlen(name)) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

void names_suggest(Names names, const char *wanted, Error *error)
{
    const char *nearest = names_nearest(names, wanted);
    if (nearest) {
        error_append(error, "; did you mean \"%s\"?", nearest);
        return;
    }
    for (size_t i = 0; i < MIN(names.count, MOST_LISTED); i++)
        error_append(error, "%s\"%.40s\"", i ? ", " : "; the choices are ", names.items[i]);
    if (names.count > MOST_LISTED)
        error_append(error, " and %zu more", names.count - MOST_LISTED);
}

void name_list_add(NameList *list, Text name)
{
    name_list_take(list, text_copy(name));
}

void name_list_take(NameList *list, char *name)
{
    list->items = reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = name;
}

void name_list_split(NameList *list, const char *text, char separator)
{
    for (;;) {
        const char *end = strchrnul(text, separator);
        name_list_add(list, (Text){text, (size_t)(end - text)});
        if (!*end)
            return;
        text = end + 1;
    }
}

void name_list_release(NameList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (NameList){0};
}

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
