/* The candidates that samples stand for although their numbers differ a little: 90.2 as it was read
 * where 90 was set, or 0.33 as a spreadsheet saved a third. */
#include <stdlib.h>

#include "data/samples.h"

/* A sample with a number that has fewer digits than the candidates' numbers. */
typedef struct {
    double key; /* its coordinate on the axis by which these are sorted */
    const Sample *sample;
    size_t matches;                 /* different candidates that could have been rounded to it */
    double *center, *reach, *match; /* points */
} Rounded;

/* How the samples have a feature written, beside the candidates. */
typedef struct {
    double finest; /* the last digit that any candidate has */
    bool levelled; /* most are at or near a level */
    bool rounded;  /* many have fewer digits */
} Habit;

typedef struct {
    Samples *nominal;
    const Samples *samples;
    const Schema *schema;
    Habit *habits; /* for each feature */
    double *point;
    Rounded *rounded;
    size_t count;
} Finder;

static bool is_shorter(double number, double finest)
{
    return finest < 1 && last_digit(number, 10 * finest) > finest * 2 &&
           !is_meant_whole(number, finest);
}

/* By chance, a fifth of all numbers lie near a level, and a tenth end in 0. */
static Habit find_habit(const Schema *schema, const Column *column)
{
    const GroupCounts *offered = &column->values[CANDIDATES];
    const Sheet *samples = schema->sheets[SAMPLES];
    Habit habit = {.finest = 1};
    FOR_EACH_GROUP (group, offered)
        habit.finest = last_digit(group->value, habit.finest);
    size_t near = 0;
    size_t shorter = 0;
    FOR_EACH_ROW (row, samples) {
        const Value value = row.cells[column->in[SAMPLES]];
        near += isnan(value) || group_counts_find(offered, column_nominal(column, value));
        shorter += is_shorter(value, habit.finest);
    }
    habit.levelled = column->level_count && 2 * near > samples->row_count;
    habit.rounded = !schema->space && 3 * shorter > samples->row_count;
    return habit;
}

/* Moves each number of a sample to its level, or else says how far rounding may have moved it. */
static void place_sample(Finder *finder, size_t sample, const Value *row)
{
    const size_t width = finder->schema->axes.count;
    double *center =
        memcpy(finder->point, samples_point(finder->samples, sample), width * sizeof *center);
    double *reach = memset(center + width, 0, width * sizeof *reach);
    bool moved = false;
    bool rounded = false;
    for (size_t i = 0; i < finder->schema->feature_count; i++) {
        const Column *column = &finder->schema->columns[i];
        const Value value = row[column->in[SAMPLES]];
        if (column->scale == SCALE_CATEGORY || isnan(value))
            continue;
        const Value level = finder->habits[i].levelled ? column_nominal(column, value) : value;
        if (level != value)
            center[column->axis] = column_coordinate(column, level);
        moved |= level != value;
        if (level != value || group_counts_find(&column->values[CANDIDATES], value))
            continue;
        const double digit = last_digit(value, 1);
        const bool shorter =
            finder->habits[i].rounded && is_shorter(value, finder->habits[i].finest);
        if (!shorter && !column->values[CANDIDATES].abandoned)
            return; /* it is like no candidate */
        const double step = column_coordinate(column, value - 0.501 * digit) - center[column->axis];
        reach[column->axis] = shorter ? fabs(step) : 0;
        rounded |= shorter;
    }
    if (moved && !rounded)
        samples_add(finder->nominal, &finder->samples->items[sample], center);
    if (!rounded)
        return;
    double *points = duplicate(center, 3 * width, sizeof *points);
    const Rounded found = {
        0, &finder->samples->items[sample], 0, points, points + width, points + 2 * width};
    APPEND(finder->rounded, finder->count, found);
}

/* Counts a candidate that could have been rounded to the sample, unless it repeats the last. */
static void note_match(Axes axes, Rounded *sample, const double *point)
{
    for (size_t axis = 0; axis < axes.count; axis++)
        if (!coordinates_agree(point[axis], sample->center[axis]) &&
            !(fabs(point[axis] - sample->center[axis]) < sample->reach[axis]))
            return;
    sample->matches += !sample->matches || !points_agree(axes, point, sample->match);
    memcpy(sample->match, point, axes.count * sizeof *point);
}

/* A rounded sample stands for a candidate only if no other could have been rounded to it. */
static void match_rounded(Finder *finder)
{
    const Axes axes = finder->schema->axes;
    Rounded *rounded = finder->rounded;
    const Rounded *end = rounded + finder->count;
    size_t axis = 0;
    while (axis + 1 < axes.count && rounded->reach[axis] == 0)
        axis++;
    double reach = 0;
    for (Rounded *sample = rounded; sample < end; sample++) {
        sample->key = fmax(sample->center[axis], -1);
        reach = fmax(reach, sample->reach[axis] + coordinate_tolerance);
    }
    qsort(rounded, finder->count, sizeof *rounded, compare_doubles);
    FOR_EACH_ROW (row, finder->schema->sheets[CANDIDATES]) {
        schema_encode(finder->schema, CANDIDATES, row.cells, finder->point);
        const double key = fmax(finder->point[axis], -1);
        Rounded *sample = rounded;
        for (size_t span = finder->count; span > 1; span -= span / 2)
            sample += sample[span / 2].key < key - reach ? span / 2 : 0;
        for (; sample < end && sample->key <= key + reach; sample++)
            note_match(axes, sample, finder->point);
    }
    for (Rounded *sample = rounded; sample < end; sample++) {
        if (sample->matches == 1)
            samples_add(finder->nominal, sample->sample, sample->match);
        free(sample->center);
    }
    free(rounded);
}

void nominal_find(Samples *nominal, const Samples *samples, const Schema *schema)
{
    Finder finder = {nominal, samples, schema, allocate(schema->feature_count, sizeof(Habit)),
                     allocate(3 * schema->axes.count, sizeof(double))};
    bool any = false;
    for (size_t i = 0; i < schema->feature_count; i++) {
        if (schema->columns[i].scale != SCALE_CATEGORY)
            finder.habits[i] = find_habit(schema, &schema->columns[i]);
        any |= finder.habits[i].levelled || finder.habits[i].rounded;
    }
    size_t sample = 0;
    if (any)
        FOR_EACH_ROW (row, schema->sheets[SAMPLES])
            place_sample(&finder, sample++, row.cells);
    if (finder.count)
        match_rounded(&finder);
    free(finder.habits);
    free(finder.point);
}
