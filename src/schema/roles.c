/* Tells the settings from the outcomes and the bookkeeping, and asks where the files do not show.
 */
#include <stdlib.h>

#include "schema/infer.h"
#include "schema/labels.h"
#include "schema/naming.h"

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
        Buffer cell = {0};
        if (first != NO_ROW)
            table_cell(schema->tables[side], first, column->in[side], &cell);
        holds = first == NO_ROW || test(buffer_text(&cell));
        buffer_release(&cell);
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
    const bool coded = !all.fractions && !first_words_are(schema, column, is_worded);
    if (coded && naming_is_counting(naming))
        return naming == NAMED_ID ? REASON_ID : REASON_RUN;
    return all.numbers && !offered->numbers && first_words_are(schema, column, is_placeholder) &&
                   offered->words
               ? REASON_LACKING
               : REASON_OFFERED;
}

/* The places of the settings but one on a side, in an array with room for all. */
static Places setting_places(const Schema *schema, Side side, const Column *except, size_t *room)
{
    size_t count = 0;
    for (const Column *column = schema->columns; column < schema->columns + schema->count; column++)
        if (column_is_feature(column) && column != except)
            room[count++] = column->in[side];
    return (Places){room, count};
}

/* Counts the groups of one column that the other settings split, or with `by_settings` the other
 * way round, over the sides from `first` to `last`. */
static bool count_splits(const Inference *inference, const Column *column, bool by_settings,
                         Side first, Side last, GroupCounts *counts)
{
    const Schema *schema = inference->schema;
    size_t *room = allocate(schema->count, sizeof *room);
    bool ok = true;
    for (Side side = first; ok && side <= last; side++) {
        const Places own = {&column->in[side], 1};
        const Places others = setting_places(schema, side, column, room);
        const Grouping grouping = {counts, by_settings ? others : own, by_settings ? own : others};
        ok = group_rows(schema->sheets[side], &grouping, 1, inference->runtime, inference->error);
    }
    free(room);
    return ok;
}

/* Whether some value of the column goes with two different settings. */
static bool find_recurring(const Inference *inference, const Column *column, Side first, Side last,
                           bool *recurs)
{
    GroupCounts counts = {0};
    const bool ok = count_splits(inference, column, false, first, last, &counts);
    const Group *empty = group_counts_find(&counts, value_empty());
    *recurs = group_totals(&counts).splits > (empty && empty->split);
    group_counts_release(&counts);
    return ok;
}

/* Whether it is all that many candidates differ in, and not only a few that are listed twice. */
static bool find_separating(const Inference *inference, const Column *column, Side first,
                            bool *separates)
{
    GroupCounts counts = {0};
    const bool ok = count_splits(inference, column, true, first, CANDIDATES, &counts);
    *separates = 10 * group_totals(&counts).splits > counts.count;
    group_counts_release(&counts);
    return ok;
}

/* The first side that words are compared over: codes count within one file only. */
static Side first_side_of(const Schema *schema, const Column *column)
{
    return column->in[SAMPLES] != NOT_FOUND && schema->tables[SAMPLES] &&
                   (schema->tables[SAMPLES] == schema->tables[CANDIDATES] ||
                    first_words_are(schema, column, is_worded))
               ? SAMPLES
               : CANDIDATES;
}

/* Labels name their rows if none goes with two different settings. */
static bool settle_labels(const Inference *inference, Column *column)
{
    const Schema *schema = inference->schema;
    const GroupCounts *offered = &column->values[CANDIDATES];
    /* Candidates are not listed twice over, and may be too many to compare without need. */
    bool recurs = !are_measured(schema) && 2 * offered->count <= group_totals(offered).rows &&
                  !group_counts_find(offered, value_empty());
    if ((!recurs && !find_recurring(inference, column, SAMPLES, SAMPLES, &recurs)) ||
        (!recurs &&
         !find_recurring(inference, column, first_side_of(schema, column), CANDIDATES, &recurs)))
        return false;
    if (!recurs)
        column_assign(column, REASON_UNIQUE);
    return true;
}

/* Whether a setting's value decides the blanks, in groups that are too large for chance. */
static bool decides_blanks(const GroupCounts *counts)
{
    const size_t rows = group_totals(counts).rows;
    size_t blanks = 0;
    for (const Group *group = NULL; (group = group_next(counts, group));)
        blanks += group->witness ? group->rows : 0;
    return !counts->abandoned && 2 * counts->count <= rows && blanks >= 2 && blanks < rows;
}

static bool count_blanks(const Inference *inference, Column *column, const Column *parent,
                         Side side)
{
    const Grouping grouping = {
        &column->parents, {&parent->in[side], 1}, {&column->in[side], 1}, .blanks_only = true};
    return group_rows(inference->schema->sheets[side], &grouping, 1, inference->runtime,
                      inference->error);
}

