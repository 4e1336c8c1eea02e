#include "table/value.h"

#include "base/memory.h"

#define WORD(spelling, kind)                   \
    {                                          \
        {spelling, sizeof(spelling) - 1}, kind \
    }

static const struct {
    Text text;
    ValueKind kind;
} words[] = {
    WORD("NA", VALUE_UNAVAILABLE),       WORD("N/A", VALUE_UNAVAILABLE),
    WORD("#N/A", VALUE_UNAVAILABLE),     WORD("running", VALUE_RUNNING),
    WORD("pending", VALUE_RUNNING),      WORD("failed", VALUE_FAILED),
    WORD("nan", VALUE_NOT_FINITE),       WORD("-nan", VALUE_NOT_FINITE),
    WORD("inf", VALUE_NOT_FINITE),       WORD("-inf", VALUE_NOT_FINITE),
    WORD("+inf", VALUE_NOT_FINITE),      WORD("infinity", VALUE_NOT_FINITE),
    WORD("-infinity", VALUE_NOT_FINITE),
};

static const Text sodium = {"Na", 2};

/* Of the text's composed form. */
static uint64_t hash_label(Text text)
{
    /* Text with nothing from U+0300 on is in that form already. */
    size_t plain = 0;
    while (plain < text.length && (unsigned char)text.bytes[plain] < 0xCC)
        plain++;
    if (plain == text.length)
        return hash_text(text);
    char *composed = text_normalise(text, FORM_COMPOSED);
    const uint64_t hash = hash_text(text_of(composed));
    free(composed);
    return hash;
}

Value value_of_word(Text text)
{
    if (text.length == 0)
        return value_empty();
    ValueKind kind = VALUE_TEXT;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].text.length == text.length &&
            (words[i].text.bytes[1] | ' ') == (text.bytes[1] | ' ') &&
            text_equal_folded(words[i].text, text))
            kind = text_equal(text, sodium) ? VALUE_TEXT : words[i].kind;
    return value_box(kind, hash_label(text));
}

Value value_of(Text text)
{
    double number = 0;
    return number_parse(text, MARK_POINT, &number) == SPELLING_NONE ? value_of_word(text) : number;
}
