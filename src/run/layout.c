#include "run/layout.h"

#include <stdlib.h>

#include "schema/added.h"
#include "table/spelling.h"

/* A choice such as "50%" reaches the command as written, though the model has a number. */
static bool has_words(const Space *space, const char *name)
{
    const size_t index = names_find(space_names(space), name);
    const Parameter *parameter = index == NOT_FOUND ? NULL : space_parameter(space, index);
    for (size_t level = 0; parameter && parameter->choices && level < parameter->levels; level++)
        if (!is_plain_number(parameter->choices[level].text))
            return true;
    return false;
}

static Setting setting_for(const Study *study, const Space *space, size_t column, size_t source)
{
    Setting setting = {.words = study->sample_sheet.stats[column].words ||
                                (space ? has_words(space, study->candidate_names.items[source])
                                       : study->candidate_sheet.stats[source].words > 0)};
    const Column *feature = study_feature(study, column);
    setting.feature = feature != NULL;
    setting.quantity = feature && feature->scale != SCALE_CATEGORY && !setting.words;
    return setting;
}

static bool is_measured(const Study *study, size_t noise_column, size_t column)
{
    for (size_t i = 0; i < study->goals.count; i++)
        if (study->goals.items[i].column == column)
            return true;
    return column == noise_column;
}

static void add_settings(Layout *layout, const Study *study, const Space *space,
                         size_t noise_column)
{
    const Names columns = study->sample_table->columns;
    const Names offered = study->candidate_names;
    char **names = layout->storage + layout->measured.count;
    size_t count = 0;
    for (size_t column = 0; column < columns.count; column++) {
        const size_t source = names_partner(columns, column, offered);
        if (!*columns.items[column] || source == NOT_FOUND ||
            is_measured(study, noise_column, column))
            continue;
        const Setting setting = setting_for(study, space, column, source);
        if (setting.feature || space || !is_added_column(offered, source, layout->measured)) {
            layout->settings[count] = setting;
            names[count++] = text_copy(text_of(offered.items[source]));
        }
    }
    layout->names = (Names){(const char *const *)names, count};
}

Layout layout_new(const RunFiles *files, const Study *study)
{
    const Names columns = study->sample_table->columns;
    const char *noise = files->settings.noise_column;
    const size_t noise_column = noise ? names_find(columns, noise) : NOT_FOUND;
    const size_t outcomes = study->goals.count;
    char **storage = allocate(columns.count + 1, sizeof *storage);
    for (size_t i = 0; i < outcomes; i++)
        storage[i] = text_copy(text_of(study->goals.items[i].name));
    if (noise)
        storage[outcomes] = text_copy(text_of(columns.items[noise_column]));
    Layout layout = {.path = files->inputs.samples,
                     .study = &files->settings,
                     .table = files->settings.table,
                     .settings = allocate(columns.count, sizeof(Setting)),
                     .measured = {(const char *const *)storage, outcomes + (noise != NULL)},
                     .outcome_count = outcomes,
                     .labelled = study->goals.items[0].aim == AIM_LABELS,
                     .one_sheet = !study->space && study->candidate_table == study->sample_table,
                     .from_space = study->space != NULL,
                     .source = study->candidate_table->dialect,
                     .storage = storage};
    if (files->space)
        layout.table.tuples = names_of(&files->space->tuples);
    add_settings(&layout, study, files->space, noise_column);
    return layout;
}

void layout_warn_of_unrecorded(const Layout *layout, const Study *study, const Runtime *runtime)
{
    const Schema *schema = &study->schema;
    for (size_t i = 0; !layout->study->columns.features.count && i < schema->count; i++) {
        const Column *column = &schema->columns[i];
        const ColumnStats *stats = schema_stats(schema, column, CANDIDATES);
        if (column->reason == REASON_UNSAMPLED && (stats->words || column_stats_varies(stats)))
            runtime_warn(runtime,
                         "%s has no column \"%s\", so the command is not given it; add it, or "
                         "give --ignore '%s'",
                         layout->path, column->name, column->name);
    }
}

void layout_release(Layout *layout)
{
    for (char **name = layout->storage; name && *name; name++)
        free(*name);
    free(layout->storage);
    free(layout->settings);
}

bool layout_respells(const Layout *layout, size_t setting, DecimalMark mark)
{
    const Setting *kind = &layout->settings[setting];
    return kind->quantity || (mark == MARK_COMMA && !kind->words);
}

static Datum candidate_datum(const Layout *layout, size_t setting, const Study *study,
                             const Cells *cells, size_t source)
{
    const Text typed = cells_at(cells, source);
    const Table *table = study->candidate_table;
    if (study->space)
        return datum_read(typed, MARK_POINT, is_plain_number(typed.bytes));
    /* Labels such as 64,32 can make a file seem to have decimal commas. */
    const DecimalMark mark = table->dialect.separator == ',' ? MARK_POINT : table->dialect.mark;
    return datum_read(typed, table->dialect.mark, layout_respells(layout, setting, mark));
}

bool layout_read_candidate(const Layout *layout, const Study *study, const Ranking *rows,
                           size_t row, Trial *trial, Error *error)
{
    Cells cells = {0};
    *trial = (Trial){.settings = allocate(layout->names.count, sizeof(Datum))};
    bool ok = study_read_cells(study, rows->entries[row].id, &cells, error) &&
              (study->space || source_check_unchanged(study->candidate_table->source, error));
    for (size_t i = 0; ok && i < layout->names.count; i++) {
        const size_t source = names_find(study->candidate_names, layout->names.items[i]);
        if (source == NOT_FOUND)
            ok = FAIL(error, STATUS_DATA, "the candidates no longer have \"%s\"; run again",
                      layout->names.items[i]);
        else
            trial->settings[trial->setting_count++] =
                candidate_datum(layout, i, study, &cells, source);
    }
    cells_release(&cells);
    return ok;
}

void layout_describe_settings(const Layout *layout, const Trial *trial, Buffer *text)
{
    for (size_t i = 0, shown = 0; i < trial->setting_count; i++)
        if (layout->settings[i].feature && *trial->settings[i].text)
            buffer_format(text, "%s%s=%s", shown++ ? " " : "", layout->names.items[i],
                          trial->settings[i].text);
}

void layout_describe_results(const Layout *layout, const Trial *trial, Buffer *text)
{
    if (trial->failure) {
        buffer_format(text, "failed (%s)", trial->failure);
        return;
    }
    for (size_t i = 0, shown = 0; i < trial->finding_count; i++)
        if (names_find(layout->measured, trial->findings[i].name) != NOT_FOUND)
            buffer_format(text, "%s%s=%s", shown++ ? " " : "", trial->findings[i].name,
                          trial->findings[i].datum.text);
}
