#include "schema/infer.h"

#include "schema/validate.h"

/* Choices are logged as they are typed, and beside decimal commas 1.125mg would be 1125. */
static bool check_units(const Table *table, const Column *column, Error *error)
{
    const Parameter *parameter = column->parameter;
    if (parameter->mixed_units && !(column->declared & DECLARED_CATEGORY))
        return FAIL(error, STATUS_DATA,
                    "the choices of \"%s\" are in different units; convert them to one, or give "
                    "--categorical if they are labels",
                    column->name);
    for (size_t i = 0;
         parameter->unit && table->dialect.mark == MARK_COMMA && i < parameter->levels; i++) {
        const char *choice = parameter->choices[i].text;
        double number = 0;
        Text unit;
        if (quantity_parse(text_of(choice), MARK_UNKNOWN, &number, &unit) ==
            SPELLING_DOUBTFUL_POINT)
            return FAIL(error, STATUS_DATA,
                        "%s has decimal commas, so the choice \"%.100s\" of \"%s\" could be in "
                        "thousands; add a 0 to its decimals, or leave out the point",
                        table->name, choice, column->name);
    }
    return true;
}

static bool obey_options(const Column *column, Error *error)
{
    Parameter *parameter = column->parameter;
    if ((column->declared & DECLARED_CATEGORY) &&
        (!parameter->levels || parameter->levels > MOST_CHOICES))
        return FAIL(error, STATUS_USAGE,
                    "\"%s\" has too many values to be categorical; list its choices", column->name);
    const bool log = column->declared & DECLARED_LOG;
    if (!(column->declared & (DECLARED_LOG | DECLARED_LINEAR)) ||
        parameter_set_log(parameter, log, error))
        return true;
    error->status = STATUS_USAGE;
    return FAIL_WITHIN(error, "--%s %s: ", log ? "log" : "linear", column->name);
}

/* A space leaves no role open: its parameters are the settings. */
static bool adopt_parameter(const Schema *schema, Column *column, Error *error)
{
    const Table *table = schema->tables[SAMPLES];
    const bool constant = space_is_constant(schema->space, column->in[CANDIDATES]);
    if (column_is_modelled(column))
        return FAIL(error, STATUS_USAGE, "\"%s\" is a measured column, so it cannot be a parameter",
                    column->name);
    if (column->in[SAMPLES] == NOT_FOUND) {
        column_assign(column, REASON_CONSTANT);
        if (constant && !names_nearest(table->columns, column->name))
            return true;
        error_set(error, STATUS_DATA, "%s: the parameter \"%s\" needs a column", table->name,
                  column->name);
        return names_suggest(table->columns, column->name, error);
    }
    if (column->reason == REASON_IGNORED || column->reason == REASON_UNLISTED)
        return constant ||
               FAIL(error, STATUS_USAGE,
                    "\"%s\" varies in the space, so it must be a feature; take it out of the "
                    "space, or fix it with --param '%s=VALUE'",
                    column->name, column->name);
    column_assign(column, REASON_PARAMETER);
    return check_units(table, column, error) && obey_options(column, error);
}

static bool adopt_space(const Schema *schema, Error *error)
{
    FOR_EACH_COLUMN (column, schema)
        if (column->parameter && !adopt_parameter(schema, column, error))
            return false;
    count_values(schema, true);
    return true;
}

static bool check_setting_count(const Schema *schema, Error *error)
{
    Table *const *tables = schema->tables;
    size_t settings = 0;
    size_t varying = 0;
    FOR_EACH_COLUMN (column, schema) {
        settings += column_is_feature(column);
        varying += column_is_feature(column) && column_varies(schema, column);
    }
    if (varying > MOST_FEATURES)
        return FAIL(error, STATUS_DATA,
                    "%zu features are more than the limit of %d; choose some with --features",
                    varying, MOST_FEATURES);
    if (settings)
        return true;
    if (schema->space)
        return FAIL(error, STATUS_DATA, "%s: no parameter varies", schema->space->name);
    if (tables[SAMPLES] == tables[CANDIDATES])
        return FAIL(error, STATUS_DATA,
                    "%s: no column is left to be a feature; name the settings with --features",
                    tables[SAMPLES]->name);
    return FAIL(error, STATUS_DATA,
                "%s and %s share no feature; the settings need the same names in both headers",
                tables[SAMPLES]->name, tables[CANDIDATES]->name);
}

