/* Finds the columns that describe a row and not an experiment: notes, names and running numbers. */
#include <stdlib.h>

#include "schema/labels.h"
#include "schema/pairing.h"

enum { SHORTEST_RUN = 4, MOST_CROSS_CHECKED = 30000 };

/* In the order in which they are asked whether they are needed. */
typedef enum {
    ROLE_SETTING,
    ROLE_SPARSE,
    ROLE_NAME,
    ROLE_COUNTER,
    ROLE_ID,
    ROLE_NOTES,
    ROLE_DROPPED
} Role;

/* Another outcome, whose place in the candidates is held by a dash or the like. */
static bool awaits_numbers(const Pairing *pairing, const Shared *shared)
{
    static const char *const holders[] = {"-", "--", "?", "nan", "tbd", "n.d.", "null", "pending"};
    const ColumnStats *stats = pairing_column_stats(pairing, shared, CANDIDATES);
    if (stats->numbers || !stats->words ||
        !column_stats_is_numeric(pairing_column_stats(pairing, shared, SAMPLES)))
        return false;
    Buffer cell = {0};
    table_cell(pairing->sheet[CANDIDATES]->table, stats->first_word, shared->column[CANDIDATES],
               &cell);
    const bool held = text_is_among(buffer_text(&cell), NAMES_OF(holders));
    buffer_release(&cell);
    return held;
}

/* Whole numbers with few gaps, allowing for rows that have moved to the samples. */
static bool could_be_running(const Pairing *pairing, const Shared *shared)
{
    const ColumnStats *stats = pairing_column_stats(pairing, shared, CANDIDATES);
    const size_t rows = pairing->sheet[CANDIDATES]->row_count;
    const bool one_table = pairing->sheet[SAMPLES] == pairing->sheet[CANDIDATES];
    const double moved = one_table ? 0 : (double)pairing->sheet[SAMPLES]->row_count;
    const double span = stats->high - stats->low + 1;
    const double whole_span = shared->both.high - shared->both.low + 1;
    return rows >= SHORTEST_RUN && stats->numbers == rows && !shared->both.fractions &&
           span >= (double)rows && (span == (double)rows || whole_span <= (double)rows + moved);
}

/* Whether its labels are like "steel", and not codes like "E12", going by each sheet's first. */
static bool is_worded(const Pairing *pairing, const Shared *shared)
{
    Buffer cells = {0};
    bool worded = shared->both.numbers == 0;
    for (Side side = SAMPLES; worded && side < SIDES; side++) {
        const RowId first = pairing_column_stats(pairing, shared, side)->first_word;
        worded = first != NO_ROW;
        if (worded)
            table_cell(pairing->sheet[side]->table, first, shared->column[side], &cells);
    }
    worded = worded && !strpbrk(cells.bytes, "0123456789");
    buffer_release(&cells);
    return worded;
}

/* What a column may be, before its cells are counted. */
static Role suspected_role(const Pairing *pairing, const Shared *shared)
{
    if (shared->declared)
        return ROLE_SETTING;
    if (is_named_like_notes(shared->name))
        return ROLE_NOTES;
    if (is_named_like_an_id(shared->name) && !shared->both.fractions)
        return ROLE_ID;
    if (is_sparse(pairing->sheet[CANDIDATES], shared->column[CANDIDATES]) ||
        awaits_numbers(pairing, shared))
        return ROLE_SPARSE;
    if (!column_stats_is_numeric(&shared->both))
        return ROLE_NAME;
    return could_be_running(pairing, shared) ? ROLE_COUNTER : ROLE_SETTING;
}

static bool must_be_unique(Role role)
{
    return role >= ROLE_NAME && role <= ROLE_ID;
}

/* Replicates may share a name, so if the distinct rows were counted, one for each will do. */
static bool repeats(const GroupCounts *column, const GroupCounts *rows)
{
    const GroupTotals totals = group_counts_totals(column);
    return totals.groups < totals.rows && (rows->column_count == 0 || column->halvings ||
                                           totals.distinct < group_counts_totals(rows).distinct);
}

