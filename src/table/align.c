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

static AlignedColumn *column_at(Alignment *alignment, size_t index)
{
    if (index == alignment->count) {
        alignment->columns = reserve(alignment->columns, &alignment->capacity, ++alignment->count,
                                     sizeof(AlignedColumn));
        alignment->columns[index] = (AlignedColumn){0};
    }
    return &alignment->columns[index];
}

void alignment_widen(Alignment *alignment, Text rows)
{
    for (size_t index = 0; rows.length;) {
        const Text cell = first_cell(rows);
        AlignedColumn *column = column_at(alignment, index);
        double number = 0;
        const size_t width = text_width(cell);
        column->width = MAX(column->width, width);
        column->words += width && number_parse(cell, MARK_UNKNOWN, &number) == SPELLING_NONE;
        index = ends_row(cell) ? 0 : index + 1;
        rows = text_after(rows, cell.length + 1);
    }
}

void alignment_absorb(Alignment *alignment, Alignment *from)
{
    for (size_t index = 0; index < from->count; index++) {
        AlignedColumn *column = column_at(alignment, index);
        column->width = MAX(column->width, from->columns[index].width);
        column->words += from->columns[index].words;
    }
    from->count = 0;
}

void alignment_apply(const Alignment *alignment, Text rows, Buffer *aligned)
{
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
}

void alignment_release(Alignment *alignment)
{
    free(alignment->columns);
}
