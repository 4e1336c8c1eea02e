#include "diagnose/predictor.h"

#include <float.h>
#include <stdlib.h>

#include "table/json.h"

enum { MOST_DESCRIPTOR_AXES = 64 };

/* A string is a word, whatever it looks like. */
static bool read_label(const cJSON *item, Dictionary *dictionary, Value *value)
{
    const char *word = cJSON_GetStringValue(item);
    *value = word ? value_of_word(text_of(word)) : cJSON_GetNumberValue(item) + 0.0;
    if (!word && !isfinite(*value))
        return false;
    dictionary_add(dictionary, *value, text_of(word ? word : number_format_exact(*value).text));
    return true;
}

/* The file may list the labels in any order. */
static bool fill_descriptors(Descriptors *descriptors, const cJSON *object, const cJSON *labels,
                             size_t count, Error *error)
{
    const size_t width = descriptors->width;
    Dictionary *dictionary = &descriptors->labels;
    double *coordinates = allocate(count * width, sizeof *coordinates);
    Value *values = allocate(count, sizeof *values);
    bool ok = json_numbers(object, "coordinates", -1, 2, count * width, coordinates, error);
    size_t row = 0;
    for (const cJSON *item = labels->child; ok && item; item = item->next)
        ok = read_label(item, dictionary, &values[row++]) || json_refuse("labels", error);
    dictionary_settle(dictionary);
    for (row = 0; ok && row < count; row++) {
        const Label *entry = dictionary_find(dictionary, label_code(values[row]));
        memcpy(descriptors->coordinates + (size_t)(entry - dictionary->entries) * width,
               coordinates + row * width, width * sizeof *coordinates);
    }
    free(coordinates);
    free(values);
    return ok;
}

static bool read_descriptors(const cJSON *object, Feature *feature, Error *error)
{
    size_t count = 0;
    size_t cells = 0;
    const char *source = json_text(object, "source", error);
    const cJSON *labels = json_array(object, "labels", &count, error);
    json_array(object, "coordinates", &cells, error);
    if (!source || count == 0 || cells < count || cells / count > MOST_DESCRIPTOR_AXES)
        return json_refuse("descriptors", error);
    feature->descriptors = descriptors_new(source, count, cells / count);
    return fill_descriptors(feature->descriptors, object, labels, count, error);
}

static bool read_feature(const cJSON *object, Domain *domain, Error *error)
{
    static const char *const kinds[] = {
        [SCALE_LINEAR] = "linear", [SCALE_LOG] = "log", [SCALE_CATEGORY] = "category"};
    const char *name = json_text(object, "name", error);
    const char *kind = name ? json_text(object, "kind", error) : NULL;
    const size_t scale = kind ? names_find(NAMES_OF(kinds), kind) : NOT_FOUND;
    if (scale == NOT_FOUND)
        return json_refuse(name ? "kind" : "name", error);
    domain_add(domain, name,
               (Feature){.scale = (Scale)scale,
                         .conditional = cJSON_IsTrue(json_member(object, "conditional"))});
    Feature *feature = &domain->features[domain->count - 1];
    const cJSON *descriptors = json_member(object, "descriptors");
    if (scale == SCALE_CATEGORY)
        return !descriptors || read_descriptors(descriptors, feature, error);
    return json_number(object, "low", scale == SCALE_LOG ? DBL_TRUE_MIN : -DBL_MAX, DBL_MAX,
                       &feature->low, error) &&
           json_number(object, "high", feature->low, DBL_MAX, &feature->high, error) &&
           json_number(object, "bend", -1e6, 1e6, &feature->input_warp, error);
}

static bool read_cell(const cJSON *item, const Feature *feature, Usage *usage, Value *value)
{
    if (feature->scale == SCALE_CATEGORY)
        return read_label(item, &usage->labels, value);
    *value = cJSON_IsNull(item) ? value_empty() : cJSON_GetNumberValue(item);
    return cJSON_IsNull(item) ? feature->conditional
                              : isfinite(*value) && (feature->scale != SCALE_LOG || *value > 0);
}

/* Fills one column of `rows`. */
static bool read_values(Predictor *predictor, const cJSON *object, size_t index, Value *rows,
                        Error *error)
{
    const Domain *domain = &predictor->domain;
    const Feature *feature = &domain->features[index];
    Usage *usage = &predictor->usages[index];
    usage->as_typed = cJSON_IsTrue(json_member(object, "as_typed"));
    usage->percent = cJSON_IsTrue(json_member(object, "percent"));
    /* The length scales follow the features, so those must be in the domain's own order. */
    if (strcmp(feature->name, json_text(object, "name", error)) != 0 ||
        (index && strcmp(feature->name, feature[-1].name) == 0))
        return json_refuse("features", error);
    Value *cell = rows + index;
    for (const cJSON *item = json_member(object, "values")->child; item; item = item->next) {
        if (!read_cell(item, feature, usage, cell))
            return json_refuse("values", error);
        cell += item->next ? domain->count : 0;
    }
    dictionary_settle(&usage->labels);
    return true;
}

