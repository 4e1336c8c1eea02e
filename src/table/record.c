#include "table/record.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/vector.h"

typedef struct {
    CellVisitor *visit;
    void *context;
    size_t column;
} Visit;

static bool is_padding(char byte, char separator)
{
    return (byte == ' ' || byte == '\t') && byte != separator;
}

static bool opens_cell(const char *start, const char *quote, char separator)
{
    while (quote > start && is_padding(quote[-1], separator))
        quote--;
    return quote == start || quote[-1] == separator;
}

/* The closing quote, or the NUL that comes first. */
static const char *find_closing_quote(const char *opening)
{
    const char *quote = strchrnul(opening + 1, '"');
    while (quote[0] == '"' && quote[1] == '"')
        quote = strchrnul(quote + 2, '"');
    return quote;
}

RecordEnd record_measure(Text text, char separator, size_t *length)
{
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes;;) {
        at += strcspn(at, "\"\r\n");
        *length = (size_t)(at - text.bytes);
        if (*at != '"')
            return *at ? RECORD_COMPLETE : at == end ? RECORD_UNTERMINATED : RECORD_NUL;
        if (!opens_cell(text.bytes, at, separator)) {
            at++;
            continue;
        }
        at = find_closing_quote(at);
        if (!*at)
            return at == end ? RECORD_OPEN_QUOTE : RECORD_NUL;
        for (at++; is_padding(*at, separator);)
            at++;
        if (*at && *at != separator && *at != '\r' && *at != '\n')
            return RECORD_TEXT_AFTER_QUOTE;
    }
}

/* A run is short enough for a byte to hold its count, which makes the vectors four times as full.
 */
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

bool looks_like_formula(Text text)
{
    double number = 0;
    return text.length > 1 && strchr("=+-@\t\r", text.bytes[0]) &&
           number_parse(text, MARK_UNKNOWN, &number) == SPELLING_NONE;
}

static void pass_cell(void *bytes, size_t length, void *context)
{
    Visit *visit = context;
    Text cell = {length ? bytes : "", length};
    if (length && !(is_digit(cell.bytes[0]) && is_digit(cell.bytes[length - 1]))) {
        cell = text_trim(cell);
        if (text_starts_with(cell, "'") && looks_like_formula(text_after(cell, 1)))
            cell = text_after(cell, 1);
    }
    visit->visit(visit->context, visit->column++, cell);
}

size_t record_visit(Record *record, Text text, char separator, CellVisitor *visit, void *context)
{
    if (!record->ready)
        record->ready = csv_init(&record->parser, 0) == 0;
    csv_set_delim(&record->parser, (unsigned char)separator);
    /* libcsv grows its buffer by this much at a time, which must not be little for a long cell. */
    csv_set_blk_size(&record->parser, text.length + 1);
    Visit state = {visit, context, 0};
    if (csv_parse(&record->parser, text.bytes, text.length, pass_cell, NULL, &state) < text.length)
        out_of_memory();
    csv_fini(&record->parser, pass_cell, NULL, &state);
    return state.column;
}

static void keep_cell(void *context, size_t column, Text cell)
{
    Record *record = context;
    buffer_add(&record->bytes, cell);
    record->ends = reserve(record->ends, &record->capacity, column + 1, sizeof *record->ends);
    record->ends[column] = record->bytes.length++;
}

void record_split(Record *record, Text text, char separator)
{
    record->bytes.length = 0;
    record->count = record_visit(record, text, separator, keep_cell, record);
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
