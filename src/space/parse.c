/* From a space file and --param options to a Space. bgo(5) gives both forms. */
#include "base/memory.h"
#include "space/space.h"
#include "table/json.h"
#include "table/record.h"
#include "table/source.h"

static size_t find_exactly(const Space *space, Text name)
{
    for (size_t i = 0; i < space->count; i++)
        if (text_equal(text_of(space->names[i]), name))
            return i;
    return NOT_FOUND;
}

static Dimension *add_dimension(Space *space, Text name, Error *error)
{
    if (name.length == 0)
        error_set(error, STATUS_DATA, "a parameter needs a name");
    else if (find_exactly(space, name) != NOT_FOUND)
        error_set(error, STATUS_DATA, "it is declared twice");
    else if (space->count == MOST_PARAMETERS)
        error_set(error, STATUS_DATA, "there can be at most %d parameters", MOST_PARAMETERS);
    else {
        space->names[space->count] = text_copy(name);
        return &space->dimensions[space->count++];
    }
    return NULL;
}

typedef struct {
    const char *name;
    int types; /* cJSON's bits */
    const char *expected;
} Key;

static const Key space_keys[] = {
    {"parameters", cJSON_Object, "an object, {...}"},
    {"constraints", cJSON_Array, "a list, [...]"},
    {"comment", cJSON_String, "text"},
};

static const Key parameter_keys[] = {
    {"min", cJSON_Number, "a number"},
    {"max", cJSON_Number, "a number"},
    {"step", cJSON_Number, "a number"},
    {"integer", cJSON_True | cJSON_False, "true or false"},
    {"log", cJSON_True | cJSON_False, "true or false"},
    {"choices", cJSON_Array, "a list, [...]"},
    {"when", cJSON_String, "a condition in quotes"},
    {"comment", cJSON_String, "text"},
};

static bool check_keys(const cJSON *object, const Key *keys, size_t count, Error *error)
{
    const char *names[COUNT_OF(parameter_keys)];
    for (size_t i = 0; i < count; i++)
        names[i] = keys[i].name;
    for (const cJSON *item = object->child; item; item = item->next) {
        const size_t index = names_find_exactly((Names){names, count}, item->string);
        if (index == NOT_FOUND) {
            error_set(error, STATUS_DATA, "unknown key \"%.100s\"", item->string);
            return names_suggest((Names){names, count}, item->string, error);
        }
        if (json_member(object, item->string) != item)
            return FAIL(error, STATUS_DATA, "\"%s\" is there twice", item->string);
        if (!(item->type & keys[index].types))
            return FAIL(error, STATUS_DATA, "\"%s\" must be %s", item->string,
                        keys[index].expected);
    }
    return true;
}

static bool read_choices(Parameter *parameter, const cJSON *list, Error *error)
{
    NameList texts = {0};
    bool ok = true;
    for (const cJSON *item = list->child; ok && item; item = item->next) {
        if (cJSON_IsNumber(item) && isfinite(item->valuedouble))
            name_list_add(&texts, text_of(number_format_exact(item->valuedouble).text));
        else if (cJSON_IsBool(item))
            name_list_add(&texts, text_of(cJSON_IsTrue(item) ? "true" : "false"));
        else if (cJSON_IsString(item))
            name_list_add(&texts, text_of(item->valuestring));
        else
            ok = FAIL(error, STATUS_DATA, "choice %zu is neither text nor a number",
                      texts.count + 1);
    }
    ok = ok && parameter_set_choices(parameter, names_of(&texts), error);
    name_list_release(&texts);
    return ok;
}

static bool read_parameter(Space *space, const cJSON *item, Error *error)
{
    Dimension *dimension = add_dimension(space, text_trim(text_of(item->string)), error);
    if (!dimension)
        return false;
    Parameter *parameter = &dimension->parameter;
    if (cJSON_IsArray(item))
        return read_choices(parameter, item, error);
    if (!cJSON_IsObject(item))
        return FAIL(error, STATUS_DATA,
                    "write {\"min\": 0, \"max\": 1} or {\"choices\": [\"a\", \"b\"]}");
    if (!check_keys(item, parameter_keys, COUNT_OF(parameter_keys), error))
        return false;
    const double low = cJSON_GetNumberValue(json_member(item, "min"));
    const double high = cJSON_GetNumberValue(json_member(item, "max"));
    const double step = cJSON_GetNumberValue(json_member(item, "step"));
    const bool integer = cJSON_IsTrue(json_member(item, "integer"));
    const cJSON *choices = json_member(item, "choices");
    const cJSON *log = json_member(item, "log");
    if (choices && (!isnan(low) || !isnan(high) || !isnan(step) || integer))
        return FAIL(error, STATUS_DATA, "give \"choices\" or a range, not both");
    if (!choices && (isnan(low) || isnan(high)))
        return FAIL(error, STATUS_DATA, "give \"min\" and \"max\", or \"choices\"");
    return (choices ? read_choices(parameter, choices, error)
                    : parameter_set_range(parameter, low, high, step, integer, error)) &&
           (!log || parameter_set_log(parameter, cJSON_IsTrue(log), error));
}

static const cJSON *first_of(const cJSON *root, const char *key)
{
    return cJSON_GetArrayItem(json_member(root, key), 0);
}

