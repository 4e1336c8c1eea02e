#include "data/nominal.h"

#include <stdlib.h>

/* A number that has moved by more than this share of its range has not merely been rounded. */
static const double largest_rounding = 0.01;

/* A sample with a number that has fewer digits than the candidates' numbers. */
typedef struct {
    double key; /* its coordinate on the axis by which these are sorted */
    size_t sample;
    size_t matches;                 /* different candidates that could have been rounded to it */
    double *center, *reach, *match; /* points */
} Rounded;

typedef struct {
    Samples *nominal;
    const Samples *samples;
    const Schema *schema;
    double *finest; /* for each feature, the last digit that any candidate has */
    size_t *near;   /* and how many samples are at or near a level */
    double *point;
    size_t rows;
    Rounded *rounded;
    size_t count, capacity, key_axis;
    double key_reach;
} Finder;

/* Unless most samples keep to the levels, one that is close to a level is so by chance. */
static bool count_near(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    const Finder *finder = context;
    for (size_t i = 0; i < finder->schema->feature_count; i++) {
        const Column *column = &finder->schema->columns[i];
        const Value value = row[column->in[SAMPLES]];
        finder->near[i] += isnan(value) || (column->level_count &&
                                            group_counts_find(&column->values[CANDIDATES],
                                                              column_nominal(column, value)));
    }
    return true;
}

/* Moves each number of a sample to its level, or else says how far rounding may have moved it. */
static bool place_sample(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    Finder *finder = context;
    const size_t width = finder->schema->axes.count;
    const size_t sample = finder->rows++;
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
        const Value level =
            2 * finder->near[i] > finder->samples->count ? column_nominal(column, value) : value;
        center[column->axis] =
            level == value ? center[column->axis] : column_coordinate(column, level);
        moved |= level != value;
        if (level != value || group_counts_find(&column->values[CANDIDATES], value))
            continue;
        const double digit = last_digit(value);
        const bool shorter =
            digit > 2 * finder->finest[i] && !is_meant_whole(value, finder->finest[i]);
        if (!shorter && !column->values[CANDIDATES].abandoned)
            return true; /* it is like no candidate */
        const double step = column_coordinate(column, value - 0.501 * digit) - center[column->axis];
        reach[column->axis] = shorter ? fmin(fabs(step), largest_rounding) : 0;
        rounded |= shorter;
    }
    if (moved && !rounded)
        samples_add(finder->nominal, &finder->samples->items[sample], center);
    if (!rounded)
        return true;
    double *points = duplicate(center, 3 * width, sizeof *points);
    finder->rounded =
        reserve(finder->rounded, &finder->capacity, finder->count + 1, sizeof(Rounded));
    finder->rounded[finder->count++] =
        (Rounded){0, sample, 0, points, points + width, points + 2 * width};
    return true;
}

static bool is_within(Axes axes, const double *point, const double *center, const double *reach)
{
    for (size_t axis = 0; axis < axes.count; axis++)
        if (!coordinates_agree(point[axis], center[axis]) &&
            !(reach && fabs(point[axis] - center[axis]) < reach[axis]))
            return false;
    return true;
}

static bool match_candidate(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    const Finder *finder = context;
    const Axes axes = finder->schema->axes;
    schema_encode(finder->schema, CANDIDATES, row, finder->point);
    const double key = fmax(finder->point[finder->key_axis], -1);
    size_t first = 0;
    for (size_t span = finder->count; span > 1; span -= span / 2)
        first += finder->rounded[first + span / 2].key < key - finder->key_reach ? span / 2 : 0;
    for (Rounded *sample = finder->rounded + first;
         sample < finder->rounded + finder->count && sample->key <= key + finder->key_reach;
         sample++) {
        if (!is_within(axes, finder->point, sample->center, sample->reach) ||
            (sample->matches && is_within(axes, finder->point, sample->match, NULL)))
            continue;
        sample->matches++;
        memcpy(sample->match, finder->point, axes.count * sizeof(double));
    }
    return true;
}

/* A rounded sample stands for a candidate only if no other could have been rounded to it. */
static bool match_rounded(Finder *finder, const Runtime *runtime, Error *error)
{
    while (finder->key_axis + 1 < finder->schema->axes.count &&
           finder->rounded[0].reach[finder->key_axis] == 0)
        finder->key_axis++;
    for (Rounded *sample = finder->rounded; sample < finder->rounded + finder->count; sample++) {
        sample->key = fmax(sample->center[finder->key_axis], -1);
        finder->key_reach =
            fmax(finder->key_reach, sample->reach[finder->key_axis] + coordinate_tolerance);
    }
    qsort(finder->rounded, finder->count, sizeof(Rounded), compare_doubles);
    const bool ok =
        sheet_visit(finder->schema->sheets[CANDIDATES], match_candidate, finder, runtime, error);
    for (const Rounded *sample = finder->rounded; sample < finder->rounded + finder->count;
         sample++)
        if (sample->matches == 1)
            samples_add(finder->nominal, &finder->samples->items[sample->sample], sample->match);
    return ok;
}

bool nominal_find(Samples *nominal, const Samples *samples, const Schema *schema,
                  const Runtime *runtime, Error *error)
{
    Finder finder = {nominal,
                     samples,
                     schema,
                     allocate(schema->feature_count, sizeof(double)),
                     allocate(schema->feature_count, sizeof(size_t)),
                     allocate(3 * schema->axes.count, sizeof(double))};
    for (size_t i = 0; i < schema->feature_count; i++) {
        const GroupCounts *values = &schema->columns[i].values[CANDIDATES];
        finder.finest[i] = 1;
        for (const Group *group = NULL; !schema->space && (group = group_next(values, group));)
            if (!isnan(group->value))
                finder.finest[i] = fmin(finder.finest[i], last_digit(group->value));
    }
    const bool ok = sheet_visit(schema->sheets[SAMPLES], count_near, &finder, runtime, error) &&
                    sheet_visit(schema->sheets[SAMPLES], place_sample, &finder, runtime, error) &&
                    (!finder.count || match_rounded(&finder, runtime, error));
    for (size_t i = 0; i < finder.count; i++)
        free(finder.rounded[i].center);
    free(finder.rounded);
    free(finder.finest);
    free(finder.near);
    free(finder.point);
    return ok;
}
