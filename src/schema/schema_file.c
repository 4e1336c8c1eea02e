#include "schema/schema_file.h"

#include <float.h>
#include <stdlib.h>

#include "schema/infer.h"
#include "schema/naming.h"
#include "table/json.h"

enum { MOST_DESCRIPTOR_AXES = 64 };

static const char *const kinds[] = {
    [SCALE_LINEAR] = "linear", [SCALE_LOG] = "log", [SCALE_CATEGORY] = "category"};

static void add_label(cJSON *parent, const char *key, const Label *label)
{
    if (isnan(label->value))
        json_add_text(parent, key, label->text);
    else
        json_add_number(parent, key, label->value);
}

static void save_descriptors(const Descriptors *descriptors, cJSON *object)
{
    const char *slash = strrchr(descriptors->source, '/');
    json_add_text(object, "source", slash ? slash + 1 : descriptors->source);
    cJSON *labels = json_add(object, "labels", cJSON_CreateArray());
    json_add_numbers(object, "coordinates", descriptors->coordinates,
                     descriptors->labels.count * descriptors->width);
    for (size_t i = 0; i < descriptors->labels.count; i++)
        add_label(labels, NULL, &descriptors->labels.entries[i]);
}

static void save_column(const Column *column, cJSON *object)
{
    json_add_text(object, "name", column->name);
    json_add_text(object, "kind", kinds[column->scale]);
    if (column->unit)
        json_add_text(object, "unit", column->unit);
    if (column->descriptors.width)
        save_descriptors(&column->descriptors,
                         json_add(object, "descriptors", cJSON_CreateObject()));
    if (column->scale == SCALE_CATEGORY) {
        json_add(object, "as_typed", cJSON_CreateBool((column->declared & DECLARED_CATEGORY) != 0));
        return;
    }
    json_add_number(object, "low", column->low);
    json_add_number(object, "high", column->high);
    json_add_number(object, "zero", column->zero);
    json_add_number(object, "bend", column->input_warp);
    json_add(object, "conditional", cJSON_CreateBool(column->empty == EMPTY_INACTIVE));
}

static void save_features(const Schema *schema, const RowId *rows, size_t count, cJSON *array)
{
    /* Each sample's id, and then the cells of its features. */
    const Sheet *sheet = schema->sheets[SAMPLES];
    const size_t size = sizeof(RowId) + schema->feature_count * sizeof(Value);
    Buffer cache = {0};
    FOR_EACH_ROW (row, sheet) {
        buffer_add(&cache, (Text){(const char *)&row.id, sizeof row.id});
        FOR_EACH_FEATURE (column, schema)
            buffer_add(&cache,
                       (Text){(const char *)&row.cells[column->in[SAMPLES]], sizeof(Value)});
    }
    FOR_EACH_FEATURE (column, schema) {
        cJSON *object = json_add(array, NULL, cJSON_CreateObject());
        save_column(column, object);
        cJSON *values = json_add(object, "values", cJSON_CreateArray());
        Dictionary labels = {0};
        if (column->scale == SCALE_CATEGORY)
            dictionary_read(&labels, sheet, column->in[SAMPLES]);
        for (size_t row = 0; row < count; row++) {
            const Value *cached = bsearch(&rows[row], buffer_text(&cache).bytes, sheet->row_count,
                                          size, compare_row_ids);
            const Value value = cached[1 + (column - schema->columns)];
            if (column->scale == SCALE_CATEGORY)
                add_label(values, NULL, dictionary_find(&labels, label_code(value)));
            else
                json_add_number(values, NULL, value);
        }
        dictionary_release(&labels);
    }
    buffer_release(&cache);
}

