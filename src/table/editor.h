/* Changes some cells of a table and adds rows, leaving every other byte of its file as it was. */
#ifndef BGO_TABLE_EDITOR_H
#define BGO_TABLE_EDITOR_H

#include "table/table.h"

typedef struct {
    RowId row; /* a new row's lies beyond the file's end */
    Buffer text;
} Change;

typedef struct {
    const char *path, *encoding;
    Table *table; /* as it was when opened */
    Buffer text, header;
    Buffer encoded; /* the text as it is in the file, if that has an encoding */
    size_t width;   /* the number of cells in a new row */
    Change *changes;
    size_t count;
} Editor;

/* The caller holds the file's lock. Fails also if the file could not be written back unchanged.
 * Close it also after a failure. */
bool editor_open(Editor *editor, const char *path, const TableSettings *settings, Names expected,
                 const Runtime *runtime, Error *error);
void editor_close(Editor *editor);

/* Each gives a row to be changed with row_put; it lasts until the next call of either. A row of
 * the table may be asked for once. */
Buffer *editor_row(Editor *editor, RowId row);
Buffer *editor_add_row(Editor *editor);

/* Returns the index of a new column. Rows that are not changed stay short of it. */
size_t editor_add_column(Editor *editor, const char *name);

/* Makes all the changes or none, once. Rows that another program has appended since the file was
 * opened are kept, but any other change to it is a failure. */
bool editor_save(Editor *editor, Error *error);

/* Fills a file that is missing or empty, and gives its size. The encoding may be NULL. */
bool editor_create(const char *path, Text text, const char *encoding, size_t *size, Error *error);

#endif
