#include "run/template.h"

#include <ctype.h>
#include <stdlib.h>

#include "platform/process.h"
#include "schema/group_counts.h"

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

static bool fail_at_name(const Template *template, Text text, const Study *study, Error *error)
{
    char *name = text_copy(text);
    const Layout *layout = template->layout;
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

static bool check_words(const Template *template, bool guard, const Study *study, Error *error)
{
    Buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < template->words.count; i++) {
        const char *word = template->words.items[i];
        guard &= strcmp(word, "--") != 0;
        for (text.length = 0; ok && *word;) {
            const Placeholder found = next_placeholder(template->layout->names, &word, &text);
            if (found.length && found.setting == NOT_FOUND) {
                ok = fail_at_name(template, found.name, study, error);
            } else if (found.length) {
                template->named[found.setting] = true;
                template->guarded[found.setting] |= text.length == 0 && guard;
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

static bool check_labels(const Template *template, size_t setting, const Sheet *sheet, Error *error)
{
    const size_t column = names_find(sheet->table->columns, template->layout->names.items[setting]);
    GroupCounts labels = {0};
    group_column(sheet, column, &labels);
    bool ok = true;
    RowId first = NO_ROW;
    Record record = {0};
    for (const Group *group = NULL; ok && (group = group_next(&labels, group));) {
        if (group->first > first)
            continue;
        ok = table_record(sheet->table, group->first, &record, error);
        if (is_like_an_option(record_cell(&record, column).bytes))
            first = group->first;
    }
    record_release(&record);
    group_counts_release(&labels);
    return ok && (first == NO_ROW || FAIL_AT(sheet->table, first, column, error, OPTION_ADVICE));
}

static char *variable_for(const char *name)
{
    Buffer variable = {0};
    buffer_add(&variable, text_of("BGO_"));
    for (; *name; name++)
        buffer_add(&variable, (Text){is_name_byte(*name) ? name : "_", 1});
    return variable.bytes;
}

/* Of names that come out the same, only one that needed no change keeps its variable. */
static void name_variables(const Template *template, const Runtime *runtime)
{
    const Names names = template->layout->names;
    char **variables = template->variables;
    bool *clashes = allocate(names.count, sizeof *clashes);
    for (size_t i = 0; i < names.count; i++)
        variables[i] = variable_for(names.items[i]);
    for (size_t i = 0; i < names.count; i++) {
        const bool changed = strcmp(strchr(variables[i], '_') + 1, names.items[i]) != 0;
        for (size_t j = 0; changed && j < names.count; j++)
            clashes[i] |= i != j && strcmp(variables[i], variables[j]) == 0;
    }
    for (size_t i = 0; i < names.count; i++) {
        if (!clashes[i])
            continue;
        if (!template->named[i])
            runtime_warn(runtime, "%s would name two settings, so \"%s\" is given only as {%s}",
                         variables[i], names.items[i], names.items[i]);
        free(variables[i]);
        variables[i] = NULL;
    }
    free(clashes);
}

bool template_init(Template *template, Names words, bool allow_options, const Layout *layout,
                   const Study *study, const Runtime *runtime, Error *error)
{
    const size_t count = layout->names.count;
    *template = (Template){.layout = layout,
                           .words = words,
                           .variables = allocate(count, sizeof(char *)),
                           .named = allocate(count, sizeof(bool)),
                           .guarded = allocate(count, sizeof(bool))};
    /* A space's choices were written for this command, and may well be a compiler's flags. */
    bool ok = check_words(template, !allow_options && !layout->from_space, study, error) &&
              (strchr(words.items[0], '{') || process_check_program(words.items[0], error));
    for (size_t i = 0; ok && i < count; i++)
        if (template->guarded[i] && layout->settings[i].labels)
            ok = check_labels(template, i, &study->candidate_sheet, error);
    if (ok)
        name_variables(template, runtime);
    return ok;
}

void template_release(Template *template)
{
    for (size_t i = 0; template->layout && i < template->layout->names.count; i++)
        free(template->variables[i]);
    free(template->variables);
    free(template->named);
    free(template->guarded);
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

bool template_fill(const Template *template, const Trial *trial, Launch *launch, Error *error)
{
    const Names names = template->layout->names;
    launch->arguments = allocate(template->words.count + 1, sizeof(char *));
    launch->variables = allocate(names.count + 1, sizeof(char *));
    for (size_t i = 0; i < template->words.count; i++)
        launch->arguments[i] = fill_word(names, template->words.items[i], trial);
    for (size_t i = 0, count = 0; i < names.count; i++) {
        const char *value = trial->settings[i].text;
        if (template->guarded[i] && isnan(trial->settings[i].value) && is_like_an_option(value))
            return FAIL(error, STATUS_DATA, "%s: column \"%s\": \"%.60s\" " OPTION_ADVICE,
                        template->layout->path, names.items[i], value);
        if (!template->variables[i])
            continue;
        Buffer variable = {0};
        buffer_format(&variable, "%s=%s", template->variables[i], value);
        launch->variables[count++] = variable.bytes;
    }
    return true;
}

static void free_strings(char **strings)
{
    for (char **string = strings; *string; string++)
        free(*string);
    free(strings);
}

void launch_release(Launch *launch)
{
    free_strings(launch->arguments);
    free_strings(launch->variables);
}
