/* The two passes that turn a table's bytes into values, and the decimal mark that they show. */
#include "platform/process.h"
#include "table/table.h"

enum {
    PART_SIZE = 1 << 15,
    MOST_BYTES_HELD = 96 << 20, /* of values; more go to a temporary file */
    MOST_CELLS_LEFT_OUT = 200   /* keeps the values in proportion to the file */
};

/* One thread's state. It is padded so that threads share no cache line. */
typedef struct {
    Table *table;
    DecimalMark mark;
    Record record;
    Buffer text, ids, values;
    Spellings *spellings;
    size_t width;
    RowId row;
    Value *row_values;
    size_t row_width;
    size_t swallowing;   /* the column of a cell that seems to hold whole rows, plus one */
    bool ends_in_quotes; /* some part does */
    char padding[64];
} Parser;

static bool fail_at_record(const Table *table, RecordEnd end, uint64_t offset, Error *error)
{
    static const char *const faults[] = {
        [RECORD_COMPLETE] = "the row is longer than the limit of 1 MiB",
        [RECORD_UNTERMINATED] = "the row is longer than the limit of 1 MiB",
        [RECORD_OPEN_QUOTE] = "a quote opens here and never closes; close or remove it",
        [RECORD_TEXT_AFTER_QUOTE] = ("a quote opens here, and text follows the quote that closes "
                                     "it; remove them, or quote the cell and double those inside"),
        [RECORD_NUL] = "there is a NUL byte, so this is damaged or not text; save it again as CSV",
    };
    return FAIL(error, STATUS_DATA, "%s:%zu: %s", table->name, table_line(table, row_id(offset, 0)),
                faults[end]);
}

/* A guess that saves a scan on one thread: the last line break after an even number of quotes, or
 * else the last of all. Only an inch mark beside a cell of several lines can make it wrong. */
static size_t likely_records(Text text)
{
    size_t quotes = text_count(text, '"');
    size_t last = 0;
    for (size_t end = text.length; end; end--) {
        const char byte = text.bytes[end - 1];
        quotes -= byte == '"';
        if (byte != '\n' && byte != '\r')
            continue;
        if (quotes % 2 == 0)
            return end;
        last = MAX(last, end);
    }
    return last;
}

/* How much of the text is whole records. A fault is left for the parser to word. */
static size_t whole_records(const Table *table, Text text)
{
    if (!table->needs_exact_cuts)
        return likely_records(text);
    Record record = {0};
    size_t start = 0;
    RecordEnd end = RECORD_COMPLETE;
    while ((end = record_scan(&record, text_after(text, start), table->dialect.separator, NULL,
                              NULL)) == RECORD_COMPLETE)
        start += record.length + 1;
    record_release(&record);
    return end > RECORD_OPEN_QUOTE ? text.length : start;
}

/* Reads one byte more than the part, so that a CRLF across two parts counts once. A row that is
 * too long is left for the parser to word. */
static bool cut_part(const Table *table, TablePart *part, Buffer *text, Error *error)
{
    for (size_t length = PART_SIZE; part->length == 0; length *= 2) {
        if (!source_read(table->source, part->offset, length + 1, text, error))
            return false;
        if (text->length <= length) {
            part->length = text->length;
            break;
        }
        const size_t whole = whole_records(table, (Text){text->bytes, length});
        part->length = whole == 0 && length > LONGEST_ROW ? length : whole;
    }
    return true;
}

bool parse_cut_parts(Table *table, Error *error)
{
    Buffer text = {0};
    table->part_count = 0;
    const size_t body = table->dialect.header_start + table->dialect.header_length;
    bool ok = source_read(table->source, 0, body + 1, &text, error);
    TablePart part = {.length = body, .first_line = 1};
    while (ok && part.offset + part.length < table->source->size) {
        const size_t breaks = count_line_breaks((Text){text.bytes, part.length});
        part = (TablePart){.offset = part.offset + part.length,
                           .first_line = part.first_line + breaks};
        ok = cut_part(table, &part, &text, error);
        APPEND(table->parts, table->part_count, part);
    }
    buffer_release(&text);
    return ok;
}

static void keep_earlier(RowId *first, RowId row)
{
    if (row < *first)
        *first = row;
}