void schema_save(const Schema *schema, const RowId *rows, size_t count, cJSON *document)
{
    save_features(schema, rows, count, json_add(document, "features", cJSON_CreateArray()));
    cJSON *constants = json_add(document, "constants", cJSON_CreateArray());
    cJSON *left_out = json_add(document, "left_out", cJSON_CreateArray());
    FOR_EACH_COLUMN (column, schema) {
        if (column->reason == REASON_UNIQUE ||
            (column->reason == REASON_LACKING && column->in[CANDIDATES] != NOT_FOUND &&
             schema->scaled_by_samples))
            json_add_text(left_out, NULL, column->name);
        if (column->reason != REASON_CONSTANT || !column->known.count)
            continue;
        cJSON *object = json_add(constants, NULL, cJSON_CreateObject());
        json_add_text(object, "name", column->name);
        add_label(object, "value", column->known.entries);
        if (column->unit)
            json_add_text(object, "unit", column->unit);
    }
}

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
static bool load_descriptors(const cJSON *object, Descriptors *descriptors, Error *error)
{
    size_t count = 0;
    size_t cells = 0;
    const char *source = json_text(object, "source", error);
    const cJSON *labels = json_array(object, "labels", &count, error);
    json_array(object, "coordinates", &cells, error);
    if (!source || count == 0 || cells < count || cells / count > MOST_DESCRIPTOR_AXES)
        return json_refuse("descriptors", error);
    const size_t width = cells / count;
    *descriptors = (Descriptors){text_copy(text_of(source)), .width = width,
                                 .coordinates = allocate(count * width, sizeof(double))};
    double *coordinates = allocate(count * (width + 1), sizeof *coordinates);
    Value *values = coordinates + count * width;
    bool ok = json_numbers(object, "coordinates", -1, 2, count * width, coordinates, error);
    size_t row = 0;
    for (const cJSON *item = labels->child; ok && item; item = item->next)
        ok = read_label(item, &descriptors->labels, &values[row++]) || json_refuse("labels", error);
    dictionary_settle(&descriptors->labels);
    for (row = 0; ok && row < count; row++)
        memcpy(descriptors_find(descriptors, values[row]), coordinates + row * width,
               width * sizeof *coordinates);
    free(coordinates);
    return ok;
}

/* Version 1 had no units, and a flag for percent signs. */
static Column *add_column(Schema *schema, const cJSON *object, Reason reason, Error *error)
{
    const char *name = json_text(object, "name", error);
    const char *unit = cJSON_IsTrue(json_member(object, "percent"))
                           ? "%"
                           : cJSON_GetStringValue(json_member(object, "unit"));
    Column *column = name ? schema_add(schema, name, reason) : NULL;
    if (column && unit)
        column->unit = text_copy(text_of(unit));
    return column;
}

static bool load_scale(const cJSON *object, Column *column, Error *error)
{
    const char *kind = json_text(object, "kind", error);
    const size_t scale = kind ? names_find(NAMES_OF(kinds), kind) : NOT_FOUND;
    if (scale == NOT_FOUND)
        return json_refuse("kind", error);
    const cJSON *descriptors = json_member(object, "descriptors");
    column->scale = (Scale)scale;
    column->declared = cJSON_IsTrue(json_member(object, "as_typed")) ? DECLARED_CATEGORY : 0;
    column->empty = scale == SCALE_CATEGORY                            ? EMPTY_LABEL
                    : cJSON_IsTrue(json_member(object, "conditional")) ? EMPTY_INACTIVE
                                                                       : EMPTY_REFUSED;
    if (scale == SCALE_CATEGORY)
        return !descriptors || load_descriptors(descriptors, &column->descriptors, error);
    return json_number(object, "low", scale == SCALE_LOG ? DBL_TRUE_MIN : -DBL_MAX, DBL_MAX,
                       &column->low, error) &&
           json_number(object, "high", column->low, DBL_MAX, &column->high, error) &&
           json_optional(object, "zero", 0, DBL_MAX, &column->zero, error) &&
           json_number(object, "bend", -1e6, 1e6, &column->input_warp, error);
}

static bool load_cell(const cJSON *item, Column *column, Value *value)
{
    if (column->scale == SCALE_CATEGORY) {
        const bool ok = read_label(item, &column->known, value);
        group_counts_add(&column->values[SAMPLES], *value);
        return ok;
    }
    *value = cJSON_IsNull(item) ? value_empty() : cJSON_GetNumberValue(item);
    return cJSON_IsNull(item) ? column->empty == EMPTY_INACTIVE
                              : isfinite(*value) && (column->scale != SCALE_LOG || *value > 0 ||
                                                     (*value == 0 && column->zero > 0));
}

