/* Draws up a model's document from a study, in the users' own labels and units. */
#include <stdlib.h>

#include "diagnose/predictor.h"
#include "schema/added.h"
#include "table/json.h"

typedef struct {
    const Study *study;
    const StudySettings *settings;
    const Fitted *fitted;
    const Runtime *runtime;
    Error *error;
    unsigned *declared;
    size_t width; /* of the samples' table */
    RowId *ids;   /* of the sheet's rows, ascending */
    Value *cells; /* row by row */
    size_t count;
} Describer;

static bool keep_row(void *context, RowId id, const Value *row, Error *error)
{
    (void)error;
    Describer *describer = context;
    memcpy(describer->cells + describer->count * describer->width, row,
           describer->width * sizeof *row);
    describer->ids[describer->count++] = id;
    return true;
}

/* `row` is of the dataset. */
static Value cell_at(const Describer *describer, size_t row, size_t column)
{
    const RowId *found = bsearch(&fitted_sample(describer->fitted, row)->row, describer->ids,
                                 describer->count, sizeof(RowId), compare_row_ids);
    return describer->cells[(size_t)(found - describer->ids) * describer->width + column];
}

static void add_label(cJSON *parent, const char *key, const Label *entry)
{
    if (isnan(entry->value))
        json_add_text(parent, key, entry->text);
    else
        json_add_number(parent, key, entry->value);
}

static void describe_descriptors(const Descriptors *descriptors, cJSON *object)
{
    const char *slash = strrchr(descriptors->source, '/');
    json_add_text(object, "source", slash ? slash + 1 : descriptors->source);
    cJSON *labels = json_add(object, "labels", cJSON_CreateArray());
    json_add_numbers(object, "coordinates", descriptors->coordinates,
                     descriptors->labels.count * descriptors->width);
    for (size_t i = 0; i < descriptors->labels.count; i++)
        add_label(labels, NULL, &descriptors->labels.entries[i]);
}

static bool describe_category(const Describer *describer, const Feature *feature, size_t column,
                              cJSON *object)
{
    const Sheet *sheet = &describer->study->sample_sheet;
    json_add_text(object, "kind", "category");
    json_add(object, "as_typed",
             cJSON_CreateBool(feature->descriptors ||
                              (describer->declared[column] & DECLARED_CATEGORY)));
    Dictionary dictionary = {0};
    const bool ok =
        dictionary_read(&dictionary, sheet, column, describer->runtime, describer->error);
    cJSON *values = json_add(object, "values", cJSON_CreateArray());
    for (size_t row = 0; ok && row < describer->fitted->outcome_model->data.count; row++)
        add_label(values, NULL,
                  dictionary_find(&dictionary, label_code(cell_at(describer, row, column))));
    dictionary_release(&dictionary);
    if (feature->descriptors)
        describe_descriptors(feature->descriptors,
                             json_add(object, "descriptors", cJSON_CreateObject()));
    return ok;
}

static void describe_number(const Describer *describer, const Feature *feature, size_t column,
                            cJSON *object)
{
    const Spellings *spellings = &describer->study->sample_table->spellings[column];
    json_add_text(object, "kind", feature->scale == SCALE_LOG ? "log" : "linear");
    json_add_number(object, "low", feature->low);
    json_add_number(object, "high", feature->high);
    json_add_number(object, "bend", feature->input_warp);
    json_add(object, "conditional", cJSON_CreateBool(feature->conditional));
    json_add(object, "percent", cJSON_CreateBool(spellings->first_percent != NO_ROW));
    cJSON *values = json_add(object, "values", cJSON_CreateArray());
    for (size_t row = 0; row < describer->fitted->outcome_model->data.count; row++)
        json_add_number(values, NULL, cell_at(describer, row, column));
}

