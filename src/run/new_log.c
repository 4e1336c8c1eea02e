#include "run/new_log.h"

#include <ctype.h>
#include <stdlib.h>

#include "run/editor.h"
#include "run/layout.h"
#include "space/added.h"

/* Starts as {0}. */
typedef struct {
    char **items;
    size_t count, capacity;
} NameList;

static Names names_of(const NameList *list)
{
    return (Names){(const char *const *)list->items, list->count};
}

static void list_once(NameList *list, Text name)
{
    name = text_trim(name);
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(text_of(list->items[i]), name))
            return;
    list->items = reserve(list->items, &list->capacity, list->count + 1, sizeof(char *));
    list->items[list->count++] = text_copy(name);
}

static void list_release(NameList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.' ||
           (text[length] & 0x80))
        length++;
    return length;
}

/* A limit cannot be parsed before its columns are known, so this only picks out what would be
 * names. The parser checks it against the new header afterwards. */
static void list_limited(NameList *list, const char *limit)
{
    static const char *const keywords[] = {"and", "or", "not", "pi"};
    while (*limit) {
        const bool quoted = *limit == '`';
        const Text word = {limit + quoted, quoted ? strcspn(limit + 1, "`") : word_length(limit)};
        limit = word.bytes + word.length;
        char *name = text_copy(word);
        const bool is_name =
            quoted || (!is_digit(*name) && *name != '.' && limit[strspn(limit, " ")] != '(' &&
                       !text_is_among(word, NAMES_OF(keywords)));
        if (is_name && *name && names_find(names_of(list), name) == NOT_FOUND)
            list_once(list, word);
        free(name);
        limit += *limit && (quoted || !word.length);
    }
}

static NameList list_measured(const StudySettings *settings)
{
    NameList list = {0};
    const GoalSettings *goals = &settings->goals;
    for (size_t i = 0; i < goals->count; i++) {
        const char *text = goals->items[i].text;
        const bool valued = goals->items[i].aim == AIM_MATCH || goals->items[i].aim == AIM_CONTOUR;
        const char *equals = valued ? strrchr(text, '=') : NULL;
        list_once(&list, equals ? (Text){text, (size_t)(equals - text)} : text_of(text));
    }
    for (size_t i = 0; i < goals->requirements.count; i++)
        list_limited(&list, goals->requirements.items[i]);
    if (settings->noise_column)
        list_once(&list, text_of(settings->noise_column));
    return list;
}

/* With no candidate file, the decimal mark chooses the separator, as in a spreadsheet. */
static bool write_header(const char *path, Names offered, const Table *table,
                         const StudySettings *settings, Error *error)
{
    Dialect dialect = table ? table->dialect : (Dialect){.mark = settings->table.mark};
    if (!table || table->header.count == 1)
        dialect.separator = dialect.mark == MARK_COMMA ? ';' : ',';
    NameList measured = list_measured(settings);
    NameList header = {0};
    for (size_t i = 0; i < offered.count; i++)
        if (*offered.items[i] && !(table && is_added_column(offered, i, names_of(&measured))))
            list_once(&header, text_of(offered.items[i]));
    for (size_t i = 0; i < measured.count; i++)
        if (!table || names_find(offered, measured.items[i]) == NOT_FOUND)
            list_once(&header, text_of(measured.items[i]));
    list_once(&header, text_of(REASON_COLUMN));

    Buffer row = {0};
    for (size_t i = 0; i < header.count; i++)
        row_put(&row, dialect.separator, i, text_of(header.items[i]));
    const char *encoding = settings->table.encoding;
    Buffer text = {0};
    buffer_format(&text, "%s%s%s", dialect.bom && !encoding ? BOM : "", row.bytes,
                  dialect.crlf ? "\r\n" : "\n");
    const bool ok = editor_create(path, buffer_text(&text), encoding, error);
    buffer_release(&text);
    buffer_release(&row);
    list_release(&header);
    list_release(&measured);
    return ok;
}

bool new_log_write(const StudyInputs *inputs, const StudySettings *settings, const Space *space,
                   const Runtime *runtime, Error *error)
{
    if (space)
        return write_header(inputs->samples, space_names(space), NULL, settings, error);
    if (!inputs->candidates)
        return FAIL(
            error, STATUS_USAGE,
            "%s is missing or empty; to start it, give a candidate file, --space or --param",
            inputs->samples);
    Table *table = table_open(inputs->candidates, &settings->table, (Names){0}, runtime, error);
    const bool ok = table && write_header(inputs->samples, table->columns, table, settings, error);
    table_free(table);
    return ok;
}
