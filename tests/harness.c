#include "harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/output.h"
#include "table/record.h"

/* Each test has a process of its own, and so its own copy of this. */
static struct {
    char folder[PATH_MAX];
    void **kept;
    size_t count, capacity;
} test;

void *keep(void *allocation)
{
    test.kept = reserve(test.kept, &test.capacity, test.count + 1, sizeof *test.kept);
    return test.kept[test.count++] = allocation;
}

__attribute__((format(printf, 1, 0))) static const char *format_list(const char *format,
                                                                     va_list arguments)
{
    Buffer text = {0};
    buffer_format_list(&text, format, arguments);
    return keep(text.bytes);
}

const char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void harness_enter(void)
{
    snprintf(test.folder, sizeof test.folder, "%s/bgo-test-XXXXXX", P_tmpdir);
    ck_assert(mkdtemp(test.folder) && chdir(test.folder) == 0);
    ck_assert(mkdir("work", 0700) == 0 && chdir("work") == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void harness_leave(void)
{
    nftw(test.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    while (test.count)
        free(test.kept[--test.count]);
}

static void check_at(bool holds, const char *message, const char *file, int line)
{
    if (!holds)
        _ck_assert_failed(file, line, "", "%.3000s", message);
}

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance) && actual != expected)
        check_at(false,
                 formatted("%s is %.17g, not %.17g within %g", what, actual, expected, tolerance),
                 file, line);
}

void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line)
{
    if (!(actual >= low && actual <= high))
        check_at(false, formatted("%s is %.17g, not from %.17g to %.17g", what, actual, low, high),
                 file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part))
        check_at(false, formatted("\"%s\" is not in \"%s\"", part, text), file, line);
}

void check_refused(Outcome outcome, int status, const char *part, const char *file, int line)
{
    check_at(outcome.status == status,
             formatted("exit %d, not %d: %s", outcome.status, status, outcome.err), file, line);
    check_contains(outcome.err, part, file, line);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

const char *read_file(const char *path)
{
    Buffer text = {0};
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot read %s", path);
    char bytes[BUFSIZ];
    for (size_t got = 1; got;) {
        got = fread(bytes, 1, sizeof bytes, file);
        buffer_add(&text, (Text){bytes, got});
    }
    fclose(file);
    return keep(text.bytes);
}

Outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_list(format, arguments);
    va_end(arguments);
    const int status =
        system(formatted("(%s\n) </dev/null >%s/out 2>%s/err", line, test.folder, test.folder));
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                     read_file(formatted("%s/out", test.folder)),
                     read_file(formatted("%s/err", test.folder))};
}

const char *output_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_list(format, arguments);
    va_end(arguments);
    const Outcome outcome = shell("%s", line);
    ck_assert_msg(outcome.status == 0 && !*outcome.err, "%.500s: exit %d: %.2000s", line,
                  outcome.status, outcome.err);
    return outcome.out;
}

/* Splits one record and moves past it. */
static void next_record(Text *rest, Record *record)
{
    record_split(record, *rest, ',');
    *rest = text_after(*rest, MIN(record->length + 1, rest->length));
}

size_t csv_rows(const char *csv)
{
    Record record = {0};
    size_t records = 0;
    for (Text rest = text_of(csv); rest.length; records++)
        next_record(&rest, &record);
    record_release(&record);
    return records ? records - 1 : 0;
}

const char *csv_text(const char *csv, size_t row, const char *column)
{
    Record record = {0};
    Text rest = text_of(csv);
    next_record(&rest, &record);
    size_t index = 0;
    while (index < record.count && !text_equal(record_cell(&record, index), text_of(column)))
        index++;
    ck_assert_msg(index < record.count, "no column %s in %.200s", column, csv);
    for (size_t skipped = 0; skipped < row; skipped++)
        next_record(&rest, &record);
    ck_assert_msg(rest.length, "no row %zu in %.200s", row, csv);
    next_record(&rest, &record);
    const char *cell = keep(text_copy(record_cell(&record, index)));
    record_release(&record);
    return cell;
}

double csv_number(const char *csv, size_t row, const char *column)
{
    const char *cell = csv_text(csv, row, column);
    char *end = NULL;
    const double number = strtod(cell, &end);
    ck_assert_msg(*cell && !*end, "%s in row %zu is \"%s\", not a number", column, row, cell);
    return number;
}
