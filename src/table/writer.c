#include "table/writer.h"

#include <assert.h>

#include "platform/output.h"
#include "table/json.h"

enum { PIECES_AT_ONCE = 32, JSON_GROWTH = 6, GUTTER = 2 };

/* What a column of an aligned table needs. It widens as rows stream through. */
typedef struct {
    size_t width;
    size_t words; /* cells that are not numbers; the header is one */
} Extent;

typedef struct Writer Writer;

struct Pen {
    Writer *writer;
    Buffer text, spare;
    Extent *extents; /* of the rows that it has written */
    size_t column;
    bool not_utf8;
    char padding[64]; /* threads share no cache line */
};

struct Writer {
    Destination to;
    size_t columns;
    Buffer *keys;    /* each column's `"name":` in JSON */
    Extent *extents; /* of all pens' rows */
    PieceWriter *write;
    void *job;
    size_t first_piece;
    Pen pens[PIECES_AT_ONCE];
    Record record;
    const Runtime *runtime;
    Error *error;
    Output output;
    bool ok, any_rows;
};

static void begin_cell(Pen *pen)
{
    const Writer *writer = pen->writer;
    if (writer->to.format == FORMAT_JSON) {
        buffer_add(&pen->text, text_of(pen->column ? ", " : ",\n  {"));
        buffer_add(&pen->text, buffer_text(&writer->keys[pen->column]));
    } else if (pen->column) {
        buffer_add_byte(&pen->text, writer->to.separator);
    }
    pen->column++;
}

static void add_json_string(Pen *pen, Buffer *into, Text text)
{
    pen->not_utf8 |= !text_is_utf8(text);
    pen->spare.length = 0;
    buffer_add(&pen->spare, text);
    cJSON string = {.type = cJSON_String, .valuestring = pen->spare.bytes};
    const size_t start = into->length;
    const size_t room = JSON_GROWTH * (text.length + 2);
    cJSON_PrintPreallocated(&string, buffer_extend(into, room), (int)room, false);
    into->length = start + strlen(into->bytes + start);
}

static bool is_plain_decimal(Text text, Spelling spelling)
{
    const size_t sign = text.bytes[0] == '-';
    size_t digits = 0;
    for (size_t i = sign; i < text.length; i++)
        digits += is_digit(text.bytes[i]);
    const size_t marks = spelling == SPELLING_POINT || spelling == SPELLING_DOUBTFUL_POINT;
    return sign + digits + marks == text.length && is_digit(text.bytes[sign]) &&
           is_digit(text.bytes[text.length - 1]);
}

static void add_json_cell(Pen *pen, Text text)
{
    double number = 0;
    const Spelling spelling = number_parse(text, pen->writer->to.mark, &number);
    const Text digits = text_after(text, text_starts_with(text, "-"));
    const bool padded = digits.length > 1 && digits.bytes[0] == '0' && is_digit(digits.bytes[1]);
    if (text.length == 0)
        buffer_add(&pen->text, text_of("null"));
    else if (spelling == SPELLING_NONE || padded)
        add_json_string(pen, &pen->text, text);
    else if (is_plain_decimal(text, spelling))
        buffer_add(&pen->text, text);
    else
        buffer_add(&pen->text, text_of(number_format_exact(number).text));
}

void pen_text(Pen *pen, Text text)
{
    begin_cell(pen);
    if (pen->writer->to.format == FORMAT_JSON)
        add_json_cell(pen, text);
    else if (pen->writer->to.format == FORMAT_TABLE)
        buffer_add_printable(&pen->text, text);
    else
        row_add(&pen->text, pen->writer->to.separator, text);
}

void pen_numeral(Pen *pen, Text numeral)
{
    const Destination *to = &pen->writer->to;
    begin_cell(pen);
    if (to->format == FORMAT_JSON) {
        const bool finite = numeral.length && is_digit(numeral.bytes[numeral.length - 1]);
        buffer_add(&pen->text, finite ? numeral : text_of("null"));
        return;
    }
    const char *point = to->mark == MARK_COMMA ? memchr(numeral.bytes, '.', numeral.length) : NULL;
    if (!point) {
        buffer_add(&pen->text, numeral);
        return;
    }
    pen->spare.length = 0;
    buffer_add(&pen->spare, numeral);
    pen->spare.bytes[point - numeral.bytes] = ',';
    row_add(&pen->text, to->separator, buffer_text(&pen->spare));
}