static bool read_domain(Predictor *predictor, const cJSON *features, size_t rows, Error *error)
{
    for (const cJSON *object = features->child; object; object = object->next) {
        size_t count = 0;
        if (!json_array(object, "values", &count, error) || count != rows)
            return json_refuse("values", error);
        if (!read_feature(object, &predictor->domain, error))
            return false;
    }
    return domain_finish(&predictor->domain, error);
}

static bool read_points(Predictor *predictor, const cJSON *features, size_t count, double *points,
                        Error *error)
{
    const Domain *domain = &predictor->domain;
    Value *rows = allocate(count * domain->count, sizeof *rows);
    predictor->usages = allocate(domain->count, sizeof(Usage));
    bool ok = true;
    size_t index = 0;
    for (const cJSON *object = features->child; ok && object; object = object->next)
        ok = read_values(predictor, object, index++, rows, error);
    for (size_t row = 0; ok && row < count; row++)
        domain_encode_any(domain, NULL, rows + row * domain->count,
                          points + row * domain->axes.count);
    free(rows);
    return ok;
}

static bool read_model(Predictor *predictor, const Runtime *runtime, Error *error)
{
    const cJSON *document = predictor->document;
    size_t count = 0;
    size_t feature_count = 0;
    const cJSON *features = json_array(document, "features", &feature_count, error);
    json_array(document, "results", &count, error);
    if (feature_count == 0 || count == 0)
        return json_refuse(count ? "features" : "results", error);
    if (!read_domain(predictor, features, count, error))
        return false;
    const Axes axes = predictor->domain.axes;
    double *points = allocate(count * axes.count, sizeof *points);
    const bool ok = read_points(predictor, features, count, points, error) &&
                    outcome_model_load(&predictor->outcome_model, document, axes, points, count,
                                       runtime, error);
    free(points);
    return ok;
}

static bool read_names(const cJSON *document, const char *key, const char ***names, size_t *count,
                       Error *error)
{
    const cJSON *array = json_array(document, key, count, error);
    const char **name = *names = allocate(*count, sizeof *name);
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return json_refuse(key, error);
        *name++ = item->valuestring;
    }
    return array != NULL;
}

static bool read_constants(Predictor *predictor, Error *error)
{
    size_t count = 0;
    const cJSON *constants = json_array(predictor->document, "constants", &count, error);
    predictor->constants = allocate(count, sizeof(Constant));
    for (const cJSON *item = constants ? constants->child : NULL; item; item = item->next) {
        Constant *constant = &predictor->constants[predictor->constant_count++];
        Value value = 0;
        constant->name = json_text(item, "name", error);
        if (!constant->name || !read_label(json_member(item, "value"), &constant->only, &value))
            return json_refuse("constants", error);
    }
    return constants != NULL;
}

Predictor *predictor_new(cJSON *document, const Runtime *runtime, Error *error)
{
    Predictor *predictor = allocate(1, sizeof *predictor);
    predictor->document = document;
    predictor->target = json_text(document, "target", error);
    if (predictor->target &&
        read_names(document, "columns", &predictor->columns, &predictor->column_count, error) &&
        read_names(document, "left_out", &predictor->left_out, &predictor->left_out_count, error) &&
        read_constants(predictor, error) &&
        calibration_load(&predictor->calibration, document, error) &&
        read_model(predictor, runtime, error))
        return predictor;
    predictor_free(predictor);
    return NULL;
}

void predictor_free(Predictor *predictor)
{
    if (!predictor)
        return;
    for (size_t i = 0; predictor->usages && i < predictor->domain.count; i++)
        dictionary_release(&predictor->usages[i].labels);
    for (size_t i = 0; i < predictor->constant_count; i++)
        dictionary_release(&predictor->constants[i].only);
    outcome_model_release(&predictor->outcome_model);
    domain_release(&predictor->domain);
    cJSON_Delete(predictor->document);
    free(predictor->calibration.scores);
    free(predictor->constants);
    free(predictor->usages);
    free(predictor->columns);
    free(predictor->left_out);
    free(predictor);
}
