/* What the tests of `bgo run` share. */
#ifndef BGO_TESTS_CLI_LOOP_H
#define BGO_TESTS_CLI_LOOP_H

#include "harness.h"

/* Forty candidates, x from 1 to 40, and a script whose result is best at x = 27. */
#define RUN "bgo run log.csv x.csv --maximize y "
#define PEAK "sh peak.sh"

static inline int peak_at(int x)
{
    return 1000 - (x - 27) * (x - 27);
}

static inline void write_peak(void)
{
    output_of("(echo x; seq 40) > x.csv");
    write_file("peak.sh", "echo $((1000 - (BGO_x - 27) * (BGO_x - 27)))\n");
}

static inline void copy_examples(void)
{
    output_of("cp \"$ROOT\"/data/* .");
}

static inline size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Asserts that the log is this many different rows, each with its own result. */
static inline void assert_peak_log(size_t rows)
{
    const char *log = read_file("log.csv");
    ck_assert_uint_eq(csv_rows(log), rows);
    for (size_t row = 0; row < rows; row++) {
        const int x = (int)csv_number(log, row, "x");
        ck_assert_uint_eq(occurrences(log, formatted("\n%d,", x)), 1);
        assert_contains(log, formatted("\n%d,%d,\n", x, peak_at(x)));
    }
}

#endif
