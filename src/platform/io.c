#include "platform/io.h"

#include <errno.h>
#include <stdlib.h>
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

bool read_file_into(int descriptor, Buffer *bytes)
{
    struct stat status;
    bytes->length = 0;
    return fstat(descriptor, &status) == 0 &&
           read_whole(descriptor, 0, (size_t)status.st_size,
                      buffer_extend(bytes, (size_t)status.st_size));
}

bool is_at_path(int descriptor, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

char *path_beside(const char *path, const char *suffix)
{
    char *real = realpath(path, NULL);
    const char *whole = real ? real : path;
    const char *name = basename(whole);
    Buffer beside = {0};
    buffer_format(&beside, "%.*s.%s.%s", (int)(name - whole), whole, name, suffix);
    free(real);
    return beside.bytes;
}

const char *explain_errno(int code)
{
    return code == EMFILE   ? "too many files are open; raise ulimit -n"
           : code == EAGAIN ? "too many processes are running; raise ulimit -u"
                            : strerror(code);
}
