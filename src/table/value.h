/* A cell in eight bytes: its number, or a NaN that holds its kind and a hash of its text.
 * Equal cells have equal bits, so threads and files agree on labels without a dictionary. */
#ifndef BGO_TABLE_VALUE_H
#define BGO_TABLE_VALUE_H

#include <math.h>

#include "base/hash.h"
#include "base/number.h"

typedef double Value;

typedef enum {
    VALUE_EMPTY,
    VALUE_UNAVAILABLE, /* NA, N/A, #N/A */
    VALUE_RUNNING,     /* running, pending */
    VALUE_FAILED,
    VALUE_NOT_FINITE, /* NaN, inf */
    VALUE_TEXT,
    VALUE_NUMBER
} ValueKind;

enum { VALUE_HASH_BITS = 48 };

static inline Value value_box(ValueKind kind, uint64_t hash)
{
    return double_of(0x7FF8000000000000U | (uint64_t)kind << VALUE_HASH_BITS |
                     hash >> (64 - VALUE_HASH_BITS));
}

static inline ValueKind value_kind(Value value)
{
    return isnan(value) ? (ValueKind)(bits_of(value) >> VALUE_HASH_BITS & 7) : VALUE_NUMBER;
}

static inline Value value_empty(void)
{
    return value_box(VALUE_EMPTY, 0);
}

/* Empty or NA. */
static inline bool value_is_blank(Value value)
{
    return value_kind(value) <= VALUE_UNAVAILABLE;
}

static inline bool value_equal(Value a, Value b)
{
    return bits_of(a) == bits_of(b);
}

/* Whether a label, such as 64,32, could be taken for a number with a decimal or grouping comma. */
static inline bool is_tuple(Text label)
{
    return memchr(label.bytes, ',', label.length) != NULL;
}

/* The value of text that is not a number. */
Value value_of_word(Text text);

/* The value of any text, with a point as the decimal mark. */
Value value_of(Text text);

/* As number_parse, for text that has a unit after the number or a currency sign before it. The unit
 * is borrowed from the text. A compound's number, such as 1a, is no quantity. */
Spelling quantity_parse(Text text, DecimalMark mark, double *number, Text *unit);

/* Whether a unit from quantity_parse may be the rest of a name, as in 1 M HCl or 4CzIPN. */
bool unit_is_wordy(Text unit);

/* Different units are numbers too, to be refused, unless a wordy unit or other words show them to
 * be labels, as in 1a to 1h or 1 M HCl and 1 M NaOH. */
static inline bool quantities_are_numbers(bool mixed, bool wordy, size_t others)
{
    return !mixed || (!wordy && !others);
}

/* Whether it is a number between 0 and 1. */
static inline bool value_is_small(Value value)
{
    return 0 < value && value < 1;
}

#endif
