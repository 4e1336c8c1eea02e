/* Numbers as people write them, in and out, whatever the locale. */
#ifndef BGO_BASE_NUMBER_H
#define BGO_BASE_NUMBER_H

#include "base/text.h"

typedef enum { MARK_UNKNOWN, MARK_POINT, MARK_COMMA } DecimalMark;

/* What a number's spelling says about its file's conventions. */
typedef enum {
    SPELLING_NONE,           /* not a number */
    SPELLING_WHOLE,          /* 1234 */
    SPELLING_POINT,          /* 0.5 */
    SPELLING_COMMA,          /* 0,5 */
    SPELLING_DOUBTFUL_POINT, /* 1.234, read as a decimal */
    SPELLING_DOUBTFUL_COMMA, /* 1,234, read as a decimal */
    SPELLING_GROUPING_POINT, /* 1.234,5 */
    SPELLING_GROUPING_COMMA, /* 1,234.5 */
    SPELLING_COUNT
} Spelling;

/* Reads a finite number, correctly rounded. `mark` settles 1,234 and 1.234; 85% is 85. */
Spelling number_parse(Text text, DecimalMark mark, double *number);

/* Those that a double holds exactly. */
enum { EXACT_POWER = 22 };
extern const double powers_of_ten[EXACT_POWER + 1];

enum { NUMBER_SIZE = 32, USUAL_DIGITS = 6, ALL_DIGITS = 17 };

typedef struct {
    char text[NUMBER_SIZE];
} Numeral;

/* As %.*g. NaN is the empty string. */
Numeral number_format(double number, int digits);

/* The first of 15, 16 and 17 digits that reads back as the same number. */
Numeral number_format_exact(double number);

/* The usual digits, or more where a number is large beside the `spread` that matters. */
int number_digits(double number, double spread);

/* NaN becomes `low`. */
static inline double clamp(double number, double low, double high)
{
    return number > high ? high : number > low ? number : low;
}

/* For qsort and bsearch. */
int compare_doubles(const void *a, const void *b);

/* An allocated array, from the least. */
double *sorted_copy(const double *numbers, size_t count);

/* The same of the finite ones among every `stride`th number. */
double *sorted_finite(const double *numbers, size_t stride, size_t count, size_t *finite);

/* Sorts, keeps one of each number, and returns how many are left. */
size_t sort_distinct(double *numbers, size_t count);

#endif
