/* Samples that no candidate is like. */
#include "data/point_set.h"
#include "data/samples.h"

static Value setting_of(const Column *feature, const Value *sample)
{
    return column_nominal(feature, sample[feature->in[SAMPLES]]);
}

static bool is_beyond(const Column *feature, Value value)
{
    const GroupCounts *offered = &feature->values[CANDIDATES];
    const size_t levels = feature->level_count;
    return offered->count && !offered->abandoned && group_counts_lacks(offered, value) &&
           !(levels && value >= feature->levels[0] && value <= feature->levels[levels - 1]);
}

/* Returns how many combinations of the other features the candidates offer with every one of their
 * values of this feature, and counts in `tried` those that the samples have with each value. */
static size_t count_crossed(const Samples *samples, const Schema *schema, const Column *feature,
                            GroupCounts *tried)
{
    const size_t values = group_counts_distinct(&feature->values[CANDIDATES]);
    size_t *places = allocate(schema->feature_count, sizeof *places);
    Places others = {places, 0};
    FOR_EACH_FEATURE (other, schema)
        if (other != feature)
            places[others.count++] = other->in[CANDIDATES];
    GroupCounts combinations = {0};
    group_rows(schema->sheets[CANDIDATES], &(Grouping){&combinations, others}, 1);
    size_t crossed = 0;
    FOR_EACH_GROUP (group, &combinations)
        crossed += group->rows >= values;

    Value *cells = allocate(table_headings(schema->tables[CANDIDATES]).count, sizeof *cells);
    PointSet *seen = point_set_new(samples->axes, samples->count);
    size_t index = 0;
    FOR_EACH_ROW (row, schema->sheets[SAMPLES]) {
        FOR_EACH_FEATURE (column, schema)
            cells[column->in[CANDIDATES]] = setting_of(column, row.cells);
        const Group *group = group_counts_find_row(&combinations, others, cells);
        if (point_set_add(seen, samples_point(samples, index++)) && group && group->rows >= values)
            group_counts_add(tried, cells[feature->in[CANDIDATES]]);
    }
    point_set_free(seen);
    group_counts_release(&combinations);
    free(cells);
    free(places);
    return crossed;
}

static void exclude_by(Samples *samples, const Schema *schema, const Column *feature)
{
    const bool fixed = feature->values[CANDIDATES].count == 1;
    GroupCounts tried = {0};
    size_t crossed = NOT_FOUND;
    size_t index = 0;
    FOR_EACH_ROW (row, schema->sheets[SAMPLES]) {
        Sample *sample = &samples->items[index++];
        const Value value = setting_of(feature, row.cells);
        if (!is_beyond(feature, value))
            continue;
        if (!fixed && crossed == NOT_FOUND)
            crossed = count_crossed(samples, schema, feature, &tried);
        const Group *group = group_counts_find(&tried, value);
        sample->excluded |= fixed || (group ? group->rows : 0) < crossed;
    }
    group_counts_release(&tried);
}

void unlike_exclude(Samples *samples, const Schema *schema)
{
    FOR_EACH_FEATURE (feature, schema)
        exclude_by(samples, schema, feature);
}
