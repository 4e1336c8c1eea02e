/* The user's command, and how a trial's settings get into its arguments and environment. */
#include <ctype.h>

#include "platform/process.h"
#include "run/trial.h"

#define OPTION_ADVICE                                                                         \
    "would reach the command as an option; put -- or --name= before its {name}, or give bgo " \
    "--allow-options"

/* {name}, {name:q} or {name:-fallback}. */
typedef struct {
    Text name, fallback;
    size_t setting; /* or NOT_FOUND */
    size_t length;  /* with its braces; 0 if this is no placeholder */
    bool quoted;
} Placeholder;

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool is_identifier(Text text)
{
    size_t length = 0;
    while (length < text.length && (is_name_byte(text.bytes[length]) || text.bytes[length] & 0x80))
        length++;
    return length && length == text.length && !is_digit(text.bytes[0]);
}

static size_t find_name(Names names, Text text)
{
    char *name = text_copy(text);
    const size_t index = text.length ? names_find(names, name) : NOT_FOUND;
    free(name);
    return index;
}

/* Braces round anything that is not like a name, as in JSON or awk, are ordinary text. */
static Placeholder read_placeholder(Names names, const char *at)
{
    const size_t length = *at == '{' ? strcspn(at + 1, "{}") : 0;
    if (length == 0 || at[length + 1] != '}')
        return (Placeholder){0};
    Placeholder found = {.name = {at + 1, length}, .fallback = text_of(""), .length = length + 2};
    const char *dash = memmem(at + 1, length, ":-", 2);
    const bool whole = find_name(names, found.name) != NOT_FOUND;
    if (!whole && dash) {
        found.name.length = (size_t)(dash - found.name.bytes);
        found.fallback = (Text){dash + 2, length - found.name.length - 2};
    } else if (!whole && length > 2 && strncmp(at + length - 1, ":q", 2) == 0) {
        found.name.length -= 2;
        found.quoted = true;
    }
    found.setting = find_name(names, found.name);
    return found.setting != NOT_FOUND || is_identifier(found.name) ? found : (Placeholder){0};
}

/* The first placeholder in `*word`, which moves past it; what comes before it goes to `text`. */
static Placeholder next_placeholder(Names names, const char **word, Buffer *text)
{
    buffer_extend(text, 0);
    for (const char *at = *word; *at; *word = at) {
        const Placeholder here = read_placeholder(names, at);
        if (here.length) {
            *word = at + here.length;
            return here;
        }
        /* ${name} is a shell's, and {{name}} stands for {name}. */
        const size_t inner = read_placeholder(names, at + 1).length;
        const bool doubled = inner && *at == '{' && at[inner + 1] == '}';
        const size_t step = doubled ? inner + 2 : *at == '$' ? inner + 1 : 1;
        buffer_add(text, doubled ? (Text){at + 1, inner} : (Text){at, step});
        at += step;
    }
    return (Placeholder){0};
}

static bool fail_at_name(const Layout *layout, Text text, const Study *study, Error *error)
{
    char *name = text_copy(text);
    if (names_find(study->candidate_names, name) != NOT_FOUND &&
        names_find(study->sample_table->columns, name) == NOT_FOUND) {
        error_set(error, STATUS_DATA,
                  "%s has no column \"%s\" to record {%s} in; add it to the header", layout->path,
                  name, name);
    } else {
        error_set(error, STATUS_USAGE, "{%s} is not a setting (for the text itself, write {{%s}})",
                  name, name);
        names_suggest(layout->names, name, error);
    }
    free(name);
    return false;
}

static bool check_words(Names words, Layout *layout, bool guard, const Study *study, Error *error)
{
    Buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++) {
        const char *word = words.items[i];
        guard &= strcmp(word, "--") != 0;
        for (text.length = 0; ok && *word;) {
            const Placeholder found = next_placeholder(layout->names, &word, &text);
            if (found.length && found.setting == NOT_FOUND) {
                ok = fail_at_name(layout, found.name, study, error);
            } else if (found.length) {
                layout->settings[found.setting].named = true;
                layout->settings[found.setting].guarded |= text.length == 0 && guard;
            }
        }
    }
    buffer_release(&text);
    return ok;
}

