/* Tables of made-up experiments, for tests of the built program. */
#ifndef BGO_TESTS_SYNTHETIC_H
#define BGO_TESTS_SYNTHETIC_H

#include "harness.h"

/* Writes a table whose rows awk prints. `row` is an awk statement that runs `count` times, with i
 * counting from 0, and with u, v and w uniform on (0, 1) in four decimals. */
void write_table(const char *path, const char *header, size_t count, unsigned seed,
                 const char *row);

/* A column's cells, with a space after each. */
const char *csv_column(const char *csv, const char *column);

typedef struct {
    double low, high;
} Extent;

Extent csv_extent(const char *csv, const char *column);

#endif
