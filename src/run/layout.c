/* Works out the layout of a log from the first study, and matches trials with candidates. */
#include "run/trial.h"
#include "schema/naming.h"

/* A choice such as "50%" reaches the command as written, though the model has a number. */
static bool offers_words(const Study *study, size_t source)
{
    if (!study->space)
        return study->candidate_sheet.stats[source].words;
    const Parameter *parameter = space_parameter(study->space, source);
    for (size_t level = 0; parameter->choices && level < parameter->levels; level++)
        if (!is_plain_number(parameter->choices[level].text))
            return true;
    return false;
}

/* A setting that the model does not read as numbers holds labels if its cells are at odds with the
 * file's decimal mark. Between commas, such cells cannot themselves vouch for a decimal comma. */
static void find_labels(Layout *layout, const Table *table)
{
    Setting *const end = layout->settings + layout->names.count;
    bool vouched = table->dialect.separator != ',' || table->given_mark != MARK_UNKNOWN;
    for (const Setting *setting = layout->settings; setting < end; setting++)
        vouched |= setting->quantity && spellings_have_commas(&table->spellings[setting->source]);
    if (!vouched)
        layout->source.mark = MARK_POINT;
    const bool comma = layout->source.mark == MARK_COMMA;
    for (Setting *setting = layout->settings; setting < end; setting++) {
        const Spellings *seen = &table->spellings[setting->source];
        if (setting->quantity)
            continue;
        if (!comma && setting->reading == READ_PLAIN &&
            (spellings_have_commas(seen) || seen->first[SPELLING_GROUPING_COMMA] != NO_ROW))
            setting->reading = READ_TUPLES;
        setting->labels |= setting->reading == READ_TUPLES ||
                           (comma && seen->first[SPELLING_DOUBTFUL_POINT] != NO_ROW);
    }
}

static void add_settings(Layout *layout, const Study *study)
{
    const Table *log = study->sample_table;
    const Names offered = study->candidate_names;
    for (size_t column = 0; column < log->columns.count; column++) {
        const char *name = log->columns.items[column];
        const size_t source = names_partner(log->columns, column, offered);
        const Column *feature = study_feature(study, column);
        if (log->readings[column] == READ_QUANTITIES)
            name_list_add(&layout->quantities, text_of(name));
        if (!*name || source == NOT_FOUND ||
            names_partner(log->columns, column, layout->measured) != NOT_FOUND ||
            (!feature && !study->space && is_added_column(offered, source, layout->measured)))
            continue;
        const bool labels = study->sample_sheet.stats[column].words || offers_words(study, source);
        const bool quantity = feature && feature->scale != SCALE_CATEGORY && !labels;
        layout->settings[layout->setting_names.count] =
            (Setting){source, feature != NULL, quantity, labels, log->readings[column]};
        name_list_add(&layout->setting_names, text_of(offered.items[source]));
    }
    layout->names = names_of(&layout->setting_names);
}

Layout layout_new(const RunFiles *files, const Study *study)
{
    const Names columns = study->sample_table->columns;
    Layout layout = {.files = files,
                     .path = files->inputs.samples,
                     .table = files->settings.table,
                     .settings = allocate(columns.count, sizeof(Setting)),
                     .outcome_count = study->goals.count,
                     .labelled = study->goals.items[0].aim == AIM_LABELS,
                     .one_sheet = !study->space && study->candidate_table == study->sample_table,
                     .source = study->candidate_table->dialect};
    for (size_t i = 0; i < study->goals.count; i++)
        name_list_add(&layout.measured_names, text_of(study->goals.items[i].name));
    const char *noise = files->settings.noise_column;
    if (noise)
        name_list_add(&layout.measured_names, text_of(columns.items[names_find(columns, noise)]));
    layout.measured = names_of(&layout.measured_names);
    add_settings(&layout, study);
    if (!study->space)
        find_labels(&layout, study->candidate_table);
    for (size_t i = 0; i < layout.names.count; i++)
        if (layout.settings[i].reading == READ_TUPLES)
            name_list_add(&layout.tuples, text_of(layout.names.items[i]));
    layout.table.tuples = names_of(&layout.tuples);
    layout.table.quantities = names_of(&layout.quantities);
    return layout;
}

void layout_release(Layout *layout)
{
    name_list_release(&layout->setting_names);
    name_list_release(&layout->measured_names);
    name_list_release(&layout->tuples);
    name_list_release(&layout->quantities);
    free(layout->settings);
}

void layout_warn_of_unrecorded(const Layout *layout, const Study *study)
{
    FOR_EACH_COLUMN (column, &study->schema) {
        const ColumnStats *stats = schema_stats(&study->schema, column, CANDIDATES);
        if (!layout->files->settings.columns.features.count && column->reason == REASON_UNSAMPLED &&
            (stats->words || column_stats_varies(stats)))
            runtime_warn(layout->files->runtime,
                         "%s has no column \"%s\", so the command is not given it; add it, or "
                         "give --ignore '%s'",
                         layout->path, column->name, column->name);
    }
}

bool layout_read_candidate(const Layout *layout, const Study *study, uint64_t id, Trial *trial,
                           Error *error)
{
    const Table *table = study->space ? NULL : study->candidate_table;
    Record cells = {0};
    bool ok = study_read_cells(study, id, &cells, error) &&
              (!table || source_check_unchanged(table->source, error));
    for (size_t i = 0; ok && i < layout->names.count; i++) {
        const size_t source = names_find(study->candidate_names, layout->names.items[i]);
        if (source == NOT_FOUND)
            ok = FAIL(error, STATUS_DATA, "the candidates no longer have \"%s\"; run again",
                      layout->names.items[i]);
        else
            trial_add_setting(trial, layout, record_cell(&cells, source), table);
    }
    record_release(&cells);
    return ok;
}

static bool is_listed(const Layout *layout, const Study *study, const Value *wanted)
{
    const Setting *end = layout->settings + layout->names.count;
    const Sheet whole = {.table = study->candidate_table};
    bool listed = false;
    FOR_EACH_ROW (row, &whole) {
        const Setting *own = layout->settings;
        while (own < end &&
               (!own->feature || value_equal(row.cells[own->source], wanted[own->source])))
            own++;
        listed |= own == end && filter_test(&study->where, row.cells) == TRUTH_TRUE;
    }
    return listed;
}

bool layout_allows(const Layout *layout, const Study *study, const Trial *trial)
{
    const Space *space = study->space;
    Value *wanted = allocate(study->candidate_names.count, sizeof *wanted);
    for (size_t i = 0; space && i < space->count; i++)
        wanted[i] = space_is_constant(space, i) ? parameter_value(space_parameter(space, i), 0)
                                                : value_empty();
    for (size_t i = 0; i < trial->setting_count; i++) {
        const Setting *setting = &layout->settings[i];
        wanted[setting->source] = trial->settings[i].value;
        /* The candidates' table may have read a label such as 64,32 as a number. */
        if (!space && setting->reading == READ_TUPLES &&
            study->candidate_table->readings[setting->source] != READ_TUPLES)
            number_parse(text_of(trial->settings[i].text), layout->table.mark,
                         &wanted[setting->source]);
    }
    const bool allowed = space ? space_admits(space, wanted) : is_listed(layout, study, wanted);
    free(wanted);
    return allowed;
}
