#include "table/record.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/vector.h"

enum { STRICT = CSV_STRICT | CSV_REPALL_NL };

typedef struct {
    Record *record;
    CellVisitor *visit;
    void *context;
    size_t fed; /* where the piece that libcsv has been given ends */
    bool ended;
} Scan;

/* A byte can hold the count of a short run, which makes the vectors four times as full. */
VECTORISED static size_t count_breaks(const char *bytes, size_t length)
{
    enum { RUN = 192 };
    size_t count = 0;
    for (size_t start = 0; start < length; start += RUN) {
        const size_t end = MIN(start + RUN, length);
        uint8_t run = 0;
#pragma omp simd reduction(+ : run)
        for (size_t i = start; i < end; i++)
            run += (uint8_t)((bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n')));
        count += run;
    }
    return count;
}

size_t count_line_breaks(Text text)
{
    return count_breaks(text.bytes, text.length);
}

/* Whether a spreadsheet would run the text as a formula. */
static bool looks_like_formula(Text text)
{
    double number = 0;
    return text.length > 1 && strchr("=+-@\t\r", text.bytes[0]) &&
           number_parse(text, MARK_UNKNOWN, &number) == SPELLING_NONE;
}

/* Surely no space or apostrophe. */
static bool is_bare(char byte)
{
    return (signed char)byte > '\'';
}

static void end_cell(void *bytes, size_t length, void *context)
{
    const Scan *scan = context;
    Text cell = {length ? bytes : "", length};
    if (length && !(is_bare(cell.bytes[0]) && is_bare(cell.bytes[length - 1]))) {
        cell = text_trim(cell);
        if (cell.length && cell.bytes[0] == '\'' && looks_like_formula(text_after(cell, 1)))
            cell = text_after(cell, 1);
    }
    scan->record->length = scan->fed;
    const size_t column = scan->record->count++;
    if (scan->visit)
        scan->visit(scan->context, column, cell);
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    ((Scan *)context)->ended = true;
}

/* Strict parsing stops at `4" wafer`, but lenient parsing lets `"a"b` swallow the rows below. So
 * libcsv is lenient only for a quote in a cell that did not begin with one. */
static bool feed(Scan *scan, Text piece)
{
    struct csv_parser *parser = &scan->record->parser;
    for (;;) {
        const size_t taken =
            csv_parse(parser, piece.bytes, piece.length, end_cell, end_record, scan);
        if (taken == piece.length)
            return true;
        if (csv_error(parser) != CSV_EPARSE)
            out_of_memory();
        if (parser->quoted)
            return false;
        csv_set_opts(parser, 0);
        csv_parse(parser, piece.bytes + taken, 1, NULL, NULL, NULL);
        csv_set_opts(parser, STRICT);
        piece = text_after(piece, taken + 1);
    }
}

/* libcsv reports no positions, so it is given the text in pieces that end at one of `stops`. */
static RecordEnd scan_pieces(Scan *scan, Text text, char separator, const char *stops)
{
    Record *record = scan->record;
    if (!record->ready)
        record->ready = csv_init(&record->parser, STRICT) == 0;
    csv_set_delim(&record->parser, (unsigned char)separator);
    /* libcsv grows its buffer by this much at a time, which must not be little for a long cell. */
    csv_set_blk_size(&record->parser, text.length + 1);
    record->count = record->length = 0;
    RecordEnd end = RECORD_COMPLETE;
    for (size_t start = 0; end == RECORD_COMPLETE && !scan->ended; start = scan->fed + 1) {
        const size_t stop = start + strcspn(text.bytes + start, stops);
        const bool last = stop >= text.length;
        scan->fed = MIN(stop, text.length);
        if (!last && !text.bytes[stop])
            end = RECORD_NUL;
        else if (!feed(scan, (Text){text.bytes + start, scan->fed - start + !last}))
            end = RECORD_TEXT_AFTER_QUOTE;
        else if (last)
            end =
                feed(scan, text_of("\n")) && scan->ended ? RECORD_UNTERMINATED : RECORD_OPEN_QUOTE;
    }
    if (scan->ended)
        record->length = scan->fed;
    else
        csv_fini(&record->parser, NULL, NULL, NULL);
    return end;
}

RecordEnd record_scan(Record *record, Text text, char separator, CellVisitor *visit, void *context)
{
    return scan_pieces(&(Scan){record, visit, context}, text, separator, "\r\n");
}

static void keep_cell(void *context, size_t column, Text cell)
{
    Record *record = context;
    buffer_add(&record->bytes, cell);
    record->ends = reserve(record->ends, &record->capacity, column + 1, sizeof *record->ends);
    record->ends[column] = record->bytes.length++;
}

void record_add(Record *record, Text cell)
{
    keep_cell(record, record->count++, cell);
}

RecordEnd record_split(Record *record, Text text, char separator)
{
    record->bytes.length = 0;
    return record_scan(record, text, separator, keep_cell, record);
}

Text record_cell(const Record *record, size_t column)
{
    if (column >= record->count)
        return text_of("");
    const size_t start = column ? record->ends[column - 1] + 1 : 0;
    return (Text){record->bytes.bytes + start, record->ends[column] - start};
}

size_t record_width(const Record *record)
{
    size_t width = record->count;
    while (width && record_cell(record, width - 1).length == 0)
        width--;
    return width;
}

void record_release(Record *record)
{
    if (record->ready)
        csv_free(&record->parser);
    buffer_release(&record->bytes);
    buffer_release(&record->raw);
    free(record->ends);
    *record = (Record){0};
}

static bool needs_quotes(Text text, char separator)
{
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        /* A spreadsheet in another locale would split here, and could find a formula. */
        const bool could_split = byte == ';' || byte == '\t' ||
                                 (byte == ',' && looks_like_formula(text_after(text, i + 1)));
        if (byte == separator || byte == '"' || byte == '\n' || byte == '\r' || could_split)
            return true;
    }
    return false;
}

void row_add(Buffer *row, char separator, Text cell)
{
    Buffer guarded = {0};
    if (cell.length && !is_digit(cell.bytes[0]) && looks_like_formula(cell)) {
        buffer_format(&guarded, "'%.*s", (int)cell.length, cell.bytes);
        cell = buffer_text(&guarded);
    }
    if (needs_quotes(cell, separator)) {
        const size_t length = csv_write(NULL, 0, cell.bytes, cell.length);
        csv_write(buffer_extend(row, length), length, cell.bytes, cell.length);
    } else {
        buffer_add(row, cell);
    }
    if (guarded.bytes)
        buffer_release(&guarded);
}

static void keep_end(void *context, size_t column, Text cell)
{
    (void)cell;
    Record *record = context;
    record->ends = reserve(record->ends, &record->capacity, column + 1, sizeof *record->ends);
    record->ends[column] = record->length;
}

void row_put(Buffer *row, char separator, size_t column, Text cell)
{
    /* Separators enough to reach the column, with a piece for each so as to learn its place. */
    const size_t length = row->length;
    memset(buffer_extend(row, column + 1), separator, column + 1);
    Record record = {0};
    scan_pieces(&(Scan){&record, keep_end, &record}, buffer_text(row), separator,
                (const char[]){separator, '\0'});
    const size_t end = record.ends[column];
    Buffer changed = {0};
    buffer_add(&changed, (Text){row->bytes, column ? record.ends[column - 1] + 1 : 0});
    row_add(&changed, separator, cell);
    buffer_add(&changed, (Text){row->bytes + end, length - MIN(end, length)});
    record_release(&record);
    buffer_release(row);
    *row = changed;
}