/* A stray quote can be closed many rows later, by another or by an inch mark. */
static bool swallows_rows(const Table *table, Text cell)
{
    const char *line_break = memchr(cell.bytes, '\n', cell.length);
    if (!line_break || table->header.count < 2)
        return false;
    const Text below = text_after(cell, (size_t)(line_break - cell.bytes));
    const size_t lines = text_count(below, '\n');
    const size_t separators = text_count(cell, table->dialect.separator);
    const size_t spaced =
        table->dialect.separator == ',' && memmem(cell.bytes, cell.length, ", ", 2);
    return !spaced && separators >= lines * (table->header.count - 1);
}

static void note_unit(Spellings *seen, UnitSighting unit)
{
    for (size_t greatest = 0; greatest < 2; greatest++) {
        UnitSighting *kept = &seen->units[greatest];
        if (kept->row == NO_ROW ||
            (kept->hash == unit.hash ? unit.row < kept->row : (unit.hash > kept->hash) == greatest))
            *kept = unit;
    }
}

/* For a cell that is no plain number. The rest of its column decides whether it counts as one. */
static Spelling read_quantity(const Parser *parser, size_t column, Text cell, Value *value)
{
    Text unit;
    const Spelling spelling = quantity_parse(cell, parser->mark, value, &unit);
    if (spelling == SPELLING_NONE)
        return SPELLING_NONE;
    Spellings *seen = &parser->spellings[column];
    seen->quantities++;
    seen->wordy_unit |= unit_is_wordy(unit);
    note_unit(seen, (UnitSighting){bits_of(value_of_word(unit)), parser->row});
    return parser->table->readings[column] == READ_QUANTITIES ? spelling : SPELLING_NONE;
}

static void store_cell(void *context, size_t column, Text cell)
{
    Parser *parser = context;
    if (cell.length)
        parser->row_width = column + 1;
    if (column >= parser->table->columns.count)
        return;
    Value *value = &parser->row_values[column];
    Spellings *seen = &parser->spellings[column];
    const bool has_tuples = parser->table->readings[column] == READ_TUPLES;
    Spelling spelling = number_parse(cell, parser->mark, value);
    if (spelling == SPELLING_NONE)
        spelling = read_quantity(parser, column, cell, value);
    else if (parser->row < seen->first_bare && *value != 0)
        seen->first_bare = parser->row;
    if (spelling == SPELLING_NONE || (has_tuples && is_tuple(cell))) {
        *value = value_of_word(cell);
        if (cell.length >= parser->table->header.count && swallows_rows(parser->table, cell))
            parser->swallowing = column + 1;
        return;
    }
    if (!has_tuples)
        keep_earlier(&seen->first[spelling], parser->row);
    if (cell.bytes[cell.length - 1] == '%') {
        keep_earlier(&seen->first_percent, parser->row);
        if (value_is_small(*value))
            keep_earlier(&seen->first_small_percent, parser->row);
    } else if (parser->row < seen->first_fraction && value_is_small(*value)) {
        seen->first_fraction = parser->row;
    }
}

static bool check_row(const Parser *parser, size_t cells, Error *error)
{
    const Table *table = parser->table;
    if (parser->swallowing)
        return FAIL_AT(table, parser->row, parser->swallowing - 1, error,
                       "opens a quote that takes in the rows below; close or remove it");
    if (parser->row_width <= table->header.count &&
        cells + MOST_CELLS_LEFT_OUT >= table->columns.count)
        return true;
    error_set(error, STATUS_DATA, "%s:%zu: the row has %zu cells but the header has %zu",
              table->name, table_line(table, parser->row), cells, table->header.count);
    if (cells > table->header.count)
        error_append(error, "; name every column (in R: row.names = FALSE), and quote any %s",
                     table->dialect.separator == ',' ? "cell with a comma, such as a decimal one"
                                                     : "cell that holds the separator");
    return false;
}

/* A comment, or the mark with which DOS ended a file, alone on a line. */
static bool is_remark(const Table *table, Text text)
{
    return text.bytes[0] == '\x1A' || (table->columns.count > 1 && text_starts_with(text, "# "));
}

/* Parses the cells of the first record in the text. Until its end is known, they are noted under
 * an id that takes in more of the text, from which table_record reads the same cells. */
static RecordEnd scan_row(Parser *parser, Text text, uint64_t offset)
{
    const Table *table = parser->table;
    parser->row = row_id(offset, MIN(text.length, LONGEST_ROW));
    parser->row_values =
        (void *)buffer_extend(&parser->values, table->columns.count * sizeof(Value));
    parser->row_width = 0;
    parser->swallowing = 0;
    return record_scan(&parser->record, text, table->dialect.separator, store_cell, parser);
}

