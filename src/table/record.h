/* CSV records: where each ends, and its cells. This is the one user of libcsv's parser. */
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

/* Finds the end of the first record in text that is followed by a NUL. `length` leaves out the
 * line break or, for a fault, is where the fault begins. libcsv reports no positions, and either
 * rejects `4" wafer` or lets `"a"b` swallow the rows after it. */
RecordEnd record_measure(Text text, char separator, size_t *length);

/* LF, CRLF and CR each count once. The byte after the text must be readable. */
size_t count_line_breaks(Text text);

/* Whether a spreadsheet would run the text as a formula. */
bool looks_like_formula(Text text);

/* Is given each cell without its quotes, outer spaces, or the apostrophe that guards a formula. */
typedef void CellVisitor(void *context, size_t column, Text cell);

/* One record's cells, and the means to split another. Starts as {0}. */
typedef struct {
    size_t count;
    Buffer bytes, raw;
    size_t *ends, capacity;
    struct csv_parser parser;
    bool ready;
} Record;

/* Visits a measured record's cells without keeping them, and returns how many there were. */
size_t record_visit(Record *record, Text text, char separator, CellVisitor *visit, void *context);

void record_split(Record *record, Text text, char separator);

/* NUL-terminated, and empty past the last cell. */
Text record_cell(const Record *record, size_t column);

/* The number of cells up to the last that holds anything. */
size_t record_width(const Record *record);

void record_release(Record *record);

#endif
