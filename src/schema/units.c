/* Decides how cells with a unit, or with commas, are read. */
#include "schema/infer.h"

/* The column's spellings in a side's table; NULL if it has none of its own. */
static const Spellings *spellings_on(const Schema *schema, const Column *column, Side side)
{
    const Table *table = schema->tables[side];
    return table && column->in[side] != NOT_FOUND &&
                   (side == SAMPLES || table != schema->tables[SAMPLES])
               ? &table->spellings[column->in[side]]
               : NULL;
}

/* Whether most of its cells, zeros aside, are numbers with a unit. */
static bool holds_quantities(const Schema *schema, const Column *column)
{
    size_t quantities = 0;
    bool mixed = false;
    bool wordy = false;
    const UnitSighting *unit = NULL;
    for (Side side = SAMPLES; side < SIDES; side++) {
        const Spellings *seen = spellings_on(schema, column, side);
        if (!seen || !seen->quantities)
            continue;
        quantities += seen->quantities;
        unit = unit ? unit : seen->units;
        mixed |= seen->units[0].hash != unit->hash || seen->units[1].hash != unit->hash;
        wordy |= seen->wordy_unit;
    }
    if (column->parameter && column->parameter->unit)
        return true;
    if (!quantities || (column->declared & DECLARED_CATEGORY))
        return false;
    if (column->unit)
        return true;
    const ColumnStats all = schema_all_stats(schema, column);
    const size_t others = all.words - MIN(quantities, all.words);
    const bool used = column->role == ROLE_SETTING || column_is_modelled(column);
    if (quantities <= all.positives + others)
        return false;
    if (!schema->tables[SAMPLES] || column->parameter)
        return !holds_labels(schema, column);
    return quantities_are_numbers(mixed, wordy || !used, others);
}

static char *first_unit(const Table *table, size_t place)
{
    const UnitSighting *units = table->spellings[place].units;
    Buffer cell = {0};
    table_cell(table, MIN(units[0].row, units[1].row), place, &cell);
    double number = 0;
    Text unit = text_of("");
    quantity_parse(buffer_text(&cell), MARK_UNKNOWN, &number, &unit);
    char *copy = text_copy(unit);
    buffer_release(&cell);
    return copy;
}

static void note_unit(const Schema *schema, Column *column)
{
    if (column->parameter && column->parameter->unit)
        column->unit = text_copy(text_of(column->parameter->unit));
    for (Side side = SAMPLES; side < SIDES && !column->unit; side++) {
        const Spellings *seen = spellings_on(schema, column, side);
        if (seen && seen->quantities &&
            schema->tables[side]->readings[column->in[side]] == READ_QUANTITIES)
            column->unit = first_unit(schema->tables[side], column->in[side]);
        else if (seen && seen->first_percent != NO_ROW)
            column->unit = text_copy(text_of("%"));
    }
}

/* Whether the file's decimal mark is the comma, on better evidence than its categories' cells. */
static bool has_decimal_commas(const Schema *schema, Side side)
{
    const Table *table = schema->tables[side];
    bool shown = table->dialect.separator != ',' || table->given_mark == MARK_COMMA;
    FOR_EACH_COLUMN (column, schema)
        shown |= !(column->declared & DECLARED_CATEGORY) && column->in[side] != NOT_FOUND &&
                 spellings_have_commas(&table->spellings[column->in[side]]);
    return shown && table->dialect.mark == MARK_COMMA;
}

/* Whether its cells with commas, such as 64,32, are labels, although they look like numbers. */
static bool holds_tuples(const Schema *schema, const Column *column)
{
    bool commas = false;
    for (size_t i = 0; i < column->known.count; i++) {
        const Label *saved = &column->known.entries[i];
        commas |= isnan(saved->value) && !isnan(value_of(text_of(saved->text)));
    }
    if (!schema->tables[SAMPLES] || schema->space || !(column->declared & DECLARED_CATEGORY) ||
        column_is_modelled(column))
        return commas;
    for (Side side = SAMPLES; side < SIDES; side++) {
        const Spellings *seen = spellings_on(schema, column, side);
        if (seen && (seen->first[SPELLING_POINT] != NO_ROW || has_decimal_commas(schema, side)))
            return false;
        commas |= seen && spellings_have_commas(seen);
    }
    return commas;
}

bool read_units(const Schema *schema, Error *error)
{
    bool changed[SIDES] = {false, false};
    FOR_EACH_COLUMN (column, schema) {
        const bool quantities = holds_quantities(schema, column);
        const bool tuples = holds_tuples(schema, column);
        for (Side side = SAMPLES; (quantities || tuples) && side < SIDES; side++) {
            if (spellings_on(schema, column, side)) {
                schema->tables[side]->readings[column->in[side]] =
                    tuples ? READ_TUPLES : READ_QUANTITIES;
                changed[side] = true;
            }
        }
        /* A saved model has its units. */
        if (schema->tables[SAMPLES])
            note_unit(schema, column);
    }
    for (Side side = SAMPLES; side < SIDES; side++) {
        if (changed[side] && !table_reread(schema->tables[side], error))
            return false;
        if (changed[side] || (changed[SAMPLES] && schema->tables[side] == schema->tables[SAMPLES]))
            sheet_summarise(schema->sheets[side]);
    }
    return true;
}
