#include "schema/validate.h"

/* A reading may stray beyond its range by this share of the range or of the results' spread. */
static const double stray_share = 0.1;

/* Of a column of labels, this many numbers are read again as they were typed. */
enum { MOST_NUMERALS = 20000 };

static bool check_unit(const Schema *schema, const Column *column, Side side, Error *error)
{
    const Table *table = schema->tables[side];
    const size_t place = column->in[side];
    const Spellings *seen = &table->spellings[place];
    const bool percent = column->unit && strcmp(column->unit, "%") == 0;
    if (!sheet_check_percent(schema->sheets[side], place, percent, error))
        return false;
    if (!column->unit && seen->first_percent != NO_ROW && column->high <= 1)
        return FAIL_AT(table, seen->first_percent, place, error,
                       "is a percentage, and the samples look like fractions; write the column as "
                       "they do");
    const bool implied = column->parameter && column->parameter->unit;
    const RowId bare = implied ? seen->first_percent : seen->first_bare;
    if (column->unit && !percent && bare != NO_ROW)
        return FAIL_AT(
            table, bare, place, error,
            "lacks the unit \"%.40s\" that the column has elsewhere; add it, or move the "
            "unit to the column's name",
            column->unit);
    const uint64_t unit = bits_of(value_of_word(text_of(column->unit ? column->unit : "")));
    for (size_t i = 0; table->readings[place] == READ_QUANTITIES && seen->quantities && i < 2; i++)
        if (seen->units[i].hash != unit)
            return FAIL_AT(
                table, seen->units[i].row, place, error,
                "is not in the unit \"%.40s\" that the column has elsewhere; convert it, "
                "or give --categorical if the column holds labels",
                column->unit ? column->unit : "");
    return true;
}

/* Beside decimal points, "64,32" in quotes may be two numbers that make one label. */
static bool check_commas(const Table *table, size_t place, Error *error)
{
    const RowId *first = table->spellings[place].first;
    return first[SPELLING_COMMA] == NO_ROW || first[SPELLING_POINT] != NO_ROW ||
           table->dialect.separator != ',' || table->dialect.mark != MARK_POINT ||
           FAIL_AT(table, first[SPELLING_COMMA], place, error,
                   "could be a number or a label, since the file has decimal points; give "
                   "--decimal comma if it is a number, or --categorical if it is a label");
}

/* An empty cell is a label. But it is more likely a slip, a note or a sum if it is in a single row,
 * and a gap in the records if a list of candidates never has it. */
static bool check_empty_label(const Schema *schema, const Column *column, Side side, Error *error)
{
    const Group *own = group_counts_find(&column->values[side], value_empty());
    if (column->empty != EMPTY_LABEL || (column->declared & DECLARED_CATEGORY) || !own ||
        (schema->sheets[SAMPLES] != schema->sheets[CANDIDATES] &&
         group_counts_find(&column->values[!side], value_empty())))
        return true;
    const bool unlisted = side == SAMPLES && !schema->scaled_by_samples &&
                          schema->tables[SAMPLES] != schema->tables[CANDIDATES] &&
                          column->values[CANDIDATES].count;
    return (own->rows > 1 && !unlisted) ||
           FAIL_AT(schema->tables[side], own->first, column->in[side], error,
                   "is in no %s; fill it in, delete the row if it is a note or a sum, or give "
                   "--categorical if it means none",
                   own->rows > 1 ? "candidate" : "other row");
}

static bool check_column(const Schema *schema, const Column *column, Side side, Error *error)
{
    const Sheet *sheet = schema->sheets[side];
    const size_t place = column->in[side];
    const ColumnStats *stats = &sheet->stats[place];
    if (column_is_modelled(column))
        return (column->declared & DECLARED_CATEGORY) ||
               (spelling_check(sheet->table, place, error) &&
                check_unit(schema, column, side, error));
    if (!check_commas(sheet->table, place, error) ||
        (side == SAMPLES && !serials_validate(schema, column, error)))
        return false;
    if (column->scale == SCALE_CATEGORY)
        return true;
    if (column->scale == SCALE_LOG && column->zero == 0 && stats->low == 0)
        table_warn(sheet->table, stats->first_not_positive, place,
                   "is unlike every sample on the model's log scale, so its prediction says "
                   "little; for a closer one, fit with --linear for this column");
    return sheet_check_numbers(sheet, place,
                               schema->space || !schema->tables[SAMPLES]
                                   ? "the other rows have numbers there"
                                   : "correct it, or give --categorical if the column holds labels",
                               error) &&
           check_unit(schema, column, side, error);
}

