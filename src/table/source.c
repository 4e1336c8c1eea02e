#include "table/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/io.h"
#include "table/encoding.h"

enum { PIECE = 1 << 16, MOST_GIB_PIPED = 4 };

/* A pipe can be read only once, and `bgo run` opens its inputs at every step. */
static Source *kept_streams;

static bool fail_to_read(const Source *source, Error *error)
{
    return FAIL(error, STATUS_DATA, "%s: %s", source->name, explain_errno(errno));
}

bool source_check_is_text(const Source *source, Text head, Error *error)
{
    static const char workbook[] = "this is a workbook, not CSV; save the sheet as CSV "
                                   "(in Excel: Save As, \"CSV UTF-8\")";
    static const char wide[] = "this is UTF-16 text; save it as \"CSV UTF-8\", "
                               "or give --encoding UTF-16";
    static const struct {
        const char *magic, *advice;
    } signatures[] = {
        {"PK\x03\x04", workbook},
        {"\xD0\xCF\x11\xE0", workbook},
        {"\xFF\xFE", wide},
        {"\xFE\xFF", wide},
        {"\x1F\x8B", "this is compressed; pipe it through zcat and give - as the file"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (text_starts_with(head, signatures[i].magic))
            return FAIL(error, STATUS_DATA, "%s: %s", source->name, signatures[i].advice);
    if (head.length > 1 && !head.bytes[0] != !head.bytes[1])
        return FAIL(error, STATUS_DATA, "%s: %s", source->name, wide);
    return true;
}

/* A stream may have no end, so it is checked as each piece comes. `line` is no more than the length
 * of its last line. */
static bool check_stream(const Source *source, Text piece, size_t longest_line, size_t *line,
                         Error *error)
{
    const bool breaks =
        memchr(piece.bytes, '\n', piece.length) || memchr(piece.bytes, '\r', piece.length);
    *line = breaks ? 0 : *line + piece.length;
    if (memchr(piece.bytes, '\0', piece.length))
        return source_check_is_text(source, (Text){source->spool.head, MIN(source->size, PIECE)},
                                    error) &&
               FAIL(error, STATUS_DATA, "%s: there is a NUL byte, so this is damaged or not text",
                    source->name);
    if (longest_line && *line > longest_line)
        return FAIL(error, STATUS_DATA, "%s: a row is longer than the limit of 1 MiB",
                    source->name);
    return source->size >> 30 < MOST_GIB_PIPED ||
           FAIL(error, STATUS_DATA,
                "%s: a pipe may bring at most %d GiB; if this one has an end, save it as a file",
                source->name, MOST_GIB_PIPED);
}

static bool copy_to_spool(Source *source, const SourceSettings *settings, Error *error)
{
    iconv_t converter = NULL;
    if (settings->encoding && !encoding_open(settings->encoding, true, &converter, error))
        return false;
    source->spool.room = SPOOL_SMALL_ROOM + (settings->snapshot ? (size_t)source->size : 0);
    char bytes[MB_LEN_MAX + PIECE];
    Text rest = {bytes, 0}; /* the start of a character that the next piece completes */
    Buffer converted = {0};
    size_t total = 0;
    size_t line = 0;
    bool ok = true;
    for (ssize_t got = 1; ok && got;) {
        memmove(bytes, rest.bytes, rest.length);
        got = read(source->descriptor, bytes + rest.length, PIECE);
        if (got < 0) {
            ok = fail_to_read(source, error);
            break;
        }
        total += (size_t)got;
        Text piece = {bytes, rest.length + (size_t)got};
        if (converter) {
            converted.length = 0;
            rest = encoding_convert(converter, piece, got == 0, &converted);
            piece = buffer_text(&converted);
        }
        ok = (rest.length <= (got ? MB_LEN_MAX : 0) ||
              FAIL(error, STATUS_DATA, "%s: byte %zu does not fit the given --encoding",
                   source->name, total - rest.length + 1)) &&
             spool_add(&source->spool, piece, error);
        source->size = source->spool.size;
        ok = ok && (S_ISREG(source->opened.st_mode) ||
                    check_stream(source, piece, settings->longest_line, &line, error));
    }
    if (converter)
        iconv_close(converter);
    buffer_release(&converted);
    close(source->descriptor);
    source->descriptor = -1;
    return ok;
}

Source *source_open(const char *path, const SourceSettings *settings, Error *error)
{
    for (Source *kept = kept_streams; kept; kept = kept->next)
        if (strcmp(kept->kept_path, path) == 0)
            return kept;
    static const SourceSettings plain;
    settings = settings ? settings : &plain;
    const bool standard = strcmp(path, "-") == 0;
    Source *source = allocate(1, sizeof *source);
    source->name = standard ? "standard input" : path;
    source->converted = settings->encoding != NULL;
    source->descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (source->descriptor >= 0 && fstat(source->descriptor, &source->opened) == 0) ||
              fail_to_read(source, error);
    source->size = (uint64_t)source->opened.st_size;
    const bool stream = standard || !S_ISREG(source->opened.st_mode);
    if (ok && (stream || source->converted || settings->snapshot))
        ok = copy_to_spool(source, settings, error);
    if (!ok) {
        source_free(source);
        return NULL;
    }
    if (stream) {
        source->kept_path = text_copy(text_of(path));
        source->name = standard ? source->name : source->kept_path;
        source->next = kept_streams;
        kept_streams = source;
    }
    return source;
}

void source_free(Source *source)
{
    if (!source || source->kept_path)
        return;
    if (source->descriptor >= 0)
        close(source->descriptor);
    spool_release(&source->spool);
    free(source);
}

bool source_read(const Source *source, uint64_t offset, size_t length, Buffer *buffer, Error *error)
{
    buffer->length = 0;
    const size_t available = (size_t)MIN(length, source->size - offset);
    char *bytes = buffer_extend(buffer, available);
    if (source->spool.head)
        return spool_read(&source->spool, offset, available, bytes, error);
    return read_whole(source->descriptor, offset, available, bytes) || fail_to_read(source, error);
}

bool source_hold(Source *source, Error *error)
{
    Buffer whole = {0};
    const bool ok = source_read(source, 0, (size_t)source->size, &whole, error);
    spool_release(&source->spool);
    source->spool = (Spool){.room = whole.length, .head = whole.bytes, .size = whole.length};
    return ok;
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
