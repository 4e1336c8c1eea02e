#include "table/align.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

enum { GUTTER = 2 };

static Text first_cell(Text rows)
{
    return (Text){rows.bytes, strcspn(rows.bytes, "\t\n")};
}

static bool ends_row(Text cell)
{
    return cell.bytes[cell.length] == '\n';
}

void alignment_widen(Alignment *alignment, Text rows)
{
    for (size_t index = 0; rows.length;) {
        const Text cell = first_cell(rows);
        if (index == alignment->count) {
            alignment->columns = reserve(alignment->columns, &alignment->capacity,
                                         ++alignment->count, sizeof(AlignedColumn));
            alignment->columns[index] = (AlignedColumn){0};
        }
        AlignedColumn *column = &alignment->columns[index];
        double number = 0;
        const size_t width = text_width(cell);
        column->width = MAX(column->width, width);
        column->words += width && number_parse(cell, MARK_UNKNOWN, &number) == SPELLING_NONE;
        index = ends_row(cell) ? 0 : index + 1;
        rows = text_after(rows, cell.length + 1);
    }
}

Text alignment_apply(Alignment *alignment, Text rows)
{
    Buffer *aligned = &alignment->aligned;
    aligned->length = 0;
    size_t owed = 0; /* spaces wait for something to follow them, so that no line ends in any */
    for (size_t index = 0; rows.length;) {
        const Text cell = first_cell(rows);
        const AlignedColumn *column = &alignment->columns[index];
        const size_t slack = column->width - text_width(cell);
        const size_t before = column->words > 1 ? 0 : slack;
        owed += before;
        if (cell.length) {
            memset(buffer_extend(aligned, owed), ' ', owed);
            buffer_add(aligned, cell);
            owed = 0;
        }
        owed += slack - before + GUTTER;
        index++;
        if (ends_row(cell)) {
            buffer_add_byte(aligned, '\n');
            index = owed = 0;
        }
        rows = text_after(rows, cell.length + 1);
    }
    return buffer_text(aligned);
}

void alignment_release(Alignment *alignment)
{
    free(alignment->columns);
    buffer_release(&alignment->aligned);
}