bool find_parent(const Inference *inference, Column *column, bool of_candidates)
{
    const Schema *schema = inference->schema;
    bool ok = true;
    for (size_t i = 0; ok && !column->parent && i < SIDES * schema->count; i++) {
        const Side side = (i < schema->count) == schema->scaled_by_samples ? SAMPLES : CANDIDATES;
        const Column *parent = &schema->columns[i % schema->count];
        if (parent == column || !column_is_feature(parent) || !schema->sheets[side])
            continue;
        ok = count_blanks(inference, column, parent, side);
        const bool decides = decides_blanks(&column->parents);
        if (ok && decides && of_candidates && side == SAMPLES)
            ok = count_blanks(inference, column, parent, CANDIDATES);
        if (decides && !column->parents.abandoned)
            column->parent = parent->name;
        else
            group_counts_release(&column->parents);
    }
    return ok;
}

/* A setting may be mostly empty if it is conditional, or if the empty label is its usual one. An
 * outcome is empty in the candidates, or nearly so, whatever their settings. */
static bool settle_sparse(const Inference *inference, Column *column)
{
    const Schema *schema = inference->schema;
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    const bool empty = !offered->numbers && !offered->words;
    bool separates = false;
    if (!find_parent(inference, column, true) ||
        (!column->parent && !empty && !find_separating(inference, column, CANDIDATES, &separates)))
        return false;
    if (column->parent || (separates && !are_measured(schema)))
        return true;
    const bool sampled = !sheet_is_sparse(schema->sheets[SAMPLES], column->in[SAMPLES]);
    column_assign(column,
                  empty || (sampled && !are_measured(schema)) ? REASON_LACKING : REASON_SPARSE);
    return true;
}

/* Whole numbers, each in one candidate, whose gaps the samples fill. */
static bool settle_counter(const Inference *inference, Column *column)
{
    const Schema *schema = inference->schema;
    const ColumnStats all = schema_all_stats(schema, column);
    const ColumnStats *offered = schema_stats(schema, column, CANDIDATES);
    const size_t rows = schema->sheets[CANDIDATES]->row_count;
    const double span = offered->high - offered->low + 1;
    if (rows < SHORTEST_RUN || offered->numbers < rows || all.fractions || span < (double)rows ||
        (span > (double)rows && all.high - all.low + 1 > (double)all.numbers))
        return true;
    GroupCounts counts = {0};
    const Grouping groupings[SIDES] = {grouping_by(&column->in[SAMPLES], &counts),
                                       grouping_by(&column->in[CANDIDATES], &counts)};
    bool ok = group_rows(schema->sheets[CANDIDATES], &groupings[CANDIDATES], 1, inference->runtime,
                         inference->error);
    const bool unique = group_totals(&counts).rows == counts.count;
    ok = ok && group_rows(schema->sheets[SAMPLES], &groupings[SAMPLES], 1, inference->runtime,
                          inference->error);
    if (unique &&
        (span == (double)rows || counts.halvings || (double)counts.count > all.high - all.low))
        column_assign(column, REASON_COUNTER);
    group_counts_release(&counts);
    return ok;
}

/* Bookkeeping that is all that many candidates differ in may be a setting after all. Replicates
 * differ in their runs and wells, and once measured in everything else, so of those only numbers
 * that recur are in doubt. */
static bool settle_bookkeeping(const Inference *inference, Column *column)
{
    const Schema *schema = inference->schema;
    const Reason reason = column->reason;
    const Naming naming = naming_of(column->name);
    const bool measured = are_measured(schema);
    const bool if_recurring = reason == REASON_ID || (reason == REASON_RUN && naming == NAMED_RUN &&
                                                      !holds_labels(schema, column));
    const bool anyway =
        !measured && (reason == REASON_ID || reason == REASON_NOTES || reason == REASON_DATE ||
                      reason == REASON_UNIQUE ||
                      (reason == REASON_UNSAMPLED && !inference->settings->features.count &&
                       !naming_is_counting(naming)));
    const Side first = reason == REASON_UNIQUE && first_words_are(schema, column, is_worded)
                           ? SAMPLES
                           : CANDIDATES;
    bool separates = false;
    bool recurs = false;
    if (((if_recurring || anyway) && !find_separating(inference, column, first, &separates)) ||
        (separates && !find_recurring(inference, column, CANDIDATES, CANDIDATES, &recurs)))
        return false;
    if (recurs && reason == REASON_ID && !measured)
        column_assign(column, REASON_DISTINGUISHES);
    else if (recurs || (separates && anyway))
        column_assign(column, REASON_SEPARATES);
    return true;
}

