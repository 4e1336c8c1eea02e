/* From what a command did and printed to a trial's findings, or its reason for having none. */
#include <cJSON.h>
#include <stdio.h>

#include "run/trial.h"
#include "table/encoding.h"

enum { LONGEST_QUOTED = 160, LONGEST_LABEL = 200 };

/* Appends the text as one line that a terminal would not obey and the log's encoding can hold. */
static void add_storable(const Layout *layout, Text text, Buffer *cell)
{
    Buffer printable = {0};
    buffer_add_printable(&printable, text);
    encoding_fit(layout->table.encoding, buffer_text(&printable), cell);
    buffer_release(&printable);
}

/* Reads a number only in the form that programs print, so that "3,5" and "1 234" are no result. */
static Datum datum_printed(const Layout *layout, const char *printed)
{
    const Text text = text_trim(text_of(printed));
    char *digits = text_copy(text);
    if (text.length && digits[text.length - 1] == '%')
        digits[text.length - 1] = '\0';
    const bool plain = is_plain_number(digits);
    free(digits);
    if (plain)
        return datum_read(text, MARK_POINT, true);
    Buffer cell = {0};
    add_storable(layout, text, &cell);
    return (Datum){.text = cell.bytes, .value = value_of_word(buffer_text(&cell))};
}

static Datum datum_of_item(const Layout *layout, const cJSON *item)
{
    if (cJSON_IsString(item) || cJSON_IsNull(item))
        return datum_printed(layout, cJSON_IsNull(item) ? "" : item->valuestring);
    if (cJSON_IsNumber(item))
        return datum_printed(layout, number_format_exact(item->valuedouble).text);
    char *json = allocated(cJSON_PrintUnformatted(item));
    const Datum datum = datum_printed(layout, json);
    cJSON_free(json);
    return datum;
}

static void add_finding(Trial *trial, const char *name, Datum datum)
{
    datum.name = text_copy(text_of(name));
    APPEND(trial->findings, trial->finding_count, datum);
}

/* Adds the finding for one of the measured columns, or says why it is none. */
static bool accept(const Layout *layout, size_t measured, Datum datum, Trial *trial, Error *fault)
{
    const char *name = layout->measured.items[measured];
    const ValueKind kind = value_kind(datum.value);
    /* The spread of a single measurement is NaN, which is to say not known. */
    if (measured == layout->outcome_count &&
        (kind == VALUE_NOT_FINITE || value_is_blank(datum.value))) {
        free(datum.text);
        return true;
    }
    add_finding(trial, name, datum);
    if (measured == 0 && layout->labelled)
        return ((kind >= VALUE_TEXT || kind == VALUE_FAILED) &&
                strlen(datum.text) <= LONGEST_LABEL) ||
               FAIL(fault, STATUS_DATA, "no label for %s", name);
    if (measured == layout->outcome_count && !(datum.value >= 0))
        return FAIL(fault, STATUS_DATA, "no standard deviation for %s", name);
    return datum.number || FAIL(fault, STATUS_DATA, "no number for %s", name);
}

static bool read_object(const Layout *layout, const cJSON *object, Names keys, Trial *trial,
                        Error *fault)
{
    size_t outcomes = 0;
    for (size_t i = 0; i < layout->measured.count; i++) {
        const char *name = layout->measured.items[i];
        const size_t key = names_partner(layout->measured, i, keys);
        if (key == NOT_FOUND)
            return FAIL(fault, STATUS_DATA, "no key %s", name);
        for (size_t other = 0; other < keys.count; other++)
            if (other != key && name_equal(keys.items[other], keys.items[key]))
                return FAIL(fault, STATUS_DATA, "two keys %s", name);
        const cJSON *item = cJSON_GetArrayItem(object, (int)key);
        if (cJSON_IsNull(item))
            continue;
        if (!accept(layout, i, datum_of_item(layout, item), trial, fault))
            return false;
        outcomes += i < layout->outcome_count;
    }
    for (const cJSON *item = object->child; item; item = item->next)
        if (names_find(layout->measured, item->string) == NOT_FOUND)
            add_finding(trial, item->string, datum_of_item(layout, item));
    return outcomes > 0 || FAIL(fault, STATUS_DATA, "every result is null");
}

