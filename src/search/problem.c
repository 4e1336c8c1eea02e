#include "search/problem.h"

#include <stdlib.h>

#include "search/space_source.h"

/* What a problem points into. */
typedef struct {
    Problem problem;
    SheetPool sheet_pool;
    SpaceSource *space_source;
    size_t *axes; /* those of `same`, and then those of `fixed` */
    double *fixed;
} Storage;

static bool find_same(const Study *study, Names same, Storage *storage, Error *error)
{
    for (size_t i = 0; i < same.count; i++) {
        size_t place = 0;
        if (!table_column(study->sample_table, same.items[i], &place, error))
            return false;
        const Column *column = schema_column_at(&study->schema, SAMPLES, place);
        if (column->role != ROLE_SETTING)
            return FAIL(error, STATUS_USAGE, "--same: \"%s\" is not a feature that varies",
                        same.items[i]);
        if (column_is_feature(column))
            storage->axes[storage->problem.same.count++] = column->axis;
    }
    return true;
}

static Restriction find_fixed(const Study *study, size_t *axes, double *point)
{
    size_t count = 0;
    for (size_t i = 0; i < study->schema.feature_count; i++) {
        const Column *feature = &study->schema.columns[i];
        Value value = 0;
        if (!study_fixes(study, feature, &value))
            continue;
        column_encode(feature, value, point);
        for (size_t k = 0; k <= (feature->descriptors ? feature->descriptors->width : 0); k++)
            axes[count++] = feature->axis + k;
    }
    return (Restriction){axes, count, count ? point : NULL};
}

Problem *problem_open(Study *study, Names same, uint64_t seed, Error *error)
{
    const Schema *schema = &study->schema;
    Storage *storage = allocate(1, sizeof *storage);
    Problem *problem = &storage->problem;
    storage->axes = allocate(same.count + schema->axes.count, sizeof(size_t));
    storage->fixed = allocate(schema->axes.count, sizeof(double));
    *problem = (Problem){.goals = &study->goals,
                         .samples = &study->samples,
                         .nominal = &study->nominal,
                         .same = {storage->axes, 0, NULL},
                         .fixed = find_fixed(study, storage->axes + same.count, storage->fixed)};
    if (study->space) {
        storage->space_source =
            space_source_open(schema, &study->samples, seed, &study->stock, error);
        problem->pool = storage->space_source ? space_source_pool(storage->space_source) : NULL;
    } else {
        storage->sheet_pool = sheet_pool(&study->candidate_sheet, schema, &study->where);
        problem->pool = &storage->sheet_pool.base;
    }
    if (problem->pool && find_same(study, same, storage, error))
        return problem;
    problem_free(problem);
    return NULL;
}

void problem_free(Problem *problem)
{
    Storage *storage = (Storage *)problem;
    if (!storage)
        return;
    space_source_free(storage->space_source);
    free(storage->axes);
    free(storage->fixed);
    free(storage);
}

Coverage problem_coverage(const Problem *problem, Scratch *scratch)
{
    Coverage coverage = {0};
    const Pool *pool = problem->pool;
    const size_t total = problem->samples->count + problem->nominal->count;
    PointSet *tried = point_set_new(pool->axes, total);
    SampleState *states = allocate(total, sizeof *states);
    for (size_t i = 0; i < total; i++) {
        const Samples *samples = i < problem->samples->count ? problem->samples : problem->nominal;
        const size_t index = samples == problem->samples ? i : i - problem->samples->count;
        states[point_set_count(tried)] = samples->items[index].state;
        point_set_add(tried, samples_point(samples, index));
    }
    const size_t depth = scratch->depth;
    for (size_t index = 0; index < pool->part_count; index++) {
        const PoolPart part = pool->read(pool, index, scratch);
        coverage.candidates += part.count;
        for (size_t i = 0; i < part.count; i++) {
            const size_t found = point_set_find(tried, part.points + i * pool->axes.count);
            if (found != NOT_FOUND)
                coverage.states[states[found]]++;
        }
        scratch->depth = depth;
    }
    point_set_free(tried);
    free(states);
    return coverage;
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
    const OneVsRest *classifier = &models->one_vs_rest;
    if (goal->aim == AIM_CONTOUR) {
        buffer_add(&names[0], text_of("below"));
        buffer_add(&names[1], text_of("above"));
        return 2;
    }
    for (size_t i = 0; i < classifier->count; i++)
        table_cell(study->sample_table, first_with_label(study, classifier->labels[i]),
                   goal->column, &names[i]);
    return classifier->count;
}
