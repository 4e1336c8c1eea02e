/* One run at a time on a log. The lock is on a file beside it, since the log is replaced at every
 * step and by editors. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/io.h"
#include "platform/rewrite.h"

/* The first byte has a process's lock, which fork does not pass on, and the second an open file's,
 * which it does. The kernel releases both, so neither can go stale. They are read locks, which any
 * user can take on another's file, so a holder must then see that it is the only one. */
enum { RUN_BYTE, EXPERIMENTS_BYTE };
enum { PAUSE_MS = 10, READABLE_BY_ALL = 0644 };

static struct flock byte_lock(off_t byte, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static bool take_bytes(const Lock *lock, const char *log, Error *error)
{
    struct flock own = byte_lock(RUN_BYTE, F_RDLCK);
    struct flock other = byte_lock(RUN_BYTE, F_WRLCK);
    bool ok = (fcntl(lock->descriptor, F_SETLK, &own) == 0 || errno == EAGAIN) &&
              fcntl(lock->descriptor, F_GETLK, &other) == 0;
    if (ok && other.l_type != F_UNLCK) {
        error_set(error, STATUS_DATA, "%s: another bgo run is using it", log);
        if (other.l_pid > 0)
            error_append(error, " (process %d)", (int)other.l_pid);
        error_append(error, "; this one has changed nothing");
        return false;
    }
    own = byte_lock(EXPERIMENTS_BYTE, F_RDLCK);
    for (ok = ok && fcntl(lock->descriptor, F_OFD_SETLKW, &own) == 0; ok; poll(NULL, 0, PAUSE_MS)) {
        other = byte_lock(EXPERIMENTS_BYTE, F_WRLCK);
        ok = fcntl(lock->descriptor, F_OFD_GETLK, &other) == 0;
        if (ok && other.l_type == F_UNLCK)
            return true;
    }
    return FAIL(error, STATUS_DATA,
                "%s: its file system cannot lock files (%s), so two runs could overwrite each "
                "other's results; keep the log on a local disk, or have locking turned on",
                log, strerror(errno));
}

/* In a folder such as /tmp, O_CREAT is refused for a file that another user has made. */
static bool open_file(Lock *lock, const char *log, Error *error)
{
    const int flags = O_RDONLY | O_NOFOLLOW | O_CLOEXEC;
    lock->descriptor = open(lock->path, flags);
    if (lock->descriptor < 0 && errno == ENOENT)
        lock->descriptor = open(lock->path, flags | O_CREAT, READABLE_BY_ALL);
    if (lock->descriptor < 0)
        return FAIL(error, STATUS_DATA, "%s: cannot keep a lock in %s: %s", log, lock->path,
                    explain_errno(errno));
    fchmod(lock->descriptor, READABLE_BY_ALL);
    return true;
}

bool lock_take(Lock *lock, const char *log, Error *error)
{
    lock->path = path_beside(log, "bgo-lock");
    for (bool ok = true; ok && open_file(lock, log, error); close(lock->descriptor)) {
        ok = take_bytes(lock, log, error);
        /* The last holder may have removed the file between our opening and locking it. */
        if (ok && is_at_path(lock->descriptor, lock->path) && (ok = rewrite_recover(log, error)))
            return lock->held = true;
    }
    return false;
}

void lock_release(Lock *lock)
{
    if (lock->held && is_at_path(lock->descriptor, lock->path))
        unlink(lock->path);
    if (lock->held)
        close(lock->descriptor);
    free(lock->path);
}
