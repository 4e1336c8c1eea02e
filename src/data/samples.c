#include "data/samples.h"

#include <stdlib.h>

#include "schema/validate.h"

enum { MOST_WARNINGS = 10 };

typedef struct {
    uint64_t hash;
    const Sample *sample;
} SortKey;

void samples_add(Samples *samples, const Sample *sample, const double *point)
{
    const size_t point_size = samples->axes.count * sizeof *point;
    if (samples->count == samples->capacity) {
        samples->items =
            reserve(samples->items, &samples->capacity, samples->count + 1, sizeof *sample);
        samples->points = reallocate(samples->points, samples->capacity, point_size);
    }
    samples->items[samples->count] = *sample;
    memcpy(samples->points + samples->count++ * samples->axes.count, point, point_size);
}

/* With `labelled`, the first outcome is a label. */
static bool read_results(const RowCursor *row, bool labelled, Sample *sample, size_t *not_finite,
                         Error *error)
{
    const Sheet *sheet = row->sheet;
    bool measured = false;
    bool failed = false;
    for (size_t outcome = 0; outcome < sheet->outcome_count; outcome++) {
        const size_t column = sheet->outcomes[outcome];
        const ValueKind kind = value_kind(row->cells[column]);
        const bool is_label = labelled && outcome == 0 && kind == VALUE_TEXT;
        const bool is_result = kind == VALUE_NUMBER || is_label;
        if (kind == VALUE_TEXT && !is_label)
            return FAIL_AT(sheet->table, sample->row, column, error,
                           "is not a result; write a number, \"failed\" or \"running\"");
        if (kind == VALUE_NOT_FINITE && ++*not_finite <= MOST_WARNINGS)
            table_warn(sheet->table, sample->row, column, "counts as a failed experiment");
        sample->results[outcome] = is_result ? row->cells[column] : value_empty();
        measured |= is_result;
        failed |= !is_result && (kind == VALUE_FAILED || kind == VALUE_NOT_FINITE);
    }
    sample->state = failed ? SAMPLE_FAILED : measured ? SAMPLE_MEASURED : SAMPLE_RUNNING;
    return true;
}

/* The parts of a mixture need add up only as well as they can be weighed. */
static bool is_in_space(const Space *space, const Value *row)
{
    for (size_t i = 0; i < space->count; i++)
        if (space_is_active(space, i, row) && !parameter_admits(space_parameter(space, i), row[i]))
            return false;
    for (size_t i = 0; i < space->constraints.count; i++) {
        const Constraint *constraint = &space->constraints.items[i];
        double sum = 0;
        if (is_mixture(constraint) ? mixture_is_missed(constraint, row, &sum)
                                   : constraint->test && !constraint_holds(constraint, row))
            return false;
    }
    return true;
}

static bool read_noise(const RowCursor *row, size_t column, Sample *sample, Error *error)
{
    if (column == NOT_FOUND || value_is_blank(sample->results[0]))
        return true;
    const Value noise = row->cells[column];
    /* A spreadsheet gives 0 as the standard deviation of a single run. */
    sample->noise = noise > 0 ? noise : (double)NAN;
    return noise >= 0 || value_is_blank(noise) ||
           FAIL_AT(row->sheet->table, row->id, column, error,
                   "is not a standard deviation; write a positive number, or leave the cell empty");
}

/* Beside one other label, as in passed or failed, "failed" is what the user wants mapped. */
static void label_failures(Samples *samples)
{
    Value only = value_empty();
    for (size_t i = 0; i < samples->count; i++) {
        const Value label = samples->items[i].results[0];
        if (!value_is_blank(label) && !value_is_blank(only) && !value_equal(label, only))
            return;
        only = value_is_blank(label) ? only : label;
    }
    for (Sample *sample = samples->items; sample < samples->items + samples->count; sample++) {
        if (sample->state == SAMPLE_FAILED && value_is_blank(sample->results[0])) {
            sample->state = SAMPLE_MEASURED;
            sample->results[0] = value_of_word(text_of("failed"));
        }
    }
}

bool samples_read(Samples *samples, const Schema *schema, const Filter *where, size_t noise_column,
                  Error *error)
{
    const Sheet *sheet = schema->sheets[SAMPLES];
    if (sheet->row_count > MOST_SAMPLES)
        return FAIL(
            error, STATUS_DATA,
            "%s: %zu samples are more than the limit of %d; keep the best and a random part",
            sheet->table->name, sheet->row_count, MOST_SAMPLES);
    const Space *space = schema->space;
    const bool labelled =
        schema_column_at(schema, SAMPLES, sheet->outcomes[0])->declared & DECLARED_CATEGORY;
    /* Beside a file of candidates, a row beyond the scales is no setting to be had. */
    const bool listed = !space && schema->tables[CANDIDATES] != sheet->table;
    Value *space_row = allocate(space ? space->count : 0, sizeof *space_row);
    double *point = allocate(schema->axes.count, sizeof *point);
    size_t not_finite = 0;
    bool ok = true;
    FOR_EACH_ROW (row, sheet) {
        Sample sample = {.row = row.id, .noise = NAN};
        ok = read_results(&row, labelled, &sample, &not_finite, error) &&
             read_noise(&row, noise_column, &sample, error);
        if (!ok)
            break;
        if (space)
            schema_space_row(schema, row.cells, space_row);
        sample.excluded =
            space ? !is_in_space(space, space_row) : filter_test(where, row.cells) == TRUTH_FALSE;
        sample.excluded |= !schema_encode_any(schema, SAMPLES, row.cells, point) && listed;
        samples_add(samples, &sample, point);
    }
    if (ok && labelled && samples->count)
        label_failures(samples);
    if (ok && not_finite > MOST_WARNINGS)
        runtime_warn(sheet->table->runtime,
                     "%s: %zu more results are NaN or infinite, and count as failed",
                     sheet->table->name, not_finite - MOST_WARNINGS);
    free(space_row);
    free(point);
    return ok;
}

static int compare_keys(const void *a, const void *b)
{
    const SortKey *left = a;
    const SortKey *right = b;
    if (left->hash != right->hash)
        return left->hash < right->hash ? -1 : 1;
    for (size_t outcome = 0; outcome < MOST_OUTCOMES; outcome++) {
        const uint64_t first = bits_of(left->sample->results[outcome]);
        const uint64_t second = bits_of(right->sample->results[outcome]);
        if (first != second)
            return first < second ? -1 : 1;
    }
    if (left->sample->state != right->sample->state)
        return left->sample->state < right->sample->state ? -1 : 1;
    return compare_doubles(&left->sample->noise, &right->sample->noise);
}

void samples_sort(Samples *samples)
{
    SortKey *keys = allocate(samples->count, sizeof *keys);
    for (size_t i = 0; i < samples->count; i++)
        keys[i] =
            (SortKey){point_hash(samples->axes, samples_point(samples, i)), &samples->items[i]};
    qsort(keys, samples->count, sizeof *keys, compare_keys);
    Samples sorted = {.axes = samples->axes};
    for (size_t i = 0; i < samples->count; i++)
        samples_add(&sorted, keys[i].sample,
                    samples_point(samples, (size_t)(keys[i].sample - samples->items)));
    free(keys);
    samples_release(samples);
    *samples = sorted;
}

size_t samples_count_in(const Samples *samples, SampleState state)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += samples->items[i].state == state;
    return count;
}

size_t samples_count_results(const Samples *samples, size_t outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += !value_is_blank(samples->items[i].results[outcome]);
    return count;
}

void samples_release(Samples *samples)
{
    free(samples->items);
    free(samples->points);
    *samples = (Samples){.axes = samples->axes};
}
