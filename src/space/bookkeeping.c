/* Columns that describe a row and not an experiment: notes, names and running numbers. */
#include <ctype.h>
#include <stdlib.h>

#include "space/census.h"
#include "space/pairing.h"

enum { SHORTEST_RUN = 4 };

/* In the order in which they are asked whether they are needed. */
typedef enum { ROLE_SETTING, ROLE_SPARSE, ROLE_NAME, ROLE_COUNTER, ROLE_ID, ROLE_DROPPED } Role;

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '%' || (byte & 0x80);
}

/* Takes the next word of a name such as `run_id` or `RunID`; it is empty past the last. */
static Text take_word(const char **rest)
{
    while (**rest && !is_word_byte(**rest))
        ++*rest;
    const char *start = *rest;
    while (is_word_byte(**rest) && !(*rest > start && islower((unsigned char)(*rest)[-1]) &&
                                     isupper((unsigned char)**rest)))
        ++*rest;
    return (Text){start, (size_t)(*rest - start)};
}

bool is_named_like_an_id(const char *name)
{
    static const char *const enough[] = {
        "id",       "no",       "nr",    "num",        "number",    "index", "idx",   "run",
        "entry",    "row",      "trial", "experiment", "exp",       "expt",  "obs",   "sample",
        "serial",   "unnamed",  "runid", "sampleid",   "candidate", "expid", "rowid", "barcode",
        "runorder", "stdorder", "rxn",   "versuch",    "specimen",  "vial",  "well"};
    /* Alone, each of these may be a setting. */
    static const char *const joined[] = {"std",   "order", "test",  "reaction", "name",
                                         "batch", "case",  "point", "design",   "s",
                                         "sr",    "sl",    "0",     "1",        "2"};
    size_t words = 0;
    size_t known = 0;
    bool sure = false;
    Text last = {name, 0};
    const char *rest = name;
    for (Text word = take_word(&rest); word.length; word = take_word(&rest), words++) {
        sure |= text_is_among(word, NAMES_OF(enough));
        known += text_is_among(word, NAMES_OF(enough)) || text_is_among(word, NAMES_OF(joined));
        last = word;
    }
    if (strcmp(name, "NO") == 0) /* nitric oxide */
        return false;
    /* R's readr calls an unnamed column "...1". */
    sure |= words == 0 || strchr(name, '#') || text_starts_with(text_of(name), "...") ||
            (words == 2 && text_equal_folded(last, text_of("order")) && known == 2);
    return (sure && known == words) || text_equal_folded(last, text_of("id"));
}

static bool is_named_like_notes(const char *name)
{
    static const char *const notes[] = {"note",   "notes",   "comment", "comments",
                                        "remark", "remarks", "status",  "done"};
    return text_is_among(text_of(name), NAMES_OF(notes));
}

bool is_sparse(const Sheet *sheet, size_t column)
{
    const Survey *survey = &sheet->surveys[column];
    return 2 * (survey->numbers + survey->words) < sheet->row_count;
}

/* Another outcome, whose place in the candidates is held by a dash or the like. */
static bool awaits_numbers(const Pairing *pairing, const Shared *shared)
{
    static const char *const holders[] = {"-", "--", "?", "nan", "tbd", "n.d.", "null", "pending"};
    const Survey *survey = pairing_survey(pairing, shared, CANDIDATES);
    if (survey->numbers || !survey->words ||
        !survey_is_numeric(pairing_survey(pairing, shared, SAMPLES)))
        return false;
    Buffer cell = {0};
    table_cell(pairing->sheet[CANDIDATES]->table, survey->first_word, shared->column[CANDIDATES],
               &cell);
    const bool held = text_is_among(buffer_text(&cell), NAMES_OF(holders));
    buffer_release(&cell);
    return held;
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
    if (is_named_like_notes(shared->name))
        return ROLE_DROPPED;
    if (is_named_like_an_id(shared->name) && !shared->both.fractions)
        return ROLE_ID;
    if (is_sparse(pairing->sheet[CANDIDATES], shared->column[CANDIDATES]) ||
        awaits_numbers(pairing, shared))
        return ROLE_SPARSE;
    if (!survey_is_numeric(&shared->both))
        return ROLE_NAME;
    return could_be_running(pairing, shared) ? ROLE_COUNTER : ROLE_SETTING;
}

static bool must_be_unique(Role role)
{
    return role >= ROLE_NAME && role <= ROLE_ID;
}

/* Replicates may share a name, so if the distinct rows were counted, one for each will do. */
static bool repeats(const Census *column, const Census *rows)
{
    const CensusTotals totals = census_totals(column);
    return totals.groups < totals.rows && (rows->column_count == 0 || column->halvings ||
                                           totals.distinct < census_totals(rows).distinct);
}

/* A column that repeats its values is a setting after all. */
static bool clear_repeating(const Pairing *pairing, Side side, Role *roles)
{
    size_t *columns = allocate(pairing->count, sizeof *columns);
    Census *censuses = allocate(pairing->count + 1, sizeof *censuses);
    Census *rows = &censuses[0];
    *rows = (Census){.columns = columns, .witness = NOT_FOUND};
    size_t count = 1;
    for (size_t i = 0; i < pairing->count; i++) {
        const size_t *column = &pairing->shared[i].column[side];
        if (must_be_unique(roles[i]))
            censuses[count++] =
                (Census){.columns = column, .column_count = 1, .witness = NOT_FOUND};
        if (roles[i] == ROLE_SETTING || roles[i] == ROLE_NAME || roles[i] == ROLE_COUNTER)
            columns[rows->column_count++] = *column;
    }
    const Sheet *sheet = pairing->sheet[side];
    /* Only samples are replicates, and the candidates are too many to count without need. */
    if (sheet != pairing->sheet[SAMPLES])
        rows->column_count = 0;
    const bool ok =
        count == 1 || census_take(sheet, censuses, count, pairing->runtime, pairing->error);
    for (size_t i = 0, next = 1; i < pairing->count; i++) {
        if (!must_be_unique(roles[i]))
            continue;
        const Census *census = &censuses[next++];
        const CensusTotals totals = census_totals(census);
        if (roles[i] != ROLE_ID && repeats(census, rows))
            roles[i] = ROLE_SETTING;
        /* An id may be shared by replicates, or not be given out yet. */
        if (roles[i] == ROLE_ID && side == CANDIDATES && 2 * totals.groups <= totals.rows &&
            repeats(census, rows))
            roles[i] = is_sparse(sheet, *census->columns) ? ROLE_SPARSE : ROLE_SETTING;
    }
    census_free(censuses, count);
    free(columns);
    return ok;
}

static bool settle(Pairing *pairing, Shared *shared, CensusTotals others, Role *role)
{
    /* Numbering makes every row differ, so a few rows that are listed twice do not make it needed.
     */
    const double least_share = *role == ROLE_ID ? 0.5 : *role == ROLE_COUNTER ? 0.1 : 0;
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
