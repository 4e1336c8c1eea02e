/* Allocation that cannot fail: without memory the program says so and exits with status 1. */
#ifndef BGO_BASE_MEMORY_H
#define BGO_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h> /* for free, which gives back all that is allocated here */

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define NEVER_NULL __attribute__((returns_nonnull))

/* For the loss of memory, or of the temporary file that stands in for it. */
_Noreturn void fatal(const char *message);
_Noreturn void out_of_memory(void);

/* Returns what a library allocated, or exits if that is NULL. */
NEVER_NULL void *allocated(void *pointer);

/* A zeroed array. */
NEVER_NULL void *allocate(size_t count, size_t size);

/* An uninitialised array, aligned for any vector instruction. */
NEVER_NULL void *allocate_aligned(size_t count, size_t size);

NEVER_NULL void *reallocate(void *array, size_t count, size_t size);

NEVER_NULL void *duplicate(const void *array, size_t count, size_t size);

/* Makes room for `count` elements, growing geometrically. */
NEVER_NULL void *reserve(void *array, size_t *capacity, size_t count, size_t size);

/* Room for one more element, in an array that is NULL or has been allocated only by this. */
NEVER_NULL void *grow(void *array, size_t count, size_t size);

#define APPEND(array, count, ...) \
    ((array) = grow(array, count, sizeof *(array)), (array)[(count)++] = (__VA_ARGS__))

static inline size_t divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static inline size_t round_up(size_t count, size_t multiple)
{
    return divide_up(count, multiple) * multiple;
}

enum { SCRATCH_SLOTS = 48 };

/* One thread's stack of reusable arrays. Save `depth`, take arrays, and restore `depth`. */
typedef struct {
    size_t depth;
    void *arrays[SCRATCH_SLOTS];
    size_t sizes[SCRATCH_SLOTS];
} Scratch;

/* Uninitialised and aligned. */
NEVER_NULL void *scratch_take(Scratch *scratch, size_t count, size_t size);

void scratch_release(Scratch *scratch);

#endif