/* Where no other setting varies, a name or a number is all that there is to choose. */
static void promote_if_alone(const Schema *schema)
{
    static const Reason choices[] = {REASON_COUNTER, REASON_UNIQUE, REASON_ID, REASON_RUN};
    for (const Column *column = schema->columns; column < schema->columns + schema->count;
         column++) {
        const ColumnStats all = schema_all_stats(schema, column);
        if (column_is_feature(column) &&
            (column_stats_varies(&all) ||
             group_counts_union(&column->values[SAMPLES], &column->values[CANDIDATES]) > 1))
            return;
    }
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(choices) && !found; i++) {
        for (Column *column = schema->columns; column < schema->columns + schema->count; column++) {
            if (column->reason != choices[i])
                continue;
            column_assign(column,
                          choices[i] == REASON_COUNTER ? REASON_OFFERED : REASON_DISTINGUISHES);
            found = true;
        }
    }
}

/* An index comes first and is whole; any other full column of numbers has lost its name. */
static bool check_named(const Inference *inference)
{
    const Schema *schema = inference->schema;
    const Sheet *sheet = schema->sheets[CANDIDATES];
    bool first = true;
    for (size_t i = 0; i < sheet->table->columns.count; i++) {
        const ColumnStats *stats = &sheet->stats[i];
        const bool named = *sheet->table->columns.items[i];
        if (!named && stats->numbers == sheet->row_count && column_stats_varies(stats) &&
            (!first || stats->fractions))
            return FAIL(inference->error, STATUS_DATA,
                        "%s: column %zu has no name; name it if it is a setting, and otherwise "
                        "delete it or list the settings with --features",
                        sheet->table->name, i + 1);
        first =
            first && (!named || schema_column_at(schema, CANDIDATES, i)->reason == REASON_ADDED);
    }
    return true;
}

static void list_name(Buffer *list, const char *name)
{
    buffer_format(list, "%s%s", list->length ? "," : "", name);
}

/* One message names every column whose role is a guess, and the options that settle them. */
static bool ask(const Inference *inference)
{
    const Schema *schema = inference->schema;
    Buffer doubts = {0};
    Buffer ignored = {0};
    Buffer settings = {0};
    for (const Column *column = schema->columns; column < schema->columns + schema->count;
         column++) {
        const bool doubted = column->reason >= REASON_AFTER_TARGET;
        const bool sampled = column->in[SAMPLES] != NOT_FOUND || !schema->tables[SAMPLES];
        if (doubted && doubts.length < LONGEST_LIST)
            buffer_format(&doubts, "%s\"%.60s\" is %s", doubts.length ? ", " : "", column->name,
                          sampled
                              ? reason_text(column->reason)
                              : "not among the samples, yet all that some candidates differ in");
        if (doubted)
            list_name(&ignored, column->name);
        if (doubted || column_is_feature(column))
            list_name(&settings, column->name);
    }
    const bool sure = doubts.length == 0;
    if (!sure)
        error_set(inference->error, STATUS_DATA,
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
    Column *const end = schema->columns + schema->count;
    for (Column *column = schema->columns; column < end; column++)
        if (is_open(column))
            column_assign(column, reason_by_sight(schema, column));
    bool ok = (inference->settings->features.count || check_named(inference)) &&
              count_values(inference, true);
    for (Column *column = schema->columns; ok && column < end; column++)
        if (is_open(column) && !holds_labels(schema, column))
            ok = settle_counter(inference, column);
    for (Column *column = schema->columns; ok && column < end; column++)
        if (is_open(column) && holds_labels(schema, column) &&
            schema_stats(schema, column, CANDIDATES)->words)
            ok = settle_labels(inference, column);
    for (Column *column = schema->columns; ok && column < end; column++)
        if (is_open(column) && sheet_is_sparse(schema->sheets[CANDIDATES], column->in[CANDIDATES]))
            ok = settle_sparse(inference, column);
    promote_if_alone(schema);
    for (Column *column = schema->columns; ok && column < end; column++)
        ok = settle_bookkeeping(inference, column);
    ok = ok && doubt_measured(inference, !are_measured(schema));
    for (Column *column = schema->columns; are_measured(schema) && column < end; column++)
        if (is_open(column))
            column_assign(column, REASON_ASSUMED);
    return ok && (inference->may_guess || ask(inference)) && count_values(inference, true);
}

bool check_left_out(const Inference *inference)
{
    const Schema *schema = inference->schema;
    for (Column *column = schema->columns; column < schema->columns + schema->count; column++) {
        bool recurs = false;
        bool separates = false;
        if (column->reason != REASON_UNIQUE || column->in[CANDIDATES] == NOT_FOUND)
            continue;
        if (!find_recurring(inference, column, CANDIDATES, CANDIDATES, &recurs) ||
            !find_separating(inference, column, CANDIDATES, &separates))
            return false;
        if (recurs || separates)
            column_assign(column, REASON_SEPARATES);
    }
    return ask(inference);
}