void schema_space_row(const Schema *schema, const Value *sample, Value *row)
{
    const Space *space = schema->space;
    for (size_t i = 0; i < space->count; i++)
        row[i] = space_is_constant(space, i) ? parameter_value(space_parameter(space, i), 0) : 0;
    FOR_EACH_COLUMN (column, schema)
        if (column->role == ROLE_SETTING && column->in[SAMPLES] != NOT_FOUND)
            row[column->in[CANDIDATES]] = column_nominal(column, sample[column->in[SAMPLES]]);
    for (size_t rank = 0; rank < space->count; rank++)
        if (!space_is_active(space, space->order[rank], row))
            row[space->order[rank]] = value_empty();
}

/* For a pass over one side's rows. */
typedef struct {
    const Schema *schema;
    Side side;
    const Column **checked; /* those whose cells must be seen one by one */
    const Column **parents; /* of each of those, or NULL */
    size_t count;
    Value *space_row;
    size_t numerals;
} Validator;

/* Why an empty or a filled cell is wrong; NULL if it is not. */
static const char *blank_fault(const Validator *validator, size_t index, const Value *row)
{
    const Column *column = validator->checked[index];
    const Column *parent = validator->parents[index];
    const Space *space = validator->schema->space;
    const Value value = row[column->in[validator->side]];
    const bool labelled = column->scale == SCALE_CATEGORY;
    if (space && !space_is_active(space, column->in[CANDIDATES], validator->space_row))
        return (labelled ? is_inactive(value) : value_is_blank(value))
                   ? NULL
                   : "is filled in, but the parameter is not active in this row; empty the cell";
    if (!value_is_blank(value) || column->empty == EMPTY_LABEL)
        return NULL;
    if (space)
        return labelled && dictionary_find(&column->known, label_code(value))
                   ? NULL
                   : "is not a setting, though the parameter is active here; fill in the value "
                     "that was used";
    const Group *group =
        parent ? group_counts_find(&column->parents, row[parent->in[validator->side]]) : NULL;
    return column->empty == EMPTY_INACTIVE && (!group || group->witness)
               ? NULL
               : "is not a number; fill it in, or leave the column out with --ignore";
}

/* Labels that are equal as numbers are one label, which is wrong for versions 3.1 and 3.10. */
static bool is_respelt(Validator *validator, const Column *column, RowId id, Value value)
{
    const Group *group = group_counts_find(&column->values[validator->side], value);
    if (isnan(value) || value == floor(value) || !group || validator->numerals++ >= MOST_NUMERALS)
        return false;
    char *first = schema_cell(validator->schema, column, validator->side, group->first);
    char *own = schema_cell(validator->schema, column, validator->side, id);
    const char *longer = strlen(own) > strlen(first) ? own : first;
    const bool respelt = strlen(own) != strlen(first) && longer[strlen(longer) - 1] == '0';
    free(first);
    free(own);
    return respelt;
}

static bool is_beyond_range(const Schema *schema, const Column *column, Value result)
{
    const ColumnStats *stats = schema_stats(schema, column, SAMPLES);
    const double width = column->high - column->low;
    const double slack = stray_share * (isfinite(width) ? width : stats->high - stats->low);
    return result < column->low - slack || result > column->high + slack;
}

