#include "space/domain.h"

#include <stdlib.h>
#include <strings.h>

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
    domain->axis_storage = reallocate(domain->axis_storage, domain->count, sizeof(Axis));
    domain->axes = (Axes){domain->axis_storage, domain->count};
    for (size_t i = 0; i < domain->count; i++) {
        Feature *feature = &domain->features[i];
        feature->axis = i;
        domain->axis_storage[i] = (Axis){feature->scale == SCALE_CATEGORY, feature->labels};
        if (feature->scale != SCALE_CATEGORY && !set_scaling(feature, error))
            return false;
    }
    return true;
}

void domain_release(Domain *domain)
{
    for (size_t i = 0; i < domain->count; i++)
        free(domain->features[i].name);
    free(domain->features);
    free(domain->axis_storage);
    *domain = (Domain){0};
}

const Feature *domain_find(const Domain *domain, const char *name)
{
    for (size_t i = 0; i < domain->count; i++)
        if (strcmp(domain->features[i].name, name) == 0)
            return &domain->features[i];
    return NULL;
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

void domain_encode(const Domain *domain, const size_t *columns, const Value *row, double *point)
{
    for (size_t i = 0; i < domain->count; i++) {
        const Feature *feature = &domain->features[i];
        const Value value = row[columns ? columns[i] : i];
        point[feature->axis] =
            feature->scale == SCALE_CATEGORY
                ? label_code(value)
                : (on_scale(feature, value) - feature->origin) * feature->stretch;
    }
}

double feature_decode(const Feature *feature, double coordinate)
{
    const double number = feature->origin + coordinate / feature->stretch;
    return feature->scale == SCALE_LOG ? exp(number) : number;
}
