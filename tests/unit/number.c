#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"
#include "harness.h"

static const struct {
    const char *text;
    double number;
    DecimalMark mark;
    Spelling spelling;
} numbers[] = {
    {"12", 12, MARK_UNKNOWN, SPELLING_WHOLE},
    {"+7", 7, MARK_UNKNOWN, SPELLING_WHOLE},
    {"-0.5", -0.5, MARK_UNKNOWN, SPELLING_POINT},
    {"\u22123", -3, MARK_UNKNOWN, SPELLING_WHOLE},
    {".5", 0.5, MARK_UNKNOWN, SPELLING_POINT},
    {"5.", 5, MARK_UNKNOWN, SPELLING_POINT},
    {"0,25", 0.25, MARK_UNKNOWN, SPELLING_COMMA},
    {"0,250", 0.25, MARK_UNKNOWN, SPELLING_COMMA},
    {"1,5E-03", 1.5e-3, MARK_UNKNOWN, SPELLING_COMMA},
    {"85 %", 85, MARK_UNKNOWN, SPELLING_WHOLE},
    {"1.234", 1.234, MARK_UNKNOWN, SPELLING_DOUBTFUL_POINT},
    {"1,234", 1.234, MARK_UNKNOWN, SPELLING_DOUBTFUL_COMMA},
    {"1,234", 1234, MARK_POINT, SPELLING_GROUPING_COMMA},
    {"1.234", 1234, MARK_COMMA, SPELLING_GROUPING_POINT},
    {"1,234.5", 1234.5, MARK_UNKNOWN, SPELLING_GROUPING_COMMA},
    {"1.234.567", 1234567, MARK_UNKNOWN, SPELLING_GROUPING_POINT},
    {"1 234,5", 1234.5, MARK_UNKNOWN, SPELLING_COMMA},
    {"1'234", 1234, MARK_UNKNOWN, SPELLING_WHOLE},
    {"-1’234.5", -1234.5, MARK_UNKNOWN, SPELLING_POINT},
    {"1\u2009234\u2009567,5", 1234567.5, MARK_UNKNOWN, SPELLING_COMMA},
    {"0.30000000000000004", 0.30000000000000004, MARK_UNKNOWN, SPELLING_POINT},
};

TEST_EACH(numbers_are_read_as_people_write_them, COUNT_OF(numbers))
{
    double number = NAN;
    ck_assert_int_eq(number_parse(text_of(numbers[_i].text), numbers[_i].mark, &number),
                     numbers[_i].spelling);
    assert_near(number, numbers[_i].number, 0);
}

TEST(other_text_is_not_a_number)
{
    static const char *const words[] = {"",      "-",     ".",    "%",     "12O",   "1e",
                                        "e5",    "0x10",  "nan",  "inf",   "1e999", "1.2.3",
                                        "1,2,3", "1 2",   "--1",  "1-2",   "<5",    "5 mg",
                                        "1/2",   "12:30", "1..2", "1.2,3", "5%%",   "2024-01-02"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        double number = 0;
        ck_assert_msg(number_parse(text_of(words[i]), MARK_UNKNOWN, &number) == SPELLING_NONE, "%s",
                      words[i]);
    }
}

TEST(every_length_rounds_as_strtod_does)
{
    for (uint64_t i = 0; i < 20000; i++) {
        char text[64];
        const double size = pow(10, (double)(i % 9) - 2);
        snprintf(text, sizeof text, "%.*f", (int)(i % 22), size * hash_uniform(hash_add(1, i)));
        double number = NAN;
        number_parse(text_of(text), MARK_POINT, &number);
        assert_near(number, strtod(text, NULL), 0);
    }
}

TEST(digits_at_or_near_halfway_between_doubles_round_as_strtod_does)
{
    static const char *const texts[] = {"9007199254740993",     "9007199254740995",
                                        "4503599627370496.5",   "4503599627370497.5",
                                        "1.000000000000000111", "1.000000000000000112",
                                        "9999999999999999999",  "18446744073709551617"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        double number = NAN;
        number_parse(text_of(texts[i]), MARK_POINT, &number);
        assert_near(number, strtod(texts[i], NULL), 0);
    }
}

TEST(minus_zero_is_zero)
{
    double number = 1;
    number_parse(text_of("-0.0"), MARK_UNKNOWN, &number);
    ck_assert(bits_of(number) == 0);
    ck_assert_str_eq(number_format(-0.0, USUAL_DIGITS).text, "0");
}

TEST(exact_numerals_are_short_and_read_back)
{
    ck_assert_str_eq(number_format_exact(0.3).text, "0.3");
    ck_assert_str_eq(number_format_exact(0.1 + 0.2).text, "0.30000000000000004");
    ck_assert_str_eq(number_format(NAN, USUAL_DIGITS).text, "");
}

TEST(a_large_number_keeps_the_digits_that_matter)
{
    ck_assert_int_eq(number_digits(85, 2), USUAL_DIGITS);
    ck_assert_str_eq(number_format(7300000001.25, number_digits(7300000001.25, 0.5)).text,
                     "7300000001.25");
}

TEST(a_range_includes_its_ends)
{
    assert_between(1, 0.9, 1);
    assert_between(0.1, 0.1, 0.7);
}