static bool is_like_an_option(const char *text)
{
    return text[0] == '-' && text[1] && isnan(value_of(text_of(text)));
}

static bool check_labels(const Sheet *sheet, size_t column, Error *error)
{
    GroupCounts labels = {0};
    group_column(sheet, column, &labels);
    bool ok = true;
    RowId first = NO_ROW;
    Record record = {0};
    for (const Group *group = NULL; ok && (group = group_next(&labels, group));) {
        ok = table_record(sheet->table, group->first, &record, error);
        if (is_like_an_option(record_cell(&record, column).bytes))
            first = MIN(first, group->first);
    }
    record_release(&record);
    group_counts_release(&labels);
    return ok && (first == NO_ROW || FAIL_AT(sheet->table, first, column, error, OPTION_ADVICE));
}

static Buffer variable_for(const char *name)
{
    Buffer variable = {0};
    buffer_add(&variable, text_of("BGO_"));
    for (; *name; name++)
        buffer_add(&variable, (Text){is_name_byte(*name) ? name : "_", 1});
    return variable;
}

/* Of names that come out the same, only one that needed no change keeps its variable. */
static void find_clashes(Layout *layout)
{
    const Names names = layout->names;
    NameList variables = {0};
    for (size_t i = 0; i < names.count; i++)
        name_list_take(&variables, variable_for(names.items[i]).bytes);
    for (size_t i = 0; i < names.count; i++) {
        Setting *setting = &layout->settings[i];
        const bool changed = strcmp(variables.items[i] + strlen("BGO_"), names.items[i]) != 0;
        for (size_t j = 0; changed && j < names.count; j++)
            setting->clashes |= i != j && strcmp(variables.items[i], variables.items[j]) == 0;
        if (setting->clashes && !setting->named)
            runtime_warn(layout->files->runtime,
                         "%s would name two settings, so \"%s\" is given only as {%s}",
                         variables.items[i], names.items[i], names.items[i]);
    }
    name_list_release(&variables);
}

bool template_check(const Plan *plan, Layout *layout, const Study *study, Error *error)
{
    const Names words = plan->command;
    /* A space's choices were written for this command, and may well be a compiler's flags. */
    bool ok =
        check_words(words, layout, !plan->settings.allow_options && !study->space, study, error) &&
        (strchr(words.items[0], '{') || process_check_program(words.items[0], error));
    for (size_t i = 0; ok && i < layout->names.count; i++)
        if (layout->settings[i].guarded && layout->settings[i].labels)
            ok = check_labels(&study->candidate_sheet, layout->settings[i].source, error);
    if (ok)
        find_clashes(layout);
    return ok;
}

static void add_for_shell(Buffer *text, const char *value)
{
    buffer_add_byte(text, '\'');
    for (; *value; value++)
        buffer_add(text, *value == '\'' ? text_of("'\\''") : (Text){value, 1});
    buffer_add_byte(text, '\'');
}

static char *fill_word(Names names, const char *word, const Trial *trial)
{
    Buffer text = {0};
    for (Placeholder found; (found = next_placeholder(names, &word, &text)).length;) {
        const char *value = trial->settings[found.setting].text;
        if (found.quoted)
            add_for_shell(&text, value);
        else
            buffer_add(&text, *value ? text_of(value) : found.fallback);
    }
    return text.bytes;
}

bool template_fill(Names words, const Layout *layout, const Trial *trial, Launch *launch,
                   Error *error)
{
    const Names names = layout->names;
    for (size_t i = 0; i < words.count; i++)
        name_list_take(&launch->arguments, fill_word(names, words.items[i], trial));
    for (size_t i = 0; i < names.count; i++) {
        const Datum *datum = &trial->settings[i];
        if (layout->settings[i].guarded && isnan(datum->value) && is_like_an_option(datum->text))
            return FAIL(error, STATUS_DATA, "%s: column \"%s\": \"%.60s\" " OPTION_ADVICE,
                        layout->path, names.items[i], datum->text);
        if (layout->settings[i].clashes)
            continue;
        Buffer variable = variable_for(names.items[i]);
        buffer_format(&variable, "=%s", datum->text);
        name_list_take(&launch->variables, variable.bytes);
    }
    return true;
}