static bool check_cell(Validator *validator, size_t index, RowId id, const Value *row, Error *error)
{
    const Column *column = validator->checked[index];
    const Table *table = validator->schema->tables[validator->side];
    const size_t place = column->in[validator->side];
    const Value value = row[place];
    if (column->scale == SCALE_LOG && value < 0)
        return FAIL_AT(table, id, place, error,
                       "is negative, but the column is on a log scale; correct it, or fit with "
                       "--linear for this column");
    if (column_is_modelled(column))
        return !is_beyond_range(validator->schema, column, value) ||
               FAIL_AT(table, id, place, error, "is far outside the --range; correct one of them");
    const Label *only = column->reason == REASON_CONSTANT && validator->schema->scaled_by_samples
                            ? column->known.entries
                            : NULL;
    if (only)
        return value_is_blank(value) || value_equal(value, only->value) ||
               fabs(value - only->value) <= coordinate_tolerance * fabs(only->value) ||
               FAIL_AT(
                   table, id, place, error,
                   "differs from the \"%.60s\" that every sample has, and the model cannot know "
                   "what that does; add --ignore '%s' to predict as if it did nothing",
                   only->text, column->name);
    const char *fault = blank_fault(validator, index, row);
    if (fault)
        return FAIL_AT(table, id, place, error, "%s", fault);
    if (column->descriptors.width && !is_inactive(value) &&
        !descriptors_find(&column->descriptors, value))
        return FAIL_AT(table, id, place, error, "is not in %s; add a row for it there",
                       column->descriptors.source);
    return column->scale != SCALE_CATEGORY || !is_respelt(validator, column, id, value) ||
           FAIL_AT(table, id, place, error,
                   "is the same number, and so the same label, as one above it; spell them alike "
                   "or, if they differ, add a letter, as in v3.10");
}

/* Most columns are vouched for by their statistics. */
static bool needs_each_cell(const Schema *schema, const Column *column, const ColumnStats *stats)
{
    if (column->scale == SCALE_LOG && stats->low < 0)
        return true;
    if (column_is_modelled(column))
        return stats->low < column->low || stats->high > column->high;
    return schema->space || column->descriptors.width ||
           (column->reason == REASON_CONSTANT && schema->scaled_by_samples) ||
           (column->scale == SCALE_CATEGORY ? stats->fractions > 0 : stats->first_blank != NO_ROW);
}

static bool check_rows(Validator *validator, Error *error)
{
    FOR_EACH_ROW (row, validator->schema->sheets[validator->side]) {
        if (validator->space_row)
            schema_space_row(validator->schema, row.cells, validator->space_row);
        for (size_t i = 0; i < validator->count; i++)
            if (!check_cell(validator, i, row.id, row.cells, error))
                return false;
    }
    return true;
}

static bool check_sheet(const Schema *schema, Side side, Error *error)
{
    const Column **storage = allocate(2 * schema->count, sizeof *storage);
    Validator validator = {schema, side, storage, storage + schema->count};
    validator.space_row = schema->space ? allocate(schema->space->count, sizeof(Value)) : NULL;
    bool ok = true;
    FOR_EACH_COLUMN (column, schema) {
        if (column->in[side] == NOT_FOUND ||
            !(column->role == ROLE_SETTING || (column_is_modelled(column) && side == SAMPLES)))
            continue;
        ok = ok && check_column(schema, column, side, error);
        validator.checked[validator.count] = column;
        validator.parents[validator.count] = schema_column_at(schema, SAMPLES, column->parent);
        validator.count += needs_each_cell(schema, column, schema_stats(schema, column, side));
    }
    FOR_EACH_FEATURE (column, schema)
        ok = ok && check_empty_label(schema, column, side, error);
    ok = ok && (!validator.count || check_rows(&validator, error));
    free(storage);
    free(validator.space_row);
    return ok;
}

static bool check_choices_described(const Schema *schema, const Column *column, Error *error)
{
    for (size_t i = 0; schema->space && column->descriptors.width && i < column->known.count; i++)
        if (!descriptors_find(&column->descriptors, column->known.entries[i].value))
            return FAIL(error, STATUS_DATA,
                        "the choice \"%s\" of \"%s\" is not in %s; add a row for it there",
                        column->known.entries[i].text, column->name, column->descriptors.source);
    return true;
}

bool schema_validate(const Schema *schema, Error *error)
{
    FOR_EACH_FEATURE (column, schema) {
        const bool compared =
            column->scale == SCALE_CATEGORY && !(column->declared & DECLARED_CATEGORY);
        if (compared ? !labels_validate(schema, column, error)
                     : !check_choices_described(schema, column, error))
            return false;
    }
    for (Side side = SAMPLES; side < SIDES; side++)
        if (schema->tables[side] &&
            (side == SAMPLES || schema->sheets[side] != schema->sheets[SAMPLES]) &&
            !check_sheet(schema, side, error))
            return false;
    return !schema->tables[SAMPLES] || mixtures_validate(schema, error);
}
