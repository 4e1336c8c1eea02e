/* A CSV file, parsed once on all cores. Its values are spooled in parts and its text is read
 * again only for the rows that are printed, so memory is bounded whatever the file's size. */
#ifndef BGO_TABLE_TABLE_H
#define BGO_TABLE_TABLE_H

#include "base/names.h"
#include "platform/runtime.h"
#include "table/record.h"
#include "table/source.h"
#include "table/value.h"

enum { MOST_COLUMNS = 20000, ROW_LENGTH_BITS = 20, LONGEST_ROW = (1 << ROW_LENGTH_BITS) - 1 };

/* A row's offset and length in its file. Later rows have larger ids. */
typedef uint64_t RowId;
#define NO_ROW UINT64_MAX

#define BOM "\xEF\xBB\xBF"

/* How a file was saved, and where its header lies below any title. */
typedef struct {
    char separator;
    DecimalMark mark;
    bool bom, crlf;
    size_t header_start, header_length;
} Dialect;

typedef struct {
    const char *encoding; /* NULL to take bytes as they are */
    DecimalMark mark;     /* MARK_UNKNOWN to work it out */
    Names tuples;         /* columns in which a cell with a comma, such as 64,32, is a label */
    Names quantities;     /* columns in which a cell such as 10 mg is a number */
    bool snapshot;        /* keep a copy, since other programs may be writing to the file */
} TableSettings;

/* A unit that a column has, and the first row with it. */
typedef struct {
    uint64_t hash;
    RowId row;
} UnitSighting;

/* The first row of a column with each way of writing a number, or NO_ROW. */
typedef struct {
    RowId first[SPELLING_COUNT];
    RowId first_percent;
    RowId first_fraction;      /* between 0 and 1, with no percent sign */
    RowId first_small_percent; /* the same, with one */
    RowId first_bare;          /* with no unit, and not 0 */
    UnitSighting units[2];     /* those of the least and the greatest hash */
    size_t quantities;         /* cells with a unit, however they are read */
    bool wordy_unit;           /* one that may be the rest of a name, as in 1 M HCl or 4CzIPN */
} Spellings;

/* Whether any number may have a decimal comma. */
static inline bool spellings_have_commas(const Spellings *seen)
{
    return MIN(seen->first[SPELLING_COMMA], seen->first[SPELLING_DOUBTFUL_COMMA]) != NO_ROW;
}

typedef enum {
    READ_PLAIN,
    READ_TUPLES,    /* a cell with a comma, such as 64,32, is a label */
    READ_QUANTITIES /* a cell such as 10 mg is its number */
} CellReading;

typedef struct {
    uint64_t offset;
    size_t length, first_line, row_count;
    Spool *spool;
    uint64_t spooled_at;
} TablePart;

typedef struct {
    Source *source;
    const Runtime *runtime; /* borrowed, for passes over the rows and for warnings */
    const char *name;
    Dialect dialect;
    DecimalMark given_mark;
    Names columns;    /* up to the last that has a name; each has values */
    size_t width;     /* with any unnamed columns beyond them that hold something */
    size_t row_count; /* not counting empty rows */
    Spellings *spellings;
    CellReading *readings; /* for each cell of the header */
    TablePart *parts;
    size_t part_count;
    bool needs_exact_cuts; /* a guess at where a part ends fell within quotes */
    Record header;
    const char **names; /* each cell of the header */
    Spool *spools;      /* one for each thread */
} Table;

/* One part's rows. */
typedef struct {
    size_t count, stride;
    const RowId *ids;
    const Value *values;
} Rows;

static inline const Value *rows_at(const Rows *rows, size_t row)
{
    return rows->values + row * rows->stride;
}

/* The columns, and the empty names of any beyond them that hold something. */
static inline Names table_headings(const Table *table)
{
    return (Names){table->names, table->width};
}

/* Files that were joined with cat repeat their header, perhaps with a byte order mark. Returns the
 * length of such a line if it starts the text, which a NUL must follow, and otherwise 0. */
static inline size_t table_header_at(const Table *table, Text text)
{
    const Buffer *header = &table->header.raw;
    const size_t bom = text_starts_with(text, BOM) ? strlen(BOM) : 0;
    const Text line = text_after(text, bom);
    if (line.bytes[0] != header->bytes[0] || line.length < header->length ||
        memcmp(line.bytes, header->bytes, header->length) != 0)
        return 0;
    return strcspn(line.bytes + header->length, "\r\n") == 0 ? bom + header->length : 0;
}

/* `expected` are names likely to be in the header. */
Table *table_open(const char *path, const TableSettings *settings, Names expected,
                  const Runtime *runtime, Error *error);
void table_free(Table *table);

/* Parses the cells again, after a change to `readings`. */
bool table_reread(Table *table, Error *error);

/* Fails if a column that is to be read as numbers has one that could mean two things. */
bool spelling_check(const Table *table, size_t column, Error *error);

/* The rows last until the scratch that was taken for them is given back. */
Rows table_rows(const Table *table, size_t part, Scratch *scratch);

/* A row's cells as they were typed. */
bool table_record(const Table *table, RowId row, Record *record, Error *error);

/* Says that a row will be wanted soon. */
void table_prefetch(const Table *table, RowId row);

/* Appends one cell as it was typed; nothing if the file can no longer be read. */
void table_cell(const Table *table, RowId row, size_t column, Buffer *cell);

size_t table_line(const Table *table, RowId row);

/* Finds a column by name, or fails with the nearest name. */
bool table_column(const Table *table, const char *name, size_t *column, Error *error);

/* Sets an error such as `runs.csv:14: column "temp": "12O" is not a number`. */
void table_blame(const Table *table, RowId row, size_t column, Error *error, const char *format,
                 ...) PRINTF_LIKE(5);
#define FAIL_AT(...) (table_blame(__VA_ARGS__), false)

/* The same, as a warning. */
void table_warn(const Table *table, RowId row, size_t column, const char *fault);

/* For qsort and bsearch, on anything that starts with a RowId. */
int compare_row_ids(const void *a, const void *b);

/* For the parser and for messages about rows that could not be parsed. */
static inline RowId row_id(uint64_t offset, size_t length)
{
    return offset << ROW_LENGTH_BITS | length;
}

static inline uint64_t row_offset(RowId row)
{
    return row >> ROW_LENGTH_BITS;
}

static inline size_t row_length(RowId row)
{
    return row & LONGEST_ROW;
}

/* The rest are the steps of table_open, by their files. */

/* dialect.c: all but the decimal mark, which only the whole file shows. */
bool dialect_detect(Table *table, Names expected, Error *error);

/* parse.c: cuts the rows below the header into parts that end where records do. */
bool parse_cut_parts(Table *table, Error *error);

/* parse.c: frees the values and spellings. */
void parse_release(Table *table);

/* totals.c: fails if one of the last rows is called a total or a mean, and its numbers are that. */
bool totals_check(const Table *table, Error *error);

#endif
