/* Pairs the samples' columns with the candidates' by name, and applies the column options. */
#include <ctype.h>

#include "schema/infer.h"
#include "schema/naming.h"

/* Comparing every pair of unshared names would take minutes in a table of descriptors. */
enum { MOST_STRAYS = 300 };

/* Each column's name, as an allocated array. */
static const char **list_names(const Schema *schema)
{
    const char **names = allocate(schema->count, sizeof *names);
    for (size_t i = 0; i < schema->count; i++)
        names[i] = schema->columns[i].name;
    return names;
}

static void add_samples(const Inference *inference)
{
    Schema *schema = inference->schema;
    const Sheet *sheet = schema->sheets[SAMPLES];
    for (size_t i = 0; i < sheet->table->columns.count; i++)
        schema_add(schema, sheet->table->columns.items[i], REASON_LACKING)->in[SAMPLES] = i;
    for (size_t i = 0; i < sheet->outcome_count; i++)
        column_assign(&schema->columns[sheet->outcomes[i]], REASON_GOAL);
    if (inference->labelled)
        schema->columns[sheet->outcomes[0]].declared = DECLARED_CATEGORY;
    if (inference->noise_column != NOT_FOUND)
        column_assign(&schema->columns[inference->noise_column], REASON_NOISE);
}

static void add_candidates(Schema *schema)
{
    const Names offered =
        schema->space ? space_names(schema->space) : schema->tables[CANDIDATES]->columns;
    const char **names = list_names(schema);
    const Names own = {names, schema->count};
    const bool one_table = schema->tables[SAMPLES] == schema->tables[CANDIDATES];
    for (size_t i = 0; i < offered.count; i++) {
        const char *name = offered.items[i];
        const bool in_place = one_table || (i < own.count && *name && strcmp(name, names[i]) == 0);
        const size_t partner = in_place ? i : names_partner(offered, i, own);
        Column *column = partner == NOT_FOUND ? schema_add(schema, name, REASON_UNSAMPLED)
                                              : &schema->columns[partner];
        column->in[CANDIDATES] = i;
        column->parameter = schema->space ? &schema->space->dimensions[i].parameter : NULL;
    }
    free(names);
}

/* Says why an option cannot apply to a name. */
static bool refuse_name(const Schema *schema, const char *name, Declaration said, Error *error)
{
    if (schema->space && said != DECLARED_IGNORED) {
        error_set(error, STATUS_USAGE, "\"%s\" is not a parameter of the space", name);
        names_suggest(space_names(schema->space), name, error);
        return false;
    }
    size_t place = 0;
    for (Side side = SAMPLES; side < SIDES; side++)
        if (schema->tables[side] && !table_column(schema->tables[side], name, &place, error))
            return false;
    return FAIL(error, STATUS_USAGE, "\"%s\" could mean two columns; spell it as the files do",
                name);
}

static bool declare(const Inference *inference, Names names, const char *name, Declaration said)
{
    const Schema *schema = inference->schema;
    Error *error = inference->error;
    const size_t index = names_find(names, name);
    if (index == NOT_FOUND)
        return refuse_name(schema, name, said, error);
    Column *column = &schema->columns[index];
    column->declared |= said;
    if (!schema->tables[SAMPLES])
        return !column_is_feature(column) ||
               (said != DECLARED_IGNORED && column->scale == SCALE_CATEGORY) ||
               FAIL(error, STATUS_USAGE,
                    "the saved model has settled how \"%s\" is used; give the option to bgo check "
                    "--save",
                    column->name);
    if (column_is_modelled(column) && (said == DECLARED_FEATURE || said == DECLARED_CATEGORY))
        return FAIL(error, STATUS_USAGE, "\"%s\" is a measured column, so it cannot be a feature",
                    name);
    const unsigned kinds = column->declared & (DECLARED_CATEGORY | DECLARED_LOG | DECLARED_LINEAR);
    if (kinds & (kinds - 1))
        return FAIL(error, STATUS_USAGE,
                    "\"%s\" can be only one of --categorical, --log and --linear", name);
    return said == DECLARED_IGNORED || column_is_modelled(column) || column->parameter ||
           (column->in[SAMPLES] != NOT_FOUND && column->in[CANDIDATES] != NOT_FOUND) ||
           refuse_name(schema, name, said, error);
}

/* An item that is itself a column's name is not cut at its commas. */
static bool declare_all(const Inference *inference, Names names, Names items, Declaration said)
{
    NameList wanted = {0};
    for (size_t i = 0; i < items.count; i++) {
        if (names_find(names, items.items[i]) != NOT_FOUND)
            name_list_add(&wanted, text_of(items.items[i]));
        else
            name_list_split(&wanted, items.items[i], ',');
    }
    bool ok = true;
    for (size_t i = 0; ok && i < wanted.count; i++)
        ok = declare(inference, names, wanted.items[i], said);
    name_list_release(&wanted);
    return ok;
}

/* A column with descriptors holds labels, whatever they look like. */
static bool declare_described(const Inference *inference, Names names, const char *option)
{
    char *name = text_copy((Text){option, strcspn(option, "=")});
    const bool ok = strchr(option, '=') ? declare(inference, names, name, DECLARED_CATEGORY)
                                        : FAIL(inference->error, STATUS_USAGE,
                                               "--descriptors: \"%s\" is not COL=FILE", option);
    free(name);
    return ok;
}

