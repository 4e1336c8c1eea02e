#include "table/editor.h"

#include <stdlib.h>

#include "platform/output.h"
#include "platform/rewrite.h"
#include "table/encoding.h"

static bool encode(const char *path, Text text, const char *encoding, Buffer *bytes, Error *error)
{
    bytes->length = 0;
    return encoding_write(encoding, text, bytes, error) || FAIL_WITHIN(error, "%s: ", path);
}

static Text file_bytes(const Editor *editor)
{
    return buffer_text(editor->encoding ? &editor->encoded : &editor->text);
}

static bool check_reversible(Editor *editor, Error *error)
{
    Source *raw = source_open(editor->path, NULL, error);
    Buffer bytes = {0};
    const bool ok =
        raw &&
        encode(editor->path, buffer_text(&editor->text), editor->encoding, &editor->encoded,
               error) &&
        source_read(raw, 0, editor->encoded.length, &bytes, error) &&
        (text_equal(file_bytes(editor), buffer_text(&bytes)) ||
         FAIL(error, STATUS_DATA,
              "%s: writing it as %s would change it; name the byte order too, as in UTF-16BE or "
              "UTF-16LE, or save it as UTF-8",
              editor->path, editor->encoding));
    buffer_release(&bytes);
    source_free(raw);
    return ok;
}

bool editor_open(Editor *editor, const char *path, const TableSettings *settings, Names expected,
                 const Runtime *runtime, Error *error)
{
    TableSettings reading = *settings;
    reading.snapshot = true;
    *editor = (Editor){path, settings->encoding};
    if (!rewrite_recover(path, error) ||
        !(editor->table = table_open(path, &reading, expected, runtime, error)))
        return false;
    buffer_add(&editor->header, buffer_text(&editor->table->header.raw));
    editor->width = editor->table->header.count;
    return source_read(editor->table->source, 0, SIZE_MAX, &editor->text, error) &&
           (!editor->encoding || check_reversible(editor, error));
}

void editor_close(Editor *editor)
{
    for (size_t i = 0; i < editor->count; i++)
        buffer_release(&editor->changes[i].text);
    free(editor->changes);
    buffer_release(&editor->encoded);
    buffer_release(&editor->text);
    buffer_release(&editor->header);
    table_free(editor->table);
}

static Buffer *add_change(Editor *editor, RowId row)
{
    APPEND(editor->changes, editor->count, (Change){.row = row});
    return &editor->changes[editor->count - 1].text;
}

Buffer *editor_row(Editor *editor, RowId row)
{
    Buffer *text = add_change(editor, row);
    buffer_add(text, (Text){editor->text.bytes + row_offset(row), row_length(row)});
    return text;
}

Buffer *editor_add_row(Editor *editor)
{
    Buffer *text = add_change(editor, row_id(editor->text.length + editor->count, 0));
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

/* New rows go above any empty ones at the end, which a spreadsheet may have saved in thousands. */
static size_t end_of_rows(const Editor *editor)
{
    const char filler[] = {editor->table->dialect.separator, ' ', '\t', '\r', '\n', '\x1A', '\0'};
    size_t end = editor->text.length;
    while (end && strchr(filler, editor->text.bytes[end - 1]))
        end--;
    return end + strcspn(editor->text.bytes + end, "\r\n");
}

/* Files that were joined with cat repeat their header, and the copies must agree. Returns where the
 * last record begins. */
static size_t change_headers(Editor *editor, bool changed)
{
    const Table *table = editor->table;
    Record record = {0};
    size_t last = 0;
    for (size_t start = table->dialect.header_start; start < editor->text.length;
         start += record.length + 1) {
        const Text rest = text_after(buffer_text(&editor->text), last = start);
        record_scan(&record, rest, table->dialect.separator, NULL, NULL);
        if (changed && table_header_at(table, rest))
            buffer_add(add_change(editor, row_id(start, record.length)),
                       buffer_text(&editor->header));
    }
    record_release(&record);
    return last;
}

/* Gives the file's bytes with the changes made, and the new rows after the line that ends at `end`,
 * or after the last that is changed. */
static bool compose(const Editor *editor, size_t end, Buffer *bytes, Error *error)
{
    const Dialect *dialect = &editor->table->dialect;
    const Text text = buffer_text(&editor->text);
    const bool lone_return = text.bytes[dialect->header_start + dialect->header_length] == '\r';
    const Text line_break = text_of(dialect->crlf ? "\r\n" : lone_return ? "\r" : "\n");
    Buffer whole = {0};
    size_t copied = 0;
    for (const Change *change = editor->changes; change < editor->changes + editor->count;
         change++) {
        const bool added = row_length(change->row) == 0;
        const size_t start = added ? MAX(end, copied) : (size_t)row_offset(change->row);
        buffer_add(&whole, (Text){text.bytes + copied, start - copied});
        if (added)
            buffer_add(&whole, line_break);
        buffer_add(&whole, buffer_text(&change->text));
        copied = start + row_length(change->row);
    }
    buffer_add(&whole, copied < text.length ? text_after(text, copied) : line_break);
    const bool ok = encode(editor->path, buffer_text(&whole), editor->encoding, bytes, error);
    buffer_release(&whole);
    return ok;
}

/* For a file that another program may have open. That may be halfway through a last line that has
 * no end, so new rows go above it. Spaces after a changed row keep the file from getting shorter.
 */
static bool compose_in_place(Editor *editor, size_t end, size_t last, Buffer *bytes, Error *error)
{
    const char *text = editor->text.bytes;
    if (end == editor->text.length && last > editor->table->dialect.header_start)
        end = last - 1 - (text[last - 1] == '\n' && text[last - 2] == '\r');
    if (!compose(editor, end, bytes, error))
        return false;
    if (bytes->length >= file_bytes(editor).length)
        return true;
    const size_t missing = file_bytes(editor).length - bytes->length;
    memset(buffer_extend(&editor->changes[editor->count - 1].text, missing), ' ', missing);
    return compose(editor, end, bytes, error);
}

bool editor_save(Editor *editor, Error *error)
{
    if (editor->count == 0)
        return true;
    const size_t end = end_of_rows(editor);
    const bool new_header = editor->header.length != editor->table->header.raw.length;
    const size_t last =
        new_header || end == editor->text.length ? change_headers(editor, new_header) : 0;
    qsort(editor->changes, editor->count, sizeof(Change), compare_row_ids);
    Buffer after = {0};
    Buffer in_place = {0};
    const bool ok =
        compose(editor, end, &after, error) &&
        compose_in_place(editor, end, last, &in_place, error) &&
        rewrite_file(editor->path,
                     &(Revision){file_bytes(editor), buffer_text(&after), buffer_text(&in_place)},
                     error);
    buffer_release(&after);
    buffer_release(&in_place);
    return ok;
}

bool editor_create(const char *path, Text text, const char *encoding, size_t *size, Error *error)
{
    Buffer encoded = {0};
    struct stat status;
    bool ok = encode(path, text, encoding, &encoded, error);
    const Text bytes = buffer_text(&encoded);
    ok = ok && (stat(path, &status) == 0
                    ? rewrite_file(path, &(Revision){text_of(""), bytes, bytes}, error)
                    : output_save(path, bytes, error));
    *size = ok ? bytes.length : 0;
    buffer_release(&encoded);
    return ok;
}
