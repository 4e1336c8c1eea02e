#include "table/editor.h"

#include <fcntl.h>
#include <iconv.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/io.h"
#include "platform/output.h"
#include "table/writer.h"

enum { WORST_GROWTH = 4, ROOM_FOR_MARKS = 16 };

typedef struct {
    uint64_t offset; /* a new row's lies beyond the file's end */
    Buffer text;
} Change;

struct Editor {
    const char *path, *encoding;
    Source *raw;
    Table *table;
    Buffer bytes; /* as they are in the file */
    Buffer text, header;
    size_t width; /* the number of cells in a new row */
    Change *changes;
    size_t count, capacity;
};

static bool encode(const char *path, Text text, const char *encoding, Buffer *bytes, Error *error)
{
    if (!encoding) {
        buffer_add(bytes, text);
        return true;
    }
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if ((intptr_t)converter == -1)
        return FAIL(error, STATUS_USAGE, "--encoding: unknown name \"%s\"; `iconv -l` lists them",
                    encoding);
    char *copy = duplicate(text.bytes, text.length, 1);
    char *from = copy;
    size_t room = WORST_GROWTH * text.length + ROOM_FOR_MARKS;
    char *to = buffer_extend(bytes, room);
    const bool ok = iconv(converter, &from, &text.length, &to, &room) == 0 ||
                    FAIL(error, STATUS_DATA, "%s: \"%.*s\" cannot be written in %s", path,
                         (int)MIN(text.length, 20), from, encoding);
    bytes->length -= room;
    iconv_close(converter);
    free(copy);
    return ok;
}

static bool check_reversible(const Editor *editor, Error *error)
{
    Buffer again = {0};
    const bool ok =
        encode(editor->path, buffer_text(&editor->text), editor->encoding, &again, error) &&
        (text_equal(buffer_text(&editor->bytes), buffer_text(&again)) ||
         FAIL(error, STATUS_DATA,
              "%s: writing it as %s would change it; name the byte order too, as in UTF-16BE or "
              "UTF-16LE, or save it as UTF-8",
              editor->path, editor->encoding));
    buffer_release(&again);
    return ok;
}

static bool read_all(const Source *source, Buffer *whole, Error *error)
{
    return source_read(source, 0, (size_t)source->size, whole, error);
}

Editor *editor_open(const char *path, const TableSettings *settings, Names expected,
                    const Runtime *runtime, Error *error)
{
    Editor *editor = allocate(1, sizeof *editor);
    *editor = (Editor){
        .path = path, .encoding = settings->encoding, .raw = source_open(path, NULL, error)};
    const Table *table = editor->table =
        editor->raw ? table_open(path, settings, expected, runtime, error) : NULL;
    if (!table || !read_all(editor->raw, &editor->bytes, error) ||
        !read_all(table->source, &editor->text, error) ||
        (editor->encoding && !check_reversible(editor, error))) {
        editor_free(editor);
        return NULL;
    }
    buffer_add(&editor->header, buffer_text(&table->header.raw));
    editor->width = table->header.count;
    return editor;
}

void editor_free(Editor *editor)
{
    if (!editor)
        return;
    for (size_t i = 0; i < editor->count; i++)
        buffer_release(&editor->changes[i].text);
    free(editor->changes);
    buffer_release(&editor->bytes);
    buffer_release(&editor->text);
    buffer_release(&editor->header);
    table_free(editor->table);
    source_free(editor->raw);
    free(editor);
}

const Table *editor_table(const Editor *editor)
{
    return editor->table;
}

static Buffer *add_change(Editor *editor, uint64_t offset)
{
    editor->changes =
        reserve(editor->changes, &editor->capacity, editor->count + 1, sizeof(Change));
    editor->changes[editor->count] = (Change){.offset = offset};
    return &editor->changes[editor->count++].text;
}

Buffer *editor_row(Editor *editor, RowId row)
{
    const uint64_t offset = row_offset(row);
    Buffer *text = add_change(editor, offset);
    buffer_add(text, (Text){editor->text.bytes + offset, row_length(row)});
    return text;
}

Buffer *editor_add_row(Editor *editor)
{
    Buffer *text = add_change(editor, editor->text.length + editor->count);
    row_put(text, editor->table->dialect.separator, editor->width - 1, text_of(""));
    return text;
}

size_t editor_add_column(Editor *editor, const char *name)
{
    const size_t column = editor->table->width;
    row_put(&editor->header, editor->table->dialect.separator, column, text_of(name));
    editor->width = MAX(editor->width, column + 1);
    return column;
}

