#include "run/trial.h"

#include <stdlib.h>

bool is_plain_number(const char *text)
{
    char *end = NULL;
    return *text && !text[strspn(text, "0123456789+-.eE")] && isfinite(strtod(text, &end)) && !*end;
}

Datum datum_read(Text typed, DecimalMark mark, bool respell)
{
    double number = 0;
    if (number_parse(typed, mark, &number) == SPELLING_NONE)
        return (Datum){.text = text_copy(typed), .value = value_of_word(typed)};
    if (!respell)
        return (Datum){.text = text_copy(typed), .value = number};
    const bool percent = typed.bytes[typed.length - 1] == '%';
    char *text = text_copy(text_trim((Text){typed.bytes, typed.length - percent}));
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    /* Where that is enough, the digits stay as typed: 007, 0.50, 9007199254740993. */
    if (!is_plain_number(text) || strtod(text, NULL) != number) {
        free(text);
        text = text_copy(text_of(number_format_exact(number).text));
    }
    return (Datum){text, number, true, percent};
}

/* A unit stays with its number, unless only the log has it. */
static Datum read_setting(const Layout *layout, const Setting *setting, Text typed,
                          const Table *table)
{
    const DecimalMark mark = !table            ? MARK_POINT
                             : setting->labels ? table->given_mark
                                               : table->dialect.mark;
    double number = 0;
    Text unit;
    if (setting->reading == READ_TUPLES && is_tuple(typed))
        return (Datum){.text = text_copy(typed), .value = value_of_word(typed)};
    if (setting->reading != READ_QUANTITIES ||
        quantity_parse(typed, mark, &number, &unit) == SPELLING_NONE ||
        typed.bytes[typed.length - 1] == '%')
        return datum_read(typed, mark, !setting->labels);
    if (layout->files->space && !setting->labels)
        return datum_read(text_of(number_format_exact(number).text), MARK_POINT, true);
    return (Datum){.text = text_copy(typed), .value = number};
}

Datum *trial_add_setting(Trial *trial, const Layout *layout, Text typed, const Table *table)
{
    const size_t next = trial->setting_count++;
    if (next == 0)
        trial->settings = allocate(layout->names.count, sizeof(Datum));
    trial->settings[next] = read_setting(layout, &layout->settings[next], typed, table);
    return &trial->settings[next];
}

char *trial_describe(const Trial *trial, const Layout *layout)
{
    Buffer text = {0};
    buffer_extend(&text, 0);
    for (size_t i = 0; i < trial->setting_count; i++)
        if (layout->settings[i].feature && *trial->settings[i].text)
            buffer_format(&text, "%s%s=%s", text.length ? " " : "", layout->names.items[i],
                          trial->settings[i].text);
    if (trial->failure)
        buffer_format(&text, " -> failed (%s)", trial->failure);
    for (size_t i = 0; !trial->failure && i < trial->finding_count; i++)
        if (names_find(layout->measured, trial->findings[i].name) != NOT_FOUND)
            buffer_format(&text, "%s%s=%s", i ? " " : " -> ", trial->findings[i].name,
                          trial->findings[i].text);
    return text.bytes;
}

void trial_release(Trial *trial)
{
    for (size_t i = 0; i < trial->setting_count; i++)
        free(trial->settings[i].text);
    for (size_t i = 0; i < trial->finding_count; i++) {
        free(trial->findings[i].name);
        free(trial->findings[i].text);
    }
    free(trial->settings);
    free(trial->findings);
    free(trial->failure);
}

Trial *trials_add(Trials *trials, Trial trial)
{
    APPEND(trials->items, trials->count, trial);
    return &trials->items[trials->count - 1];
}

void trials_release(Trials *trials)
{
    for (size_t i = 0; i < trials->count; i++)
        trial_release(&trials->items[i]);
    free(trials->items);
    *trials = (Trials){0};
}
