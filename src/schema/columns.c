/* Pairs the two files' columns by name, and refuses names that look meant to pair but do not. */
#include "schema/columns.h"

#include <ctype.h>
#include <stdlib.h>

#include "schema/added.h"
#include "schema/labels.h"
#include "schema/pairing.h"

/* Comparing every pair of unshared names would take minutes in a table of descriptors. */
enum { MOST_STRAYS = 300, MOST_WARNED_OF = 8 };

typedef struct {
    Pairing pairing;
    unsigned *declared[SIDES]; /* for each column */
    size_t *partner[SIDES];    /* each column's index on the other side, or NOT_FOUND */
    Names reserved;
    Names predicted; /* what pasted-back output may have columns for */
} Matcher;

static const Table *table_on(const Matcher *matcher, Side side)
{
    return matcher->pairing.sheet[side]->table;
}

static size_t find_partner(const Matcher *matcher, Side side, size_t column)
{
    const Names own = table_on(matcher, side)->columns;
    const Names other = table_on(matcher, opposite(side))->columns;
    if (own.items == other.items || (column < other.count && *own.items[column] &&
                                     strcmp(own.items[column], other.items[column]) == 0))
        return column;
    return names_partner(own, column, other);
}

/* Returns in how many of the two files the column is. */
static size_t mark(Matcher *matcher, const char *name, Declaration declaration)
{
    size_t files = 0;
    for (Side side = SAMPLES; side < SIDES; side++) {
        const size_t column = names_find(table_on(matcher, side)->columns, name);
        if (column == NOT_FOUND)
            continue;
        /* Ignoring one file's "CO" must not ignore the other's "Co". */
        const Names other = table_on(matcher, opposite(side))->columns;
        const size_t rival = names_find(other, name);
        if (rival != NOT_FOUND && matcher->partner[side][column] != rival &&
            strcmp(other.items[rival], name) == 0)
            continue;
        matcher->declared[side][column] |= declaration;
        files++;
    }
    return files;
}

static bool declare(void *context, const char *name, Declaration declaration)
{
    Matcher *matcher = context;
    Error *error = matcher->pairing.error;
    if (declaration != DECLARED_IGNORED && names_find(matcher->reserved, name) != NOT_FOUND)
        return FAIL(error, STATUS_USAGE, "\"%s\" is a measured column, so it cannot be a feature",
                    name);
    const size_t files = mark(matcher, name, declaration);
    size_t column = 0;
    if (files == SIDES || (files && declaration == DECLARED_IGNORED))
        return true;
    return table_column(table_on(matcher, SAMPLES), name, &column, error) &&
           table_column(table_on(matcher, CANDIDATES), name, &column, error);
}

/* Unshared, and with no explanation for it. */
static bool is_stray(const Matcher *matcher, Side side, size_t column)
{
    const Names names = table_on(matcher, side)->columns;
    return matcher->partner[side][column] == NOT_FOUND && !matcher->declared[side][column] &&
           *names.items[column] && !is_added_column(names, column, matcher->predicted) &&
           !is_sparse(matcher->pairing.sheet[side], column);
}

static bool is_varying_number(const Matcher *matcher, Side side, size_t column)
{
    const ColumnStats *stats = &matcher->pairing.sheet[side]->stats[column];
    return column_stats_is_numeric(stats) && column_stats_varies(stats) &&
           !is_named_like_an_id(table_on(matcher, side)->columns.items[column]);
}

/* ASCII letters and digits only, so that two encodings of one name agree. */
static char *skeleton(const char *name)
{
    char *kept = allocate(strlen(name) + 1, 1);
    for (char *end = kept; *name; name++)
        if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    return kept;
}

static bool are_nearly_same(const char *first, const char *second)
{
    char *a = skeleton(first);
    char *b = skeleton(second);
    const size_t shorter = MIN(strlen(a), strlen(b));
    const bool near = (shorter >= 4 && strncmp(a, b, shorter) == 0) ||
                      (shorter > 0 && edit_distance(a, b) <= MIN(shorter / 4, 2));
    free(a);
    free(b);
    return near;
}

static size_t *list_strays(const Matcher *matcher, Side side, size_t *count)
{
    const size_t columns = table_on(matcher, side)->columns.count;
    size_t *strays = allocate(MOST_STRAYS, sizeof *strays);
    for (size_t column = 0; column < columns && *count < MOST_STRAYS; column++)
        if (is_stray(matcher, side, column))
            strays[(*count)++] = column;
    return strays;
}

