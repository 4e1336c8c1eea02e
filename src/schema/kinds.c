/* Decides whether each feature is a number, on which scale, or a category, and checks its cells. */
#include <stdlib.h>

#include "schema/labels.h"
#include "schema/numerals.h"
#include "schema/pairing.h"
#include "schema/robust_range.h"
#include "table/spelling.h"

enum { FEWEST_TO_TELL = 6 };

typedef struct {
    const Table *table;
    const GroupCounts *by_parent;
    size_t parent, column;
} BlankCheck;

static bool is_category(const Pairing *pairing, const Shared *shared)
{
    if (shared->declared & (DECLARED_CATEGORY | DECLARED_LOG | DECLARED_LINEAR))
        return shared->declared & DECLARED_CATEGORY;
    /* A few samples may happen to be numbers where the candidates' labels are mostly not. */
    const ColumnStats *samples = pairing_column_stats(pairing, shared, SAMPLES);
    const ColumnStats *candidates = pairing_column_stats(pairing, shared, CANDIDATES);
    return !column_stats_is_numeric(&shared->both) && !column_stats_is_numeric(candidates) &&
           !(column_stats_is_numeric(samples) && candidates->numbers == 0);
}

static bool fail_at_blank(const Table *table, RowId row, size_t column, Error *error)
{
    return FAIL_AT(table, row, column, error,
                   "is not a number; fill it in, or leave the column out with --ignore");
}

static bool check_blank(void *context, RowId id, const Value *row, Error *error)
{
    const BlankCheck *check = context;
    const Group *group = group_counts_find(check->by_parent, row[check->parent]);
    return !value_is_blank(row[check->column]) || !group || group->witnessed ||
           fail_at_blank(check->table, id, check->column, error);
}

/* Whether the parent's value decides if the witness is blank, in groups too large for chance. */
static bool decides_blanks(const GroupCounts *groups)
{
    const GroupTotals totals = group_counts_totals(groups);
    size_t blank_rows = 0;
    for (size_t i = 0; i < groups->capacity; i++)
        blank_rows += groups->slots[i].witnessed ? groups->slots[i].rows : 0;
    return !totals.splits && 2 * totals.groups <= totals.rows && blank_rows >= 2 &&
           blank_rows < totals.rows;
}

/* A number may be blank only where another feature switches it off, as in a conditional grid. */
static bool check_blanks(const Pairing *pairing, const Shared *shared)
{
    const Sheet *samples = pairing->sheet[SAMPLES];
    GroupCounts *counts = allocate(pairing->count, sizeof *counts);
    for (size_t i = 0; i < pairing->count; i++)
        counts[i] = (GroupCounts){.columns = &pairing->shared[i].column[CANDIDATES],
                                  .column_count = 1,
                                  .witness = shared->column[CANDIDATES],
                                  .blanks_only = true};
    bool ok = group_counts_take(pairing->sheet[CANDIDATES], counts, pairing->count,
                                pairing->runtime, pairing->error);
    size_t parent = 0;
    while (parent < pairing->count &&
           (&pairing->shared[parent] == shared || !decides_blanks(&counts[parent])))
        parent++;
    if (ok && parent < pairing->count) {
        BlankCheck check = {samples->table, &counts[parent],
                            pairing->shared[parent].column[SAMPLES], shared->column[SAMPLES]};
        ok = sheet_visit(samples, check_blank, &check, pairing->runtime, pairing->error);
    } else if (ok) {
        const Side side = pairing_column_stats(pairing, shared, SAMPLES)->first_blank != NO_ROW
                              ? SAMPLES
                              : CANDIDATES;
        ok = fail_at_blank(pairing->sheet[side]->table,
                           pairing_column_stats(pairing, shared, side)->first_blank,
                           shared->column[side], pairing->error);
    }
    group_counts_free(counts, pairing->count);
    return ok;
}

static bool check_side(const Pairing *pairing, const Shared *shared, Side side)
{
    const Side other = opposite(side);
    const Table *table = pairing->sheet[side]->table;
    const ColumnStats *stats = pairing_column_stats(pairing, shared, side);
    if ((shared->declared & DECLARED_LOG) && stats->first_not_positive != NO_ROW)
        return FAIL_AT(table, stats->first_not_positive, shared->column[side], pairing->error,
                       "is not positive, so the column cannot be --log");
    return sheet_check_numbers(pairing->sheet[side], shared->column[side],
                               "correct it, or give --categorical if the column holds labels",
                               pairing->error) &&
           spelling_check_percent(
               table, shared->column[side], pairing->sheet[other]->table, shared->column[other],
               pairing_column_stats(pairing, shared, other)->high, pairing->error);
}

