/* A run's files. */
#include <errno.h>
#include <unistd.h>

#include "platform/output.h"
#include "run/loop.h"
#include "schema/naming.h"
#include "table/editor.h"

static bool check_log(const char *log, Error *error)
{
    struct stat status;
    const bool exists = stat(log, &status) == 0;
    if (strcmp(log, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        return FAIL(error, STATUS_USAGE, "%s: the log must be an ordinary file, to hold results",
                    log);
    if (!exists && lstat(log, &status) == 0)
        return FAIL(error, STATUS_DATA, "%s is a link to no file; make an empty one there", log);
    if (output_is_input("/dev/stdout", log) || output_is_input("/dev/stderr", log))
        return FAIL(error, STATUS_USAGE, "%s is the log; redirect bgo's output elsewhere", log);
    return true;
}

static void list_once(NameList *list, const char *name)
{
    if (names_find_exactly(names_of(list), name) == NOT_FOUND)
        name_list_add(list, text_of(name));
}

/* With no candidate file, the decimal mark chooses the separator, as in a spreadsheet. */
static bool write_header(RunFiles *files, Names offered, const Table *table, Error *error)
{
    const StudySettings *settings = &files->settings;
    Dialect dialect = table ? table->dialect : (Dialect){.mark = settings->table.mark};
    if (!table || table->header.count == 1)
        dialect.separator = dialect.mark == MARK_COMMA ? ';' : ',';
    NameList measured = study_measured_names(settings);
    NameList header = {0};
    for (size_t i = 0; i < offered.count; i++)
        if (*offered.items[i] && !(table && is_added_column(offered, i, names_of(&measured))))
            list_once(&header, offered.items[i]);
    for (size_t i = 0; i < measured.count; i++)
        if (!table || names_find(offered, measured.items[i]) == NOT_FOUND)
            list_once(&header, measured.items[i]);
    list_once(&header, REASON_COLUMN);

    Buffer row = {0};
    for (size_t i = 0; i < header.count; i++)
        row_put(&row, dialect.separator, i, text_of(header.items[i]));
    const char *encoding = settings->table.encoding;
    Buffer text = {0};
    buffer_format(&text, "%s%s%s", dialect.bom && !encoding ? BOM : "", row.bytes,
                  dialect.crlf ? "\r\n" : "\n");
    const bool ok = editor_create(files->inputs.samples, buffer_text(&text), encoding,
                                  &files->header_size, error);
    buffer_release(&text);
    buffer_release(&row);
    name_list_release(&header);
    name_list_release(&measured);
    return ok;
}

/* A new log has the candidates' columns and the measured ones, in the candidate file's dialect. */
static bool start_log(RunFiles *files, Error *error)
{
    if (files->space)
        return write_header(files, space_names(files->space), NULL, error);
    if (!files->inputs.candidates)
        return FAIL(
            error, STATUS_USAGE,
            "%s is missing or empty; to start it, give a candidate file, --space or --param",
            files->inputs.samples);
    Table *table = table_open(files->inputs.candidates, &files->settings.table, (Names){0},
                              files->runtime, error);
    const bool ok = table && write_header(files, table->columns, table, error);
    table_free(table);
    return ok;
}

bool run_files_open(RunFiles *files, StudyInputs inputs, const StudySettings *settings,
                    const Runtime *runtime, Error *error)
{
    const char *log = inputs.samples;
    if (inputs.candidates && output_is_input(log, inputs.candidates))
        inputs.candidates = NULL;
    *files = (RunFiles){inputs, *settings, runtime};
    files->settings.table.snapshot = !inputs.candidates;
    if (!check_log(log, error) ||
        (space_is_given(&settings->space) && !(files->space = study_read_space(settings, error))) ||
        !lock_take(&files->lock, log, error))
        return false;
    struct stat status;
    files->existed = stat(log, &status) == 0;
    return (files->existed ? status.st_size > 0 : errno != ENOENT) || start_log(files, error);
}

Study *run_files_study(const RunFiles *files, Error *error)
{
    return study_open(&files->inputs, &files->settings, files->runtime, error);
}

/* A header that came from a mistaken command would stand in the way of the right one. */
void run_files_close(RunFiles *files)
{
    const char *log = files->inputs.samples;
    struct stat status;
    if (files->header_size && stat(log, &status) == 0 &&
        (size_t)status.st_size == files->header_size)
        (void)!(files->existed ? truncate(log, 0) : unlink(log));
    lock_release(&files->lock);
    space_free(files->space);
}
