#include <stdlib.h>

#include "cli/findings.h"
#include "space/added.h"

enum { ROWS_PER_PIECE = 512, ADDED = 7 };

typedef struct {
    RowId id;
    size_t row; /* of the dataset */
} Placed;

typedef struct {
    const Findings *findings;
    const Placed *rows;
} Residuals;

static int compare_placed(const void *a, const void *b)
{
    return ((const Placed *)a)->id < ((const Placed *)b)->id ? -1 : 1;
}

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
        const int digits = number_digits(prediction.mean, prediction.std);
        ok = table_record(table, placed.id, &record, worker->error);
        pen_count(pen, table_line(table, placed.id));
        for (size_t column = 0; column < table->width; column++)
            pen_text(pen, record_cell(&record, column));
        pen_number(pen, prediction.mean, digits);
        pen_number(pen, prediction.std, USUAL_DIGITS);
        pen_number(pen, prediction.low, digits);
        pen_number(pen, prediction.high, digits);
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
    /* A residual gives the result away, so it must never read back as a feature. */
    static const char *const added[ADDED] = {"bgo_line", "mean",         "std",        "low",
                                             "high",     "bgo_residual", "bgo_suspect"};
    const Table *table = findings->study->sample_table;
    const size_t count = findings->assessment->validation.count;
    Placed *rows = allocate(count, sizeof *rows);
    for (size_t row = 0; row < count; row++)
        rows[row] = (Placed){fitted_sample(&findings->assessment->fitted, row)->row, row};
    qsort(rows, count, sizeof *rows, compare_placed);

    const char **header = allocate(table->width + ADDED, sizeof *header);
    char *names[ADDED];
    for (size_t column = 0; column < table->width; column++)
        header[1 + column] = record_cell(&table->header, column).bytes;
    for (size_t i = 0; i < ADDED; i++)
        header[i ? table->width + i : 0] = names[i] =
            added_name(added[i], table->columns, table->columns);
    Residuals residuals = {findings, rows};
    const bool ok = source_check_unchanged(table->source, error) &&
                    write_rows(destination, (Names){header, table->width + ADDED},
                               round_up(count, ROWS_PER_PIECE) / ROWS_PER_PIECE, write_piece,
                               &residuals, runtime, error);
    for (size_t i = 0; i < ADDED; i++)
        free(names[i]);
    free(header);
    free(rows);
    return ok;
}
