/* Tells the settings from the outcomes and bookkeeping, and asks where the files do not show. */
#include "schema/infer.h"
#include "schema/naming.h"
#include "schema/validate.h"

enum { SHORTEST_RUN = 4, LONGEST_LIST = 260 };

/* A column whose role the options have not settled, and no rule has changed. */
static bool is_open(const Column *column)
{
    return column->reason == REASON_OFFERED;
}

/* Candidates that have results, such as the rows of a lone table, do not show what was set. */
static bool are_measured(const Schema *schema)
{
    const Sheet *samples = schema->sheets[SAMPLES];
    const size_t target = schema->columns[samples->outcomes[0]].in[CANDIDATES];
    return samples == schema->sheets[CANDIDATES] ||
           (target != NOT_FOUND && !sheet_is_sparse(schema->sheets[CANDIDATES], target));
}

/* Whether a test holds for the first word of the column on each side that has one; some must. */
static bool first_words_are(const Schema *schema, const Column *column, bool (*test)(Text))
{
    bool holds = schema_all_stats(schema, column).words > 0;
    for (Side side = SAMPLES; holds && side < SIDES; side++) {
        const RowId first = schema_stats(schema, column, side)->first_word;
        char *cell = first == NO_ROW ? NULL : schema_cell(schema, column, side, first);
        holds = !cell || test(text_of(cell));
        free(cell);
    }
    return holds;
}

/* Like "steel", and not a code like "E12", which each file may count from 1. */
static bool is_worded(Text label)
{
    return !strpbrk(label.bytes, "0123456789");
}

/* A dash or the like, or the error of a formula that waits for a result. */
static bool is_placeholder(Text cell)
{
    static const char *const words[] = {"-", "--", "?", "nan", "tbd", "n.d.", "null", "pending"};
    return text_is_among(cell, NAMES_OF(words)) || text_starts_with(cell, "#");
}

static Reason reason_by_sight(const Schema *schema, const Column *column)
{
    const ColumnStats all = schema_all_stats(schema, column);
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    const Naming naming = naming_of(column->name);
    if (naming == NAMED_NOTES)
        return REASON_NOTES;
    if (naming == NAMED_DATE || (!all.numbers && first_words_are(schema, column, label_is_date)))
        return REASON_DATE;
    const bool coded = !all.fractions &&
                       (naming == NAMED_REPLICATE || !first_words_are(schema, column, is_worded));
    if (coded && naming_is_counting(naming))
        return naming == NAMED_ID ? REASON_ID : REASON_RUN;
    return all.numbers && !offered->numbers && first_words_are(schema, column, is_placeholder) &&
                   offered->words
               ? REASON_LACKING
               : REASON_OFFERED;
}

/* Groups the rows of the sides from `first` to `last` by one column and compares the other settings
 * within each group, or with `by_settings` the other way round. */
static GroupCounts count_splits(const Schema *schema, const Column *column, bool by_settings,
                                Side first, Side last)
{
    GroupCounts counts = {0};
    size_t *places = allocate(schema->count, sizeof *places);
    for (Side side = first; side <= last; side++) {
        const Places own = {&column->in[side], 1};
        Places others = {places, 0};
        FOR_EACH_COLUMN (other, schema)
            if (column_is_feature(other) && other != column)
                places[others.count++] = other->in[side];
        group_rows(schema->sheets[side],
                   &(Grouping){&counts, by_settings ? others : own, by_settings ? own : others}, 1);
    }
    free(places);
    return counts;
}

/* Whether some value of the column goes with two different settings. */
static bool recurs(const Schema *schema, const Column *column, Side first, Side last)
{
    GroupCounts counts = count_splits(schema, column, false, first, last);
    const Group *empty = group_counts_find(&counts, value_empty());
    const bool found = group_totals(&counts).splits > (empty && empty->split);
    group_counts_release(&counts);
    return found;
}

/* Whether it is all that many candidates differ in, and not only a few that are listed twice. */
static bool separates(const Schema *schema, const Column *column, Side first)
{
    GroupCounts counts = count_splits(schema, column, true, first, CANDIDATES);
    const bool found = 10 * group_totals(&counts).splits > counts.count;
    group_counts_release(&counts);
    return found;
}

/* Labels name their rows if none goes with two different settings. */
static bool are_names(const Schema *schema, const Column *column)
{
    const GroupCounts *offered = &column->values[CANDIDATES];
    /* Candidates are not listed twice over, and may be too many to compare without need. */
    if (!are_measured(schema) && 2 * offered->count <= group_totals(offered).rows &&
        !group_counts_find(offered, value_empty()))
        return false;
    const bool comparable = schema->tables[SAMPLES] == schema->tables[CANDIDATES] ||
                            first_words_are(schema, column, is_worded);
    return !recurs(schema, column, SAMPLES, SAMPLES) &&
           !recurs(schema, column, comparable ? SAMPLES : CANDIDATES, CANDIDATES);
}