static bool describe_features(const Describer *describer, cJSON *array, bool *used)
{
    const Study *study = describer->study;
    bool ok = true;
    for (size_t i = 0; ok && i < study->domain.count; i++) {
        const Feature *feature = &study->domain.features[i];
        const size_t column = names_find(study->sample_table->columns, feature->name);
        cJSON *object = json_add(array, NULL, cJSON_CreateObject());
        used[column] = true;
        json_add_text(object, "name", feature->name);
        if (feature->scale == SCALE_CATEGORY)
            ok = describe_category(describer, feature, column, object);
        else
            describe_number(describer, feature, column, object);
    }
    return ok;
}

/* Whether the user would have had the column modelled. */
static bool is_wanted(const Describer *describer, size_t column)
{
    const Study *study = describer->study;
    const StudySettings *settings = describer->settings;
    const Names names = study->sample_table->columns;
    return *names.items[column] && column != study->goals.items[0].column &&
           (!settings->noise_column || names_find(names, settings->noise_column) != column) &&
           !is_added_column(names, column, (Names){&study->goals.items[0].name, 1}) &&
           !(describer->declared[column] & DECLARED_IGNORED) &&
           (!settings->columns.features.count || (describer->declared[column] & DECLARED_FEATURE));
}

static bool is_constant(const Describer *describer, size_t column)
{
    const ColumnStats *stats = &describer->study->sample_sheet.stats[column];
    if (stats->numbers && !stats->words)
        return !column_stats_varies(stats) && stats->numbers == describer->count;
    for (size_t row = 1; row < describer->count; row++)
        if (!value_equal(describer->cells[row * describer->width + column],
                         describer->cells[column]))
            return false;
    return true;
}

static void describe_unused(const Describer *describer, cJSON *document, const bool *used)
{
    const Table *table = describer->study->sample_table;
    cJSON *constants = json_add(document, "constants", cJSON_CreateArray());
    cJSON *left_out = json_add(document, "left_out", cJSON_CreateArray());
    for (size_t column = 0; column < describer->width; column++) {
        if (used[column] || !is_wanted(describer, column))
            continue;
        if (!is_constant(describer, column)) {
            json_add_text(left_out, NULL, table->columns.items[column]);
            continue;
        }
        Buffer text = {0};
        table_cell(table, describer->ids[0], column, &text);
        cJSON *object = json_add(constants, NULL, cJSON_CreateObject());
        json_add_text(object, "name", table->columns.items[column]);
        add_label(object, "value", &(Label){0, describer->cells[column], text.bytes});
        buffer_release(&text);
    }
}

static bool describe_all(const Describer *describer, const Calibration *calibration,
                         cJSON *document)
{
    const Names names = describer->study->sample_table->columns;
    json_add_text(document, "format", "bgo model");
    json_add_number(document, "version", MODEL_VERSION);
    json_add_text(document, "target", describer->study->goals.items[0].name);
    json_add(document, "columns", cJSON_CreateStringArray(names.items, (int)names.count));
    bool *used = allocate(names.count, sizeof *used);
    const bool ok =
        describe_features(describer, json_add(document, "features", cJSON_CreateArray()), used);
    describe_unused(describer, document, used);
    outcome_model_save(describer->fitted->outcome_model, document);
    calibration_save(calibration, document);
    free(used);
    return ok;
}

cJSON *model_describe(const Study *study, const StudySettings *settings, const Fitted *fitted,
                      const Calibration *calibration, const Runtime *runtime, Error *error)
{
    const Sheet *sheet = &study->sample_sheet;
    const size_t width = sheet->table->columns.count;
    Describer describer = {.study = study,
                           .settings = settings,
                           .fitted = fitted,
                           .runtime = runtime,
                           .error = error,
                           .declared = declarations_of(&settings->columns, sheet->table->columns),
                           .width = width,
                           .ids = allocate(sheet->row_count, sizeof(RowId)),
                           .cells = allocate(sheet->row_count * width, sizeof(Value))};
    cJSON *document = allocated(cJSON_CreateObject());
    if (!sheet_visit(sheet, keep_row, &describer, runtime, error) ||
        !describe_all(&describer, calibration, document)) {
        cJSON_Delete(document);
        document = NULL;
    }
    free(describer.declared);
    free(describer.ids);
    free(describer.cells);
    return document;
}