static bool keep_row(Parser *parser, Text text, uint64_t offset, Error *error)
{
    const Table *table = parser->table;
    const size_t cells = parser->record.count;
    parser->row = row_id(offset, text.length);
    if (parser->row_width == 0 || (parser->row_width == 1 && is_remark(table, text))) {
        parser->values.length -= table->columns.count * sizeof(Value);
        return true;
    }
    for (size_t column = cells; column < table->columns.count; column++)
        parser->row_values[column] = value_empty();
    parser->width = MAX(parser->width, parser->row_width);
    buffer_add(&parser->ids, (Text){(const char *)&parser->row, sizeof parser->row});
    return check_row(parser, cells, error);
}

static bool parse_part(void *parsers, size_t task, const Worker *worker)
{
    Parser *parser = (Parser *)parsers + worker->index;
    Table *table = parser->table;
    TablePart *part = &table->parts[task];
    if (!source_read(table->source, part->offset, part->length, &parser->text, worker->error))
        return false;
    parser->ids.length = parser->values.length = 0;
    for (size_t start = 0, length = 0; start < part->length; start += length + 1) {
        const Text rest = text_after(buffer_text(&parser->text), start);
        length = table_header_at(table, rest);
        if (length || rest.bytes[0] == '\n')
            continue;
        const RecordEnd end = scan_row(parser, rest, part->offset + start);
        length = parser->record.length;
        parser->ends_in_quotes |= end == RECORD_OPEN_QUOTE;
        if (end > RECORD_UNTERMINATED || length > LONGEST_ROW)
            return fail_at_record(table, end, part->offset + start + length, worker->error);
        if (!keep_row(parser, (Text){rest.bytes, length}, part->offset + start, worker->error))
            return false;
    }
    part->row_count = parser->ids.length / sizeof(RowId);
    part->spool = &table->spools[worker->index];
    part->spooled_at = part->spool->size;
    return spool_add(part->spool, buffer_text(&parser->ids), worker->error) &&
           spool_add(part->spool, buffer_text(&parser->values), worker->error);
}

static Spellings *no_spellings(size_t columns)
{
    _Static_assert(NO_ROW == ~(RowId)0, "NO_ROW has every bit set");
    Spellings *spellings = allocate(columns, sizeof *spellings);
    for (size_t column = 0; column < columns; column++)
        memset(&spellings[column], 0xFF, offsetof(Spellings, quantities));
    return spellings;
}

static void gather(Table *table, Parser *parser)
{
    for (size_t column = 0; column < table->columns.count; column++) {
        Spellings *all = &table->spellings[column];
        const Spellings *own = &parser->spellings[column];
        for (size_t spelling = 0; spelling < SPELLING_COUNT; spelling++)
            keep_earlier(&all->first[spelling], own->first[spelling]);
        keep_earlier(&all->first_percent, own->first_percent);
        keep_earlier(&all->first_fraction, own->first_fraction);
        keep_earlier(&all->first_small_percent, own->first_small_percent);
        keep_earlier(&all->first_bare, own->first_bare);
        all->quantities += own->quantities;
        all->wordy_unit |= own->wordy_unit;
        for (size_t i = 0; own->quantities && i < COUNT_OF(own->units); i++)
            note_unit(all, own->units[i]);
    }
    table->width = MAX(table->width, parser->width);
    record_release(&parser->record);
    buffer_release(&parser->text);
    buffer_release(&parser->ids);
    buffer_release(&parser->values);
    free(parser->spellings);
}

/* Holding only some of the values would save little time. A small file needs little room: a cell is
 * at least a byte of it, unless its row is cut short. */
static size_t room_for_each_spool(const Table *table)
{
    const size_t lines = table->part_count ? table->parts[table->part_count - 1].first_line : 0;
    const size_t row_bytes = sizeof(RowId) + table->columns.count * sizeof(Value);
    const bool fit = lines * row_bytes < MOST_BYTES_HELD && !address_space_is_limited();
    const size_t most = (fit ? MOST_BYTES_HELD : SPOOL_SMALL_ROOM) / table->runtime->threads;
    return (size_t)MIN(MAX(table->source->size * sizeof(Value), SPOOL_SMALL_ROOM), most);
}