static int compare_changes(const void *a, const void *b)
{
    const Change *left = a;
    const Change *right = b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

/* New rows go above any empty ones at the end, which a spreadsheet may have saved in thousands. */
static size_t end_of_rows(const Editor *editor)
{
    const char filler[] = {editor->table->dialect.separator, ' ', '\t', '\r', '\n', '\x1A', '\0'};
    size_t end = editor->text.length;
    while (end && strchr(filler, editor->text.bytes[end - 1]))
        end--;
    return end + strcspn(editor->text.bytes + end, "\r\n");
}

static void compose(Editor *editor, Buffer *whole)
{
    const Table *table = editor->table;
    const Dialect *dialect = &table->dialect;
    const Text text = buffer_text(&editor->text);
    const size_t end = end_of_rows(editor);
    qsort(editor->changes, editor->count, sizeof(Change), compare_changes);
    size_t next = 0;
    Record record = {0};
    buffer_add(whole, (Text){text.bytes, dialect->header_start});
    for (size_t start = dialect->header_start, length = 0; start < end; start += length + 1) {
        record_scan(&record, text_after(text, start), dialect->separator, NULL, NULL);
        length = record.length;
        Text row = {text.bytes + start, length};
        /* Files that were joined with cat repeat their header, and the copies must agree. */
        const size_t bom = text_starts_with(row, BOM) ? strlen(BOM) : 0;
        if (text_equal(text_after(row, bom), buffer_text(&table->header.raw)))
            row = buffer_text(&editor->header);
        else if (next < editor->count && editor->changes[next].offset == start)
            row = buffer_text(&editor->changes[next++].text);
        buffer_add(whole, row);
        if (start + length < end)
            buffer_add_byte(whole, text.bytes[start + length]);
    }
    record_release(&record);
    const bool lone_return = text.bytes[dialect->header_start + dialect->header_length] == '\r';
    const Text line_break = text_of(dialect->crlf ? "\r\n" : lone_return ? "\r" : "\n");
    for (; next < editor->count; next++) {
        buffer_add(whole, line_break);
        buffer_add(whole, buffer_text(&editor->changes[next].text));
    }
    buffer_add(whole, end < text.length ? text_after(text, end) : line_break);
}

static bool check_unchanged(const Editor *editor, Error *error)
{
    struct stat named;
    Error ignored;
    return (stat(editor->path, &named) == 0 && named.st_ino == editor->raw->opened.st_ino &&
            source_check_unchanged(editor->raw, &ignored)) ||
           FAIL(error, STATUS_DATA, "%s: another program keeps changing it", editor->path);
}

/* What was appended to the old file while the new one was on its way to the disk. */
static void rescue_appended(const Editor *editor)
{
    const Text before = buffer_text(&editor->bytes);
    struct stat status;
    if (fstat(editor->raw->descriptor, &status) != 0 || (size_t)status.st_size <= before.length)
        return;
    const size_t length = (size_t)status.st_size;
    char *now = allocate(length, 1);
    const bool appended = read_whole(editor->raw->descriptor, 0, length, now) &&
                          memcmp(now, before.bytes, before.length) == 0;
    const int log = appended ? open(editor->path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (log >= 0) {
        write_whole(log, (Text){now + before.length, length - before.length});
        close(log);
    }
    free(now);
}

/* Makes the rename durable, on file systems that can. */
static void sync_folder(const char *path)
{
    char *real = realpath(path, NULL);
    const int folder = real ? open(dirname(real), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(real);
}

/* `old` is NULL for a new file. */
static bool replace(const char *path, Text text, const char *encoding, const Editor *old,
                    Error *error)
{
    Buffer bytes = {0};
    Output *output = encode(path, text, encoding, &bytes, error) ? output_open(path, error) : NULL;
    const bool ok = output && output_write(output, buffer_text(&bytes), error) &&
                    (!old || check_unchanged(old, error)) && output_commit(output, error);
    output_free(output);
    buffer_release(&bytes);
    if (ok)
        sync_folder(path);
    if (ok && old)
        rescue_appended(old);
    return ok;
}

bool editor_save(Editor *editor, Error *error)
{
    if (editor->count == 0)
        return true;
    Buffer whole = {0};
    compose(editor, &whole);
    const bool ok = replace(editor->path, buffer_text(&whole), editor->encoding, editor, error);
    buffer_release(&whole);
    return ok;
}

bool editor_create(const char *path, Text text, const char *encoding, Error *error)
{
    return replace(path, text, encoding, NULL, error);
}
