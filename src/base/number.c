#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { EXACT_DIGITS = 15, WORD_DIGITS = 19, GROUP_DIGITS = 3, LONGEST_NUMBER = 400 };

const double powers_of_ten[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool could_lead_groups(const char *digits, size_t count)
{
    return count >= 1 && count <= GROUP_DIGITS && digits[0] != '0';
}

static Spelling decimal_spelling(char mark, bool doubtful)
{
    if (mark == '.')
        return doubtful ? SPELLING_DOUBTFUL_POINT : SPELLING_POINT;
    return doubtful ? SPELLING_DOUBTFUL_COMMA : SPELLING_COMMA;
}

/* Up to 2^53 a division is correctly rounded (Clinger 1990). Beyond that a wider one is, unless
 * the quotient is nearly halfway between two doubles. */
static inline bool divide(uint64_t digits, size_t decimals, double *number)
{
    if (digits >> DBL_MANT_DIG == 0) {
        *number = (double)(int64_t)digits / powers_of_ten[decimals];
        return true;
    }
    const long double quotient = (long double)digits / (long double)powers_of_ten[decimals];
    *number = (double)(quotient * (1 - 2 * LDBL_EPSILON));
    return *number == (double)(quotient * (1 + 2 * LDBL_EPSILON));
}

static inline const char *add_digits(const char *at, const char *end, uint64_t *digits)
{
    for (unsigned digit = 0; at < end && (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        *digits = *digits * 10 + digit;
    return at;
}

/* Nearly every cell: digits that fit in a word, with at most one mark among them. */
static inline Spelling parse_short(Text text, DecimalMark mark, double *number)
{
    if (text.length > WORD_DIGITS + 1)
        return SPELLING_NONE;
    const char *end = text.bytes + text.length;
    uint64_t digits = 0;
    const char *written = add_digits(text.bytes, end, &digits);
    const size_t whole = (size_t)(written - text.bytes);
    if (written == end)
        return whole && whole <= WORD_DIGITS && divide(digits, 0, number) ? SPELLING_WHOLE
                                                                          : SPELLING_NONE;
    const size_t decimals = text.length - whole - 1;
    if ((*written != '.' && *written != ',') || decimals == 0 ||
        add_digits(written + 1, end, &digits) != end)
        return SPELLING_NONE;
    const bool doubtful = decimals == GROUP_DIGITS && could_lead_groups(text.bytes, whole);
    if (doubtful && mark == (*written == '.' ? MARK_COMMA : MARK_POINT)) {
        *number = (double)(int64_t)digits;
        return *written == '.' ? SPELLING_GROUPING_POINT : SPELLING_GROUPING_COMMA;
    }
    return divide(digits, decimals, number)
               ? decimal_spelling(*written, doubtful && mark == MARK_UNKNOWN)
               : SPELLING_NONE;
}

static size_t count_digits(Text text)
{
    size_t count = 0;
    while (count < text.length && is_digit(text.bytes[count]))
        count++;
    return count;
}

/* Moves leading digits to the end of `plain`. */
static size_t take_digits(Text *text, char **plain)
{
    const size_t count = count_digits(*text);
    *plain = mempcpy(*plain, text->bytes, count);
    *text = text_after(*text, count);
    return count;
}

static bool starts_group(Text text, const char *separator)
{
    return text_starts_with(text, separator) &&
           count_digits(text_after(text, strlen(separator))) == GROUP_DIGITS;
}

/* The thousands separator that starts `text`, or NULL. A lone ",234" or ".234" is a decimal. */
static const char *group_separator(Text text)
{
    static const char *const separators[] = {",",      ".", " ", "\u00A0", "\u2009",
                                             "\u202F", "'", "’", "ʼ"};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (!starts_group(text, separators[i]))
            continue;
        const Text rest = text_after(text, strlen(separators[i]) + GROUP_DIGITS);
        const bool another_mark = text_starts_with(rest, ",") || text_starts_with(rest, ".");
        return i >= 2 || another_mark ? separators[i] : NULL;
    }
    return NULL;
}

static bool take_exponent(Text *text, char **plain)
{
    if (!text_starts_with(*text, "e") && !text_starts_with(*text, "E"))
        return true;
    const size_t lead =
        text->length > 1 && (text->bytes[1] == '-' || text->bytes[1] == '+') ? 2 : 1;
    *plain = mempcpy(*plain, text->bytes, lead);
    *text = text_after(*text, lead);
    return take_digits(text, plain) > 0;
}

/* Everything else is respelt for strtod. */
__attribute__((noinline)) static Spelling parse_long(Text text, double *number)
{
    if (text.length >= LONGEST_NUMBER)
        return SPELLING_NONE;
    char plain[LONGEST_NUMBER];
    char *end = plain;
    size_t digits = take_digits(&text, &end);
    const char *separator = could_lead_groups(plain, digits) ? group_separator(text) : NULL;
    while (separator && starts_group(text, separator)) {
        text = text_after(text, strlen(separator));
        take_digits(&text, &end);
    }
    Spelling spelling = SPELLING_WHOLE;
    if (text_starts_with(text, ".") || text_starts_with(text, ",")) {
        if (separator && *separator == text.bytes[0])
            return SPELLING_NONE;
        spelling = decimal_spelling(text.bytes[0], false);
        text = text_after(text, 1);
        *end++ = '.';
        digits += take_digits(&text, &end);
    }
    if (separator && (*separator == '.' || *separator == ','))
        spelling = *separator == '.' ? SPELLING_GROUPING_POINT : SPELLING_GROUPING_COMMA;
    if (digits == 0 || !take_exponent(&text, &end) || text.length)
        return SPELLING_NONE;
    *end = '\0';
    *number = strtod(plain, NULL);
    return isfinite(*number) ? spelling : SPELLING_NONE;
}

__attribute__((noinline)) static Spelling parse_adorned(Text text, DecimalMark mark, double *number)
{
    static const char unicode_minus[] = "\u2212";
    if (text.length && text.bytes[text.length - 1] == '%')
        text = text_trim((Text){text.bytes, text.length - 1});
    bool negative = false;
    if (text.length && !is_digit(text.bytes[0])) {
        const bool wide = text_starts_with(text, unicode_minus);
        negative = wide || text.bytes[0] == '-';
        if (negative || text.bytes[0] == '+')
            text = text_after(text, wide ? sizeof unicode_minus - 1 : 1);
    }
    Spelling spelling = parse_short(text, mark, number);
    if (spelling == SPELLING_NONE)
        spelling = parse_long(text, number);
    if (spelling != SPELLING_NONE && negative)
        *number = 0 - *number; /* so that -0 is 0 */
    return spelling;
}

Spelling number_parse(Text text, DecimalMark mark, double *number)
{
    if (!text.length || (signed char)text.bytes[0] > '9')
        return SPELLING_NONE;
    const Spelling spelling = parse_short(text, mark, number);
    return spelling != SPELLING_NONE ? spelling : parse_adorned(text, mark, number);
}

/* strfromd skips much of printf's work, but takes no "*". */
Numeral number_format(double number, int digits)
{
    const int kept = MIN(digits, ALL_DIGITS);
    const char format[] = {'%', '.', (char)('0' + kept / 10), (char)('0' + kept % 10), 'g', '\0'};
    Numeral numeral = {""};
    if (!isnan(number))
        strfromd(numeral.text, sizeof numeral.text, format, number + 0.0);
    return numeral;
}

Numeral number_format_exact(double number)
{
    for (int digits = EXACT_DIGITS;; digits++) {
        const Numeral numeral = number_format(number, digits);
        if (digits == ALL_DIGITS || strtod(numeral.text, NULL) == number)
            return numeral;
    }
}

int number_digits(double number, double spread)
{
    int digits = USUAL_DIGITS;
    while (digits < EXACT_DIGITS && fabs(number) > spread * powers_of_ten[digits - 4])
        digits++;
    return digits;
}

int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

double *sorted_copy(const double *numbers, size_t count)
{
    double *sorted = duplicate(numbers, count, sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return sorted;
}

double *sorted_finite(const double *numbers, size_t stride, size_t count, size_t *finite)
{
    double *sorted = allocate(count, sizeof *sorted);
    *finite = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(numbers[i * stride]))
            sorted[(*finite)++] = numbers[i * stride];
    qsort(sorted, *finite, sizeof *sorted, compare_doubles);
    return sorted;
}

size_t sort_distinct(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_doubles);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || numbers[i] != numbers[distinct - 1])
            numbers[distinct++] = numbers[i];
    return distinct;
}
