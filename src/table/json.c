#include "table/json.h"

#include <math.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "platform/output.h"

cJSON *json_add(cJSON *parent, const char *key, cJSON *item)
{
    allocated(item);
    if (!(key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item)))
        out_of_memory();
    return item;
}

void json_add_number(cJSON *parent, const char *key, double number)
{
    json_add(parent, key, isfinite(number) ? cJSON_CreateNumber(number + 0.0) : cJSON_CreateNull());
}

void json_add_text(cJSON *parent, const char *key, const char *text)
{
    json_add(parent, key, cJSON_CreateString(text));
}

void json_add_numbers(cJSON *parent, const char *key, const double *numbers, size_t count)
{
    cJSON *array = json_add(parent, key, cJSON_CreateArray());
    for (size_t i = 0; i < count; i++)
        json_add_number(array, NULL, numbers[i]);
}

static void spell_numbers(cJSON *item)
{
    if (cJSON_IsNumber(item)) {
        item->type = cJSON_Raw;
        item->valuestring = text_copy(text_of(number_format_exact(item->valuedouble).text));
    }
    for (cJSON *child = item->child; child; child = child->next)
        spell_numbers(child);
}

bool json_refuse_encoding(Error *error)
{
    return FAIL(error, STATUS_DATA,
                "JSON needs UTF-8, and the input is not; name its encoding, "
                "as in --encoding windows-1252");
}

bool json_save(cJSON *document, const char *path, Error *error)
{
    spell_numbers(document);
    char *printed = allocated(cJSON_Print(document));
    Buffer text = {0};
    buffer_format(&text, "%s\n", printed);
    cJSON_free(printed);
    const bool ok = text_is_utf8(buffer_text(&text)) ? output_save(path, buffer_text(&text), error)
                                                     : json_refuse_encoding(error);
    buffer_release(&text);
    return ok;
}

const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

bool json_refuse(const char *key, Error *error)
{
    return FAIL(error, STATUS_DATA,
                "the model is damaged: \"%s\" is missing or wrong; save the model again", key);
}

const char *json_text(const cJSON *object, const char *key, Error *error)
{
    const char *text = cJSON_GetStringValue(json_member(object, key));
    if (!text)
        json_refuse(key, error);
    return text;
}

const cJSON *json_array(const cJSON *object, const char *key, size_t *count, Error *error)
{
    const cJSON *array = json_member(object, key);
    *count = cJSON_IsArray(array) ? (size_t)cJSON_GetArraySize(array) : 0;
    return cJSON_IsArray(array) || json_refuse(key, error) ? array : NULL;
}

bool json_number(const cJSON *object, const char *key, double low, double high, double *number,
                 Error *error)
{
    *number = cJSON_GetNumberValue(json_member(object, key));
    return (*number >= low && *number <= high) || json_refuse(key, error);
}

bool json_optional(const cJSON *object, const char *key, double low, double high, double *number,
                   Error *error)
{
    const cJSON *member = json_member(object, key);
    return !member || cJSON_IsNull(member) || json_number(object, key, low, high, number, error);
}

bool json_numbers(const cJSON *object, const char *key, double low, double high, size_t count,
                  double *numbers, Error *error)
{
    size_t found = 0;
    const cJSON *array = json_array(object, key, &found, error);
    if (!array || found != count)
        return json_refuse(key, error);
    for (const cJSON *item = array->child; item; item = item->next) {
        const double number = *numbers++ = cJSON_GetNumberValue(item);
        if (!(number >= low && number <= high))
            return json_refuse(key, error);
    }
    return true;
}
