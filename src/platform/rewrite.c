/* Renaming a new file over the old one is atomic, but leaves any program that has the old one open
 * writing to a file with no name. So that is done only when the kernel vouches that there is no
 * such program. Otherwise the file is overwritten in place, behind a journal that holds the new
 * bytes and then as many old ones. It is never truncated, which could cut off a row just appended.
 */
#include "platform/rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/io.h"
#include "platform/output.h"

enum { LONGEST_WAIT_MS = 1000 };

typedef struct {
    const char *name; /* for messages */
    char *journal, *path;
    int reader, writer;
    Buffer bytes; /* as last read */
    Error *error;
} File;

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

/* Close it also after a failure. */
static bool file_open(File *file, const char *name, Error *error)
{
    *file = (File){name, path_beside(name, "bgo-journal"), .writer = -1, .error = error};
    file->path = realpath(name, NULL);
    file->reader = file->path ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
    return file->reader >= 0 || fail_to_write(name, error);
}

static void file_close(File *file)
{
    close(file->reader);
    close(file->writer);
    free(file->path);
    free(file->journal);
    buffer_release(&file->bytes);
}

static bool read_file_into(int descriptor, Buffer *bytes)
{
    struct stat status;
    bytes->length = 0;
    return fstat(descriptor, &status) == 0 &&
           read_whole(descriptor, 0, (size_t)status.st_size,
                      buffer_extend(bytes, (size_t)status.st_size));
}

static bool starts_with(File *file, Text expected)
{
    return read_file_into(file->reader, &file->bytes) && file->bytes.length >= expected.length &&
           memcmp(file->bytes.bytes, expected.bytes, expected.length) == 0;
}

static bool fail_as_changed(const File *file)
{
    return FAIL(file->error, STATUS_DATA, "%s: another program keeps changing it", file->name);
}

static bool check_starts_with(File *file, Text expected)
{
    return (starts_with(file, expected) && is_at_path(file->reader, file->path)) ||
           fail_as_changed(file);
}

static bool open_writer(File *file)
{
    file->writer = open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return file->writer >= 0 || fail_to_write(file->name, file->error);
}

/* Only the owner gets a read lease, and only while nobody has the file open for writing. Should
 * someone open it during the lease, SIGURG is ignored where SIGIO would be fatal. */
static bool has_no_writer(const File *file)
{
    return fcntl(file->reader, F_SETSIG, SIGURG) == 0 &&
           fcntl(file->reader, F_SETLEASE, F_RDLCK) == 0 &&
           fcntl(file->reader, F_SETLEASE, F_UNLCK) == 0;
}

/* Makes a rename durable, on file systems that can. */
static void sync_folder(const File *file)
{
    char *name = text_copy((Text){file->path, (size_t)(basename(file->path) - file->path)});
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    fsync(folder);
    close(folder);
    free(name);
}

/* Passes on what a program appended that opened the old file in the instant before the rename. */
static void forward_appended(File *file, Text before)
{
    for (int waited = 0; waited < LONGEST_WAIT_MS && !has_no_writer(file); waited++)
        poll(NULL, 0, 1);
    if (starts_with(file, before) && file->bytes.length > before.length && open_writer(file))
        write_whole(file->writer, text_after(buffer_text(&file->bytes), before.length));
}

/* Sets `shared`, and changes nothing, if it finds a sign of another writer. */
static bool replace(File *file, const Revision *revision, bool *shared)
{
    Output output;
    bool ok = output_draft(&output, file->path, file->name, revision->after, file->error) &&
              check_starts_with(file, revision->before);
    *shared = file->bytes.length > revision->before.length || !has_no_writer(file);
    ok = ok && (*shared || output_commit(&output, file->error));
    output_close(&output);
    if (ok && !*shared) {
        sync_folder(file);
        forward_appended(file, revision->before);
    }
    return ok;
}

/* A program that streams to the file without O_APPEND would write over our rows. One that has it
 * open for reading too is an editor, which writes only when it saves. */
static bool check_writers_append(const File *file)
{
    glob_t links = {0};
    glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links);
    bool ok = true;
    for (size_t i = 0; ok && i < links.gl_pathc; i++) {
        const char *link = links.gl_pathv[i];
        char text[PATH_MAX];
        const ssize_t length = readlink(link, text, sizeof text);
        if (length < 0 || !text_equal((Text){text, (size_t)length}, text_of(file->path)))
            continue;
        const long process = strtol(link + strlen("/proc/"), NULL, 10);
        snprintf(text, sizeof text, "/proc/%ld/fdinfo/%s", process, basename(link));
        FILE *info = fopen(text, "re");
        unsigned flags = 0;
        if (info && fscanf(info, "pos: %*s flags: %o", &flags) == 1 &&
            (flags & (O_ACCMODE | O_APPEND)) == O_WRONLY)
            ok = FAIL(file->error, STATUS_DATA,
                      "%s: process %ld is writing to it, and would overwrite new rows; "
                      "have it append, as with >> in place of >",
                      file->name, process);
        if (info)
            fclose(info);
    }
    globfree(&links);
    return ok;
}