static bool is_spread_in_logs(const ColumnStats *stats)
{
    const double count = (double)stats->numbers;
    return suits_log_scale(stats->low, stats->high, stats->sum / count, stats->log2_sum / count);
}

static void warn_of_lost_log(const Pairing *pairing, const Shared *shared)
{
    const RowId row = pairing_column_stats(pairing, shared, SAMPLES)->first_not_positive;
    if (row != NO_ROW && is_spread_in_logs(pairing_column_stats(pairing, shared, CANDIDATES)))
        table_warn(pairing->sheet[SAMPLES]->table, row, shared->column[SAMPLES], pairing->runtime,
                   "keeps the column off the log scale that would suit the candidates; put a small "
                   "positive number there, or give --linear");
}

/* The numbers that the column's scale is to cover. */
static bool column_stats_covered(const Pairing *pairing, const Shared *shared, bool logged,
                                 ColumnStats *both)
{
    const ColumnStats *candidates = pairing_column_stats(pairing, shared, CANDIDATES);
    RobustRange robust = {pairing->sheet[SAMPLES], shared->column[SAMPLES], logged, candidates->low,
                          column_stats_varies(candidates) ? candidates->high : candidates->low};
    if (pairing->for_any_candidate)
        return robust_range_find_range(&robust, pairing->runtime, pairing->error) &&
               robust_range_column_stats(&robust, pairing->runtime, both, pairing->error);
    const bool ok = robust_range_column_stats(&robust, pairing->runtime, both, pairing->error);
    *both = column_stats_merge(*both, *candidates);
    return ok;
}

/* Far samples alone do not make a scale logarithmic, if there are enough others to tell. */
static bool choose_scale(const Pairing *pairing, const Shared *shared, bool *logged,
                         ColumnStats *both)
{
    if (!column_stats_covered(pairing, shared, false, both))
        return false;
    const size_t samples = pairing_column_stats(pairing, shared, SAMPLES)->numbers;
    *logged = shared->declared & (DECLARED_LOG | DECLARED_LINEAR)
                  ? shared->declared & DECLARED_LOG
                  : is_spread_in_logs(&shared->both) &&
                        (samples < FEWEST_TO_TELL || is_spread_in_logs(both));
    return !*logged || column_stats_covered(pairing, shared, true, both);
}

static bool describe_number(const Pairing *pairing, const Shared *shared, Feature *feature)
{
    bool logged = false;
    ColumnStats both;
    if (!choose_scale(pairing, shared, &logged, &both))
        return false;
    *feature = (Feature){.scale = logged ? SCALE_LOG : SCALE_LINEAR,
                         .low = both.numbers ? both.low : 1,
                         .conditional = both.first_blank != NO_ROW};
    feature->high = column_stats_varies(&both) ? both.high : feature->low;
    if (!logged && !(shared->declared & DECLARED_LINEAR) && column_stats_varies(&both)) {
        feature->input_warp =
            input_warp_for((both.sum / (double)both.numbers - both.low) / (both.high - both.low));
        warn_of_lost_log(pairing, shared);
    }
    return check_side(pairing, shared, SAMPLES) && check_side(pairing, shared, CANDIDATES) &&
           (!feature->conditional || check_blanks(pairing, shared));
}

/* Whether a row stops before the column, or holds a single cell, as a note or a sum does. Among
 * numeric features such a row is refused anyway. */
static bool is_fragment(const Pairing *pairing, const Table *table, RowId row, size_t column)
{
    bool only_labels = pairing->count > 1;
    for (size_t i = 0; i < pairing->count; i++)
        only_labels &= is_category(pairing, &pairing->shared[i]);
    Record record = {0};
    Error ignored;
    table_record(table, row, &record, &ignored);
    size_t filled = 0;
    for (size_t i = 0; i < record.count; i++)
        filled += record_cell(&record, i).length > 0;
    const bool fragment = record.count <= column || (only_labels && filled == 1);
    record_release(&record);
    return fragment;
}

