#include "platform/io.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool read_whole(int descriptor, uint64_t offset, size_t length, void *bytes)
{
    for (size_t done = 0; done < length;) {
        const ssize_t got =
            pread(descriptor, (char *)bytes + done, length - done, (off_t)(offset + done));
        if (got == 0)
            errno = ENODATA;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool write_whole(int descriptor, Text text)
{
    while (text.length) {
        const ssize_t written = write(descriptor, text.bytes, text.length);
        if (written >= 0)
            text = text_after(text, (size_t)written);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool is_at_path(int descriptor, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

const char *explain_errno(int code)
{
    return code == EMFILE   ? "too many files are open; raise ulimit -n"
           : code == EAGAIN ? "too many processes are running; raise ulimit -u"
                            : strerror(code);
}

bool fail_to_write(const char *name, Error *error)
{
    if (errno == EPIPE)
        return FAIL(error, STATUS_OK, "%s", "");
    return FAIL(error, STATUS_DATA, "%s: cannot write: %s", name, explain_errno(errno));
}
