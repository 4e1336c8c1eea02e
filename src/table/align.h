/* Lines up tab-separated rows for a terminal. Columns widen as rows stream through. */
#ifndef BGO_TABLE_ALIGN_H
#define BGO_TABLE_ALIGN_H

#include "base/buffer.h"

typedef struct {
    size_t width;
    size_t words; /* cells that are not numbers; the header is one */
} AlignedColumn;

/* Starts as {0}. */
typedef struct {
    AlignedColumn *columns;
    size_t count, capacity;
} Alignment;

/* Makes room for these rows, each of which ends with a newline. */
void alignment_widen(Alignment *alignment, Text rows);

/* Makes room for the rows that `from` has room for, and empties it. */
void alignment_absorb(Alignment *alignment, Alignment *from);

/* Numbers go to the right and words to the left. The result replaces what is in `aligned`. */
void alignment_apply(const Alignment *alignment, Text rows, Buffer *aligned);

void alignment_release(Alignment *alignment);

#endif
