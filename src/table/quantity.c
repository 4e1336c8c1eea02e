/* Numbers that are written with their unit, such as 10 mg, 25°C and $17.44. */
#include <ctype.h>

#include "base/memory.h"
#include "table/value.h"

enum { LONGEST_SYMBOL = 4 /* of a unit that follows its number with no space */ };

/* The last two are the euro and the pound in Windows code pages. */
static const char *const currencies[] = {"$", "€", "£", "¥", "₹", "₩", "\x80", "\xA3"};

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* How much of the text could belong to a number. */
static size_t numeral_length(Text text)
{
    size_t length = text_starts_with(text, "−") ? strlen("−") : 0;
    for (; length < text.length; length++) {
        const char byte = text.bytes[length];
        const bool exponent = is_one_of(byte, "eE") && length + 1 < text.length &&
                              is_one_of(text.bytes[length + 1], "0123456789+-");
        if (!is_digit(byte) && !is_one_of(byte, ".,+-' ") && !exponent)
            break;
    }
    return length;
}

/* A unit has digits only as powers, as in cm2 and s-1, so 3x3 and 10–20 have none. */
static bool is_unit(Text unit, bool spaced)
{
    const char first = unit.bytes[0];
    if (!isalpha((unsigned char)first) && !is_one_of(first, "%\"") && !(first & 0x80))
        return false;
    for (size_t i = 1; i < unit.length; i++)
        if (is_digit(unit.bytes[i]) && !is_one_of(unit.bytes[i - 1], "m-^"))
            return false;
    return spaced || unit.length > 1 || !islower((unsigned char)first) ||
           is_one_of(first, "dghklmsx");
}

Spelling quantity_parse(Text text, DecimalMark mark, double *number, Text *unit)
{
    const size_t length = numeral_length(text);
    if (length == text.length || (length == 0 && isalpha((unsigned char)text.bytes[0])))
        return SPELLING_NONE;
    const bool negative = length == 1 && text.bytes[0] == '-';
    for (size_t i = 0; (length == 0 || negative) && i < COUNT_OF(currencies); i++) {
        if (!text_starts_with(text_after(text, length), currencies[i]))
            continue;
        *unit = (Text){text.bytes + length, strlen(currencies[i])};
        const Spelling spelling =
            number_parse(text_trim(text_after(text, length + unit->length)), mark, number);
        *number = negative ? 0 - *number : *number;
        return spelling;
    }
    const Text numeral = text_trim((Text){text.bytes, length});
    *unit = text_trim(text_after(text, length));
    return unit->length && is_unit(*unit, numeral.length + unit->length < text.length)
               ? number_parse(numeral, mark, number)
               : SPELLING_NONE;
}

bool unit_is_wordy(Text unit)
{
    return memchr(unit.bytes, ' ', unit.length) ||
           (unit.length > LONGEST_SYMBOL && is_digit(unit.bytes[-1]));
}
