#include "data/samples.h"

#include <stdlib.h>

#include "schema/validate.h"

enum { MOST_WARNINGS = 10 };

typedef struct {
    Samples *samples;
    const Sheet *sheet;
    const Schema *schema;
    const SampleColumns *columns;
    Value *space_row;
    double *point;
    size_t not_finite;
} Reader;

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

static void warn_not_finite(Reader *reader, RowId id, size_t column)
{
    if (++reader->not_finite > MOST_WARNINGS)
        return;
    table_warn(reader->sheet->table, id, column, "counts as a failed experiment");
}

static bool read_results(Reader *reader, const Value *row, Sample *sample, Error *error)
{
    const Sheet *sheet = reader->sheet;
    bool measured = false;
    bool failed = false;
    for (size_t outcome = 0; outcome < sheet->outcome_count; outcome++) {
        const size_t column = sheet->outcomes[outcome];
        const ValueKind kind = value_kind(row[column]);
        const bool is_label = reader->columns->labelled && outcome == 0 && kind == VALUE_TEXT;
        const bool is_result = kind == VALUE_NUMBER || is_label;
        if (kind == VALUE_TEXT && !is_label)
            return FAIL_AT(sheet->table, sample->row, column, error,
                           "is not a result; write a number, \"failed\" or \"running\"");
        if (kind == VALUE_NOT_FINITE)
            warn_not_finite(reader, sample->row, column);
        sample->results[outcome] = is_result ? row[column] : value_empty();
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

static bool read_row(Reader *reader, RowId id, const Value *row, Error *error)
{
    const SampleColumns *columns = reader->columns;
    Sample sample = {.row = id, .noise = NAN};
    const Space *space = reader->schema->space;
    if (space)
        schema_space_row(reader->schema, row, reader->space_row);
    sample.excluded = space ? !is_in_space(space, reader->space_row)
                            : filter_test(columns->where, row) == TRUTH_FALSE;
    if (!read_results(reader, row, &sample, error))
        return false;
    if (columns->noise_column != NOT_FOUND && !value_is_blank(sample.results[0])) {
        const Value noise = row[columns->noise_column];
        if (!(noise >= 0) && !value_is_blank(noise))
            return FAIL_AT(
                reader->sheet->table, id, columns->noise_column, error,
                "is not a standard deviation; write a positive number, or leave the cell empty");
        /* A spreadsheet gives 0 as the standard deviation of a single run. */
        sample.noise = noise > 0 ? noise : (double)NAN;
    }
    if (!schema_encode_any(reader->schema, SAMPLES, row, reader->point))
        sample.excluded |= columns->far_is_excluded;
    samples_add(reader->samples, &sample, reader->point);
    return true;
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

bool samples_read(Samples *samples, const Schema *schema, const SampleColumns *columns,
                  Error *error)
{
    const Sheet *sheet = schema->sheets[SAMPLES];
    if (sheet->row_count > MOST_SAMPLES)
        return FAIL(
            error, STATUS_DATA,
            "%s: %zu samples are more than the limit of %d; keep the best and a random part",
            sheet->table->name, sheet->row_count, MOST_SAMPLES);
    Reader reader = {.samples = samples,
                     .sheet = sheet,
                     .schema = schema,
                     .columns = columns,

                     .space_row = allocate(schema->space ? schema->space->count : 0, sizeof(Value)),
                     .point = allocate(schema->axes.count, sizeof(double))};
    bool ok = true;
    FOR_EACH_ROW (row, sheet)
        ok = ok && read_row(&reader, row.id, row.cells, error);
    if (ok && columns->labelled && samples->count)
        label_failures(samples);
    if (ok && reader.not_finite > MOST_WARNINGS)
        runtime_warn(sheet->table->runtime,
                     "%s: %zu more results are NaN or infinite, and count as failed",
                     sheet->table->name, reader.not_finite - MOST_WARNINGS);
    free(reader.space_row);
    free(reader.point);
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