void pen_plain(Pen *pen, Text text)
{
    double number = 0;
    const bool respelt = pen->writer->to.mark == MARK_COMMA &&
                         number_parse(text, MARK_POINT, &number) == SPELLING_POINT;
    const bool json = pen->writer->to.format == FORMAT_JSON;
    if (json && is_tuple(text)) {
        begin_cell(pen);
        add_json_string(pen, &pen->text, text);
    } else if (json && respelt) {
        pen_numeral(pen, text_of(number_format_exact(number).text));
    } else {
        (respelt ? pen_numeral : pen_text)(pen, text);
    }
}

void pen_cell(Pen *pen, const Table *table, size_t column, Text text)
{
    const bool tuples = column < table->columns.count && table->readings[column] == READ_TUPLES;
    (tuples && is_tuple(text) ? pen_plain : pen_text)(pen, text);
}

void pen_row(Pen *pen, const Table *table, RowId row, size_t skipped)
{
    Writer *writer = pen->writer;
    writer->ok = writer->ok && table_record(table, row, &writer->record, writer->error);
    for (size_t column = 0; column < table->width; column++)
        if (column != skipped)
            pen_cell(pen, table, column, record_cell(&writer->record, column));
}

void pen_number(Pen *pen, double number, int digits)
{
    pen_numeral(pen, text_of(number_format(number, digits).text));
}

void pen_count(Pen *pen, uint64_t count)
{
    char digits[NUMBER_SIZE];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + count % 10);
    while (count /= 10);
    pen_numeral(pen, (Text){digits + start, sizeof digits - start});
}

void pen_end_row(Pen *pen)
{
    buffer_add_byte(&pen->text, pen->writer->to.format == FORMAT_JSON ? '}' : '\n');
    pen->column = 0;
}

static void write_header(Writer *writer, Names header)
{
    Pen *pen = &writer->pens[0];
    if (writer->to.format == FORMAT_JSON) {
        for (size_t column = 0; column < header.count; column++) {
            add_json_string(pen, &writer->keys[column], text_of(header.items[column]));
            buffer_add(&writer->keys[column], text_of(": "));
        }
        return;
    }
    if (writer->to.bom && writer->to.format == FORMAT_CSV)
        buffer_add(&pen->text, text_of(BOM));
    for (size_t column = 0; column < header.count; column++)
        pen_text(pen, text_of(header.items[column]));
    pen_end_row(pen);
}

/* Until they are aligned, a table's cells end with tabs and its rows with newlines. */
static Text first_cell(Text rows)
{
    return (Text){rows.bytes, strcspn(rows.bytes, "\t\n")};
}

static void measure(Pen *pen)
{
    if (pen->writer->to.format != FORMAT_TABLE || !pen->writer->ok)
        return;
    Text rows = buffer_text(&pen->text);
    for (size_t column = 0; rows.length;) {
        assert(column < pen->writer->columns);
        const Text cell = first_cell(rows);
        Extent *extent = &pen->extents[column];
        double number = 0;
        const size_t width = text_width(cell);
        extent->width = MAX(extent->width, width);
        extent->words += width && number_parse(cell, MARK_UNKNOWN, &number) == SPELLING_NONE;
        column = cell.bytes[cell.length] == '\n' ? 0 : column + 1;
        rows = text_after(rows, cell.length + 1);
    }
}

/* Numbers go to the right and words to the left. */
static bool align_piece(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    Pen *pen = &((Writer *)job)->pens[task];
    const Buffer unaligned = pen->text;
    pen->text = (Buffer){pen->spare.bytes, 0, pen->spare.capacity};
    pen->spare = unaligned;
    Text rows = buffer_text(&unaligned);
    size_t owed = 0; /* spaces wait for something to follow them, so that no line ends in any */
    for (size_t column = 0; rows.length;) {
        const Text cell = first_cell(rows);
        const Extent *extent = &pen->writer->extents[column++];
        const size_t slack = extent->width - text_width(cell);
        const size_t before = extent->words > 1 ? 0 : slack;
        owed += before;
        if (cell.length) {
            memset(buffer_extend(&pen->text, owed), ' ', owed);
            buffer_add(&pen->text, cell);
            owed = 0;
        }
        owed += slack - before + GUTTER;
        if (cell.bytes[cell.length] == '\n') {
            buffer_add_byte(&pen->text, '\n');
            column = owed = 0;
        }
        rows = text_after(rows, cell.length + 1);
    }
    return true;
}

static void align_pieces(Writer *writer, size_t count)
{
    for (size_t column = 0; column < writer->columns; column++) {
        Extent *all = &writer->extents[column];
        all->words = 0;
        for (const Pen *pen = writer->pens; pen < writer->pens + PIECES_AT_ONCE; pen++) {
            all->width = MAX(all->width, pen->extents[column].width);
            all->words += pen->extents[column].words;
        }
    }
    run_tasks(writer->runtime, NULL, count, align_piece, writer, NULL);
}

