#include "space/sheet.h"

#include <stdlib.h>

#include "table/spelling.h"

static const Survey no_survey = {.low = HUGE_VAL,
                                 .high = -HUGE_VAL,
                                 .first_word = NO_ROW,
                                 .first_blank = NO_ROW,
                                 .first_not_positive = NO_ROW};

typedef struct {
    const Sheet *sheet;
    Survey *surveys; /* for each thread, for each column */
    size_t *rows;    /* for each thread */
} Job;

/* Within 0.008, from the number's exponent and a parabola in its fraction. */
static double rough_log2(double positive)
{
    const uint64_t bits = bits_of(positive);
    const double fraction = double_of(bits << 12 >> 12 | bits_of(1)) - 1;
    return (double)((int)(bits >> 52) - 1023) + fraction * (1.3466 - 0.3466 * fraction);
}

static bool is_whole(double number)
{
    return fabs(number) >= 0x1p52 || (double)(int64_t)number == number;
}

static void survey_add(Survey *survey, Value value, RowId id)
{
    if (isnan(value)) {
        RowId *first = value_is_blank(value) ? &survey->first_blank : &survey->first_word;
        *first = MIN(*first, id);
        survey->words += !value_is_blank(value);
        return;
    }
    survey->numbers++;
    survey->fractions += !is_whole(value);
    survey->low = MIN(survey->low, value);
    survey->high = MAX(survey->high, value);
    survey->sum += value;
    survey->log2_sum += rough_log2(value);
    if (survey->first_not_positive == NO_ROW && value <= 0)
        survey->first_not_positive = id;
}

Survey survey_merge(Survey a, Survey b)
{
    return (Survey){.numbers = a.numbers + b.numbers,
                    .words = a.words + b.words,
                    .fractions = a.fractions + b.fractions,
                    .low = MIN(a.low, b.low),
                    .high = MAX(a.high, b.high),
                    .sum = a.sum + b.sum,
                    .log2_sum = a.log2_sum + b.log2_sum,
                    .first_word = MIN(a.first_word, b.first_word),
                    .first_blank = MIN(a.first_blank, b.first_blank),
                    .first_not_positive = MIN(a.first_not_positive, b.first_not_positive)};
}

static bool survey_part(void *context, size_t part, const Worker *worker)
{
    const Job *job = context;
    Rows rows;
    if (!table_rows(job->sheet->table, part, worker->scratch, &rows, worker->error))
        return false;
    size_t *chosen = scratch_take(worker->scratch, rows.count, sizeof *chosen);
    size_t count = 0;
    for (size_t row = 0; row < rows.count; row++)
        if (sheet_has(job->sheet, rows_at(&rows, row)))
            chosen[count++] = row;
    job->rows[worker->index] += count;
    for (size_t column = 0; column < rows.stride; column++) {
        Survey survey = no_survey;
        for (size_t i = 0; i < count; i++)
            survey_add(&survey, rows_at(&rows, chosen[i])[column], rows.ids[chosen[i]]);
        Survey *total = &job->surveys[worker->index * rows.stride + column];
        *total = survey_merge(*total, survey);
    }
    return true;
}

bool sheet_survey(Sheet *sheet, const Runtime *runtime, Error *error)
{
    const size_t columns = sheet->table->columns.count;
    Job job = {sheet, allocate(runtime->threads * columns, sizeof(Survey)),
               allocate(runtime->threads, sizeof(size_t))};
    for (size_t i = 0; i < runtime->threads * columns; i++)
        job.surveys[i] = no_survey;
    const bool ok =
        run_tasks(runtime, "surveying", sheet->table->part_count, survey_part, &job, error);
    sheet->row_count = job.rows[0];
    for (size_t thread = 1; thread < runtime->threads; thread++) {
        sheet->row_count += job.rows[thread];
        for (size_t column = 0; column < columns; column++)
            job.surveys[column] =
                survey_merge(job.surveys[column], job.surveys[thread * columns + column]);
    }
    sheet->surveys = job.surveys;
    free(job.rows);
    return ok;
}

void sheet_release(Sheet *sheet)
{
    free(sheet->surveys);
    sheet->surveys = NULL;
}

bool sheet_visit(const Sheet *sheet, RowVisitor *visit, void *context, const Runtime *runtime,
                 Error *error)
{
    const size_t depth = runtime->scratch->depth;
    bool ok = true;
    for (size_t part = 0; ok && part < sheet->table->part_count; part++) {
        Rows rows;
        ok = table_rows(sheet->table, part, runtime->scratch, &rows, error);
        for (size_t row = 0; ok && row < rows.count; row++)
            if (sheet_has(sheet, rows_at(&rows, row)))
                ok = visit(context, rows.ids[row], rows_at(&rows, row), error);
        runtime->scratch->depth = depth;
    }
    return ok;
}

bool survey_varies(const Survey *survey)
{
    return survey->high - survey->low > 4e-15 * fmax(fabs(survey->low), fabs(survey->high));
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

bool sheet_check_numbers(const Sheet *sheet, size_t column, const char *advice, Error *error)
{
    const Survey *survey = &sheet->surveys[column];
    if (survey->words)
        return FAIL_AT(sheet->table, survey->first_word, column, error, "is not a number; %s%s",
                       survey->numbers && lacks_numbers(sheet->table, survey->first_word)
                           ? "delete the row if it holds units, names or a note; otherwise "
                           : "",
                       advice);
    return spelling_check(sheet->table, column, error) &&
           spelling_check_percent(sheet->table, column, sheet->table, column, survey->high, error);
}
