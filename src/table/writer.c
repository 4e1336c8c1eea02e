#include "table/writer.h"

#include <cJSON.h>
#include <stdlib.h>

#include "platform/output.h"
#include "table/align.h"
#include "table/value.h"

enum { PIECES_AT_ONCE = 32, JSON_GROWTH = 6 };

typedef struct {
    Destination to;
    Buffer *keys; /* each column's `"name":` in JSON */
    PieceWriter *write;
    void *job;
    size_t first_piece;
    Pen *pens;
    Output *output;
    Alignment alignment;
    bool any_rows;
} Writer;

struct Pen {
    const Writer *writer;
    Buffer text, spare;
    Alignment needed; /* by the text */
    size_t column;
    bool not_utf8;
    char padding[64]; /* threads share no cache line */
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

static bool write_piece(void *job, size_t task, const Worker *worker)
{
    const Writer *writer = job;
    return writer->write(writer->job, writer->first_piece + task, &writer->pens[task], worker);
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

static bool measure_pen(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    Pen *pen = &((const Writer *)job)->pens[task];
    alignment_widen(&pen->needed, buffer_text(&pen->text));
    return true;
}

static bool align_pen(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Writer *writer = job;
    Pen *pen = &writer->pens[task];
    const Buffer unaligned = pen->text;
    pen->text = pen->spare;
    pen->spare = unaligned;
    alignment_apply(&writer->alignment, buffer_text(&unaligned), &pen->text);
    return true;
}

static void align_pens(Writer *writer, size_t count, const Runtime *runtime)
{
    run_tasks(runtime, NULL, count, measure_pen, writer, NULL);
    for (size_t i = 0; i < count; i++)
        alignment_absorb(&writer->alignment, &writer->pens[i].needed);
    run_tasks(runtime, NULL, count, align_pen, writer, NULL);
}

static bool empty_pens(Writer *writer, Error *error)
{
    for (const Pen *pen = writer->pens; pen < writer->pens + PIECES_AT_ONCE; pen++)
        if (pen->not_utf8)
            return FAIL(error, STATUS_DATA,
                        "JSON needs UTF-8, and the input is not; name its encoding, "
                        "as in --encoding windows-1252");
    for (Pen *pen = writer->pens; pen < writer->pens + PIECES_AT_ONCE; pen++) {
        if (writer->to.format == FORMAT_JSON && pen->text.length && !writer->any_rows) {
            pen->text.bytes[0] = '[';
            writer->any_rows = true;
        }
        if (!output_write(writer->output, buffer_text(&pen->text), error))
            return false;
        pen->text.length = 0;
    }
    return true;
}

static bool write_all(Writer *writer, size_t count, const Runtime *runtime, Error *error)
{
    do {
        const size_t pieces = MIN(count - writer->first_piece, PIECES_AT_ONCE);
        if (writer->to.path && count)
            runtime_progress(runtime, "writing", (double)writer->first_piece / (double)count);
        if (!run_tasks(runtime, NULL, pieces, write_piece, writer, error))
            return false;
        /* The first pen has the header, even if there is no piece. */
        if (writer->to.format == FORMAT_TABLE)
            align_pens(writer, MAX(pieces, 1), runtime);
        /* The bar is wiped before rows reach a terminal. */
        if (!writer->to.path)
            runtime_progress(runtime, "", 1);
        if (!empty_pens(writer, error))
            return false;
        writer->first_piece += pieces;
    } while (writer->first_piece < count);
    const char *end = writer->to.format != FORMAT_JSON ? "" : writer->any_rows ? "\n]\n" : "[]\n";
    return output_write(writer->output, text_of(end), error) &&
           output_commit(writer->output, error);
}

bool write_rows(const Destination *destination, Names header, size_t count, PieceWriter *write,
                void *job, const Runtime *runtime, Error *error)
{
    Writer writer = {.to = *destination,
                     .keys = allocate(header.count, sizeof(Buffer)),
                     .write = write,
                     .job = job,
                     .pens = allocate(PIECES_AT_ONCE, sizeof(Pen)),
                     .output = output_open(destination->path, error)};
    if (writer.to.format != FORMAT_CSV)
        writer.to.separator = '\t';
    else if (!writer.to.separator)
        writer.to.separator = ',';
    for (size_t i = 0; i < PIECES_AT_ONCE; i++)
        writer.pens[i].writer = &writer;
    write_header(&writer, header);
    const bool ok = writer.output && write_all(&writer, count, runtime, error);

    for (size_t i = 0; i < PIECES_AT_ONCE; i++) {
        buffer_release(&writer.pens[i].text);
        buffer_release(&writer.pens[i].spare);
        alignment_release(&writer.pens[i].needed);
    }
    for (size_t column = 0; column < header.count; column++)
        buffer_release(&writer.keys[column]);
    alignment_release(&writer.alignment);
    output_free(writer.output);
    free(writer.pens);
    free(writer.keys);
    return ok;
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
