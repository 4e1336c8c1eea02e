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
        const Numeral numeral = number_format_exact(number);
        text = text_copy(text_of(numeral.text));
    }
    return (Datum){text, number, true, percent};
}

void trial_add_finding(Trial *trial, const char *name, Datum datum)
{
    trial->findings = reallocate(trial->findings, trial->finding_count + 1, sizeof(Finding));
    trial->findings[trial->finding_count++] = (Finding){text_copy(text_of(name)), datum};
}

void trial_release(Trial *trial)
{
    for (size_t i = 0; i < trial->setting_count; i++)
        free(trial->settings[i].text);
    for (size_t i = 0; i < trial->finding_count; i++) {
        free(trial->findings[i].name);
        free(trial->findings[i].datum.text);
    }
    free(trial->settings);
    free(trial->findings);
    free(trial->failure);
    *trial = (Trial){0};
}

void trials_add(Trials *trials, Trial trial)
{
    trials->items = reserve(trials->items, &trials->capacity, trials->count + 1, sizeof trial);
    trials->items[trials->count++] = trial;
}

void trials_release(Trials *trials)
{
    for (size_t i = 0; i < trials->count; i++)
        trial_release(&trials->items[i]);
    free(trials->items);
    *trials = (Trials){0};
}
