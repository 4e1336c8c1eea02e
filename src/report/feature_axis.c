/* A feature as the axis of a chart. */
#include <stdlib.h>

#include "report/report.h"

typedef struct {
    double weight;
    const Label *entry;
} LabelCount;

static void add_suggested(FeatureAxis *axis, const Study *study, const Ranking *rows,
                          const Record *cells, size_t count)
{
    const size_t column = names_find(study->candidate_names, axis->feature->name);
    for (size_t i = 0; column != NOT_FOUND && i < count; i++) {
        const Text text = record_cell(&cells[i], column);
        Value value = study->space ? parameter_read(space_parameter(study->space, column), text)
                                   : value_of(text);
        if (!study->space && study->candidate_table->readings[column] == READ_TUPLES &&
            is_tuple(text))
            value = value_of_word(text);
        if (label_code(value) != ranking_point(rows, i)[axis->feature->axis])
            number_parse(text, MARK_COMMA, &value);
        dictionary_add(&axis->dictionary, value, text);
    }
    dictionary_settle(&axis->dictionary);
}

static void count_label(const FeatureAxis *axis, const double *point, double weight,
                        LabelCount *counts)
{
    const Label *entry = dictionary_find(&axis->dictionary, point[axis->feature->axis]);
    if (entry)
        counts[entry - axis->dictionary.entries].weight -= weight;
}

static int compare_by_text(const void *a, const void *b)
{
    const Label *left = ((const LabelCount *)a)->entry;
    const Label *right = ((const LabelCount *)b)->entry;
    if (isnan(left->value) != isnan(right->value))
        return isnan(left->value) ? 1 : -1;
    return isnan(left->value) ? strverscmp(left->text, right->text)
                              : compare_doubles(&left->value, &right->value);
}

static int compare_by_weight(const void *a, const void *b)
{
    const int order = compare_doubles(a, b);
    return order ? order : compare_by_text(a, b);
}

static void choose_labels(FeatureAxis *axis, const Samples *samples, const Ranking *rows)
{
    const size_t count = axis->dictionary.count;
    LabelCount *counts = allocate(count, sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[i].entry = &axis->dictionary.entries[i];
    for (size_t i = 0; i < samples->count; i++)
        count_label(axis, samples_point(samples, i), 1, counts);
    for (size_t i = 0; i < MIN(rows->count, MOST_LABELS_SHOWN / 2); i++)
        count_label(axis, ranking_point(rows, i), MOST_SAMPLES, counts);
    const size_t shown = MIN(count, MOST_LABELS_SHOWN);
    qsort(counts, count, sizeof *counts, compare_by_weight);
    qsort(counts, shown, sizeof *counts, compare_by_text);
    for (size_t i = 0; i < shown; i++) {
        axis->shown[i] = counts[i].entry;
        axis->names[i] = *counts[i].entry->text ? counts[i].entry->text : "(empty)";
    }
    axis->plot.labels = (Names){axis->names, shown};
    free(counts);
}

static void find_inactive(FeatureAxis *axis, const Samples *samples)
{
    const size_t width = axis->width = samples->axes.count;
    bool seen[MOST_LABELS_SHOWN] = {false};
    axis->inactive = allocate(MOST_LABELS_SHOWN * width, sizeof(bool));
    for (size_t i = 0; i < samples->count; i++) {
        const double *point = samples_point(samples, i);
        const double position = feature_axis_position(axis, point);
        if (isnan(position))
            continue;
        const size_t label = (size_t)position;
        bool *off = axis->inactive + label * width;
        for (size_t k = 0; k < width; k++)
            off[k] = (off[k] || !seen[label]) && isnan(point[k]) && !samples->axes.items[k].derived;
        seen[label] = true;
    }
}

void feature_axis_open(FeatureAxis *axis, const Study *study, size_t feature,
                       const Ranking *suggestions, const Record *cells, size_t count)
{
    const Column *own = &study->schema.columns[feature];
    *axis = (FeatureAxis){.feature = own,
                          .plot = {own->name, own->low, own->high, .log = own->scale == SCALE_LOG}};
    if (own->scale != SCALE_CATEGORY) {
        axis->plot = plot_axis_padded(axis->plot, 0);
        return;
    }
    dictionary_read(&axis->dictionary, &study->sample_sheet, own->in[SAMPLES]);
    add_suggested(axis, study, suggestions, cells, count);
    choose_labels(axis, &study->samples, suggestions);
    find_inactive(axis, &study->samples);
}

void feature_axis_release(FeatureAxis *axis)
{
    dictionary_release(&axis->dictionary);
    free(axis->inactive);
}

double feature_axis_position(const FeatureAxis *axis, const double *point)
{
    const double coordinate = point[axis->feature->axis];
    if (axis->feature->scale != SCALE_CATEGORY)
        return column_number(axis->feature, coordinate);
    for (size_t i = 0; i < axis->plot.labels.count; i++)
        if (axis->shown[i]->code == coordinate)
            return (double)i;
    return NAN;
}

double feature_axis_jittered(const FeatureAxis *axis, const double *point, uint64_t seed)
{
    const double shift = hash_uniform(hash_add(axis->feature->axis, seed)) - 0.5;
    return feature_axis_position(axis, point) + (axis->plot.labels.count ? 0.5 * shift : 0);
}

Sweep feature_axis_sweep(const FeatureAxis *axis, size_t count, double reach)
{
    const size_t labels = axis->plot.labels.count;
    Sweep sweep = {axis, labels ? 2 * labels : count, labels ? 2 : count};
    for (size_t i = 0; i < sweep.count; i++)
        sweep.nodes[i] = labels ? floor((double)i / 2) + (i % 2 ? reach : -reach)
                                : plot_axis_value(&axis->plot, (double)i / (double)(count - 1));
    return sweep;
}

void sweep_set(const Sweep *sweep, size_t node, double *point)
{
    const FeatureAxis *axis = sweep->axis;
    const bool labelled = axis->plot.labels.count;
    const size_t label = node / 2;
    column_encode(axis->feature, labelled ? axis->shown[label]->value : sweep->nodes[node], point);
    for (size_t k = 0; labelled && k < axis->width; k++)
        if (axis->inactive[label * axis->width + k])
            point[k] = NAN;
}

void feature_axis_describe(const FeatureAxis *axis, const double *point, Buffer *text)
{
    const Column *feature = axis->feature;
    const double coordinate = point[feature->axis];
    const Label *entry = dictionary_find(&axis->dictionary, coordinate);
    const char *label = entry && *entry->text ? entry->text : "(empty)";
    const double decoded = column_number(feature, coordinate);
    /* Decoding turns 0 into 1e-17. */
    const bool is_zero = feature->scale == SCALE_LINEAR && fabs(decoded * feature->stretch) < 1e-12;
    const Numeral numeral =
        number_format(is_zero ? 0 : decoded, number_digits(decoded, feature->high - feature->low));
    const bool is_number = feature->scale != SCALE_CATEGORY && *numeral.text;
    buffer_format(text, "%s\u00A0=\u00A0%s", feature->name, is_number ? numeral.text : label);
}
