/* Rows out, as CSV, TSV, JSON or an aligned table, formatted on all cores and written in order. */
#ifndef BGO_TABLE_WRITER_H
#define BGO_TABLE_WRITER_H

#include "table/table.h"

typedef enum { FORMAT_CSV, FORMAT_TSV, FORMAT_JSON, FORMAT_TABLE } Format;

typedef struct {
    const char *path; /* NULL for standard output */
    Format format;
    char separator; /* of CSV; a comma if 0 */
    DecimalMark mark;
    bool bom;
} Destination;

/* Takes the cells of a run of rows. */
typedef struct Pen Pen;

/* Writes the header. After any failure the error is set, and nothing more is written. */
Pen *pen_open(Destination to, Names header, const Runtime *runtime, Error *error);

/* Sends on the rows so far, which are this share of them all. Returns whether all is well. */
bool pen_flush(Pen *pen, double share);

/* The same for the last rows. A file is replaced only now, and only if nothing has failed. */
bool pen_close(Pen *pen);

/* Text as it was typed. It stays text in a spreadsheet, and is a JSON number if it is a number. */
void pen_text(Pen *pen, Text text);

/* As %.*g, with the destination's decimal mark. NaN is an empty cell. */
void pen_number(Pen *pen, double number, int digits);

/* A number that has been formatted with a point. */
void pen_numeral(Pen *pen, Text numeral);

/* Text from a space or a command line, in which any number has a point and no comma. */
void pen_plain(Pen *pen, Text text);

/* Text from a table's column, in which a cell such as 64,32 may be a label. */
void pen_cell(Pen *pen, const Table *table, size_t column, Text text);

/* A row's cells, but for one column or NOT_FOUND. Not for a PieceWriter. */
void pen_row(Pen *pen, const Table *table, RowId row, size_t skipped);

void pen_count(Pen *pen, uint64_t count);
void pen_end_row(Pen *pen);

/* Writes the rows of one piece, or sets `worker->error` and returns false. */
typedef bool PieceWriter(void *job, size_t piece, Pen *pen, const Worker *worker);

/* Opens, writes pieces 0 to count - 1 on all threads, and closes. */
bool write_rows(Destination to, Names header, size_t count, PieceWriter *write, void *job,
                const Runtime *runtime, Error *error);

/* With a table's separator, decimal mark and BOM, so that the output opens where it did. `second`
 * may be another file that shows the mark. */
Destination destination_like(Destination destination, const Table *table, const Dialect *second);

#endif
