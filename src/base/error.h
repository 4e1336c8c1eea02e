/* Faults travel up as values: whoever detects one words it, and only the command line prints. */
#ifndef BGO_BASE_ERROR_H
#define BGO_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* These are the program's exit statuses. */
typedef enum { STATUS_OK, STATUS_DATA, STATUS_USAGE, STATUS_EXHAUSTED } Status;

enum { MESSAGE_SIZE = 1024 };

typedef struct {
    Status status;
    char message[MESSAGE_SIZE];
} Error;

void error_set(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3);

/* Adds to the end of the message. */
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts context, such as a file name, before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* For `return FAIL(error, status, format, ...)` in a function that reports success. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_WITHIN(...) (error_prefix(__VA_ARGS__), false)

#endif