/* A column that repeats its values is a setting after all. */
static bool clear_repeating(const Pairing *pairing, Side side, Role *roles)
{
    size_t *columns = allocate(pairing->count, sizeof *columns);
    GroupCounts *counts = allocate(pairing->count + 1, sizeof *counts);
    GroupCounts *rows = &counts[0];
    *rows = (GroupCounts){.columns = columns, .witness = NOT_FOUND};
    size_t count = 1;
    for (size_t i = 0; i < pairing->count; i++) {
        const size_t *column = &pairing->shared[i].column[side];
        if (must_be_unique(roles[i]))
            counts[count++] = group_counts_of_column(column);
        if (roles[i] == ROLE_SETTING || roles[i] == ROLE_NAME || roles[i] == ROLE_COUNTER)
            columns[rows->column_count++] = *column;
    }
    const Sheet *sheet = pairing->sheet[side];
    /* Only samples are replicates, and the candidates are too many to count without need. */
    if (sheet != pairing->sheet[SAMPLES])
        rows->column_count = 0;
    const bool ok =
        count == 1 || group_counts_take(sheet, counts, count, pairing->runtime, pairing->error);
    for (size_t i = 0, next = 1; i < pairing->count; i++) {
        if (!must_be_unique(roles[i]))
            continue;
        const GroupCounts *groups = &counts[next++];
        const GroupTotals totals = group_counts_totals(groups);
        if (repeats(groups, rows) &&
            (roles[i] != ROLE_ID || is_worded(pairing, &pairing->shared[i])))
            roles[i] = ROLE_SETTING;
        /* An id may be shared by replicates, or not be given out yet. */
        if (roles[i] == ROLE_ID && side == CANDIDATES && 2 * totals.groups <= totals.rows &&
            repeats(groups, rows))
            roles[i] = is_sparse(sheet, *groups->columns) ? ROLE_SPARSE : ROLE_SETTING;
    }
    group_counts_free(counts, count);
    free(columns);
    return ok;
}

/* The ways in which a column's rows in the two sheets are matched. */
enum { BY_COLUMN, BY_SETTINGS, BY_BOTH, MATCHINGS };

typedef struct {
    size_t common[MATCHINGS]; /* combinations that both sheets have */
    size_t distinct;          /* values of the column in either */
} Comparison;

static bool compare_sheets(const Pairing *pairing, const Role *roles, const Shared *shared,
                           Comparison *comparison)
{
    GroupCounts *counts[SIDES];
    bool ok = true;
    size_t *storage = allocate(SIDES * (pairing->count + 1), sizeof *storage);
    for (Side side = SAMPLES; side < SIDES; side++) {
        size_t *columns = storage + side * (pairing->count + 1);
        size_t count = 0;
        columns[0] = shared->column[side];
        for (size_t i = 0; i < pairing->count; i++)
            if (roles[i] == ROLE_SETTING)
                columns[++count] = pairing->shared[i].column[side];
        const GroupCounts wanted[MATCHINGS] = {
            [BY_COLUMN] = group_counts_of_column(columns),
            [BY_SETTINGS] = {.columns = columns + 1, .column_count = count, .witness = NOT_FOUND},
            [BY_BOTH] = {.columns = columns, .column_count = count + 1, .witness = NOT_FOUND}};
        counts[side] = duplicate(wanted, MATCHINGS, sizeof(GroupCounts));
        ok = ok && group_counts_take(pairing->sheet[side], counts[side], MATCHINGS,
                                     pairing->runtime, pairing->error);
    }
    for (size_t way = 0; ok && way < MATCHINGS; way++)
        comparison->common[way] =
            group_counts_overlap(&counts[SAMPLES][way], &counts[CANDIDATES][way]);
    if (ok)
        comparison->distinct = labels_count(counts[SAMPLES], counts[CANDIDATES]);
    group_counts_free(counts[SAMPLES], MATCHINGS);
    group_counts_free(counts[CANDIDATES], MATCHINGS);
    free(storage);
    return ok;
}

static bool has_settings(const Pairing *pairing, const Role *roles)
{
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] == ROLE_SETTING)
            return true;
    return false;
}

static bool has_gaps(const ColumnStats *stats, size_t distinct)
{
    return (double)distinct < stats->high - stats->low + 1;
}

/* A name goes with the same settings in both sheets, and the samples fill the gaps in a running
 * number. A column that does otherwise is a setting. */
static bool cross_check(const Pairing *pairing, size_t index, Role *roles)
{
    const Shared *shared = &pairing->shared[index];
    const Sheet *candidates = pairing->sheet[CANDIDATES];
    const bool named = roles[index] == ROLE_NAME && is_worded(pairing, shared);
    const bool counted =
        roles[index] == ROLE_COUNTER &&
        has_gaps(pairing_column_stats(pairing, shared, CANDIDATES), candidates->row_count);
    Comparison found = {0};
    if (!named && !counted)
        return true;
    if (!compare_sheets(pairing, roles, shared, &found))
        return false;
    if (named ? found.common[BY_COLUMN] > 2 * found.common[BY_BOTH]
              : has_gaps(&shared->both, found.distinct))
        roles[index] = ROLE_SETTING;
    else if (named && found.common[BY_SETTINGS] > found.common[BY_BOTH] &&
             has_settings(pairing, roles))
        runtime_warn(
            pairing->runtime,
            "%s: column \"%s\" is taken for names, so a candidate that differs from a sample only "
            "there counts as tried; settle it with --ignore '%s' or --categorical '%s'",
            candidates->table->name, shared->name, shared->name, shared->name);
    return true;
}

static void warn_of_merged(const Pairing *pairing, const char *name, const char *advice)
{
    runtime_warn(pairing->runtime,
                 "%s: some rows differ only in column \"%s\", which is no feature, so they count "
                 "as one; %s, or give --ignore '%s'",
                 pairing->sheet[CANDIDATES]->table->name, name, advice, name);
}

