#include "run/new_log.h"

#include "run/layout.h"
#include "schema/added.h"
#include "table/editor.h"

static void list_once(NameList *list, Text name)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(text_of(list->items[i]), name))
            return;
    name_list_add(list, name);
}

/* With no candidate file, the decimal mark chooses the separator, as in a spreadsheet. */
static bool write_header(const char *path, Names offered, const Table *table,
                         const StudySettings *settings, Error *error)
{
    Dialect dialect = table ? table->dialect : (Dialect){.mark = settings->table.mark};
    if (!table || table->header.count == 1)
        dialect.separator = dialect.mark == MARK_COMMA ? ';' : ',';
    NameList measured = study_measured_names(settings);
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
    name_list_release(&header);
    name_list_release(&measured);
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