/* The column of the samples that an option such as `solvent=table.csv` names, or NULL. */
static Column *column_named_in(const Schema *schema, const char *option, const char *equals)
{
    char *name = text_copy((Text){option, (size_t)(equals - option)});
    const size_t place = names_find(schema->tables[SAMPLES]->columns, name);
    free(name);
    return schema_column_at(schema, SAMPLES, place);
}

static bool read_descriptors(const Inference *inference, const char *option)
{
    const char *equals = strchr(option, '=');
    Column *column = column_named_in(inference->schema, option, equals);
    if (!column || !column_is_feature(column))
        return true;
    if (column->descriptors.width)
        return FAIL(inference->error, STATUS_USAGE, "--descriptors: \"%s\" is given two tables",
                    column->name);
    const Table *samples = inference->schema->tables[SAMPLES];
    const bool tuples = samples->readings[column->in[SAMPLES]] == READ_TUPLES;
    return descriptors_read(&column->descriptors, column->name, tuples, equals + 1,
                            inference->table, samples->runtime, inference->error);
}

/* An end that is left out stays as it is. */
static bool read_end(Text text, double *end)
{
    text = text_trim(text);
    return text.length == 0 || number_parse(text, MARK_POINT, end) != SPELLING_NONE;
}

static bool read_range(const Schema *schema, const char *option, Error *error)
{
    const char *equals = strrchr(option, '=');
    const char *colon = equals ? strchr(equals, ':') : NULL;
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    if (!colon || !read_end((Text){equals + 1, (size_t)(colon - equals - 1)}, &low) ||
        !read_end(text_of(colon + 1), &high) || !(low < high))
        return FAIL(error, STATUS_USAGE,
                    "--range: \"%s\" is not COL=LOW:HIGH, as in yield=0:100 or mass=0:", option);
    Column *column = column_named_in(schema, option, equals);
    if (!column || column->role == ROLE_SETTING)
        return FAIL(error, STATUS_USAGE,
                    "--range %s: that is no measured column of %s; to limit a setting, use --where",
                    option, schema->tables[SAMPLES]->name);
    column->low = low;
    column->high = high;
    return true;
}

bool schema_infer(const Inference *inference)
{
    const ColumnSettings *settings = inference->settings;
    Schema *schema = inference->schema;
    Error *error = inference->error;
    bool ok = pair_columns(inference) && read_units(schema, error) &&
              (schema->space ? adopt_space(schema, error)
                             : check_unpaired(inference) && decide_roles(inference)) &&
              check_setting_count(schema, error);
    if (ok)
        decide_scales(schema);
    for (size_t i = 0; ok && i < settings->descriptors.count; i++)
        ok = read_descriptors(inference, settings->descriptors.items[i]);
    for (size_t i = 0; ok && i < settings->ranges.count; i++)
        ok = read_range(schema, settings->ranges.items[i], error);
    return ok && schema_finish(schema, error) && schema_validate(schema, error);
}

bool schema_bind(Schema *schema, const ColumnSettings *settings, Error *error)
{
    const Table *table = schema->tables[CANDIDATES];
    if (!pair_columns(&(Inference){schema, .settings = settings, .error = error}))
        return false;
    FOR_EACH_FEATURE (column, schema) {
        if (column->in[CANDIDATES] != NOT_FOUND)
            continue;
        error_set(error, STATUS_DATA, "%s: the model needs a column \"%s\"", table->name,
                  column->name);
        return names_suggest(table->columns, column->name, error);
    }
    if (!read_units(schema, error))
        return false;
    count_values(schema, true);
    return check_left_out(schema, error) && schema_validate(schema, error);
}
