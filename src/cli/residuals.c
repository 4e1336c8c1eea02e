#include <stdlib.h>

#include "cli/findings.h"
#include "schema/naming.h"

enum { ROWS_PER_PIECE = 512 };

/* A sample, and its row in each outcome's dataset plus one; 0 where it was not validated. */
typedef struct {
    RowId id;
    size_t rows[MOST_OUTCOMES];
} Placed;

typedef struct {
    const Findings *findings;
    const Placed *samples;
    size_t count;
} Residuals;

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

static bool write_piece(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    const Residuals *residuals = job;
    const Table *table = residuals->findings->study->sample_table;
    const size_t end = MIN((piece + 1) * ROWS_PER_PIECE, residuals->count);
    Record record = {0};
    bool ok = true;
    for (size_t i = piece * ROWS_PER_PIECE; ok && i < end; i++) {
        const Placed *placed = &residuals->samples[i];
        ok = table_record(table, placed->id, &record, worker->error);
        pen_count(pen, table_line(table, placed->id));
        for (size_t column = 0; column < table->width; column++)
            pen_cell(pen, table, column, record_cell(&record, column));
        for (size_t k = 0; k < residuals->findings->study->goals.count; k++)
            pen_residual(pen, &residuals->findings[k].assessment, placed->rows[k]);
        pen_end_row(pen);
    }
    record_release(&record);
    return ok;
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

bool write_residuals(const Destination *destination, Findings *findings, Error *error)
{
    const Study *study = findings->study;
    Placed *samples = allocate(study->samples.count, sizeof *samples);
    for (size_t k = 0; k < study->goals.count; k++) {
        const Assessment *assessment = &findings[k].assessment;
        for (size_t row = 0; row < assessment->validation.count; row++) {
            Placed *placed = &samples[assessment->fitted->samples[row]];
            placed->id = assessment->fitted->ids[row];
            placed->rows[k] = row + 1;
        }
    }
    Residuals residuals = {findings, samples, 0};
    for (size_t i = 0; i < study->samples.count; i++)
        if (samples[i].id)
            samples[residuals.count++] = samples[i];
    qsort(samples, residuals.count, sizeof *samples, compare_row_ids);
    NameList header = name_residuals(study);
    const bool ok =
        source_check_unchanged(study->sample_table->source, error) &&
        write_rows(destination, names_of(&header), divide_up(residuals.count, ROWS_PER_PIECE),
                   write_piece, &residuals, study->sample_table->runtime, error);
    name_list_release(&header);
    free(samples);
    return ok;
}
