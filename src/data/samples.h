/* The experiments so far: where each was, and how it turned out. */
#ifndef BGO_DATA_SAMPLES_H
#define BGO_DATA_SAMPLES_H

#include "data/filter.h"
#include "schema/schema.h"

enum { MOST_SAMPLES = 1000000 };

typedef enum { SAMPLE_MEASURED, SAMPLE_RUNNING, SAMPLE_FAILED } SampleState;

typedef struct {
    SampleState state;
    bool excluded; /* by --where or the space: it trains the model but is no result to beat */
    RowId row;
    double noise; /* the standard deviation of the first outcome; NaN if not known */
    Value results[MOST_OUTCOMES]; /* empty where there is none */
} Sample;

/* Starts as {.axes = axes}. */
typedef struct {
    Axes axes;
    Sample *items;
    double *points;
    size_t count, capacity;
} Samples;

static inline const double *samples_point(const Samples *samples, size_t index)
{
    return samples->points + index * samples->axes.count;
}

void samples_add(Samples *samples, const Sample *sample, const double *point);

/* Adds the schema's samples. The outcomes of their sheet become each sample's results, in the same
 * order. `where` is on the samples' columns, and `noise_column` may be NOT_FOUND. */
bool samples_read(Samples *samples, const Schema *schema, const Filter *where, size_t noise_column,
                  Error *error);

/* Adds a copy of each sample that stands for a candidate with slightly different numbers, at that
 * candidate's point. The samples must still be in the order of their sheet. */
void nominal_find(Samples *nominal, const Samples *samples, const Schema *schema);

/* Excludes samples with a label that no candidate has, or a number beyond theirs, unless that value
 * may have been used up. They must be in their sheet's order, and the candidates in a file apart.
 */
void unlike_exclude(Samples *samples, const Schema *schema);

/* Into an order that looks random and depends on nothing but the samples' settings. */
void samples_sort(Samples *samples);

size_t samples_count_in(const Samples *samples, SampleState state);

/* How many have a result for this outcome. */
size_t samples_count_results(const Samples *samples, size_t outcome);

void samples_release(Samples *samples);

#endif
