/* Columns that describe a row and not an experiment: notes, names and running numbers. */
#include <ctype.h>
#include <stdlib.h>

#include "space/census.h"
#include "space/pairing.h"

enum { SHORTEST_RUN = 4 };

/* In the order in which they are asked whether they are needed. */
typedef enum { ROLE_SETTING, ROLE_SPARSE, ROLE_NAME, ROLE_COUNTER, ROLE_ID, ROLE_DROPPED } Role;

static bool is_one_of(Text word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal_folded(word, text_of(words[i])))
            return true;
    return false;
}

bool is_named_like_an_id(const char *name)
{
    static const char *const numbering[] = {"id", "no", "nr", "num", "number", "index", "idx"};
    static const char *const numbered[] = {
        "run",    "entry",    "row",   "trial", "experiment", "exp",       "expt",     "sample",
        "serial", "unnamed",  "0",     "std",   "order",      "candidate", "runorder", "stdorder",
        "runid",  "sampleid", "expid", "rowid", "obs",        "test"};
    Text last = {name, 0};
    bool all_known = true;
    for (const char *at = name; *at;) {
        Text word = {at, 0};
        while (isalnum((unsigned char)at[word.length]) || (at[word.length] & 0x80))
            word.length++;
        at += MAX(word.length, 1);
        if (word.length == 0)
            continue;
        last = word;
        all_known &= is_one_of(word, numbering, COUNT_OF(numbering)) ||
                     is_one_of(word, numbered, COUNT_OF(numbered));
    }
    return all_known || is_one_of(last, numbering, 1);
}

bool is_sparse(const Sheet *sheet, size_t column)
{
    const Survey *survey = &sheet->surveys[column];
    return 2 * (survey->numbers + survey->words) < sheet->row_count;
}

/* Whole numbers with few gaps, allowing for rows that have moved to the samples. */
static bool could_be_running(const Pairing *pairing, const Shared *shared)
{
    const Survey *survey = pairing_survey(pairing, shared, CANDIDATES);
    const size_t rows = pairing->sheet[CANDIDATES]->row_count;
    const bool one_table = pairing->sheet[SAMPLES] == pairing->sheet[CANDIDATES];
    const double moved = one_table ? 0 : (double)pairing->sheet[SAMPLES]->row_count;
    const double span = survey->high - survey->low + 1;
    const double whole_span = shared->both.high - shared->both.low + 1;
    return rows >= SHORTEST_RUN && survey->numbers == rows && !shared->both.fractions &&
           span >= (double)rows && (span == (double)rows || whole_span <= (double)rows + moved);
}

/* What a column may be, before its cells are counted. */
static Role suspected_role(const Pairing *pairing, const Shared *shared)
{
    if (shared->declared)
        return ROLE_SETTING;
    if (is_named_like_an_id(shared->name) && !shared->both.fractions)
        return ROLE_ID;
    if (is_sparse(pairing->sheet[CANDIDATES], shared->column[CANDIDATES]))
        return ROLE_SPARSE;
    if (!survey_is_numeric(&shared->both))
        return ROLE_NAME;
    return could_be_running(pairing, shared) ? ROLE_COUNTER : ROLE_SETTING;
}

/* A column that repeats its values is a setting after all. */
static bool clear_repeating(const Pairing *pairing, Side side, Role *roles)
{
    Census *censuses = allocate(pairing->count, sizeof *censuses);
    size_t count = 0;
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] >= ROLE_NAME)
            censuses[count++] = (Census){.columns = &pairing->shared[i].column[side],
                                         .column_count = 1,
                                         .witness = NOT_FOUND};
    const Sheet *sheet = pairing->sheet[side];
    const bool ok = census_take(sheet, censuses, count, pairing->runtime, pairing->error);
    for (size_t i = 0, next = 0; i < pairing->count; i++) {
        if (roles[i] < ROLE_NAME)
            continue;
        const CensusTotals totals = census_totals(&censuses[next++]);
        const bool sparse = is_sparse(sheet, pairing->shared[i].column[side]);
        if (roles[i] != ROLE_ID && totals.groups < totals.rows)
            roles[i] = ROLE_SETTING;
        /* An id may be shared by replicates, or not be given out yet. */
        if (roles[i] == ROLE_ID && side == CANDIDATES && 2 * totals.groups <= totals.rows)
            roles[i] = sparse ? ROLE_SPARSE : ROLE_SETTING;
    }
    census_free(censuses, count);
    return ok;
}

static bool settle(Pairing *pairing, Shared *shared, CensusTotals others, Role *role)
{
    /* An id makes every row differ, so a few rows that are listed twice do not make it needed. */
    const bool needed = others.splits && (*role != ROLE_ID || 2 * others.groups <= others.rows);
    if (*role == ROLE_COUNTER && !needed)
        return FAIL(pairing->error, STATUS_DATA,
                    "%s: column \"%s\" looks like a running number; if it is, add --ignore '%s', "
                    "and if it is a setting, list the settings with --features",
                    pairing->sheet[CANDIDATES]->table->name, shared->name, shared->name);
    if (*role == ROLE_ID && needed)
        shared->declared |= DECLARED_CATEGORY;
    *role = needed ? ROLE_SETTING : ROLE_DROPPED;
    return true;
}

/* Asks of each column in one role whether the settings so far tell the candidates apart. */
static bool settle_role(Pairing *pairing, Role role, Role *roles)
{
    size_t *settings = allocate(pairing->count, sizeof *settings);
    Census *censuses = allocate(pairing->count, sizeof *censuses);
    size_t setting_count = 0;
    size_t count = 0;
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] == ROLE_SETTING)
            settings[setting_count++] = pairing->shared[i].column[CANDIDATES];
    for (size_t i = 0; i < pairing->count; i++)
        if (roles[i] == role)
            censuses[count++] = (Census){.columns = settings,
                                         .column_count = setting_count,
                                         .witness = pairing->shared[i].column[CANDIDATES]};
    bool ok =
        census_take(pairing->sheet[CANDIDATES], censuses, count, pairing->runtime, pairing->error);
    for (size_t i = 0, next = 0; ok && i < pairing->count; i++) {
        if (roles[i] != role)
            continue;
        CensusTotals others = census_totals(&censuses[next++]);
        /* With nothing else to go by, a name is all that tells a candidate from a sample. */
        others.splits += setting_count == 0 && role == ROLE_NAME;
        ok = settle(pairing, &pairing->shared[i], others, &roles[i]);
    }
    census_free(censuses, count);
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