/* Whether a setting's value decides the blanks, in groups that are too large for chance. */
static bool decides_blanks(const Schema *schema, Column *column, const Column *parent, Side side)
{
    GroupCounts *counts = &column->parents;
    group_rows(
        schema->sheets[side],
        &(Grouping){counts, {&parent->in[side], 1}, {&column->in[side], 1}, .blanks_only = true},
        1);
    const size_t rows = group_totals(counts).rows;
    size_t blanks = 0;
    FOR_EACH_GROUP (group, counts)
        blanks += group->witness ? group->rows : 0;
    return !counts->abandoned && 2 * counts->count <= rows && blanks >= 2 && blanks < rows;
}

void find_parent(const Schema *schema, Column *column, bool of_candidates)
{
    const Side first = schema->scaled_by_samples ? SAMPLES : CANDIDATES;
    for (size_t turn = 0; turn < SIDES; turn++) {
        const Side side = (Side)((first + turn) % SIDES);
        FOR_EACH_COLUMN (parent, schema) {
            if (column->parent != NOT_FOUND || parent == column || !column_is_feature(parent) ||
                !schema->sheets[side])
                continue;
            if (decides_blanks(schema, column, parent, side) &&
                (!of_candidates || side == CANDIDATES ||
                 decides_blanks(schema, column, parent, CANDIDATES)))
                column->parent = parent->in[SAMPLES];
            else
                group_counts_release(&column->parents);
        }
    }
}

/* A setting may be mostly empty if it is conditional, or if the empty label is its usual one. An
 * outcome is empty in the candidates, or nearly so, whatever their settings. */
static Reason reason_for_sparse(const Schema *schema, Column *column)
{
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    find_parent(schema, column, true);
    if (column->parent != NOT_FOUND)
        return REASON_OFFERED;
    if (!offered->numbers && !offered->words)
        return REASON_LACKING;
    if (!are_measured(schema) && separates(schema, column, CANDIDATES))
        return REASON_OFFERED;
    return are_measured(schema) || sheet_is_sparse(schema->sheets[SAMPLES], column->in[SAMPLES])
               ? REASON_SPARSE
               : REASON_LACKING;
}

/* Whole numbers, each in one candidate, whose gaps the samples fill. */
static bool is_counter(const Schema *schema, const Column *column)
{
    const ColumnStats all = schema_all_stats(schema, column);
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    const size_t rows = schema->sheets[CANDIDATES]->row_count;
    const double span = offered->high - offered->low + 1;
    if (rows < SHORTEST_RUN || offered->numbers < rows || all.fractions || span < (double)rows ||
        (span > (double)rows && all.high - all.low + 1 > (double)all.numbers))
        return false;
    GroupCounts counts = {0};
    group_column(schema->sheets[CANDIDATES], column->in[CANDIDATES], &counts);
    const bool unique = group_totals(&counts).rows == counts.count;
    group_column(schema->sheets[SAMPLES], column->in[SAMPLES], &counts);
    const bool gapless =
        span == (double)rows || counts.halvings || (double)counts.count > all.high - all.low;
    group_counts_release(&counts);
    return unique && gapless;
}

/* Bookkeeping that is all that many candidates differ in may be a setting after all. Replicates
 * differ in their runs and wells, and once measured in everything else, so of those only numbers
 * that recur are in doubt. */
static Reason reason_on_second_look(const Inference *inference, const Column *column)
{
    const Schema *schema = inference->schema;
    const Reason reason = column->reason;
    const Naming naming = naming_of(column->name);
    const bool measured = are_measured(schema);
    const bool if_recurring = reason == REASON_ID || (reason == REASON_RUN && naming == NAMED_RUN &&
                                                      !holds_labels(schema, column));
    const bool unsampled = reason == REASON_UNSAMPLED && !inference->settings->features.count &&
                           !naming_is_counting(naming);
    const bool anyway = !measured && (unsampled || reason == REASON_ID || reason == REASON_NOTES ||
                                      reason == REASON_DATE || reason == REASON_UNIQUE);
    const bool worded = reason == REASON_UNIQUE && first_words_are(schema, column, is_worded);
    if (!(if_recurring || anyway) || !separates(schema, column, worded ? SAMPLES : CANDIDATES))
        return reason;
    if (!recurs(schema, column, CANDIDATES, CANDIDATES))
        return anyway ? REASON_SEPARATES : reason;
    return reason == REASON_ID && !measured ? REASON_DISTINGUISHES : REASON_SEPARATES;
}

/* Where no other setting varies, a name or a number is all that there is to choose. */
static void promote_if_alone(const Schema *schema)
{
    static const Reason choices[] = {REASON_COUNTER, REASON_UNIQUE, REASON_ID, REASON_RUN};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        FOR_EACH_COLUMN (column, schema)
            if (column_is_feature(column) &&
                (column_varies(schema, column) || column->reason == REASON_DISTINGUISHES))
                return;
        FOR_EACH_COLUMN (column, schema)
            if (column->reason == choices[i])
                column_assign(column, i == 0 ? REASON_OFFERED : REASON_DISTINGUISHES);
    }
}

