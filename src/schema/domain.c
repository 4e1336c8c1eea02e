#include "schema/domain.h"

#include <stdlib.h>
#include <strings.h>

static const double farthest_coordinate = 1e9;

Descriptors *descriptors_new(const char *source, size_t count, size_t width)
{
    Descriptors *descriptors = allocate(1, sizeof *descriptors);
    *descriptors = (Descriptors){.source = text_copy(text_of(source)),
                                 .width = width,
                                 .coordinates = allocate(count * width, sizeof(double))};
    return descriptors;
}

static void descriptors_free(Descriptors *descriptors)
{
    if (!descriptors)
        return;
    free(descriptors->source);
    dictionary_release(&descriptors->labels);
    free(descriptors->coordinates);
    free(descriptors);
}

const double *descriptors_find(const Descriptors *descriptors, Value label)
{
    const Label *found = dictionary_find(&descriptors->labels, label_code(label));
    return found ? descriptors->coordinates +
                       (size_t)(found - descriptors->labels.entries) * descriptors->width
                 : NULL;
}

void domain_add(Domain *domain, const char *name, Feature feature)
{
    domain->features =
        reserve(domain->features, &domain->capacity, domain->count + 1, sizeof feature);
    feature.name = text_copy(text_of(name));
    domain->features[domain->count++] = feature;
}

static int compare_features(const void *a, const void *b)
{
    const char *left = ((const Feature *)a)->name;
    const char *right = ((const Feature *)b)->name;
    const int folded = strcasecmp(left, right);
    return folded ? folded : strcmp(left, right);
}

/* Evenly spread values have their mean in the middle of their range. */
bool suits_log_scale(double low, double high, double mean, double mean_log2)
{
    static const double two_decades = 100 * (1 - 1e-9);
    if (low <= 0 || high < two_decades * low)
        return false;
    const double plain = (mean - low) / (high - low);
    const double logged = (mean_log2 - log2(low)) / (log2(high) - log2(low));
    return fabs(logged - 0.5) < fabs(plain - 0.5) - 0.002;
}

double input_warp_for(double mean_share)
{
    const double log_odds = log((1 - mean_share) / mean_share);
    /* Whole steps keep a few more rows, or rounding, from changing it. */
    const double steps = fmin(floor(3 * (fabs(log_odds) - 0.9) + 0.5), 5);
    return steps > 0 ? copysign(expm1(steps), log_odds) : 0;
}

/* Maps [0, 1] to itself by a shifted logarithm, and goes on straight beyond the stretched end. */
static double warped(double input_warp, double x)
{
    if (input_warp < 0)
        return 1 - warped(-input_warp, 1 - x);
    return (x > 0 ? log1p(input_warp * x) : input_warp * x) / log1p(input_warp);
}

static double unwarped(double input_warp, double coordinate)
{
    if (input_warp < 0)
        return 1 - unwarped(-input_warp, 1 - coordinate);
    const double scaled = coordinate * log1p(input_warp);
    return (scaled > 0 ? expm1(scaled) : scaled) / input_warp;
}

static double on_scale(const Feature *feature, double number)
{
    return feature->scale == SCALE_LOG ? log(number) : number;
}

static bool set_scaling(Feature *feature, Error *error)
{
    feature->origin = on_scale(feature, feature->low);
    const double span = on_scale(feature, feature->high) - feature->origin;
    feature->stretch = span > 0 ? 1 / span : 1 / fmax(fabs(feature->origin), 1);
    return isnormal(feature->stretch) ||
           FAIL(error, STATUS_DATA,
                "column \"%s\" runs from %g to %g, which is beyond arithmetic; change its units",
                feature->name, feature->low, feature->high);
}

bool domain_finish(Domain *domain, Error *error)
{
    if (domain->count > MOST_FEATURES)
        return FAIL(error, STATUS_DATA,
                    "%zu features are more than the limit of %d; choose some with --features",
                    domain->count, MOST_FEATURES);
    if (domain->count > 1)
        qsort(domain->features, domain->count, sizeof(Feature), compare_features);
    size_t capacity = 0;
    for (size_t i = 0; i < domain->count; i++) {
        Feature *feature = &domain->features[i];
        feature->axis = domain->axes.count;
        domain->axes.count += 1 + (feature->descriptors ? feature->descriptors->width : 0);
        domain->axes.items = domain->axis_storage =
            reserve(domain->axis_storage, &capacity, domain->axes.count, sizeof(Axis));
        domain->axis_storage[feature->axis] =
            (Axis){.categorical = feature->scale == SCALE_CATEGORY, .labels = feature->labels};
        for (size_t axis = feature->axis + 1; axis < domain->axes.count; axis++)
            domain->axis_storage[axis] = (Axis){.derived = true};
        if (feature->scale != SCALE_CATEGORY && !set_scaling(feature, error))
            return false;
    }
    return true;
}

void domain_release(Domain *domain)
{
    for (size_t i = 0; i < domain->count; i++) {
        free(domain->features[i].name);
        descriptors_free(domain->features[i].descriptors);
    }
    free(domain->features);
    free(domain->axis_storage);
    *domain = (Domain){0};
}

size_t *domain_bind(const Domain *domain, const Table *table, Error *error)
{
    size_t *columns = allocate(domain->count, sizeof *columns);
    bool ok = true;
    for (size_t i = 0; ok && i < domain->count; i++) {
        const char *name = domain->features[i].name;
        ok = table_column(table, name, &columns[i], error);
        /* Sorting has put names that differ only in case side by side. */
        if (ok && i && columns[i] == columns[i - 1])
            ok = FAIL(error, STATUS_DATA, "%s: needs both a column \"%s\" and a column \"%s\"",
                      table->name, domain->features[i - 1].name, name);
    }
    if (ok)
        return columns;
    free(columns);
    return NULL;
}

/* An empty label has no descriptors, so they are inactive. */
static void describe(const Descriptors *descriptors, Value label, double *coordinates)
{
    const double *found = descriptors_find(descriptors, label);
    for (size_t k = 0; k < descriptors->width; k++)
        coordinates[k] = found ? found[k] : (double)NAN;
}

void domain_encode(const Domain *domain, const size_t *columns, const Value *row, double *point)
{
    for (size_t i = 0; i < domain->count; i++) {
        const Feature *feature = &domain->features[i];
        const Value value = row[columns ? columns[i] : i];
        point[feature->axis] =
            feature->scale == SCALE_CATEGORY
                ? label_code(value)
                : (on_scale(feature, value) - feature->origin) * feature->stretch;
        if (feature->input_warp != 0)
            point[feature->axis] = warped(feature->input_warp, point[feature->axis]);
        if (feature->descriptors)
            describe(feature->descriptors, value, point + feature->axis + 1);
    }
}

bool domain_encode_any(const Domain *domain, const size_t *columns, const Value *row, double *point)
{
    domain_encode(domain, columns, row, point);
    bool covered = true;
    for (size_t i = 0; i < domain->count; i++) {
        double *coordinate = &point[domain->features[i].axis];
        if (domain->features[i].scale == SCALE_CATEGORY || isnan(*coordinate))
            continue;
        covered &= fabs(*coordinate - 0.5) <= 0.5 + coordinate_tolerance;
        *coordinate = clamp(*coordinate, -farthest_coordinate, farthest_coordinate);
    }
    return covered;
}

double feature_decode(const Feature *feature, double coordinate)
{
    const double number =
        feature->origin +
        (feature->input_warp != 0 ? unwarped(feature->input_warp, coordinate) : coordinate) /
            feature->stretch;
    return feature->scale == SCALE_LOG ? exp(number) : number;
}
