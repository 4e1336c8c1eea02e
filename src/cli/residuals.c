#include <stdlib.h>

#include "cli/findings.h"
#include "schema/naming.h"

/* A sample, and its row in each outcome's dataset plus one; 0 where it was not validated. */
typedef struct {
    RowId id;
    size_t rows[MOST_OUTCOMES];
} Placed;

static void pen_residual(Pen *pen, const Assessment *assessment, size_t row)
{
    const Prediction prediction =
        row ? assessment_prediction(assessment, row - 1) : (Prediction){NAN, NAN, NAN, NAN};
    const char *suspect = row && assessment->is_suspect[row - 1] ? "yes" : "no";
    pen_prediction(pen, prediction);
    pen_number(pen, (row ? assessment->fitted->results[row - 1] : 0) - prediction.mean,
               USUAL_DIGITS);
    pen_text(pen, text_of(row ? suspect : ""));
}

static NameList name_residuals(const Study *study)
{
    const Names own = table_headings(study->sample_table);
    NameList header = {0};
    name_list_take(&header, added_name(NULL, "bgo_line", own, own));
    for (size_t i = 0; i < own.count; i++)
        name_list_add(&header, text_of(own.items[i]));
    for (size_t k = 0; k < study->goals.count; k++) {
        const char *target = goals_prefix(&study->goals, k);
        name_prediction(&header, target, own, own);
        /* A residual gives the result away, so it must never read back as a feature. */
        Buffer prefix = {0};
        buffer_format(&prefix, "bgo%s%s", target ? "_" : "", target ? target : "");
        name_list_take(&header, added_name(prefix.bytes, "residual", own, own));
        name_list_take(&header, added_name(prefix.bytes, "suspect", own, own));
        buffer_release(&prefix);
    }
    return header;
}

bool write_residuals(const Destination *destination, const Findings *findings, Error *error)
{
    const Study *study = findings->study;
    const Table *table = study->sample_table;
    if (!source_check_unchanged(table->source, error))
        return false;
    Placed *samples = allocate(study->samples.count, sizeof *samples);
    for (size_t k = 0; k < study->goals.count; k++) {
        const Assessment *assessment = &findings[k].assessment;
        for (size_t row = 0; row < assessment->validation.count; row++) {
            Placed *placed = &samples[assessment->fitted->samples[row]];
            placed->id = assessment->fitted->ids[row];
            placed->rows[k] = row + 1;
        }
    }
    qsort(samples, study->samples.count, sizeof *samples, compare_row_ids);
    NameList header = name_residuals(study);
    Pen *pen = pen_open(*destination, names_of(&header), table->runtime, error);
    for (const Placed *placed = samples; placed < samples + study->samples.count; placed++) {
        if (!placed->id)
            continue;
        pen_count(pen, table_line(table, placed->id));
        pen_row(pen, table, placed->id, NOT_FOUND);
        for (size_t k = 0; k < study->goals.count; k++)
            pen_residual(pen, &findings[k].assessment, placed->rows[k]);
        pen_end_row(pen);
    }
    name_list_release(&header);
    free(samples);
    return pen_close(pen);
}
