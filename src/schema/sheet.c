#include "schema/sheet.h"

#include "base/vector.h"

const ColumnStats no_stats = {.low = HUGE_VAL,
                              .least = HUGE_VAL,
                              .high = -HUGE_VAL,
                              .first_word = NO_ROW,
                              .first_blank = NO_ROW,
                              .first_not_positive = NO_ROW};

typedef struct {
    const Sheet *sheet;
    ColumnStats *stats; /* for each thread, for each column */
    _Atomic size_t rows;
} Job;

/* Within 0.008, from the number's exponent and a parabola in its fraction. */
INLINE double rough_log2(double positive)
{
    const uint64_t bits = bits_of(positive);
    const double fraction = double_of(bits << 12 >> 12 | bits_of(1)) - 1;
    const double exponent = double_of(bits >> 52 | bits_of(0x1p52)) - (0x1p52 + 1023);
    return exponent + fraction * (1.3466 - 0.3466 * fraction);
}

/* Adding 2^52 rounds a smaller number, and a larger one has no fraction. */
INLINE bool is_whole(double number)
{
    const double size = MIN(fabs(number), 0x1p52);
    return (size + 0x1p52) - 0x1p52 == size;
}

VECTORISED static void sum_numbers(const double *numbers, size_t count, ColumnStats *stats)
{
    double fractions = 0;
    double sum = 0;
    double log2_sum = 0;
    double positives = 0;
#pragma omp simd reduction(+ : fractions, sum, log2_sum, positives)
    for (size_t i = 0; i < count; i++) {
        fractions += is_whole(numbers[i]) ? 0 : 1;
        sum += numbers[i];
        log2_sum += numbers[i] > 0 ? rough_log2(numbers[i]) : 0;
        positives += numbers[i] > 0 ? 1 : 0;
    }
    stats->numbers = count;
    stats->positives = (size_t)positives;
    stats->fractions = (size_t)fractions;
    stats->sum = sum;
    stats->log2_sum = log2_sum;
}

/* `numbers` is room for as many as there are chosen rows. */
static ColumnStats summarise_column(const Rows *rows, const size_t *chosen, size_t count,
                                    size_t column, double *numbers)
{
    ColumnStats stats = no_stats;
    size_t found = 0;
    size_t not_positive = count;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t i = count; i-- > 0;) {
        const Value value = rows_at(rows, chosen[i])[column];
        numbers[found] = value;
        if (!isnan(value)) {
            found++;
            low = MIN(low, value);
            high = MAX(high, value);
            not_positive = value > 0 ? not_positive : i;
        } else if (value_is_blank(value)) {
            stats.first_blank = rows->ids[chosen[i]];
        } else {
            stats.words++;
            stats.first_word = rows->ids[chosen[i]];
        }
    }
    if (not_positive < count)
        stats.first_not_positive = rows->ids[chosen[not_positive]];
    stats.low = low;
    stats.high = high;
    stats.least = low > 0 ? low : HUGE_VAL;
    for (size_t i = 0; low <= 0 && i < found; i++)
        stats.least = MIN(stats.least, numbers[i] > 0 ? numbers[i] : HUGE_VAL);
    sum_numbers(numbers, found, &stats);
    return stats;
}

void column_stats_add(ColumnStats *stats, double number)
{
    ColumnStats one = no_stats;
    one.low = one.high = number;
    one.least = number > 0 ? number : HUGE_VAL;
    sum_numbers(&number, 1, &one);
    *stats = column_stats_merge(*stats, one);
}

ColumnStats column_stats_on_scale(const ColumnStats *stats, bool log)
{
    ColumnStats scaled = *stats;
    if (log) {
        scaled.numbers = stats->positives;
        scaled.low = stats->least;
        scaled.high = stats->positives ? stats->high : -HUGE_VAL;
    }
    return scaled;
}

ColumnStats column_stats_merge(ColumnStats a, ColumnStats b)
{
    return (ColumnStats){.numbers = a.numbers + b.numbers,
                         .words = a.words + b.words,
                         .fractions = a.fractions + b.fractions,
                         .low = MIN(a.low, b.low),
                         .high = MAX(a.high, b.high),
                         .sum = a.sum + b.sum,
                         .positives = a.positives + b.positives,
                         .least = MIN(a.least, b.least),
                         .log2_sum = a.log2_sum + b.log2_sum,
                         .first_word = MIN(a.first_word, b.first_word),
                         .first_blank = MIN(a.first_blank, b.first_blank),
                         .first_not_positive = MIN(a.first_not_positive, b.first_not_positive)};
}