static bool load_feature(Schema *schema, const cJSON *object, const Rows *rows, Value *cells,
                         Error *error)
{
    Column *column = add_column(schema, object, REASON_SAVED, error);
    if (!column || !load_scale(object, column, error))
        return false;
    column->in[SAMPLES] = schema->count - 1;
    size_t row = 0;
    for (const cJSON *item = json_member(object, "values")->child; item; item = item->next)
        if (!load_cell(item, column, &cells[row++ * rows->stride + column->in[SAMPLES]]))
            return json_refuse("values", error);
    dictionary_settle(&column->known);
    column->label_count = column->known.count;
    return true;
}

static bool load_unused(Schema *schema, const cJSON *document, Error *error)
{
    size_t count = 0;
    const cJSON *constants = json_array(document, "constants", &count, error);
    const cJSON *left_out = constants ? json_array(document, "left_out", &count, error) : NULL;
    for (const cJSON *item = left_out ? constants->child : NULL; item; item = item->next) {
        Column *column = add_column(schema, item, REASON_CONSTANT, error);
        Value value = 0;
        if (!column || !read_label(json_member(item, "value"), &column->known, &value))
            return json_refuse("constants", error);
        column->scale = isnan(value) ? SCALE_CATEGORY : SCALE_LINEAR;
        column->high = HUGE_VAL;
        column_assign(column, value_is_blank(value) ? REASON_UNIQUE : REASON_CONSTANT);
    }
    for (const cJSON *item = left_out ? left_out->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return json_refuse("left_out", error);
        if (naming_of(item->valuestring) == NAMED_PLAINLY)
            schema_add(schema, item->valuestring, REASON_UNIQUE)->scale = SCALE_CATEGORY;
    }
    return left_out != NULL;
}

/* Returns how many values each feature has; 0 unless all have as many. */
static size_t count_rows(const cJSON *features, Error *error)
{
    size_t rows = 0;
    for (const cJSON *object = features->child; object; object = object->next) {
        size_t count = 0;
        if (!json_array(object, "values", &count, error) || !count || (rows && count != rows))
            return 0;
        rows = count;
    }
    return rows;
}

double *schema_load(Schema *schema, const cJSON *document, size_t *count, Error *error)
{
    size_t width = 0;
    const cJSON *features = json_array(document, "features", &width, error);
    *count = features && width <= MOST_FEATURES ? count_rows(features, error) : 0;
    if (*count == 0) {
        json_refuse(width ? "values" : "features", error);
        return NULL;
    }
    Value *cells = allocate(*count * width, sizeof *cells);
    RowId *ids = allocate(*count, sizeof *ids);
    const Rows rows = {*count, width, ids, cells};
    Sheet sheet = {.held = &rows};
    *schema = (Schema){.sheets = {&sheet}, .scaled_by_samples = true};
    bool ok = true;
    for (const cJSON *object = features->child; ok && object; object = object->next)
        ok = load_feature(schema, object, &rows, cells, error);
    ok = ok && load_unused(schema, document, error) && schema_finish(schema, error);
    for (size_t i = 0; ok && i < width; i++) {
        Column *column = &schema->columns[i];
        /* The length scales follow the features, so those must be in the schema's own order. */
        if (column->in[SAMPLES] != i || (i && strcmp(column->name, column[-1].name) == 0))
            ok = json_refuse("features", error);
        else if (column->empty == EMPTY_INACTIVE)
            find_parent(schema, column, false);
    }
    double *points = ok ? allocate(*count * schema->axes.count, sizeof *points) : NULL;
    for (size_t row = 0; ok && row < *count; row++)
        schema_encode_any(schema, SAMPLES, rows_at(&rows, row), points + row * schema->axes.count);
    schema->sheets[SAMPLES] = NULL;
    free(cells);
    free(ids);
    return points;
}
