/* Borrowed byte strings. */
#ifndef BGO_BASE_TEXT_H
#define BGO_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define NOT_FOUND SIZE_MAX

/* Borrowed bytes, with no terminator. */
typedef struct {
    const char *bytes;
    size_t length;
} Text;

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_after(Text text, size_t skipped)
{
    return (Text){text.bytes + skipped, text.length - skipped};
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

char *text_copy(Text text);
bool text_equal(Text a, Text b);
bool text_equal_folded(Text a, Text b); /* ignoring ASCII case */
size_t text_count(Text text, char byte);

/* Without outer tabs and spaces, of any of Unicode's kinds. */
Text text_trim(Text text);

/* Gives the code point that starts the text, and returns its length in bytes. If the text does not
 * start with UTF-8, gives its first byte and returns 0. */
size_t text_decode(Text text, uint32_t *code_point);

/* Whether a terminal would obey the character, and not show it. */
bool is_control(uint32_t code_point);

bool text_is_ascii(Text text);
bool text_is_utf8(Text text);

/* Unicode's NFC and NFD. In the second, an accent is a character of its own. */
typedef enum { FORM_COMPOSED, FORM_DECOMPOSED } NormalForm;

/* An allocated copy in that form. Text that is not UTF-8 stays as it is. */
char *text_normalise(Text text, NormalForm form);

/* Terminal columns, counting East Asian characters twice and combining marks not at all. */
size_t text_width(Text text);

#endif
