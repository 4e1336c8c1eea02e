#include "synthetic.h"

#include "base/buffer.h"

/* Each awk has its own rand, so this is Park and Miller's. */
static const char generator[] =
    "function uniform() { state = state * 16807 % 2147483647; return (state % 9999 + 1) / 10000 }";

void write_table(const char *path, const char *header, size_t count, unsigned seed, const char *row)
{
    output_of("LC_ALL=C awk '%s BEGIN { OFS = \",\"; OFMT = \"%%.12g\"; state = 7919 * (%u + 11); "
              "print \"%s\"; for (i = 0; i < %zu; i++) { u = uniform(); v = uniform(); "
              "w = uniform(); %s } }' > %s",
              generator, seed, header, count, row, path);
}

const char *csv_column(const char *csv, const char *column)
{
    Buffer cells = {0};
    const size_t rows = csv_rows(csv);
    for (size_t row = 0; row < rows; row++)
        buffer_format(&cells, "%s ", csv_text(csv, row, column));
    return rows ? keep(cells.bytes) : "";
}

Extent csv_extent(const char *csv, const char *column)
{
    Extent extent = {HUGE_VAL, -HUGE_VAL};
    const size_t rows = csv_rows(csv);
    ck_assert_uint_gt(rows, 0);
    for (size_t row = 0; row < rows; row++) {
        const double number = csv_number(csv, row, column);
        ck_assert_msg(isfinite(number), "%s is %g in row %zu", column, number, row);
        extent = (Extent){fmin(extent.low, number), fmax(extent.high, number)};
    }
    return extent;
}
