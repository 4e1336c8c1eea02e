/* What every test uses: registration with Check, scratch files, and running the built program. */
#ifndef BGO_TESTS_HARNESS_H
#define BGO_TESTS_HARNESS_H

#include <check.h>
#include <math.h>

#include "base/error.h"
#include "base/text.h"

void register_test(const char *file, const TTest *const *test, int repeats);

/* Defines a test that runs `count` times, with `_i` counting from 0. Each file is a suite. */
#define TEST_EACH(name, count)                                     \
    static const TTest *(name);                                    \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_test(__FILE__, &(name), (int)(count));            \
    }                                                              \
    START_TEST(name)

#define TEST(name) TEST_EACH(name, 1)

#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_between(actual, low, high) \
    check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);
void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Each test starts in an empty folder of its own, and owns nothing that these return. */

/* Freed when the test ends. */
void *keep(void *allocation);
const char *formatted(const char *format, ...) PRINTF_LIKE(1);

void write_file(const char *path, const char *text);
const char *read_file(const char *path);

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a line of sh, in which `bgo` is the built program and $ROOT is the top of the source tree.
 */
Outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* The same for a line that must exit 0 and print nothing on standard error; returns its output. */
const char *output_of(const char *format, ...) PRINTF_LIKE(1);

/* Asserts that a line exits with this status, and that its message has this part. */
#define assert_refused(status, part, ...) \
    check_refused(shell(__VA_ARGS__), status, part, __FILE__, __LINE__)
void check_refused(Outcome outcome, int status, const char *part, const char *file, int line);

/* For comma-separated text with a header. Rows count from 0. */
size_t csv_rows(const char *csv);
const char *csv_text(const char *csv, size_t row, const char *column);
double csv_number(const char *csv, size_t row, const char *column);

/* Called by main around each test. */
void harness_enter(void);
void harness_leave(void);

#endif
