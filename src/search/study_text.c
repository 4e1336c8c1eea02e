/* From a study's points and codes back to what the user typed. */
#include <stdlib.h>

#include "search/study.h"

bool study_read_cells(const Study *study, uint64_t id, const double *point, Cells *cells,
                      Error *error)
{
    if (!study->space)
        return table_record(study->candidate_table, id, &cells->record, error);
    if (!cells->texts) {
        cells->count = study->candidate_width;
        cells->texts = allocate(cells->count, sizeof(Buffer));
    }
    space_source_cells(study->space, id, point, cells->texts);
    return true;
}

Text cells_at(const Cells *cells, size_t column)
{
    return cells->texts ? buffer_text(&cells->texts[column]) : record_cell(&cells->record, column);
}

void cells_release(Cells *cells)
{
    record_release(&cells->record);
    for (size_t i = 0; i < cells->count; i++)
        buffer_release(&cells->texts[i]);
    free(cells->texts);
    *cells = (Cells){0};
}

void study_class_name(const Study *study, Value class, Buffer *name)
{
    const Goal *goal = &study->goals.items[0];
    if (goal->aim == AIM_CONTOUR) {
        buffer_add(name, text_of(class == 0 ? "below" : "above"));
        return;
    }
    RowId first = NO_ROW;
    for (const Sample *sample = study->samples.items;
         sample < study->samples.items + study->samples.count; sample++) {
        if (value_equal(sample->results[0], class)) {
            first = MIN(first, sample->row);
        }
    }
    table_cell(study->sample_table, first, goal->column, name);
}