static bool settle(Pairing *pairing, Shared *shared, GroupTotals others, Role *role)
{
    /* Numbering makes every row differ, so a few rows that are listed twice do not make it needed.
     */
    const double least_share = *role == ROLE_ID ? 0.5 : *role >= ROLE_COUNTER ? 0.1 : 0;
    const bool needed =
        others.splits && (double)(others.rows - others.groups) >= least_share * (double)others.rows;
    const char *file = pairing->sheet[CANDIDATES]->table->name;
    if (*role == ROLE_COUNTER && !needed)
        return FAIL(pairing->error, STATUS_DATA,
                    "%s: column \"%s\" looks like a running number; if it is, add --ignore '%s', "
                    "and if it is a setting, list the settings with --features",
                    file, shared->name, shared->name);
    if (needed && others.groups > 1 && (*role == ROLE_ID || *role == ROLE_NAME))
        runtime_warn(pairing->runtime,
                     "%s: column \"%s\" is a feature, since some rows differ in nothing else; "
                     "settle it with --ignore '%s' or --categorical '%s'",
                     file, shared->name, shared->name, shared->name);
    if (*role == ROLE_ID && needed)
        shared->declared |= DECLARED_CATEGORY;
    if (*role == ROLE_NOTES && needed)
        warn_of_merged(pairing, shared->name, "if it is a setting, give --categorical for it");
    *role = needed && *role != ROLE_NOTES ? ROLE_SETTING : ROLE_DROPPED;
    return true;
}

/* Asks of each column in one role whether the settings so far tell the candidates apart. */
static bool settle_role(Pairing *pairing, Role role, Role *roles)
{
    size_t *settings = allocate(pairing->count, sizeof *settings);
    GroupCounts *counts = allocate(pairing->count, sizeof *counts);
    size_t setting_count = 0;
    size_t count = 0;
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] == ROLE_SETTING)
            settings[setting_count++] = pairing->shared[i].column[CANDIDATES];
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] == role)
            counts[count++] = (GroupCounts){.columns = settings,
                                            .column_count = setting_count,
                                            .witness = pairing->shared[i].column[CANDIDATES]};
    bool ok = group_counts_take(pairing->sheet[CANDIDATES], counts, count, pairing->runtime,
                                pairing->error);
    for (size_t i = 0, next = 0; ok && i < pairing->count; i++) {
        if (roles[i] != role)
            continue;
        GroupTotals others = group_counts_totals(&counts[next++]);
        /* With nothing else to go by, a name is all that tells a candidate from a sample. */
        others.splits += setting_count == 0 && role == ROLE_NAME;
        ok = settle(pairing, &pairing->shared[i], others, &roles[i]);
    }
    group_counts_free(counts, count);
    free(settings);
    return ok;
}

bool pairing_drop_bookkeeping(Pairing *pairing)
{
    Role *roles = allocate(pairing->count, sizeof *roles);
    for (size_t i = 0; i < pairing->count; i++)
        roles[i] = suspected_role(pairing, &pairing->shared[i]);
    bool ok =
        clear_repeating(pairing, SAMPLES, roles) && clear_repeating(pairing, CANDIDATES, roles);
    const Sheet *const *sheet = pairing->sheet;
    const bool comparable =
        sheet[SAMPLES] != sheet[CANDIDATES] &&
        MAX(sheet[SAMPLES]->row_count, sheet[CANDIDATES]->row_count) <= MOST_CROSS_CHECKED;
    for (size_t i = 0; ok && comparable && i < pairing->count; i++)
        ok = cross_check(pairing, i, roles);
    for (Role role = ROLE_SPARSE; ok && role < ROLE_DROPPED; role++)
        ok = settle_role(pairing, role, roles);
    size_t kept = 0;
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] == ROLE_SETTING)
            pairing->shared[kept++] = pairing->shared[i];
    pairing->count = kept;
    free(roles);
    return ok;
}

bool pairing_warn_of_merged(const Pairing *pairing, const size_t *columns, size_t count)
{
    const Sheet *sheet = pairing->sheet[CANDIDATES];
    size_t *settings = allocate(pairing->count, sizeof *settings);
    GroupCounts *counts = allocate(count, sizeof *counts);
    for (size_t i = 0; i < pairing->count; i++)
        settings[i] = pairing->shared[i].column[CANDIDATES];
    for (size_t i = 0; i < count; i++)
        counts[i] = (GroupCounts){
            .columns = settings, .column_count = pairing->count, .witness = columns[i]};
    const bool ok = group_counts_take(sheet, counts, count, pairing->runtime, pairing->error);
    for (size_t i = 0; ok && i < count; i++) {
        const GroupTotals totals = group_counts_totals(&counts[i]);
        if (10 * totals.splits > totals.groups)
            warn_of_merged(pairing, sheet->table->columns.items[columns[i]],
                           "if it is a setting, add it to the samples");
    }
    group_counts_free(counts, count);
    free(settings);
    return ok;
}
