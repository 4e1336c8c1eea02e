/* Finds a file's separator, and its header below any title. */
#include "table/table.h"

enum { LINES_SEEN = 200, NAMES_SOUGHT = 60, FIRST_LOOK = 1 << 12, LONGEST_LOOK = 1 << 22 };

typedef struct {
    size_t start, length;
    size_t bom;          /* its length, where a joined file begins with one */
    size_t cells, width; /* all cells, and those up to the last that is filled */
    size_t matches;
    bool has_number;
} Line;

/* The start of a file, as one separator would have it. */
typedef struct {
    char separator;
    Line header;
    size_t agreeing; /* lines below the header with as many cells as it has */
} Reading;

static void describe_line(const Record *record, Names expected, Line *line)
{
    line->cells = record->count;
    line->width = record_width(record);
    for (size_t column = 0; column < line->width && !line->has_number; column++) {
        double number = 0;
        const Text cell = record_cell(record, column);
        line->has_number = number_parse(cell, MARK_UNKNOWN, &number) != SPELLING_NONE;
    }
    for (size_t i = 0; i < expected.count; i++) {
        const Text name = text_trim(text_of(expected.items[i]));
        size_t column = 0;
        while (column < line->width && !text_equal_folded(record_cell(record, column), name))
            column++;
        line->matches += name.length && column < line->width;
    }
}

static size_t read_lines(Text head, size_t start, char separator, Names expected, Line *lines)
{
    Record record = {0};
    size_t count = 0;
    while (start < head.length && count < LINES_SEEN) {
        const Text rest = text_after(head, start);
        Line line = {.start = start, .bom = text_starts_with(rest, BOM) ? strlen(BOM) : 0};
        if (record_split(&record, rest, separator) <= RECORD_UNTERMINATED) {
            line.length = record.length;
            describe_line(&record, expected, &line);
        } else {
            line.length = strcspn(rest.bytes, "\r\n");
        }
        if (line.width)
            lines[count++] = line;
        start += line.length + 1;
    }
    record_release(&record);
    return count;
}

static bool is_wider_than_most(const Line *lines, size_t count, size_t index)
{
    size_t wider = 0;
    for (size_t i = index + 1; i < count; i++)
        wider += lines[i].width > lines[index].width;
    return 2 * wider < count - index;
}

/* A line is no title if rows of data follow it, or if the later one only repeats it. */
static bool is_title_of(const Line *lines, size_t title, size_t header)
{
    for (size_t i = title + 1; i < header; i++)
        if (lines[i].has_number && lines[i].width >= lines[header].width)
            return false;
    return title < header && lines[title].length != lines[header].length - lines[header].bom;
}

/* The line with most of the expected names; failing that, the first that is not narrow. A title may
 * have as many of them as the header, which is then the next such line that could be one. */
static size_t find_header(const Line *lines, size_t count)
{
    size_t best = 0;
    while (!is_wider_than_most(lines, count, best))
        best++;
    for (size_t i = 0; i < count; i++) {
        const Line *line = &lines[i];
        const bool rivals = line->matches && line->matches == lines[best].matches &&
                            !line->has_number && is_wider_than_most(lines, count, i);
        if (line->matches > lines[best].matches ||
            (rivals && (line->width > lines[best].width || is_title_of(lines, best, i))))
            best = i;
    }
    return best;
}

static Reading read_with(Text head, size_t start, char separator, Names expected)
{
    Line lines[LINES_SEEN];
    Reading reading = {.separator = separator};
    const size_t count = read_lines(head, start, separator, expected, lines);
    if (count == 0)
        return reading;
    const size_t header = find_header(lines, count);
    reading.header = lines[header];
    for (size_t i = header; i < count && reading.header.cells > 1; i++)
        reading.agreeing += lines[i].cells == reading.header.cells;
    return reading;
}

static bool is_better(const Reading *reading, const Reading *best)
{
    if (reading->header.matches != best->header.matches)
        return reading->header.matches > best->header.matches;
    if (reading->header.has_number != best->header.has_number && reading->header.width)
        return best->header.has_number;
    return reading->agreeing > best->agreeing || !best->header.width;
}

/* Excel's `sep=;` line, which some programs quote. */
static char declared_separator(Text head, size_t *start)
{
    Text line = text_after(head, *start);
    if (text_starts_with(line, "\""))
        line = text_after(line, 1);
    if (line.length < 5 || !text_equal_folded((Text){line.bytes, 4}, text_of("sep=")) ||
        !strchr(",;\t|", line.bytes[4]))
        return '\0';
    *start += strcspn(head.bytes + *start, "\r\n");
    return line.bytes[4];
}

static Reading best_reading(Text head, size_t start, Names expected)
{
    const char declared = declared_separator(head, &start);
    if (declared)
        return read_with(head, start, declared, expected);
    /* With one column the first stays, so that 0,5 is one cell. */
    Reading best = read_with(head, start, ';', expected);
    for (const char *separator = "\t,"; *separator; separator++) {
        if (!memchr(head.bytes, *separator, head.length))
            continue;
        const Reading reading = read_with(head, start, *separator, expected);
        if (is_better(&reading, &best))
            best = reading;
    }
    return best;
}

/* The first of the names, each in the normal forms that a file could have it in. */
static NameList list_sought(Names expected)
{
    NameList sought = {0};
    for (size_t i = 0; i < MIN(expected.count, NAMES_SOUGHT); i++) {
        const Text name = text_of(expected.items[i]);
        name_list_add(&sought, name);
        for (NormalForm form = FORM_COMPOSED; form <= FORM_DECOMPOSED; form++) {
            char *other = text_normalise(name, form);
            if (strcmp(other, name.bytes) != 0)
                name_list_add(&sought, text_of(other));
            free(other);
        }
    }
    return sought;
}

static bool detect_in(Table *table, Text head, Names expected, Error *error)
{
    const Source *source = table->source;
    const size_t start = text_starts_with(head, BOM) ? strlen(BOM) : 0;
    NameList sought = list_sought(expected);
    const Reading best = best_reading(head, start, names_of(&sought));
    name_list_release(&sought);
    if (best.header.width == 0 && memchr(head.bytes, '"', head.length))
        return FAIL(error, STATUS_DATA, "%s: the header's quotes do not pair up", source->name);
    if (best.header.width == 0)
        return FAIL(error, STATUS_DATA, "%s: the file is empty; it needs a line of column names",
                    source->name);
    const size_t end = best.header.start + best.header.length;
    if (end == head.length && head.length < source->size)
        return FAIL(error, STATUS_DATA, "%s: the header is too long; is this a CSV file?",
                    source->name);
    table->dialect = (Dialect){.separator = best.separator,
                               .bom = start > 0 || source->converted,
                               .crlf = text_starts_with(text_after(head, end), "\r\n"),
                               .header_start = best.header.start,
                               .header_length = best.header.length};
    return true;
}

bool dialect_detect(Table *table, Names expected, Error *error)
{
    Buffer head = {0};
    bool ok = true;
    for (size_t length = FIRST_LOOK; ok && length <= LONGEST_LOOK; length *= 4) {
        ok = source_read(table->source, 0, length, &head, error);
        if (head.length < length || count_line_breaks(buffer_text(&head)) > LINES_SEEN)
            break;
    }
    ok = ok && source_check_is_text(table->source, buffer_text(&head), error) &&
         detect_in(table, buffer_text(&head), expected, error);
    buffer_release(&head);
    return ok;
}