/* An empty label is a label, but not if its only row is no experiment. */
static bool check_empty_label(const Pairing *pairing, const Shared *shared,
                              const GroupCounts *const labels[SIDES], Side side)
{
    const Side other = opposite(side);
    const Table *table = pairing->sheet[side]->table;
    const Group *empty = group_counts_find(labels[side], value_empty());
    const bool one_table = pairing->sheet[SAMPLES] == pairing->sheet[CANDIDATES];
    if (!empty || (!one_table && !group_counts_lacks(labels[other], value_empty())))
        return true;
    if (empty->rows == 1 && is_fragment(pairing, table, empty->first, shared->column[side]))
        return FAIL_AT(
            table, empty->first, shared->column[side], pairing->error,
            "is in no other row; if this one is cut short, a note or a sum, mend or delete it, and "
            "if not, give --categorical");
    if (side == SAMPLES && !one_table && pairing->sheet[CANDIDATES]->row_count) {
        table_warn(table, empty->first, shared->column[side], pairing->runtime,
                   "counts as a label of its own, which no candidate has");
    }
    return true;
}

static bool describe_category(const Pairing *pairing, const Shared *shared,
                              const GroupCounts *const labels[SIDES], Feature *feature)
{
    *feature = (Feature){.scale = SCALE_CATEGORY,
                         .labels = labels_count(labels[SAMPLES], labels[CANDIDATES])};
    if (shared->declared & DECLARED_CATEGORY)
        return true;
    labels_warn_of_slips(labels[SAMPLES], pairing->sheet[CANDIDATES]->table, labels[CANDIDATES],
                         pairing->runtime);
    if (labels_are_amounts(pairing->sheet[CANDIDATES]->table, labels[CANDIDATES]))
        runtime_warn(pairing->runtime,
                     "%s: column \"%s\" has a unit in each cell, so it holds labels and not "
                     "numbers; move the unit to its name, or give --categorical",
                     pairing->sheet[CANDIDATES]->table->name, shared->name);
    return labels_check_spelling(pairing->sheet[SAMPLES]->table, labels[SAMPLES],
                                 pairing->sheet[CANDIDATES]->table, labels[CANDIDATES],
                                 pairing->error) &&
           check_empty_label(pairing, shared, labels, SAMPLES) &&
           check_empty_label(pairing, shared, labels, CANDIDATES);
}

static bool check_numerals(const Pairing *pairing, const Shared *shared, Side side)
{
    const Table *table = pairing->sheet[side]->table;
    if (side == CANDIDATES && table == pairing->sheet[SAMPLES]->table)
        return true;
    return numerals_check_commas(table, shared->column[side], pairing->error) &&
           (!is_category(pairing, shared) ||
            numerals_warn_of_merged(table, shared->column[side], pairing->runtime, pairing->error));
}

static bool varies(const Feature *feature)
{
    return feature->scale == SCALE_CATEGORY ? feature->labels > 1 : feature->high > feature->low;
}

bool pairing_make_features(const Pairing *pairing, Domain *domain)
{
    GroupCounts *labels[SIDES];
    size_t categories = 0;
    bool ok = true;
    for (Side side = SAMPLES; side < SIDES; side++) {
        labels[side] = allocate(pairing->count, sizeof(GroupCounts));
        categories = 0;
        for (size_t i = 0; i < pairing->count; i++)
            if (is_category(pairing, &pairing->shared[i]))
                labels[side][categories++] =
                    group_counts_of_column(&pairing->shared[i].column[side]);
        ok = ok && group_counts_take(pairing->sheet[side], labels[side], categories,
                                     pairing->runtime, pairing->error);
    }
    for (size_t i = 0, next = 0; ok && i < pairing->count; i++) {
        const Shared *shared = &pairing->shared[i];
        Feature feature = {0};
        if (is_category(pairing, shared)) {
            const GroupCounts *const own[SIDES] = {&labels[SAMPLES][next],
                                                   &labels[CANDIDATES][next]};
            ok = describe_category(pairing, shared, own, &feature);
            next++;
        } else {
            ok = describe_number(pairing, shared, &feature);
        }
        ok = ok && check_numerals(pairing, shared, SAMPLES) &&
             check_numerals(pairing, shared, CANDIDATES);
        /* A constant tells a model nothing, but there must be some axis. */
        if (ok && (varies(&feature) || (i + 1 == pairing->count && domain->count == 0)))
            domain_add(domain, shared->name, feature);
    }
    group_counts_free(labels[SAMPLES], categories);
    group_counts_free(labels[CANDIDATES], categories);
    return ok;
}
