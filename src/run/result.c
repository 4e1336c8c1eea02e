#include "run/result.h"

#include <cJSON.h>
#include <stdlib.h>

enum { LONGEST_QUOTED = 160, LONGEST_LABEL = 200 };

/* Reads a number only in the form that programs print, so that "3,5" and "1 234" are no result. */
static Datum datum_printed(const char *printed)
{
    const Text text = text_trim(text_of(printed));
    char *digits = text_copy(text);
    if (text.length && digits[text.length - 1] == '%')
        digits[text.length - 1] = '\0';
    const bool plain = is_plain_number(digits);
    free(digits);
    return plain ? datum_read(text, MARK_POINT, true)
                 : (Datum){.text = text_copy(text), .value = value_of_word(text)};
}

static Datum datum_of_item(const cJSON *item)
{
    if (cJSON_IsString(item))
        return datum_printed(item->valuestring);
    if (cJSON_IsNumber(item))
        return datum_printed(number_format_exact(item->valuedouble).text);
    return datum_printed(cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "");
}

/* Whether it can stand in a cell as it is: short, and one line with nothing to escape. */
static bool is_tidy(const Layout *layout, const char *text)
{
    Buffer printable = {0};
    buffer_add_printable(&printable, text_of(text));
    const bool tidy = printable.length == strlen(text) && printable.length <= LONGEST_LABEL &&
                      (!layout->table.encoding || text_is_utf8(text_of(text)));
    buffer_release(&printable);
    return tidy;
}

/* Adds the finding for one of the measured columns, or says why it is none. */
static bool accept(const Layout *layout, size_t measured, Datum datum, Trial *trial, Error *fault)
{
    const char *name = layout->measured.items[measured];
    const ValueKind kind = value_kind(datum.value);
    trial_add_finding(trial, name, datum);
    if (measured == 0 && layout->labelled)
        return ((kind >= VALUE_TEXT || kind == VALUE_FAILED) && is_tidy(layout, datum.text)) ||
               FAIL(fault, STATUS_DATA, "no label for %s", name);
    if (measured == layout->outcome_count && !(datum.value >= 0))
        return FAIL(fault, STATUS_DATA, "no standard deviation for %s", name);
    return datum.number || FAIL(fault, STATUS_DATA, "no number for %s", name);
}

static bool read_measured(const Layout *layout, Names keys, const cJSON *const *items, Trial *trial,
                          Error *fault)
{
    size_t outcomes = 0;
    for (size_t i = 0; i < layout->measured.count; i++) {
        const char *name = layout->measured.items[i];
        const size_t key = names_partner(layout->measured, i, keys);
        if (key == NOT_FOUND)
            return FAIL(fault, STATUS_DATA, "no key %s", name);
        for (size_t later = key + 1; later < keys.count; later++)
            if (strcmp(keys.items[later], keys.items[key]) == 0)
                return FAIL(fault, STATUS_DATA, "two keys %s", name);
        if (cJSON_IsNull(items[key]) && i < layout->outcome_count)
            continue;
        if (!accept(layout, i, datum_of_item(items[key]), trial, fault))
            return false;
        outcomes += i < layout->outcome_count;
    }
    return outcomes > 0 || FAIL(fault, STATUS_DATA, "every result is null");
}

static bool read_object(const Layout *layout, const cJSON *object, Trial *trial, Error *fault)
{
    const size_t count = (size_t)cJSON_GetArraySize(object);
    const cJSON **items = allocate(count, sizeof *items);
    const char **keys = allocate(count, sizeof *keys);
    size_t listed = 0;
    for (const cJSON *item = object->child; item; item = item->next) {
        items[listed] = item;
        keys[listed++] = item->string;
    }
    const bool ok = read_measured(layout, (Names){keys, listed}, items, trial, fault);
    for (size_t i = 0; ok && i < listed; i++) {
        Datum datum = datum_of_item(items[i]);
        if (names_find(layout->measured, keys[i]) == NOT_FOUND && is_tidy(layout, datum.text))
            trial_add_finding(trial, keys[i], datum);
        else
            free(datum.text);
    }
    free(items);
    free(keys);
    return ok;
}

static bool read_line(const Layout *layout, const char *line, Trial *trial, Error *fault)
{
    if (*line != '{' && layout->measured.count > 1)
        return FAIL(fault, STATUS_DATA, "no JSON object");
    if (*line != '{')
        return accept(layout, 0, datum_printed(line), trial, fault);
    cJSON *object = cJSON_ParseWithOpts(line, NULL, true);
    const bool ok = object ? read_object(layout, object, trial, fault)
                           : FAIL(fault, STATUS_DATA, "invalid JSON");
    cJSON_Delete(object);
    return ok;
}

/* Bytes that are not UTF-8, or that another encoding may lack, become question marks. */
static void add_excerpt(Buffer *reason, Text text, bool ascii_only)
{
    Buffer excerpt = {0};
    while (text.length && excerpt.length < LONGEST_QUOTED) {
        uint32_t code = 0;
        const size_t step = text_decode(text, &code);
        buffer_add(&excerpt,
                   step == 0 || (step > 1 && ascii_only) ? text_of("?") : (Text){text.bytes, step});
        text = text_after(text, MAX(step, 1));
    }
    if (excerpt.length)
        buffer_add(reason, text_of(": "));
    buffer_add_printable(reason, buffer_text(&excerpt));
    if (text.length)
        buffer_add(reason, text_of("..."));
    buffer_release(&excerpt);
}

void result_read(const Layout *layout, const SupervisorReport *report, double timeout, Trial *trial)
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
    Buffer reason = {0};
    buffer_add_printable(&reason, text_of(fault.message));
    add_excerpt(&reason, evidence, layout->table.encoding != NULL);
    trial->failure = reason.bytes;
}
