#include "table/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/io.h"

enum { PIECE = 1 << 16, WORST_GROWTH = 4 };

static bool fail_to_read(const Source *source, Error *error)
{
    return FAIL(error, STATUS_DATA, "%s: %s", source->name, strerror(errno));
}

static bool copy_to_spool(Source *source, int descriptor, Error *error)
{
    char bytes[PIECE];
    source->spool.room = SPOOL_SMALL_ROOM;
    for (;;) {
        const ssize_t got = read(descriptor, bytes, sizeof bytes);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail_to_read(source, error);
        if (got > 0 && !spool_add(&source->spool, (Text){bytes, (size_t)got}, error))
            return false;
    }
}

static bool open_bytes(Source *source, const char *path, Error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    source->name = standard ? "standard input" : path;
    source->descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (source->descriptor < 0 || fstat(source->descriptor, &source->opened) != 0)
        return fail_to_read(source, error);
    if (!standard && S_ISREG(source->opened.st_mode)) {
        source->size = (uint64_t)source->opened.st_size;
        return true;
    }
    const bool copied = copy_to_spool(source, source->descriptor, error);
    close(source->descriptor);
    source->descriptor = -1;
    source->size = source->spool.size;
    return copied;
}

static bool convert_pieces(const Source *raw, iconv_t converter, Spool *spool, Error *error)
{
    Buffer piece = {0};
    char *converted = allocate(PIECE, WORST_GROWTH);
    bool ok = true;
    for (uint64_t offset = 0; ok && offset < raw->size;) {
        ok = source_read(raw, offset, PIECE, &piece, error);
        char *from = piece.bytes;
        char *to = converted;
        size_t left = ok ? piece.length : 0;
        size_t room = (size_t)PIECE * WORST_GROWTH;
        iconv(converter, &from, &left, &to, &room);
        if (ok && left == piece.length)
            ok = FAIL(error, STATUS_DATA, "%s: byte %llu does not fit the given --encoding",
                      raw->name, (unsigned long long)offset + 1);
        ok = ok && spool_add(spool, (Text){converted, (size_t)(to - converted)}, error);
        offset += piece.length - left;
    }
    free(converted);
    buffer_release(&piece);
    return ok;
}

static Source *convert(const Source *raw, const char *encoding, Error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_set(error, STATUS_USAGE, "--encoding: unknown name \"%s\"; `iconv -l` lists them",
                  encoding);
        return NULL;
    }
    Source *source = allocate(1, sizeof *source);
    *source = (Source){
        .name = raw->name, .converted = true, .descriptor = -1, .spool.room = SPOOL_SMALL_ROOM};
    const bool ok = convert_pieces(raw, converter, &source->spool, error);
    iconv_close(converter);
    source->size = source->spool.size;
    if (ok)
        return source;
    source_free(source);
    return NULL;
}

Source *source_open(const char *path, const char *encoding, Error *error)
{
    Source *raw = allocate(1, sizeof *raw);
    const bool opened = open_bytes(raw, path, error);
    if (opened && !encoding)
        return raw;
    Source *source = opened ? convert(raw, encoding, error) : NULL;
    source_free(raw);
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    if (source->descriptor >= 0)
        close(source->descriptor);
    spool_release(&source->spool);
    free(source->held);
    free(source);
}

bool source_read(const Source *source, uint64_t offset, size_t length, Buffer *buffer, Error *error)
{
    buffer->length = 0;
    const size_t available = (size_t)MIN(length, source->size - offset);
    char *bytes = buffer_extend(buffer, available);
    if (source->held) {
        memcpy(bytes, source->held + offset, available);
        return true;
    }
    if (source->descriptor < 0)
        return spool_read(&source->spool, offset, available, bytes, error);
    return read_whole(source->descriptor, offset, available, bytes) || fail_to_read(source, error);
}

bool source_hold(Source *source, Error *error)
{
    Buffer whole = {0};
    if (source->held || source_read(source, 0, (size_t)source->size, &whole, error)) {
        source->held = source->held ? source->held : whole.bytes;
        return true;
    }
    buffer_release(&whole);
    return false;
}

bool source_check_unchanged(const Source *source, Error *error)
{
    struct stat now;
    if (source->descriptor < 0 || fstat(source->descriptor, &now) != 0)
        return true;
    return (now.st_size == source->opened.st_size &&
            now.st_mtim.tv_sec == source->opened.st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == source->opened.st_mtim.tv_nsec) ||
           FAIL(error, STATUS_DATA, "%s: the file changed while it was being read; run again",
                source->name);
}
