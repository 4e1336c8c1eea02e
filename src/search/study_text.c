/* From a study's points and codes back to what the user typed. */
#include <stdlib.h>

#include "search/study.h"

bool study_read_cells(const Study *study, uint64_t id, Cells *cells, Error *error)
{
    if (!study->space)
        return table_record(study->candidate_table, id, &cells->record, error);
    if (!cells->texts) {
        cells->count = study->candidate_names.count;
        cells->texts = allocate(cells->count, sizeof(Buffer));
    }
    space_source_cells(study->space_source, id, cells->texts);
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

static RowId first_with_label(const Study *study, Value class)
{
    RowId first = NO_ROW;
    for (const Sample *sample = study->samples.items;
         sample < study->samples.items + study->samples.count; sample++)
        if (value_equal(sample->results[0], class))
            first = MIN(first, sample->row);
    return first;
}

size_t study_class_names(const Study *study, const ModelList *models, Buffer names[MOST_CLASSES])
{
    const Goal *goal = &study->goals.items[0];
    const OneVsRest *one_vs_rest = &models->one_vs_rest;
    if (goal->aim == AIM_CONTOUR) {
        buffer_add(&names[0], text_of("below"));
        buffer_add(&names[1], text_of("above"));
        return 2;
    }
    for (size_t i = 0; i < one_vs_rest->count; i++)
        table_cell(study->sample_table, first_with_label(study, one_vs_rest->labels[i]),
                   goal->column, &names[i]);
    return one_vs_rest->count;
}