/* An index comes first and is whole; any other full column of numbers has lost its name. */
static bool check_named(const Schema *schema, Error *error)
{
    const Sheet *sheet = schema->sheets[CANDIDATES];
    bool first = true;
    for (size_t i = 0; i < sheet->table->columns.count; i++) {
        const ColumnStats *stats = &sheet->stats[i];
        const bool named = *sheet->table->columns.items[i];
        if (!named && stats->numbers == sheet->row_count && column_stats_varies(stats) &&
            (!first || stats->fractions))
            return FAIL(error, STATUS_DATA,
                        "%s: column %zu has no name; name it if it is a setting, and otherwise "
                        "delete it or list the settings with --features",
                        sheet->table->name, i + 1);
        first =
            first && (!named || schema_column_at(schema, CANDIDATES, i)->reason == REASON_ADDED);
    }
    return true;
}

/* One message names every column whose role is a guess, and the options that settle them. */
static bool ask(const Schema *schema, Error *error)
{
    Buffer doubts = {0};
    Buffer ignored = {0};
    Buffer settings = {0};
    FOR_EACH_COLUMN (column, schema) {
        const bool doubted = column->reason >= REASON_AFTER_TARGET;
        const bool sampled = column->in[SAMPLES] != NOT_FOUND || !schema->tables[SAMPLES];
        if (doubted && doubts.length < LONGEST_LIST)
            buffer_format(&doubts, "%s\"%.60s\" is %s", doubts.length ? ", " : "", column->name,
                          sampled
                              ? reason_text(column->reason)
                              : "not among the samples, yet all that some candidates differ in");
        if (doubted)
            buffer_format(&ignored, "%s%s", ignored.length ? "," : "", column->name);
        if (doubted || column_is_feature(column))
            buffer_format(&settings, "%s%s", settings.length ? "," : "", column->name);
    }
    const bool sure = doubts.length == 0;
    if (!sure)
        error_set(error, STATUS_DATA,
                  "%s: it is not clear which columns are settings, since %s. Add --ignore '%.*s' "
                  "to leave them out, or list the settings%s, as in --features '%.*s'",
                  schema->tables[CANDIDATES]->name, doubts.bytes, LONGEST_LIST, ignored.bytes,
                  schema->tables[SAMPLES] ? "" : " when the model is saved", LONGEST_LIST,
                  settings.bytes);
    buffer_release(&doubts);
    buffer_release(&ignored);
    buffer_release(&settings);
    return sure;
}

bool decide_roles(const Inference *inference)
{
    const Schema *schema = inference->schema;
    if (!inference->settings->features.count && !check_named(schema, inference->error))
        return false;
    FOR_EACH_COLUMN (column, schema)
        if (is_open(column))
            column_assign(column, reason_by_sight(schema, column));
    count_values(schema, true);
    FOR_EACH_COLUMN (column, schema)
        if (is_open(column) && !holds_labels(schema, column) && is_counter(schema, column))
            column_assign(column, REASON_COUNTER);
    FOR_EACH_COLUMN (column, schema)
        if (is_open(column) && holds_labels(schema, column) &&
            schema_stats(schema, column, CANDIDATES)->words && are_names(schema, column))
            column_assign(column, REASON_UNIQUE);
    FOR_EACH_COLUMN (column, schema)
        if (is_open(column) && sheet_is_sparse(schema->sheets[CANDIDATES], column->in[CANDIDATES]))
            column_assign(column, reason_for_sparse(schema, column));
    promote_if_alone(schema);
    FOR_EACH_COLUMN (column, schema)
        column_assign(column, reason_on_second_look(inference, column));
    /* In a table of results, a few rows that lack one are no plan. */
    const bool few =
        schema->tables[SAMPLES] == schema->tables[CANDIDATES] &&
        10 * schema->sheets[CANDIDATES]->row_count < schema->sheets[SAMPLES]->row_count;
    doubt_measured(inference, !are_measured(schema) && !few);
    FOR_EACH_COLUMN (column, schema)
        if (is_open(column) && are_measured(schema))
            column_assign(column, REASON_ASSUMED);
    count_values(schema, true);
    return inference->may_guess || ask(schema, inference->error);
}

bool check_left_out(const Schema *schema, Error *error)
{
    FOR_EACH_COLUMN (column, schema)
        if (column->reason == REASON_UNIQUE && column->in[CANDIDATES] != NOT_FOUND &&
            (recurs(schema, column, CANDIDATES, CANDIDATES) ||
             separates(schema, column, CANDIDATES)))
            column_assign(column, REASON_SEPARATES);
    return ask(schema, error);
}
