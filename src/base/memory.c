#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { CACHE_LINE = 64 };

void fatal(const char *message)
{
    /* Only the first thread reports; the others wait here for the end. */
    flockfile(stderr);
    fprintf(stderr, "bgo: %s\n", message);
    /* With exit, OpenBLAS would unmap buffers that other threads are still using. */
    quick_exit(STATUS_DATA);
}

void out_of_memory(void)
{
    fatal("out of memory; raise the limit (ulimit -v), or ask for fewer rows or --threads");
}

void *allocated(void *pointer)
{
    if (!pointer)
        out_of_memory();
    return pointer;
}

static size_t array_bytes(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return MAX(bytes, 1);
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(array_bytes(count, size), 1));
}

void *allocate_aligned(size_t count, size_t size)
{
    return allocated(aligned_alloc(CACHE_LINE, round_up(array_bytes(count, size), CACHE_LINE)));
}

void *reallocate(void *array, size_t count, size_t size)
{
    return allocated(realloc(array, array_bytes(count, size)));
}

void *duplicate(const void *array, size_t count, size_t size)
{
    void *copy = reallocate(NULL, count, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

void *reserve(void *array, size_t *capacity, size_t count, size_t size)
{
    if (array && count <= *capacity)
        return array;
    *capacity = MAX(count, 2 * *capacity);
    return reallocate(array, *capacity, size);
}

void *grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : reallocate(array, MAX(2 * count, 1), size);
}

void *scratch_take(Scratch *scratch, size_t count, size_t size)
{
    assert(scratch->depth < SCRATCH_SLOTS);
    const size_t slot = scratch->depth++;
    const size_t bytes = array_bytes(count, size);
    if (scratch->sizes[slot] < bytes) {
        free(scratch->arrays[slot]);
        scratch->sizes[slot] = bytes + bytes / 8;
        scratch->arrays[slot] = allocate_aligned(scratch->sizes[slot], 1);
    }
    return scratch->arrays[slot];
}

void scratch_release(Scratch *scratch)
{
    for (size_t slot = 0; slot < SCRATCH_SLOTS; slot++)
        free(scratch->arrays[slot]);
    *scratch = (Scratch){0};
}
