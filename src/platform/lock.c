#include "platform/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

/* The first byte has a process's lock, which fork does not pass on, and the second an open file's,
 * which it does. The kernel releases both, so neither can go stale. */
enum { RUN_BYTE, EXPERIMENTS_BYTE };

struct Lock {
    char *path;
    int descriptor;
};

/* Every name for the log leads to one lock. */
static char *path_beside(const char *log)
{
    char *real = realpath(log, NULL);
    const char *whole = real ? real : log;
    const char *slash = strrchr(whole, '/');
    const char *name = slash ? slash + 1 : whole;
    Buffer path = {0};
    buffer_format(&path, "%.*s.%s.bgo-lock", (int)(name - whole), whole, name);
    free(real);
    return path.bytes;
}

static struct flock byte_lock(off_t byte)
{
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static bool fail_to_lock(const char *log, Error *error)
{
    return FAIL(error, STATUS_DATA, "%s: cannot keep a lock in its folder: %s", log,
                strerror(errno));
}

static bool take_bytes(int descriptor, const char *log, Error *error)
{
    struct flock run = byte_lock(RUN_BYTE);
    struct flock experiments = byte_lock(EXPERIMENTS_BYTE);
    if (fcntl(descriptor, F_SETLK, &run) == 0)
        return fcntl(descriptor, F_OFD_SETLKW, &experiments) == 0 || fail_to_lock(log, error);
    if (errno != EAGAIN && errno != EACCES)
        return fail_to_lock(log, error);
    error_set(error, STATUS_DATA, "%s: another bgo run is using it", log);
    if (fcntl(descriptor, F_GETLK, &run) == 0 && run.l_type != F_UNLCK && run.l_pid > 0)
        error_append(error, " (process %d)", (int)run.l_pid);
    error_append(error, "; this one has changed nothing");
    return false;
}

/* The last holder may have removed the file between our opening and locking it. */
static bool is_in_place(const Lock *lock)
{
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

Lock *lock_take(const char *log, Error *error)
{
    Lock lock = {.path = path_beside(log)};
    for (bool ok = true; ok;) {
        lock.descriptor = open(lock.path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock.descriptor < 0) {
            fail_to_lock(log, error);
            break;
        }
        ok = take_bytes(lock.descriptor, log, error);
        if (ok && is_in_place(&lock))
            return duplicate(&lock, 1, sizeof lock);
        close(lock.descriptor);
    }
    free(lock.path);
    return NULL;
}

void lock_free(Lock *lock)
{
    if (!lock)
        return;
    if (is_in_place(lock))
        unlink(lock->path);
    close(lock->descriptor);
    free(lock->path);
    free(lock);
}
