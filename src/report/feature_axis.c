#include "report/feature_axis.h"

#include <stdlib.h>

enum { MOST_READ = 100 };

typedef struct {
    double weight;
    const Label *entry;
} Claim;

static bool add_suggested(FeatureAxis *feature_axis, const Study *study, const Ranking *rows,
                          Error *error)
{
    const size_t column = names_find(study->candidate_names, feature_axis->feature->name);
    Cells cells = {0};
    bool ok = true;
    for (size_t i = 0; ok && column != NOT_FOUND && i < MIN(rows->count, MOST_READ); i++) {
        ok = study_read_cells(study, rows->entries[i].id, &cells, error);
        const Text text = cells_at(&cells, column);
        Value value = study->space ? choice_value(text) : value_of(text);
        if (label_code(value) != ranking_point(rows, i)[feature_axis->feature->axis])
            number_parse(text, MARK_COMMA, &value);
        dictionary_add(&feature_axis->dictionary, value, text);
    }
    cells_release(&cells);
    dictionary_settle(&feature_axis->dictionary);
    return ok;
}

static void add_claim(const FeatureAxis *feature_axis, const double *point, double weight,
                      Claim *claims)
{
    const Label *entry =
        dictionary_find(&feature_axis->dictionary, point[feature_axis->feature->axis]);
    if (entry)
        claims[entry - feature_axis->dictionary.entries].weight -= weight;
}

static int compare_by_text(const void *a, const void *b)
{
    const Label *left = ((const Claim *)a)->entry;
    const Label *right = ((const Claim *)b)->entry;
    return isnan(left->value) != isnan(right->value) ? (isnan(left->value) ? 1 : -1)
           : isnan(left->value)                      ? strverscmp(left->text, right->text)
                                                     : compare_doubles(&left->value, &right->value);
}

static int compare_by_weight(const void *a, const void *b)
{
    const int order = compare_doubles(a, b);
    return order ? order : compare_by_text(a, b);
}

static void choose_labels(FeatureAxis *feature_axis, const Samples *samples, const Ranking *rows)
{
    const size_t count = feature_axis->dictionary.count;
    Claim *claims = allocate(count, sizeof *claims);
    for (size_t i = 0; i < count; i++)
        claims[i].entry = &feature_axis->dictionary.entries[i];
    for (size_t i = 0; i < samples->count; i++)
        add_claim(feature_axis, samples_point(samples, i), 1, claims);
    for (size_t i = 0; i < MIN(rows->count, MOST_LABELS_SHOWN / 2); i++)
        add_claim(feature_axis, ranking_point(rows, i), MOST_SAMPLES, claims);
    const size_t shown = MIN(count, MOST_LABELS_SHOWN);
    qsort(claims, count, sizeof *claims, compare_by_weight);
    qsort(claims, shown, sizeof *claims, compare_by_text);
    for (size_t i = 0; i < shown; i++) {
        feature_axis->shown[i] = claims[i].entry;
        feature_axis->names[i] = *claims[i].entry->text ? claims[i].entry->text : "(empty)";
    }
    feature_axis->plot_axis.labels = (Names){feature_axis->names, shown};
    free(claims);
}

static void find_switches(FeatureAxis *feature_axis, const Samples *samples)
{
    const size_t width = feature_axis->width = samples->axes.count;
    bool seen[MOST_LABELS_SHOWN] = {false};
    feature_axis->switches_off = allocate(MOST_LABELS_SHOWN * width, sizeof(bool));
    for (size_t i = 0; i < samples->count; i++) {
        const double *point = samples_point(samples, i);
        const double position = feature_axis_position(feature_axis, point);
        if (isnan(position))
            continue;
        const size_t label = (size_t)position;
        bool *off = feature_axis->switches_off + label * width;
        for (size_t axis = 0; axis < width; axis++)
            off[axis] = (off[axis] || !seen[label]) && isnan(point[axis]) &&
                        !samples->axes.items[axis].derived;
        seen[label] = true;
    }
}

bool feature_axis_open(FeatureAxis *feature_axis, const Study *study, size_t feature,
                       const Ranking *suggestions, const Runtime *runtime, Error *error)
{
    const Column *own = &study->schema.columns[feature];
    *feature_axis = (FeatureAxis){
        .feature = own,
        .plot_axis = {own->name, own->low, own->high, .log = own->scale == SCALE_LOG}};
    if (own->scale != SCALE_CATEGORY) {
        feature_axis->plot_axis = plot_axis_padded(feature_axis->plot_axis, 0);
        return true;
    }
    const size_t column = names_find(study->sample_table->columns, own->name);
    if ((column != NOT_FOUND && !dictionary_read(&feature_axis->dictionary, &study->sample_sheet,
                                                 column, runtime, error)) ||
        !add_suggested(feature_axis, study, suggestions, error))
        return false;
    choose_labels(feature_axis, &study->samples, suggestions);
    find_switches(feature_axis, &study->samples);
    return true;
}

void feature_axis_release(FeatureAxis *feature_axis)
{
    dictionary_release(&feature_axis->dictionary);
    free(feature_axis->switches_off);
}

double feature_axis_position(const FeatureAxis *feature_axis, const double *point)
{
    const double coordinate = point[feature_axis->feature->axis];
    if (feature_axis->feature->scale != SCALE_CATEGORY)
        return column_number(feature_axis->feature, coordinate);
    for (size_t i = 0; i < feature_axis->plot_axis.labels.count; i++)
        if (feature_axis->shown[i]->code == coordinate)
            return (double)i;
    return NAN;
}

double feature_axis_scattered(const FeatureAxis *feature_axis, const double *point, uint64_t seed)
{
    const double shift = hash_uniform(hash_add(feature_axis->feature->axis, seed)) - 0.5;
    return feature_axis_position(feature_axis, point) +
           (feature_axis->plot_axis.labels.count ? 0.5 * shift : 0);
}

void feature_axis_turn(const FeatureAxis *feature_axis, double position, double *point)
{
    const Value value = feature_axis->plot_axis.labels.count
                            ? feature_axis->shown[(size_t)position]->value
                            : position;
    column_encode(feature_axis->feature, value, point);
    for (size_t axis = 0; feature_axis->plot_axis.labels.count && axis < feature_axis->width;
         axis++)
        if (feature_axis->switches_off[(size_t)position * feature_axis->width + axis])
            point[axis] = NAN;
}

size_t feature_axis_sweep(const FeatureAxis *feature_axis, size_t most, double *positions)
{
    const size_t labels = feature_axis->plot_axis.labels.count;
    const size_t count = labels ? labels : most;
    for (size_t i = 0; i < count; i++)
        positions[i] =
            labels ? (double)i
                   : plot_axis_value(&feature_axis->plot_axis, (double)i / (double)(most - 1));
    return count;
}

void feature_axis_describe(const FeatureAxis *feature_axis, const double *point, Buffer *text)
{
    const Column *feature = feature_axis->feature;
    const double coordinate = point[feature->axis];
    const Label *entry = dictionary_find(&feature_axis->dictionary, coordinate);
    const double decoded = column_number(feature, coordinate);
    /* Decoding turns 0 into 1e-17. */
    const bool is_zero = feature->scale == SCALE_LINEAR && fabs(decoded * feature->stretch) < 1e-12;
    const Numeral numeral =
        number_format(is_zero ? 0 : decoded, number_digits(decoded, feature->high - feature->low));
    const char *value = feature->scale != SCALE_CATEGORY ? numeral.text : entry ? entry->text : "";
    buffer_format(text, "%s\u00A0=\u00A0%s", feature->name, *value ? value : "(empty)");
}
