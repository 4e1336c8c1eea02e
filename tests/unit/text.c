#include "base/text.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/names.h"
#include "harness.h"

TEST(trimming_takes_every_kind_of_space)
{
    ck_assert(text_equal(text_trim(text_of("\u3000温\u202F\u2009")), text_of("温")));
    ck_assert(text_equal(text_trim(text_of("5 \xB0")), text_of("5 \xB0")));
    ck_assert(text_equal(text_trim(text_of(" \t\u00A0a b\u00A0 ")), text_of("a b")));
    ck_assert(text_equal(text_trim(text_of("\u00E0")), text_of("\u00E0")));
    ck_assert_uint_eq(text_trim(text_of("  ")).length, 0);
}

TEST(only_well_formed_utf8_passes)
{
    static const char *const broken[] = {"\xB0", "\xC3", "\xC0\xAF", "\xED\xA0\x80",
                                         "\xF4\x90\x80\x80"};
    ck_assert(text_is_utf8(text_of("°C 温度 \U0001F9EA")));
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        ck_assert(!text_is_utf8(text_of(broken[i])));
}

TEST(width_counts_terminal_columns)
{
    ck_assert_uint_eq(text_width(text_of("温度")), 4);
    ck_assert_uint_eq(text_width(text_of("\u2705\u0E19\u0E49")), 3);
    ck_assert_uint_eq(text_width(text_of("e\u0301°")), 2);
    ck_assert_uint_eq(text_width(text_of("\xB0\x43")), 2);
}

TEST(a_swap_is_one_edit_and_case_is_none)
{
    ck_assert_uint_eq(edit_distance("yeild", "Yield"), 1);
    ck_assert_uint_eq(edit_distance("kitten", "sitting"), 3);
    ck_assert_uint_eq(edit_distance("", "abc"), 3);
}

TEST(case_matters_only_between_rivals)
{
    static const char *const names[] = {"Co", "CO", "Temperature"};
    ck_assert_uint_eq(names_find(NAMES_OF(names), "CO"), 1);
    ck_assert_uint_eq(names_find(NAMES_OF(names), "co"), NOT_FOUND);
    ck_assert_uint_eq(names_find(NAMES_OF(names), " temperature "), 2);
    ck_assert_str_eq(names_nearest(NAMES_OF(names), "temp"), "Temperature");
    ck_assert_ptr_null(names_nearest(NAMES_OF(names), "pressure"));
}

TEST(a_terminal_is_given_nothing_to_obey)
{
    Buffer text = {0};
    buffer_add_printable(&text, text_of("\x1B[2J\xC2\x9B é\n"));
    ck_assert_str_eq(keep(text.bytes), "\\x1b[2J\\x9b é\\x0a");
}
