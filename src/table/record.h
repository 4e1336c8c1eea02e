/* CSV records, read and written. Only this module knows how cells are quoted, through libcsv. */
#ifndef BGO_TABLE_RECORD_H
#define BGO_TABLE_RECORD_H

#include <csv.h>

#include "base/buffer.h"

typedef enum {
    RECORD_COMPLETE,
    RECORD_UNTERMINATED, /* the text ends before the line does */
    RECORD_OPEN_QUOTE,
    RECORD_TEXT_AFTER_QUOTE,
    RECORD_NUL
} RecordEnd;

/* One record's cells, and the means to scan another. Starts as {0}. */
typedef struct {
    size_t count;  /* of cells */
    size_t length; /* without the line break; after a fault, into the line where its cell began */
    Buffer bytes, raw;
    size_t *ends, capacity;
    struct csv_parser parser;
    bool ready;
} Record;

/* Is given each cell without its quotes, outer spaces, or the apostrophe that guards a formula. */
typedef void CellVisitor(void *context, size_t column, Text cell);

/* Scans the first record of the text, which a line break or a NUL must follow, and does not keep
 * its cells. `visit` may be NULL. */
RecordEnd record_scan(Record *record, Text text, char separator, CellVisitor *visit, void *context);

/* The same, keeping the cells. */
RecordEnd record_split(Record *record, Text text, char separator);

/* Adds a cell to a record that no file has. */
void record_add(Record *record, Text cell);

/* NUL-terminated, and empty past the last cell. */
Text record_cell(const Record *record, size_t column);

/* The number of cells up to the last that holds anything. */
size_t record_width(const Record *record);

void record_release(Record *record);

/* Appends one cell, quoted if need be. Text stays text in a spreadsheet. */
void row_add(Buffer *row, char separator, Text cell);

/* Replaces one cell in the same way, lengthening the row if need be. The others keep their bytes.
 */
void row_put(Buffer *row, char separator, size_t column, Text cell);

/* LF, CRLF and CR each count once. The byte after the text must be readable. */
size_t count_line_breaks(Text text);

#endif