static bool read_object(Space *space, const cJSON *root, Error *error)
{
    if (!cJSON_IsObject(root))
        return FAIL(error, STATUS_DATA, "a space is an object, {\"parameters\": {...}}");
    if (!check_keys(root, space_keys, COUNT_OF(space_keys), error))
        return false;
    for (const cJSON *item = first_of(root, "parameters"); item; item = item->next)
        if (!read_parameter(space, item, error))
            return FAIL_WITHIN(error, "parameter \"%.100s\": ", item->string);
    size_t count = 0;
    for (const cJSON *item = first_of(root, "constraints"); item; item = item->next) {
        if (++count > MOST_CONSTRAINTS)
            return FAIL(error, STATUS_DATA, "there can be at most %d constraints",
                        MOST_CONSTRAINTS);
        if (!cJSON_IsString(item))
            return FAIL(error, STATUS_DATA, "constraint %zu must be a condition in quotes", count);
    }
    return true;
}

static bool read_json(Space *space, Text json, cJSON **root, Error *error)
{
    const char *name = space->name;
    if (memchr(json.bytes, '\0', json.length))
        return FAIL(error, STATUS_DATA, "%s: this is not JSON text; save it as UTF-8", name);
    const char *end = json.bytes;
    *root = cJSON_ParseWithOpts(json.bytes, &end, true);
    if (*root)
        return read_object(space, *root, error) || FAIL_WITHIN(error, "%s: ", name);
    const size_t line = 1 + count_line_breaks((Text){json.bytes, (size_t)(end - json.bytes)});
    return FAIL(error, STATUS_DATA, "%s:%zu: %s", name, line,
                *end ? "not valid JSON; check the commas, brackets and double quotes up to here, "
                       "and remove any comments"
                     : "the JSON ends before it is complete");
}

/* The first `from_file` parameters may each be replaced once, and keep their conditions. */
static bool parse_option(Space *space, const char *text, size_t from_file, Error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return FAIL(error, STATUS_DATA, "write NAME=MIN:MAX, NAME=MIN:MAX:STEP or NAME=A,B,C");
    const Text name = text_trim((Text){text, (size_t)(equals - text)});
    const size_t index = find_exactly(space, name);
    Dimension *dimension = index < from_file ? &space->dimensions[index] : NULL;
    if (dimension && dimension->replaced.kind == PARAMETER_UNSET) {
        dimension->replaced = dimension->parameter;
        dimension->parameter = (Parameter){0};
    } else {
        dimension = add_dimension(space, name, error);
    }
    return dimension && parameter_parse(&dimension->parameter, equals + 1, error);
}

static bool parse_options(Space *space, const SpaceSettings *settings, Error *error)
{
    const Names options = settings->parameters;
    for (size_t i = 0, from_file = space->count; i < options.count; i++) {
        if (!parse_option(space, options.items[i], from_file, error)) {
            error->status = STATUS_USAGE;
            return FAIL_WITHIN(error, "--param %.200s: ", options.items[i]);
        }
    }
    for (size_t i = 0; i < settings->labelled.count; i++) {
        const size_t index = names_find(space_names(space), settings->labelled.items[i]);
        if (index != NOT_FOUND)
            parameter_drop_unit(&space->dimensions[index].parameter);
    }
    return space->count ||
           FAIL(error, STATUS_DATA, "%s: there are no \"parameters\" in it", space->name);
}

/* `root` is NULL if there is no file. */
static bool finish(Space *space, const cJSON *root, Names where, Error *error)
{
    const char **texts = allocate(space->count + MOST_CONSTRAINTS + where.count, sizeof *texts);
    size_t count = 0;
    for (const cJSON *item = first_of(root, "parameters"); item; item = item->next)
        texts[count++] = cJSON_GetStringValue(json_member(item, "when"));
    count = space->count;
    for (const cJSON *item = first_of(root, "constraints"); item; item = item->next)
        texts[count++] = item->valuestring;
    for (size_t i = 0; i < where.count; i++)
        texts[count + i] = where.items[i];
    const bool ok = space_finish(space, (Names){texts, count + where.count}, count, error);
    free(texts);
    return ok;
}

Space *space_parse(const char *name, Text json, const SpaceSettings *settings, Names where,
                   Error *error)
{
    Space *space = allocate(1, sizeof *space);
    space->name = text_copy(text_of(name ? name : "--param"));
    cJSON *root = NULL;
    const bool ok = (!name || read_json(space, json, &root, error)) &&
                    parse_options(space, settings, error) && finish(space, root, where, error);
    cJSON_Delete(root);
    if (ok)
        return space;
    space_free(space);
    return NULL;
}

Space *space_read(const SpaceSettings *settings, Names where, Error *error)
{
    if (!settings->file)
        return space_parse(NULL, text_of(""), settings, where, error);
    Source *source = source_open(settings->file, NULL, error);
    Buffer json = {0};
    const bool ok = source &&
                    (source->size <= LARGEST_SPACE_FILE ||
                     FAIL(error, STATUS_DATA,
                          "%s: a space file can be at most 1 MiB; is this a list of candidates?",
                          source->name)) &&
                    source_read(source, 0, LARGEST_SPACE_FILE, &json, error);
    Space *space =
        ok ? space_parse(source->name, buffer_text(&json), settings, where, error) : NULL;
    buffer_release(&json);
    source_free(source);
    return space;
}
