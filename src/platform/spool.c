#include "platform/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/io.h"

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool fail_to_spool(Error *error)
{
    return FAIL(error, STATUS_DATA, "cannot use a temporary file in %s: %s%s", temporary_folder(),
                explain_errno(errno), errno == EMFILE ? "" : "; set TMPDIR to a folder with room");
}

static bool open_tail(Spool *spool)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/bgo-XXXXXX", temporary_folder());
    spool->tail = mkostemp(path, O_CLOEXEC);
    return spool->tail >= 0 && unlink(path) == 0;
}

static size_t part_in_head(const Spool *spool, uint64_t offset, size_t length)
{
    return offset < spool->room ? MIN(length, spool->room - (size_t)offset) : 0;
}

/* Huge pages save most faults, but one takes longer to clear than a small job does to run. */
static char *head_new(size_t room)
{
    char *head = allocated(valloc(room));
    if (room > SPOOL_SMALL_ROOM)
        madvise(head + SPOOL_SMALL_ROOM, room - SPOOL_SMALL_ROOM, MADV_HUGEPAGE);
    return head;
}

bool spool_add(Spool *spool, Text text, Error *error)
{
    if (!spool->head)
        spool->head = head_new(spool->room);
    const uint64_t offset = spool->size;
    const size_t kept = part_in_head(spool, offset, text.length);
    if (kept)
        memcpy(spool->head + offset, text.bytes, kept);
    spool->size += text.length;
    if (kept == text.length)
        return true;
    const bool opened = offset > spool->room || open_tail(spool);
    return (opened && write_whole(spool->tail, text_after(text, kept))) || fail_to_spool(error);
}

bool spool_read(const Spool *spool, uint64_t offset, size_t length, void *bytes, Error *error)
{
    const size_t kept = part_in_head(spool, offset, length);
    if (kept)
        memcpy(bytes, spool->head + offset, kept);
    return kept == length ||
           read_whole(spool->tail, offset + kept - spool->room, length - kept,
                      (char *)bytes + kept) ||
           fail_to_spool(error);
}

void spool_release(Spool *spool)
{
    if (spool->size > spool->room && spool->tail >= 0)
        close(spool->tail);
    free(spool->head);
    *spool = (Spool){0};
}
