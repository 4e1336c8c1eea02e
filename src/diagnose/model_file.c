/* A model's document as text: its version, and a checksum against damage. */
#include <inttypes.h>
#include <stdio.h>

#include "diagnose/predictor.h"
#include "table/json.h"

enum { LARGEST_FILE_MB = 1024 };

typedef struct {
    char digits[17];
} Checksum;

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

static Checksum checksum_of(const cJSON *document)
{
    Checksum checksum;
    snprintf(checksum.digits, sizeof checksum.digits, "%016" PRIx64, hash_item(document));
    return checksum;
}

bool model_save(cJSON *document, const char *path, Error *error)
{
    json_add_text(document, "checksum", checksum_of(document).digits);
    return json_save(document, path, error);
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
                      strcmp(checksum->valuestring, checksum_of(document).digits) == 0);
    cJSON_Delete(checksum);
    return intact || FAIL(error, STATUS_DATA,
                          "the model is damaged: it has changed since it was saved; copy or save "
                          "it again");
}

cJSON *model_parse(Text text, Error *error)
{
    const char *end = text.bytes;
    cJSON *document = cJSON_ParseWithLengthOpts(text.bytes, text.length, &end, false);
    size_t parsed = (size_t)(end - text.bytes);
    while (document && parsed < text.length && text.bytes[parsed] &&
           strchr(" \t\r\n", text.bytes[parsed]))
        parsed++;
    if (!document || parsed < text.length)
        error_set(error, STATUS_DATA,
                  "the model is damaged, or is none: the JSON breaks off in line %zu; make one "
                  "with bgo check --save",
                  1 + text_count((Text){text.bytes, parsed}, '\n'));
    else if (check_envelope(document, error))
        return document;
    cJSON_Delete(document);
    return NULL;
}

Predictor *predictor_load(const char *path, const Runtime *runtime, Error *error)
{
    Source *source = source_open(path, NULL, error);
    Buffer text = {0};
    Predictor *predictor = NULL;
    if (source && source->size >> 20 >= LARGEST_FILE_MB) {
        error_set(error, STATUS_DATA, "%s: a model can have at most %d MB", source->name,
                  LARGEST_FILE_MB);
    } else if (source && source_read(source, 0, (size_t)source->size, &text, error)) {
        cJSON *document = model_parse(buffer_text(&text), error);
        predictor = document ? predictor_new(document, runtime, error) : NULL;
        if (!predictor)
            error_prefix(error, "%s: ", source->name);
    }
    buffer_release(&text);
    source_free(source);
    return predictor;
}