/* A column of labels under two names, such as "solvent" and "medium", is known by its labels. */
static bool warn_of_shared_labels(const Matcher *matcher, size_t *const strays[SIDES],
                                  const size_t count[SIDES])
{
    const Pairing *pairing = &matcher->pairing;
    GroupCounts *labels[SIDES];
    size_t kept[SIDES] = {0};
    bool ok = true;
    for (Side side = SAMPLES; side < SIDES; side++) {
        labels[side] = allocate(count[side], sizeof(GroupCounts));
        for (size_t i = 0; i < count[side] && (side == SAMPLES || kept[SAMPLES]); i++)
            if (!column_stats_is_numeric(&pairing->sheet[side]->stats[strays[side][i]]))
                labels[side][kept[side]++] = group_counts_of_column(&strays[side][i]);
        ok = ok && group_counts_take(pairing->sheet[side], labels[side], kept[side],
                                     pairing->runtime, pairing->error);
    }
    for (size_t pair = 0; ok && pair < kept[SAMPLES] * kept[CANDIDATES]; pair++) {
        const GroupCounts *own = &labels[SAMPLES][pair / kept[CANDIDATES]];
        const GroupCounts *other = &labels[CANDIDATES][pair % kept[CANDIDATES]];
        if (own->count > 1 && !other->halvings && labels_count(own, other) == other->count)
            runtime_warn(pairing->runtime,
                         "\"%s\" in %s has the labels of \"%s\" in %s, and neither is used; give "
                         "them one name, or --ignore one",
                         table_on(matcher, SAMPLES)->columns.items[*own->columns],
                         table_on(matcher, SAMPLES)->name,
                         table_on(matcher, CANDIDATES)->columns.items[*other->columns],
                         table_on(matcher, CANDIDATES)->name);
    }
    group_counts_free(labels[SAMPLES], kept[SAMPLES]);
    group_counts_free(labels[CANDIDATES], kept[CANDIDATES]);
    return ok;
}

static bool check_strays(const Matcher *matcher)
{
    const Table *samples = table_on(matcher, SAMPLES);
    const Table *candidates = table_on(matcher, CANDIDATES);
    size_t count[SIDES] = {0};
    size_t *strays[SIDES] = {list_strays(matcher, SAMPLES, &count[SAMPLES]),
                             list_strays(matcher, CANDIDATES, &count[CANDIDATES])};
    const char *suspects[SIDES] = {NULL, NULL};
    bool near = false;
    for (size_t pair = 0; !near && pair < count[SAMPLES] * count[CANDIDATES]; pair++) {
        const size_t s = strays[SAMPLES][pair / count[CANDIDATES]];
        const size_t c = strays[CANDIDATES][pair % count[CANDIDATES]];
        near = are_nearly_same(samples->columns.items[s], candidates->columns.items[c]);
        if (near || (!suspects[SAMPLES] && is_varying_number(matcher, SAMPLES, s) &&
                     is_varying_number(matcher, CANDIDATES, c))) {
            suspects[SAMPLES] = samples->columns.items[s];
            suspects[CANDIDATES] = candidates->columns.items[c];
        }
    }
    if (suspects[SAMPLES])
        error_set(matcher->pairing.error, STATUS_DATA,
                  "only %s has a column \"%s\", and only %s has \"%s\"; if they are one setting, "
                  "give them one name (and one encoding), and if not, add --ignore '%s'",
                  samples->name, suspects[SAMPLES], candidates->name, suspects[CANDIDATES],
                  suspects[CANDIDATES]);
    const bool ok = !suspects[SAMPLES] && warn_of_shared_labels(matcher, strays, count);
    free(strays[SAMPLES]);
    free(strays[CANDIDATES]);
    return ok;
}

/* An index comes first and is whole; any other full column of numbers has lost its name. */
static void warn_of_unnamed(const Matcher *matcher)
{
    const Sheet *sheet = matcher->pairing.sheet[CANDIDATES];
    const Names names = sheet->table->columns;
    bool first = true;
    for (size_t column = 0; column < names.count; column++) {
        const ColumnStats *stats = &sheet->stats[column];
        if (!*names.items[column] && stats->numbers == sheet->row_count &&
            column_stats_varies(stats) && (!first || stats->fractions))
            runtime_warn(
                matcher->pairing.runtime,
                "%s: column %zu has no name, so it is not used; if it is a setting, name it",
                sheet->table->name, column + 1);
        first &= !*names.items[column] || is_added_column(names, column, matcher->predicted);
    }
}

