/* The rows of sums and averages that people put at the foot of a sheet. */
#include "table/table.h"

enum { ROWS_SEEN = 10 };

typedef struct {
    double sum, count, low, high;
} Tally;

/* The first cell that is a word such as "Total:", or NOT_FOUND. */
static size_t find_caption(const Record *record)
{
    static const char *const captions[] = {
        "total", "totals", "grand total", "sum",     "mean",  "average",  "avg",
        "summe", "gesamt", "mittelwert",  "moyenne", "media", "promedio", "totale"};
    for (size_t column = 0; column < record->count; column++) {
        Text cell = record_cell(record, column);
        cell.length -= cell.length && strchr(":.", cell.bytes[cell.length - 1]);
        if (text_is_among(cell, NAMES_OF(captions)))
            return column;
    }
    return NOT_FOUND;
}

static void tally_row(Tally *tallies, const Value *row, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        const Tally old = tallies[column];
        if (!isnan(row[column]))
            tallies[column] = (Tally){old.sum + row[column], old.count + 1,
                                      fmin(old.low, row[column]), fmax(old.high, row[column])};
    }
}

/* Every number must be the sum or the mean of those above, give or take rounding, or a formula
 * that has not kept up with the last row. */
static bool sums_up(const Tally *tallies, const Value *row, size_t columns)
{
    bool any = false;
    for (size_t column = 0; column < columns; column++) {
        const Tally *above = &tallies[column];
        const double number = row[column];
        if (isnan(number) || above->count < 2)
            continue;
        const double spread = above->high - above->low;
        const bool is_sum = fabs(number - above->sum) <= 0.2 * fabs(above->sum);
        if (!is_sum &&
            fabs(number - above->sum / above->count) > 0.03 * spread + 1e-9 * fabs(number))
            return false;
        any |= spread > 0;
    }
    return any;
}

/* "mean" can be a label too, as of a pooling layer; then rows above have it as well. */
static bool check_captioned(const Table *table, RowId id, const Value *row, size_t caption,
                            Error *error)
{
    Scratch *scratch = table->runtime->scratch;
    const size_t columns = table->columns.count;
    Tally *tallies = scratch_take(scratch, columns, sizeof *tallies);
    for (size_t column = 0; column < columns; column++)
        tallies[column] = (Tally){.low = HUGE_VAL, .high = -HUGE_VAL};
    for (size_t part = 0; part < table->part_count; part++) {
        const size_t depth = scratch->depth;
        const Rows rows = table_rows(table, part, scratch);
        for (size_t i = 0; i < rows.count && rows.ids[i] < id; i++) {
            if (value_equal(rows_at(&rows, i)[caption], row[caption]))
                return true;
            tally_row(tallies, rows_at(&rows, i), columns);
        }
        scratch->depth = depth;
    }
    return !sums_up(tallies, row, columns) ||
           FAIL_AT(table, id, caption, error,
                   "marks a row that sums up those above; delete it and any like it");
}

bool totals_check(const Table *table, Error *error)
{
    Scratch *scratch = table->runtime->scratch;
    const size_t depth = scratch->depth;
    Record record = {0};
    size_t seen = 0;
    bool ok = true;
    for (size_t part = table->part_count; ok && seen < ROWS_SEEN && part-- > 0;) {
        const Rows rows = table_rows(table, part, scratch);
        const size_t rows_depth = scratch->depth;
        for (size_t i = rows.count; ok && seen < ROWS_SEEN && i-- > 0; seen++) {
            ok = table_record(table, rows.ids[i], &record, error);
            const size_t caption = find_caption(&record);
            if (ok && caption < table->columns.count)
                ok = check_captioned(table, rows.ids[i], rows_at(&rows, i), caption, error);
            scratch->depth = rows_depth;
        }
        scratch->depth = depth;
    }
    record_release(&record);
    return ok;
}
