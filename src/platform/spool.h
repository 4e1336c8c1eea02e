/* Bytes set aside for later: the first of them in memory, the rest in an unlinked file. */
#ifndef BGO_PLATFORM_SPOOL_H
#define BGO_PLATFORM_SPOOL_H

#include "base/error.h"
#include "base/text.h"

enum { SPOOL_SMALL_ROOM = 2 << 20 };

/* Set `room` and zero the rest. One thread may add; any number may read once it has finished. */
typedef struct {
    size_t room; /* in the head */
    char *head;
    uint64_t size;
    int tail; /* open once `size` has outgrown the head */
} Spool;

bool spool_add(Spool *spool, Text text, Error *error);

/* The bytes at `offset` if they are all in memory, else NULL. */
static inline const void *spool_peek(const Spool *spool, uint64_t offset, size_t length)
{
    return spool->head && offset + length <= spool->room ? spool->head + offset : NULL;
}

bool spool_read(const Spool *spool, uint64_t offset, size_t length, void *bytes, Error *error);

void spool_release(Spool *spool);

#endif