/* What cJSON would refuse is read as text: the NaN and Infinity of Python, C and R, and the half of
 * a surrogate pair that Python prints for a byte that is not UTF-8. */
static cJSON *parse_json(const char *line)
{
    Buffer json = {0};
    bool quoted = false;
    for (size_t length = 0; *line; line += length) {
        quoted ^= *line == '"';
        length = !quoted                      ? MAX(strcspn(line, "\"{}[],: \t"), 1)
                 : line[0] == '\\' && line[1] ? 2
                                              : 1;
        int pair = 0;
        if (strncasecmp(line, "\\ud", 3) == 0 && line[3] >= '8') {
            (void)!sscanf(line + 3, "%*1[89abAB]%*2[0-9a-fA-F]\\u%*1[dD]%*1[c-fC-F]%n", &pair);
            buffer_add(&json, text_of(pair ? "" : "\\"));
            length += (size_t)pair;
        }
        const ValueKind kind = value_kind(value_of_word((Text){line, length}));
        const char *quote = kind == VALUE_NOT_FINITE || kind == VALUE_UNAVAILABLE ? "\"" : "";
        buffer_format(&json, "%s%.*s%s", quote, (int)length, line, quote);
    }
    cJSON *parsed = cJSON_ParseWithOpts(json.bytes, NULL, true);
    buffer_release(&json);
    return parsed;
}

static bool read_line(const Layout *layout, const char *line, Trial *trial, Error *fault)
{
    if (*line != '{' && layout->measured.count > 1)
        return FAIL(fault, STATUS_DATA, "no JSON object");
    if (*line != '{')
        return accept(layout, 0, datum_printed(layout, line), trial, fault);
    cJSON *object = parse_json(line);
    if (!object)
        return FAIL(fault, STATUS_DATA, "invalid JSON");
    NameList keys = {0};
    for (const cJSON *item = object->child; item; item = item->next)
        name_list_add(&keys, text_of(item->string));
    const bool ok = read_object(layout, object, names_of(&keys), trial, fault);
    name_list_release(&keys);
    cJSON_Delete(object);
    return ok;
}

/* Bytes that are not UTF-8 become question marks. */
static void add_excerpt(Error *fault, Text text)
{
    if (text.length)
        error_append(fault, ": ");
    for (size_t quoted = 0; text.length && quoted < LONGEST_QUOTED;) {
        uint32_t code = 0;
        const size_t step = MAX(text_decode(text, &code), 1);
        error_append(fault, "%.*s", (int)step, step == 1 && code >= 0x80 ? "?" : text.bytes);
        text = text_after(text, step);
        quoted += step;
    }
    if (text.length)
        error_append(fault, "...");
}

void result_read(const Layout *layout, const JobReport *report, double timeout, Trial *trial)
{
    Error fault;
    Text evidence = last_line(text_of(report->errors));
    if (report->ending == ENDING_TIMED_OUT) {
        error_set(&fault, STATUS_DATA, "timed out after %g s", timeout);
    } else if (report->ending == ENDING_KILLED) {
        error_set(&fault, STATUS_DATA, "killed by signal %d (%s)", report->code,
                  strsignal(report->code));
    } else if (report->code != 0) {
        error_set(&fault, STATUS_DATA, "exit status %d", report->code);
        evidence = evidence.length ? evidence : text_of(report->line);
    } else if (report->line_unfit) {
        error_set(&fault, STATUS_DATA, "the last line of output is too long, or is not text");
    } else if (!*report->line) {
        error_set(&fault, STATUS_DATA, "no output");
    } else if (read_line(layout, report->line, trial, &fault)) {
        return;
    } else {
        error_append(&fault, " in the last line of output");
        evidence = text_of(report->line);
    }
    add_excerpt(&fault, evidence);
    Buffer reason = {0};
    add_storable(layout, text_of(fault.message), &reason);
    trial->failure = reason.bytes;
}