void parse_release(Table *table)
{
    for (size_t i = 0; table->spools && i < table->runtime->threads; i++)
        spool_release(&table->spools[i]);
    free(table->spools);
    free(table->spellings);
}

static bool parse_values(Table *table, DecimalMark mark, Error *error)
{
    const size_t threads = table->runtime->threads;
    const size_t room = room_for_each_spool(table);
    parse_release(table);
    table->spools = allocate(threads, sizeof(Spool));
    table->spellings = no_spellings(table->columns.count);
    Parser *parsers = allocate(threads, sizeof *parsers);
    for (size_t i = 0; i < threads; i++) {
        table->spools[i].room = room;
        parsers[i] = (Parser){table, mark, .spellings = no_spellings(table->columns.count)};
    }
    const bool ok =
        run_tasks(table->runtime, "reading", table->part_count, parse_part, parsers, error);
    bool ends_in_quotes = false;
    for (size_t i = 0; i < threads; i++) {
        ends_in_quotes |= parsers[i].ends_in_quotes;
        gather(table, &parsers[i]);
    }
    free(parsers);
    if (ends_in_quotes && !table->needs_exact_cuts) {
        table->needs_exact_cuts = true;
        return parse_cut_parts(table, error) && parse_values(table, mark, error);
    }
    table->row_count = 0;
    for (size_t part = 0; part < table->part_count; part++)
        table->row_count += table->parts[part].row_count;
    return ok;
}

static size_t columns_with(const Table *table, Spelling spelling)
{
    size_t count = 0;
    for (size_t column = 0; column < table->columns.count; column++)
        count += table->spellings[column].first[spelling] != NO_ROW;
    return count;
}

/* Such as 1,234 where the decimal mark is a point. */
static Spelling doubtful_beside(DecimalMark mark)
{
    return mark == MARK_COMMA ? SPELLING_DOUBTFUL_POINT : SPELLING_DOUBTFUL_COMMA;
}

/* The mark that the file's numbers show, or else the one that goes with its separator; MARK_UNKNOWN
 * if all are whole. `groups` says whether the file shows the other mark to separate thousands. */
static DecimalMark decide_mark(const Table *table, bool *groups)
{
    const size_t points =
        columns_with(table, SPELLING_POINT) + columns_with(table, SPELLING_GROUPING_COMMA);
    const size_t commas =
        columns_with(table, SPELLING_COMMA) + columns_with(table, SPELLING_GROUPING_POINT);
    /* Spreadsheets separate with semicolons where the comma is the decimal mark. */
    const bool semicolons = table->dialect.separator == ';' && table->header.count > 1;
    const bool comma = points == commas ? semicolons : commas > points;
    const DecimalMark mark = comma ? MARK_COMMA : MARK_POINT;
    *groups = !(comma ? points : commas) && columns_with(table, doubtful_beside(mark)) &&
              columns_with(table, comma ? SPELLING_GROUPING_POINT : SPELLING_GROUPING_COMMA);
    const size_t doubtful =
        columns_with(table, SPELLING_DOUBTFUL_POINT) + columns_with(table, SPELLING_DOUBTFUL_COMMA);
    return points + commas + doubtful ? mark : MARK_UNKNOWN;
}

bool table_reread(Table *table, Error *error)
{
    const DecimalMark given = table->given_mark;
    if (!parse_values(table, given, error))
        return false;
    bool groups = false;
    table->dialect.mark = given == MARK_UNKNOWN ? decide_mark(table, &groups) : given;
    return (!groups || parse_values(table, table->dialect.mark, error)) &&
           totals_check(table, error);
}

bool spelling_check(const Table *table, size_t column, Error *error)
{
    const RowId *first = table->spellings[column].first;
    const bool comma = table->dialect.mark == MARK_COMMA;
    RowId doubtful = first[doubtful_beside(table->dialect.mark)];
    if (first[comma ? SPELLING_POINT : SPELLING_COMMA] != NO_ROW)
        doubtful = MIN(first[SPELLING_DOUBTFUL_POINT], first[SPELLING_DOUBTFUL_COMMA]);
    return doubtful == NO_ROW ||
           FAIL_AT(table, doubtful, column, error,
                   "could be a decimal or have a thousands separator; "
                   "name the decimal mark with --decimal point or --decimal comma");
}