/* Appending spaces claims the room to grow, on the disk and among other programs' rows. Gives the
 * offset at which the spaces end. */
static bool make_room(File *file, size_t growth, size_t *end)
{
    Buffer spaces = {0};
    memset(buffer_extend(&spaces, growth), ' ', growth);
    errno = ENOSPC; /* for a write that is cut short */
    const bool ok = write(file->writer, spaces.bytes, growth) == (ssize_t)growth;
    buffer_release(&spaces);
    if (ok && growth)
        *end = (size_t)lseek(file->writer, 0, SEEK_CUR);
    return (ok && fsync(file->writer) == 0) || fail_to_write(file->name, file->error);
}

/* Writes the stretch in which the text differs from the file, and retires the journal. */
static bool write_changes(File *file, Text text)
{
    size_t start = 0;
    while (text.length && text.bytes[text.length - 1] == file->bytes.bytes[text.length - 1])
        text.length--;
    while (start < text.length && text.bytes[start] == file->bytes.bytes[start])
        start++;
    if (fcntl(file->writer, F_SETFL, 0) != 0 || lseek(file->writer, (off_t)start, SEEK_SET) < 0 ||
        !write_whole(file->writer, text_after(text, start)) || fsync(file->writer) != 0)
        return fail_to_write(file->name, file->error);
    unlink(file->journal);
    return true;
}

static bool overwrite(File *file, Text before, Text after)
{
    const size_t growth = after.length - before.length;
    size_t end = before.length;
    if (!check_writers_append(file) || !open_writer(file) || !check_starts_with(file, before) ||
        !make_room(file, growth, &end) || !check_starts_with(file, before))
        return false;
    if (end < after.length || end > file->bytes.length)
        return fail_as_changed(file);
    Buffer journal = {0};
    buffer_add(&journal, after);
    buffer_add(&journal, (Text){file->bytes.bytes + before.length, end - after.length});
    buffer_add(&journal, (Text){file->bytes.bytes, end});
    Output output;
    bool ok =
        output_draft(&output, file->journal, file->name, buffer_text(&journal), file->error) &&
        output_commit(&output, file->error);
    output_close(&output);
    sync_folder(file);
    if (ok && !(ok = check_starts_with(file, text_after(buffer_text(&journal), end))))
        unlink(file->journal);
    ok = ok && write_changes(file, (Text){journal.bytes, end});
    buffer_release(&journal);
    return ok;
}

bool rewrite_file(const char *path, const Revision *revision, Error *error)
{
    File file;
    bool ok = file_open(&file, path, error);
    bool shared = ok && !has_no_writer(&file);
    ok = ok && (shared || replace(&file, revision, &shared)) &&
         (!shared || overwrite(&file, revision->before, revision->in_place));
    file_close(&file);
    return ok;
}

/* Unless someone has edited the file since, each of its bytes is the new one or the old one. */
static bool undo(File *file, Text journal)
{
    const Text after = {journal.bytes, journal.length / 2};
    const Text before = {journal.bytes + after.length, after.length};
    const char *now = read_file_into(file->reader, &file->bytes) ? file->bytes.bytes : NULL;
    bool fits = now && file->bytes.length >= after.length;
    for (size_t i = 0; fits && i < after.length; i++)
        fits = now[i] == after.bytes[i] || now[i] == before.bytes[i];
    if (!fits)
        return FAIL(file->error, STATUS_DATA, "it has been changed since");
    const bool finished = memcmp(now, after.bytes, after.length) == 0;
    return open_writer(file) && write_changes(file, finished ? after : before);
}

bool rewrite_recover(const char *path, Error *error)
{
    File file;
    const bool opened = file_open(&file, path, error);
    const int journal = open(file.journal, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    Buffer bytes = {0};
    const bool ok = access(file.journal, F_OK) != 0 ||
                    (opened && (read_file_into(journal, &bytes) || fail_to_write(path, error)) &&
                     undo(&file, buffer_text(&bytes)));
    if (!ok) {
        error_prefix(error, "bgo was cut off while writing %s, and cannot mend it (", path);
        error_append(error, "); check its rows against the two copies in %s, and delete that",
                     file.journal);
    }
    close(journal);
    buffer_release(&bytes);
    file_close(&file);
    return ok;
}
