/* A predictor as a file: its schema, each outcome, a version, and a checksum against damage. */
#include <inttypes.h>
#include <stdio.h>

#include "diagnose/predictor.h"
#include "schema/schema_file.h"
#include "table/json.h"

enum { MODEL_VERSION = 2, LARGEST_FILE_MB = 1024 };

/* Of the content, so that spacing, line ends and the order of keys are free to change. */
static uint64_t hash_item(const cJSON *item)
{
    uint64_t hash = cJSON_IsNumber(item)   ? bits_of(item->valuedouble + 0.0)
                    : cJSON_IsString(item) ? hash_text(text_of(item->valuestring))
                                           : 1U + (cJSON_IsTrue(item) != 0);
    for (const cJSON *child = item->child; child; child = child->next)
        hash = cJSON_IsObject(item)
                   ? hash + hash_add(hash_text(text_of(child->string)), hash_item(child))
                   : hash_add(hash, hash_item(child));
    return hash;
}

static Numeral checksum_of(const cJSON *document)
{
    Numeral checksum;
    snprintf(checksum.text, sizeof checksum.text, "%016" PRIx64, hash_item(document));
    return checksum;
}

/* `places` says where each sample is among the saved rows. */
static void save_outcome(const Predictor *predictor, size_t outcome, const size_t *places,
                         size_t rows, cJSON *object)
{
    const OutcomeModel *model = &predictor->models[outcome];
    json_add_text(object, "target", predictor->targets.items[outcome]);
    cJSON *own = model->data.count < rows ? json_add(object, "rows", cJSON_CreateArray()) : NULL;
    for (size_t row = 0; own && row < model->data.count; row++)
        json_add_number(own, NULL, (double)places[model->samples[row]]);
    outcome_model_save(model, object);
    calibration_save(&predictor->calibrations[outcome], object);
}

bool predictor_save(const Predictor *predictor, const Study *study, const char *path, Error *error)
{
    const Samples *samples = &study->samples;
    RowId *ids = allocate(samples->count, sizeof *ids);
    size_t *places = allocate(samples->count, sizeof *places);
    size_t rows = 0;
    for (size_t i = 0; i < samples->count; i++) {
        places[i] = rows;
        bool measured = false;
        for (size_t k = 0; k < study->goals.count; k++)
            measured |= !value_is_blank(samples->items[i].results[k]);
        if (measured)
            ids[rows++] = samples->items[i].row;
    }
    const Names columns = names_of(&predictor->columns);
    cJSON *document = allocated(cJSON_CreateObject());
    json_add_text(document, "format", "bgo model");
    json_add_number(document, "version", MODEL_VERSION);
    json_add(document, "columns", cJSON_CreateStringArray(columns.items, (int)columns.count));
    schema_save(&study->schema, ids, rows, document);
    json_add(document, "one_target", cJSON_CreateBool(predictor->one_target));
    cJSON *outcomes = json_add(document, "outcomes", cJSON_CreateArray());
    for (size_t i = 0; i < predictor->targets.count; i++)
        save_outcome(predictor, i, places, rows, json_add(outcomes, NULL, cJSON_CreateObject()));
    json_add_text(document, "checksum", checksum_of(document).text);
    const bool ok = json_save(document, path, error);
    cJSON_Delete(document);
    free(places);
    free(ids);
    return ok;
}

static bool load_outcome(Predictor *predictor, const cJSON *object, Axes axes, const double *points,
                         size_t rows, const Runtime *runtime, Error *error)
{
    const char *target = json_text(object, "target", error);
    const size_t outcome = predictor->targets.count;
    if (!target || outcome == MOST_OUTCOMES)
        return json_refuse("target", error);
    name_list_add(&predictor->targets, text_of(target));
    return calibration_load(&predictor->calibrations[outcome], object, error) &&
           outcome_model_load(&predictor->models[outcome], object, axes, points, rows, runtime,
                              error);
}

/* In version 1, the members of the one outcome stood in the document itself. */
static bool load_document(Predictor *predictor, Schema *schema, const cJSON *document,
                          const Runtime *runtime, Error *error)
{
    size_t count = 0;
    const cJSON *columns = json_array(document, "columns", &count, error);
    for (const cJSON *item = columns ? columns->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return json_refuse("columns", error);
        name_list_add(&predictor->columns, text_of(item->valuestring));
    }
    const cJSON *outcomes = json_member(document, "outcomes");
    const cJSON *outcome = outcomes ? outcomes->child : document;
    predictor->one_target = !cJSON_IsFalse(json_member(document, "one_target"));
    double *points = columns ? schema_load(schema, document, &count, error) : NULL;
    bool ok = points && (outcome || json_refuse("outcomes", error));
    for (; ok && outcome; outcome = outcome->next)
        ok = load_outcome(predictor, outcome, schema->axes, points, count, runtime, error);
    free(points);
    return ok;
}

static bool check_envelope(cJSON *document, Error *error)
{
    const char *format = cJSON_GetStringValue(json_member(document, "format"));
    const double version = cJSON_GetNumberValue(json_member(document, "version"));
    if (!format || strcmp(format, "bgo model") != 0 || !(version >= 1))
        return FAIL(error, STATUS_DATA, "this is not a model; make one with bgo check --save");
    if (version > MODEL_VERSION)
        return FAIL(error, STATUS_DATA,
                    "the model has format version %g, and this bgo reads up to %d; use a newer bgo",
                    version, MODEL_VERSION);
    cJSON *checksum = cJSON_DetachItemFromObjectCaseSensitive(document, "checksum");
    const bool intact =
        !checksum || (cJSON_IsString(checksum) &&
                      strcmp(checksum->valuestring, checksum_of(document).text) == 0);
    cJSON_Delete(checksum);
    return intact || FAIL(error, STATUS_DATA,
                          "the model is damaged: it has changed since it was saved; copy or save "
                          "it again");
}

bool predictor_parse(Predictor *predictor, Schema *schema, Text text, const Runtime *runtime,
                     Error *error)
{
    const char *end = text.bytes;
    cJSON *document = cJSON_ParseWithLengthOpts(text.bytes, text.length, &end, false);
    size_t parsed = (size_t)(end - text.bytes);
    while (document && parsed < text.length && text.bytes[parsed] &&
           strchr(" \t\r\n", text.bytes[parsed]))
        parsed++;
    const bool ok =
        ((document && parsed == text.length) ||
         FAIL(error, STATUS_DATA,
              "the model is damaged, or is none: the JSON breaks off in line %zu; make one "
              "with bgo check --save",
              1 + text_count((Text){text.bytes, parsed}, '\n'))) &&
        check_envelope(document, error) &&
        load_document(predictor, schema, document, runtime, error);
    cJSON_Delete(document);
    return ok;
}

bool predictor_load(Predictor *predictor, Schema *schema, const char *path, const Runtime *runtime,
                    Error *error)
{
    Source *source = source_open(path, NULL, error);
    Buffer text = {0};
    const bool ok = source &&
                    (source->size >> 20 < LARGEST_FILE_MB ||
                     FAIL(error, STATUS_DATA, "%s: a model can have at most %d MB", source->name,
                          LARGEST_FILE_MB)) &&
                    source_read(source, 0, (size_t)source->size, &text, error) &&
                    (predictor_parse(predictor, schema, buffer_text(&text), runtime, error) ||
                     FAIL_WITHIN(error, "%s: ", source->name));
    buffer_release(&text);
    source_free(source);
    return ok;
}
