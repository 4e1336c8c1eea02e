#include <stdlib.h>

#include "cli/findings.h"
#include "cli/predictions.h"
#include "schema/added.h"

enum { ROWS_PER_PIECE = 512 };

typedef struct {
    RowId id;
    size_t row; /* of the dataset */
} Placed;

typedef struct {
    const Findings *findings;
    const Placed *rows;
} Residuals;

static bool write_piece(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    const Residuals *residuals = job;
    const Assessment *assessment = residuals->findings->assessment;
    const Table *table = residuals->findings->study->sample_table;
    const size_t end = MIN((piece + 1) * ROWS_PER_PIECE, assessment->validation.count);
    Record record = {0};
    bool ok = true;
    for (size_t i = piece * ROWS_PER_PIECE; ok && i < end; i++) {
        const Placed placed = residuals->rows[i];
        const Prediction prediction = assessment_prediction(assessment, placed.row);
        ok = table_record(table, placed.id, &record, worker->error);
        pen_count(pen, table_line(table, placed.id));
        pen_prediction(pen, table, &record, prediction);
        pen_number(pen, fitted_result(&assessment->fitted, placed.row) - prediction.mean,
                   USUAL_DIGITS);
        pen_text(pen, text_of(assessment_suspects(assessment, placed.row) ? "yes" : "no"));
        pen_end_row(pen);
    }
    record_release(&record);
    return ok;
}

bool write_residuals(const Destination *destination, const Findings *findings,
                     const Runtime *runtime, Error *error)
{
    const Table *table = findings->study->sample_table;
    const size_t count = findings->assessment->validation.count;
    Placed *rows = allocate(count, sizeof *rows);
    for (size_t row = 0; row < count; row++)
        rows[row] = (Placed){fitted_sample(&findings->assessment->fitted, row)->row, row};
    qsort(rows, count, sizeof *rows, compare_row_ids);

    NameList header = {0};
    name_list_take(&header, added_name("bgo_line", table->columns, table->columns));
    name_predictions(&header, table, table->columns);
    /* A residual gives the result away, so it must never read back as a feature. */
    name_list_take(&header, added_name("bgo_residual", table->columns, table->columns));
    name_list_take(&header, added_name("bgo_suspect", table->columns, table->columns));
    Residuals residuals = {findings, rows};
    const bool ok = source_check_unchanged(table->source, error) &&
                    write_rows(destination, names_of(&header), divide_up(count, ROWS_PER_PIECE),
                               write_piece, &residuals, runtime, error);
    name_list_release(&header);
    free(rows);
    return ok;
}