static bool apply_options(const Inference *inference)
{
    const ColumnSettings *settings = inference->settings;
    const char **storage = list_names(inference->schema);
    const Names names = {storage, inference->schema->count};
    bool ok = declare_all(inference, names, settings->features, DECLARED_FEATURE) &&
              declare_all(inference, names, settings->ignored, DECLARED_IGNORED) &&
              declare_all(inference, names, settings->categorical, DECLARED_CATEGORY) &&
              declare_all(inference, names, settings->log, DECLARED_LOG) &&
              declare_all(inference, names, settings->linear, DECLARED_LINEAR);
    for (size_t i = 0; ok && i < settings->descriptors.count; i++)
        ok = declare_described(inference, names, settings->descriptors.items[i]);
    free(storage);
    return ok;
}

/* The role that follows from the names and the options alone. */
static Reason first_reason(const Inference *inference, const Column *column, Names targets)
{
    const Side side = column->in[CANDIDATES] == NOT_FOUND ? SAMPLES : CANDIDATES;
    const Table *table = inference->schema->tables[side];
    if (column_is_modelled(column))
        return column->reason;
    if (column->declared & DECLARED_IGNORED)
        return REASON_IGNORED;
    if (!inference->schema->tables[SAMPLES])
        return column->reason;
    if (table && !*column->name)
        return REASON_UNNAMED;
    if (table && !column->declared && is_added_column(table->columns, column->in[side], targets))
        return REASON_ADDED;
    if (column->in[SAMPLES] == NOT_FOUND || column->in[CANDIDATES] == NOT_FOUND)
        return column->reason;
    if (inference->settings->features.count && !(column->declared & DECLARED_FEATURE))
        return REASON_UNLISTED;
    return column->declared ? REASON_DECLARED : REASON_OFFERED;
}

bool pair_columns(const Inference *inference)
{
    const Schema *schema = inference->schema;
    if (schema->tables[SAMPLES])
        add_samples(inference);
    add_candidates(inference->schema);
    if (!apply_options(inference))
        return false;
    NameList targets = {0};
    FOR_EACH_COLUMN (column, schema)
        if (column->reason == REASON_GOAL)
            name_list_add(&targets, text_of(column->name));
    FOR_EACH_COLUMN (column, schema)
        column_assign(column, first_reason(inference, column, names_of(&targets)));
    name_list_release(&targets);
    return true;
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

static bool is_varying_number(const Schema *schema, const Column *column, Side side)
{
    const ColumnStats *stats = schema_stats(schema, column, side);
    const Naming naming = naming_of(column->name);
    return column_stats_is_numeric(stats) && column_stats_varies(stats) &&
           !naming_is_counting(naming) && naming != NAMED_DATE;
}

/* Both hold numbers that vary, or the candidates' column has all the labels of the samples'. */
static bool hold_the_like(const Schema *schema, const Column *sampled, const Column *offered)
{
    const GroupCounts *labels = &offered->values[CANDIDATES];
    return (is_varying_number(schema, sampled, SAMPLES) &&
            is_varying_number(schema, offered, CANDIDATES)) ||
           (sampled->values[SAMPLES].count > 1 && !labels->halvings &&
            group_counts_union(&sampled->values[SAMPLES], labels) == labels->count);
}

/* Lists one side's filled columns that have no partner, and counts their labels. */
static size_t list_strays(const Schema *schema, Side side, Column **strays)
{
    size_t count = 0;
    Grouping groupings[MOST_STRAYS];
    size_t labelled = 0;
    FOR_EACH_COLUMN (column, schema) {
        if (count == MOST_STRAYS ||
            column->reason != (side == SAMPLES ? REASON_LACKING : REASON_UNSAMPLED) ||
            sheet_is_sparse(schema->sheets[side], column->in[side]))
            continue;
        strays[count++] = column;
        if (!column_stats_is_numeric(schema_stats(schema, column, side)))
            groupings[labelled++] = (Grouping){&column->values[side], {&column->in[side], 1}};
    }
    group_rows(schema->sheets[side], groupings, labelled);
    return count;
}

bool check_unpaired(const Inference *inference)
{
    const Schema *schema = inference->schema;
    Column *strays[SIDES][MOST_STRAYS];
    size_t count[SIDES] = {0};
    if (inference->settings->features.count)
        return true;
    count[SAMPLES] = list_strays(schema, SAMPLES, strays[SAMPLES]);
    count[CANDIDATES] = count[SAMPLES] ? list_strays(schema, CANDIDATES, strays[CANDIDATES]) : 0;
    /* Like names are the better sign, so all pairs are tried for that first. */
    const size_t pairs = count[SAMPLES] * count[CANDIDATES];
    for (size_t i = 0; i < 2 * pairs; i++) {
        const Column *sampled = strays[SAMPLES][i % pairs / count[CANDIDATES]];
        const Column *offered = strays[CANDIDATES][i % count[CANDIDATES]];
        if (i < pairs ? are_nearly_same(sampled->name, offered->name)
                      : hold_the_like(schema, sampled, offered))
            return FAIL(inference->error, STATUS_DATA,
                        "only %s has a column \"%s\", and only %s has \"%s\"; if they are one "
                        "setting, give them one name (and one encoding), and if not, add "
                        "--ignore '%s'",
                        schema->tables[SAMPLES]->name, sampled->name,
                        schema->tables[CANDIDATES]->name, offered->name, offered->name);
    }
    return true;
}