static bool share_columns(Matcher *matcher, bool listed)
{
    Pairing *pairing = &matcher->pairing;
    const Names names = table_on(matcher, SAMPLES)->columns;
    const Names candidates = table_on(matcher, CANDIDATES)->columns;
    for (size_t column = 0; column < names.count; column++) {
        const size_t partner = matcher->partner[SAMPLES][column];
        const unsigned declared = matcher->declared[SAMPLES][column];
        if (!declarations_check(declared, names.items[column], pairing->error))
            return false;
        if (partner == NOT_FOUND || !*names.items[column] ||
            (declared & (DECLARED_IGNORED | DECLARED_RESERVED)) ||
            (listed && !(declared & DECLARED_FEATURE)) ||
            (!declared && is_added_column(candidates, partner, matcher->predicted)))
            continue;
        Shared shared = {
            .name = names.items[column], .column = {column, partner}, .declared = declared};
        shared.both = column_stats_merge(*pairing_column_stats(pairing, &shared, SAMPLES),
                                         *pairing_column_stats(pairing, &shared, CANDIDATES));
        pairing->shared[pairing->count++] = shared;
    }
    return true;
}

static bool warn_of_unsampled(const Matcher *matcher)
{
    const Sheet *sheet = matcher->pairing.sheet[CANDIDATES];
    size_t count = 0;
    size_t *strays = list_strays(matcher, CANDIDATES, &count);
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < MOST_WARNED_OF; i++)
        if (!is_named_like_an_id(sheet->table->columns.items[strays[i]]))
            strays[kept++] = strays[i];
    const bool ok = pairing_warn_of_merged(&matcher->pairing, strays, kept);
    free(strays);
    return ok;
}

static bool check_any_left(const Matcher *matcher)
{
    const Table *samples = table_on(matcher, SAMPLES);
    const Table *candidates = table_on(matcher, CANDIDATES);
    if (matcher->pairing.count)
        return true;
    if (samples == candidates)
        return FAIL(matcher->pairing.error, STATUS_DATA,
                    "%s: no column is left to be a feature; name the settings with --features",
                    samples->name);
    return FAIL(matcher->pairing.error, STATUS_DATA,
                "%s and %s share no feature; the settings need the same names in both headers",
                samples->name, candidates->name);
}

static bool choose(Matcher *matcher, const ColumnSettings *settings, Domain *domain)
{
    for (size_t i = 0; i < matcher->reserved.count; i++)
        mark(matcher, matcher->reserved.items[i], DECLARED_RESERVED);
    const bool listed = settings->features.count > 0;
    if (!listed)
        warn_of_unnamed(matcher);
    return declarations_visit(settings, table_on(matcher, SAMPLES)->columns,
                              table_on(matcher, CANDIDATES)->columns, declare, matcher) &&
           (listed || check_strays(matcher)) && share_columns(matcher, listed) &&
           pairing_drop_bookkeeping(&matcher->pairing) && check_any_left(matcher) &&
           pairing_make_features(&matcher->pairing, domain) &&
           (listed || warn_of_unsampled(matcher));
}

bool columns_choose(const Sheet *samples, const Sheet *candidates, const ColumnSettings *settings,
                    Names reserved, const Runtime *runtime, Domain *domain, Error *error)
{
    const char **predicted = NULL;
    Matcher matcher = {
        .pairing = {.sheet = {samples, candidates},
                    .shared = allocate(samples->table->columns.count, sizeof(Shared)),
                    .for_any_candidate = settings->for_any_candidate,
                    .runtime = runtime,
                    .error = error},
        .reserved = reserved,
        .predicted = targets_past_and_present(candidates->table->columns, samples->table->columns,
                                              reserved, &predicted)};
    for (Side side = SAMPLES; side < SIDES; side++) {
        const size_t columns = table_on(&matcher, side)->columns.count;
        matcher.declared[side] = allocate(columns, sizeof(unsigned));
        matcher.partner[side] = allocate(columns, sizeof(size_t));
        for (size_t column = 0; column < columns; column++)
            matcher.partner[side][column] = find_partner(&matcher, side, column);
    }
    const bool ok = choose(&matcher, settings, domain);
    for (Side side = SAMPLES; side < SIDES; side++) {
        free(matcher.declared[side]);
        free(matcher.partner[side]);
    }
    free(matcher.pairing.shared);
    free(predicted);
    return ok;
}
