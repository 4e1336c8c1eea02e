#include "platform/io.h"

#include <errno.h>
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