static bool empty_pens(Writer *writer, size_t count, double share)
{
    if (writer->to.format == FORMAT_TABLE)
        align_pieces(writer, count);
    /* The bar is wiped before rows reach a terminal. */
    runtime_progress(writer->runtime, writer->to.path ? "writing" : "", share);
    for (const Pen *pen = writer->pens; pen < writer->pens + count; pen++)
        if (pen->not_utf8)
            return json_refuse_encoding(writer->error);
    for (Pen *pen = writer->pens; pen < writer->pens + count; pen++) {
        if (writer->to.format == FORMAT_JSON && pen->text.length && !writer->any_rows) {
            pen->text.bytes[0] = '[';
            writer->any_rows = true;
        }
        if (!output_write(&writer->output, buffer_text(&pen->text), writer->error))
            return false;
        pen->text.length = 0;
    }
    return true;
}

Pen *pen_open(Destination to, Names header, const Runtime *runtime, Error *error)
{
    if (to.format != FORMAT_CSV)
        to.separator = '\t';
    else if (!to.separator)
        to.separator = ',';
    const size_t stride = header.count + 64 / sizeof(Extent); /* padded, as a pen is */
    Writer *writer = allocate(1, sizeof *writer);
    *writer = (Writer){to, header.count, .runtime = runtime, .error = error};
    writer->keys = allocate(header.count, sizeof(Buffer));
    writer->extents = allocate((1 + PIECES_AT_ONCE) * stride, sizeof(Extent));
    for (size_t i = 0; i < PIECES_AT_ONCE; i++)
        writer->pens[i] = (Pen){writer, .extents = writer->extents + (1 + i) * stride};
    write_header(writer, header);
    writer->ok = output_open(&writer->output, to.path, error);
    return writer->pens;
}

bool pen_flush(Pen *pen, double share)
{
    measure(pen);
    return pen->writer->ok = pen->writer->ok && empty_pens(pen->writer, 1, share);
}

bool pen_close(Pen *pen)
{
    Writer *writer = pen->writer;
    const bool ok = pen_flush(pen, 1) &&
                    (writer->to.format != FORMAT_JSON ||
                     output_write(&writer->output, text_of(writer->any_rows ? "\n]\n" : "[]\n"),
                                  writer->error)) &&
                    output_commit(&writer->output, writer->error);
    for (size_t i = 0; i < PIECES_AT_ONCE; i++) {
        buffer_release(&writer->pens[i].text);
        buffer_release(&writer->pens[i].spare);
    }
    for (size_t column = 0; column < writer->columns; column++)
        buffer_release(&writer->keys[column]);
    output_close(&writer->output);
    record_release(&writer->record);
    free(writer->extents);
    free(writer->keys);
    free(writer);
    return ok;
}

static bool write_piece(void *job, size_t task, const Worker *worker)
{
    Writer *writer = job;
    if (!writer->write(writer->job, writer->first_piece + task, &writer->pens[task], worker))
        return false;
    measure(&writer->pens[task]);
    return true;
}

bool write_rows(Destination to, Names header, size_t count, PieceWriter *write, void *job,
                const Runtime *runtime, Error *error)
{
    Writer *writer = pen_open(to, header, runtime, error)->writer;
    writer->write = write;
    writer->job = job;
    for (; writer->ok && writer->first_piece < count; writer->first_piece += PIECES_AT_ONCE) {
        const size_t pieces = MIN(count - writer->first_piece, PIECES_AT_ONCE);
        writer->ok = run_tasks(runtime, NULL, pieces, write_piece, writer, error) &&
                     empty_pens(writer, pieces, (double)writer->first_piece / (double)count);
    }
    return pen_close(writer->pens);
}

Destination destination_like(Destination destination, const Table *table, const Dialect *second)
{
    const Dialect *dialect = &table->dialect;
    destination.bom = dialect->bom;
    destination.separator = dialect->separator;
    destination.mark = dialect->mark;
    if (table->header.count == 1 && dialect->mark != MARK_COMMA) {
        destination.separator = ',';
    } else if (dialect->mark == MARK_UNKNOWN) {
        if (second && second->separator == dialect->separator && second->mark != MARK_UNKNOWN)
            destination.mark = second->mark;
        else if (dialect->separator == ';')
            destination.mark = MARK_COMMA;
    }
    return destination;
}
