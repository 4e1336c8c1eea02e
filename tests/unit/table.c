#include "table/table.h"

#include "harness.h"
#include "schema/group_counts.h"

static const struct {
    const char *text;
    RecordEnd end;
    size_t length;
} records[] = {
    {"a,b\nc", RECORD_COMPLETE, 3},
    {"a,b\r\n", RECORD_COMPLETE, 3},
    {"a,b", RECORD_UNTERMINATED, 3},
    {"\"a\nb\",c\n", RECORD_COMPLETE, 7},
    {"\"a\"\"\n\"\n", RECORD_COMPLETE, 6},
    {"4\" wafer,b\n", RECORD_COMPLETE, 10},
    {"a, \"b\" ,c\n", RECORD_COMPLETE, 9},
    {"a,\"b\nc\n", RECORD_OPEN_QUOTE, 4},
    {"a,\"b\"c\n", RECORD_TEXT_AFTER_QUOTE, 6},
    {"\"a\nb\",4\" c,\"d\ne\" f\n", RECORD_TEXT_AFTER_QUOTE, 13},
    {"  \n", RECORD_COMPLETE, 2},
};

TEST_EACH(a_record_ends_outside_quotes, COUNT_OF(records))
{
    Record record = {0};
    ck_assert_int_eq(record_split(&record, text_of(records[_i].text), ','), records[_i].end);
    ck_assert_uint_eq(record.length, records[_i].length);
    ck_assert_int_eq(record_split(&record, text_of("next\n"), ','), RECORD_COMPLETE);
    ck_assert_str_eq(record_cell(&record, 0).bytes, "next");
    record_release(&record);
}

TEST(a_cell_is_replaced_and_the_others_keep_their_bytes)
{
    static const char *const after[] = {
        "\"a,b\", \"x,\"\"\n\" ,4\" c", "1 ,\"a,b\",4\" c", "1 , \"x,\"\"\n\" ,\"a,b\"",
        "1 , \"x,\"\"\n\" ,4\" c,\"a,b\"", "1 , \"x,\"\"\n\" ,4\" c,,\"a,b\""};
    for (size_t column = 0; column < COUNT_OF(after); column++) {
        Buffer row = {0};
        buffer_add(&row, text_of("1 , \"x,\"\"\n\" ,4\" c"));
        row_put(&row, ',', column, text_of("a,b"));
        ck_assert_str_eq(keep(row.bytes), after[column]);
    }
}

TEST(cells_lose_their_quotes_spaces_and_guards)
{
    static const char *const cells[] = {"a", "b;\"c\"", "=1+1", "'tis", "", "4\" x", ""};
    Record record = {0};
    record_split(&record, text_of(" a ;\"b;\"\"c\"\"\";'=1+1;'tis;;4\" x;"), ';');
    ck_assert_uint_eq(record.count, COUNT_OF(cells));
    ck_assert_uint_eq(record_width(&record), COUNT_OF(cells) - 1);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        ck_assert_str_eq(record_cell(&record, i).bytes, cells[i]);
    record_release(&record);
}

TEST(words_have_their_kinds)
{
    ck_assert_int_eq(value_kind(value_of(text_of("#N/A"))), VALUE_UNAVAILABLE);
    ck_assert_int_eq(value_kind(value_of(text_of("Pending"))), VALUE_RUNNING);
    ck_assert_int_eq(value_kind(value_of(text_of("FAILED"))), VALUE_FAILED);
    ck_assert_int_eq(value_kind(value_of(text_of("-Inf"))), VALUE_NOT_FINITE);
    ck_assert_int_eq(value_kind(value_of(text_of("None"))), VALUE_TEXT);
    ck_assert_int_eq(value_kind(value_of(text_of("Na"))), VALUE_TEXT);
}

static Table *open_text(Buffer *text, const Runtime *runtime)
{
    write_file("table.csv", keep(text->bytes));
    Error error = {0};
    Table *table = table_open("table.csv", &(TableSettings){0}, (Names){0}, runtime, &error);
    ck_assert_msg(table, "%s", error.message);
    return table;
}

/* The header's length moves every byte of a row on to a boundary in turn. An inch mark upsets
 * the count of quotes. */
TEST_EACH(quoted_line_breaks_survive_the_cut_into_parts, 27)
{
    enum { ROWS = 4000 };
    const char *line_break = (const char *[]){"\r\n", "\n", "\r"}[_i % 3];
    Buffer text = {0};
    buffer_format(&text, "x,note,y,size%s", line_break);
    for (int row = 0; row < ROWS; row++)
        buffer_format(&text, "%*d,\"a \"\"b\"\"%sc\",%d.5,%s%s", row ? 0 : _i, row, line_break, row,
                      _i % 2 && row == 9 ? "4\"" : "", line_break);
    Runtime *runtime = runtime_new(2, (Monitor){0});
    Table *table = open_text(&text, runtime);
    ck_assert_uint_gt(table->part_count, 2);
    const Sheet sheet = {.table = table};
    size_t rows = 0;
    FOR_EACH_ROW (row, &sheet) {
        assert_near(row.cells[0], (double)rows, 0);
        assert_near(row.cells[2], (double)rows + 0.5, 0);
        if (rows % 499 == 0)
            ck_assert_uint_eq(table_line(table, row.id), 2 + 2 * rows);
        rows++;
    }
    ck_assert_uint_eq(rows, ROWS);
    table_free(table);
    runtime_free(runtime);
}

TEST(group_counts_are_exact_when_small_and_close_when_large)
{
    enum { ROWS = 100000 };
    Buffer text = {0};
    buffer_format(&text, "unique,few,parity\n");
    for (int row = 0; row < ROWS; row++)
        buffer_format(&text, "%d,%s,%d\n", row,
                      (const char *[]){"0.3", "1", "0.30000000000000004", "a"}[row % 4], row % 2);
    Runtime *runtime = runtime_new(1, (Monitor){0});
    Table *table = open_text(&text, runtime);
    static const size_t columns[] = {0, 1, 2};
    GroupCounts counts[3] = {0};
    Grouping groupings[3];
    for (size_t i = 0; i < 3; i++)
        groupings[i] = (Grouping){&counts[i], {&columns[i], 1}, {&columns[1], 1}};
    group_rows(&(Sheet){.table = table}, groupings, 3);
    assert_near((double)group_counts_distinct(&counts[0]), ROWS, 0.03 * ROWS);
    ck_assert_uint_eq(group_counts_distinct(&counts[1]), 3);
    ck_assert_uint_eq(group_counts_find(&counts[1], 0.3)->rows, ROWS / 2);
    ck_assert(group_counts_lacks(&counts[1], 2) && !group_counts_lacks(&counts[0], 2));
    ck_assert_uint_eq(group_totals(&counts[2]).splits, 1);
    for (size_t i = 0; i < 3; i++)
        group_counts_release(&counts[i]);
    table_free(table);
    runtime_free(runtime);
}