static bool summarise_part(void *context, size_t part, const Worker *worker)
{
    Job *job = context;
    const Rows rows = table_rows(job->sheet->table, part, worker->scratch);
    size_t *chosen = scratch_take(worker->scratch, rows.count, sizeof *chosen);
    size_t count = 0;
    for (size_t row = 0; row < rows.count; row++)
        if (sheet_has(job->sheet, rows_at(&rows, row)))
            chosen[count++] = row;
    job->rows += count;
    double *numbers = scratch_take(worker->scratch, count, sizeof *numbers);
    ColumnStats *totals = job->stats + worker->index * rows.stride;
    for (size_t column = 0; column < rows.stride; column++)
        totals[column] = column_stats_merge(
            totals[column], summarise_column(&rows, chosen, count, column, numbers));
    return true;
}

void sheet_summarise(Sheet *sheet)
{
    const Runtime *runtime = sheet->table->runtime;
    const size_t columns = sheet->table->columns.count;
    Job job = {sheet, allocate(runtime->threads * columns, sizeof(ColumnStats))};
    for (size_t i = 0; i < runtime->threads * columns; i++)
        job.stats[i] = no_stats;
    run_tasks(runtime, "summarising", sheet->table->part_count, summarise_part, &job, NULL);
    for (size_t i = columns; i < runtime->threads * columns; i++)
        job.stats[i % columns] = column_stats_merge(job.stats[i % columns], job.stats[i]);
    free(sheet->stats);
    sheet->stats = job.stats;
    sheet->row_count = job.rows;
}

bool cursor_next(RowCursor *cursor)
{
    const Table *table = cursor->sheet->table;
    do {
        while (cursor->next_row == cursor->rows.count) {
            table->runtime->scratch->depth = cursor->depth;
            if (cursor->next_part == table->part_count)
                return false;
            cursor->rows = table_rows(table, cursor->next_part++, table->runtime->scratch);
            cursor->next_row = 0;
        }
        cursor->id = cursor->rows.ids[cursor->next_row];
        cursor->cells = rows_at(&cursor->rows, cursor->next_row++);
    } while (!sheet_has(cursor->sheet, cursor->cells));
    return true;
}

bool column_stats_varies(const ColumnStats *stats)
{
    return stats->high - stats->low > 4e-15 * fmax(fabs(stats->low), fabs(stats->high));
}

/* As a row of units, or a note below the table, has none. */
static bool lacks_numbers(const Table *table, RowId row)
{
    Record record = {0};
    Error ignored;
    bool lacks = table->columns.count > 1 && table_record(table, row, &record, &ignored);
    for (size_t column = 0; lacks && column < record.count; column++)
        lacks = !is_digit(*record_cell(&record, column).bytes);
    record_release(&record);
    return lacks;
}

bool sheet_check_percent(const Sheet *sheet, size_t column, bool elsewhere, Error *error)
{
    const Spellings *seen = &sheet->table->spellings[column];
    /* Plain numbers above 1 show that the whole column is in percent. */
    return seen->first_fraction == NO_ROW ||
           (seen->first_percent == NO_ROW && (!elsewhere || sheet->stats[column].high > 1)) ||
           FAIL_AT(sheet->table, seen->first_fraction, column, error,
                   "could be a fraction or a percentage, since the column has percent signs "
                   "elsewhere; write it in one way");
}

bool sheet_check_numbers(const Sheet *sheet, size_t column, const char *advice, Error *error)
{
    const ColumnStats *stats = &sheet->stats[column];
    if (stats->words)
        return FAIL_AT(sheet->table, stats->first_word, column, error, "is not a number; %s%s",
                       stats->numbers && lacks_numbers(sheet->table, stats->first_word)
                           ? "delete the row if it holds units, names or a note; otherwise "
                           : "",
                       advice);
    return spelling_check(sheet->table, column, error) &&
           sheet_check_percent(sheet, column, false, error);
}
