/* Byte strings: borrowed views, growing buffers, and finding the name that a user meant. */
#ifndef BGO_BASE_TEXT_H
#define BGO_BASE_TEXT_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

#define NOT_FOUND SIZE_MAX

/* Borrowed bytes, with no terminator. */
typedef struct {
    const char *bytes;
    size_t length;
} Text;

/* Owned bytes, always followed by a NUL once anything has been added. Starts as {0}. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

typedef struct {
    const char *const *items;
    size_t count;
} Names;

#define NAMES_OF(array) ((Names){array, sizeof(array) / sizeof *(array)})

/* Owned names. Starts as {0}. */
typedef struct {
    char **items;
    size_t count, capacity;
} NameList;

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_after(Text text, size_t skipped)
{
    return (Text){text.bytes + skipped, text.length - skipped};
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

char *text_copy(Text text);
bool text_equal(Text a, Text b);
bool text_equal_folded(Text a, Text b); /* ignoring ASCII case */
bool text_starts_with(Text text, const char *prefix);
bool text_is_among(Text text, Names names); /* ignoring ASCII case */
size_t text_count(Text text, char byte);

/* Without outer spaces, tabs and no-break spaces. */
Text text_trim(Text text);

/* The code point that starts the text and its length in bytes, or 0 if it is not UTF-8. */
size_t text_decode(Text text, uint32_t *code_point);

bool text_is_utf8(Text text);

/* Terminal columns, counting East Asian characters twice and combining marks not at all. */
size_t text_width(Text text);

/* Insertions, deletions, changes and swaps between two names, ignoring ASCII case. */
size_t edit_distance(const char *a, const char *b);

/* The exact name, else the only one that differs in case or outer spaces, else NOT_FOUND. */
size_t names_find(Names names, const char *wanted);

/* The name that `wanted` is most likely a slip for, or NULL if none is close. */
const char *names_nearest(Names names, const char *wanted);

/* Appends `; did you mean "x"?` if a name is close to `wanted`, and otherwise lists the names. */
void names_suggest(Names names, const char *wanted, Error *error);

static inline Names names_of(const NameList *list)
{
    return (Names){(const char *const *)list->items, list->count};
}

void name_list_add(NameList *list, Text name);

/* Takes over an allocated name. */
void name_list_take(NameList *list, char *name);

/* Adds each of the parts that the separator cuts the text into, empty ones too. */
void name_list_split(NameList *list, const char *text, char separator);

void name_list_release(NameList *list);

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
