#include "run/layout.h"

#include <stdlib.h>

#include "schema/added.h"
#include "table/quantity.h"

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
    Setting setting = {.labels = study->sample_sheet.stats[column].words ||
                                 (space ? has_words(space, study->candidate_names.items[source])
                                        : study->candidate_sheet.stats[source].words > 0)};
    const Column *feature = study_feature(study, column);
    setting.feature = feature != NULL;
    setting.quantity = feature && feature->scale != SCALE_CATEGORY && !setting.labels;
    return setting;
}

static bool has_spelling(const Table *table, size_t column, Spelling spelling)
{
    return table->spellings[column].first[spelling] != NO_ROW;
}

static bool has_commas(const Table *table, size_t column)
{
    return has_spelling(table, column, SPELLING_COMMA) ||
           has_spelling(table, column, SPELLING_DOUBTFUL_COMMA);
}

/* A setting that the model does not read as numbers holds labels if its cells are at odds with the
 * file's decimal mark. Between commas, such cells cannot themselves vouch for a decimal comma. */
static void find_labels(Layout *layout, const Table *table)
{
    bool vouched = table->dialect.separator != ',' || table->given_mark != MARK_UNKNOWN;
    for (size_t i = 0; i < layout->names.count; i++)
        vouched |= layout->settings[i].quantity &&
                   has_commas(table, names_find(table->columns, layout->names.items[i]));
    if (!vouched)
        layout->source.mark = MARK_POINT;
    const bool comma = layout->source.mark == MARK_COMMA;
    for (size_t i = 0; i < layout->names.count; i++) {
        Setting *setting = &layout->settings[i];
        const size_t column = names_find(table->columns, layout->names.items[i]);
        if (setting->quantity)
            continue;
        setting->tuples = !comma && (has_commas(table, column) ||
                                     has_spelling(table, column, SPELLING_GROUPING_COMMA));
        setting->labels |=
            setting->tuples || (comma && has_spelling(table, column, SPELLING_DOUBTFUL_POINT));
    }
}

static void add_settings(Layout *layout, const Study *study, const Space *space)
{
    const Table *log = study->sample_table;
    const Names offered = study->candidate_names;
    for (size_t column = 0; column < log->columns.count; column++) {
        const char *name = log->columns.items[column];
        const size_t source = names_partner(log->columns, column, offered);
        const bool units = log->readings[column] == READ_QUANTITIES;
        if (units)
            name_list_add(&layout->quantities, text_of(name));
        if (!*name || source == NOT_FOUND ||
            names_partner(log->columns, column, layout->measured) != NOT_FOUND)
            continue;
        Setting setting = setting_for(study, space, column, source);
        setting.units = units;
        setting.tuples = log->readings[column] == READ_TUPLES;
        if (setting.feature || space || !is_added_column(offered, source, layout->measured)) {
            layout->settings[layout->setting_names.count] = setting;
            name_list_add(&layout->setting_names, text_of(offered.items[source]));
        }
    }
    layout->names = names_of(&layout->setting_names);
}

Layout layout_new(const RunFiles *files, const Study *study)
{
    const Names columns = study->sample_table->columns;
    Layout layout = {.path = files->inputs.samples,
                     .study = &files->settings,
                     .table = files->settings.table,
                     .settings = allocate(columns.count, sizeof(Setting)),
                     .outcome_count = study->goals.count,
                     .labelled = study->goals.items[0].aim == AIM_LABELS,
                     .one_sheet = !study->space && study->candidate_table == study->sample_table,
                     .from_space = study->space != NULL,
                     .source = study->candidate_table->dialect};
    for (size_t i = 0; i < study->goals.count; i++)
        name_list_add(&layout.measured_names, text_of(study->goals.items[i].name));
    const char *noise = files->settings.noise_column;
    if (noise)
        name_list_add(&layout.measured_names, text_of(columns.items[names_find(columns, noise)]));
    layout.measured = names_of(&layout.measured_names);
    add_settings(&layout, study, files->space);
    if (!layout.from_space)
        find_labels(&layout, study->candidate_table);
    for (size_t i = 0; i < layout.names.count; i++)
        if (layout.settings[i].tuples)
            name_list_add(&layout.tuples, text_of(layout.names.items[i]));
    layout.table.tuples = names_of(&layout.tuples);
    layout.table.quantities = names_of(&layout.quantities);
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
    name_list_release(&layout->setting_names);
    name_list_release(&layout->measured_names);
    name_list_release(&layout->tuples);
    name_list_release(&layout->quantities);
    free(layout->settings);
}

/* A unit stays with its number, unless only the log has it. */
Datum layout_datum(const Layout *layout, size_t setting, Text typed, const Table *table)
{
    const Setting *kind = &layout->settings[setting];
    const DecimalMark mark = !table         ? MARK_POINT
                             : kind->labels ? table->given_mark
                                            : table->dialect.mark;
    double number = 0;
    Text unit;
    if (kind->tuples && is_tuple(typed))
        return (Datum){.text = text_copy(typed), .value = value_of_word(typed)};
    if (!kind->units || quantity_parse(typed, mark, &number, &unit) == SPELLING_NONE ||
        typed.bytes[typed.length - 1] == '%')
        return datum_read(typed, mark, !kind->labels);
    if (layout->from_space)
        return datum_read(text_of(number_format_exact(number).text), MARK_POINT, true);
    return (Datum){.text = text_copy(typed), .value = number};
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
            trial->settings[trial->setting_count++] = layout_datum(
                layout, i, cells_at(&cells, source), study->space ? NULL : study->candidate_table);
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
