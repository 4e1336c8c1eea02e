#include "diagnose/vetting.h"

#include <stdlib.h>

#include "schema/bookkeeping.h"
#include "schema/descriptors.h"
#include "schema/labels.h"

typedef struct {
    const Predictor *predictor;
    const Sheet *sheet;
    unsigned *declared; /* for each of the sheet's columns */
    const size_t *columns;
    const Runtime *runtime;
    Error *error;
} Vetting;

/* The coordinates of one feature at which the samples have a number for another. */
typedef struct {
    const Vetting *vetting;
    size_t parent, column;
    double *filled; /* sorted */
    size_t count;
    double *point;
} Switch;

typedef struct {
    const Table *table;
    size_t column;
    const Label *only; /* the value of a constant */
} ColumnCheck;

static bool fail_at_blank(const Table *table, RowId row, size_t column, Error *error)
{
    return FAIL_AT(table, row, column, error,
                   "is not a number; fill it in, or fit the model with --ignore for this column");
}

/* An inactive number has a place of its own, outside the samples' range. */
static double place_of(double coordinate)
{
    return isnan(coordinate) ? -HUGE_VAL : coordinate;
}

static bool is_switched_on(const Switch *found, const double *point)
{
    const double place = place_of(point[found->parent]);
    return bsearch(&place, found->filled, found->count, sizeof place, compare_doubles) != NULL;
}

/* Whether, in the samples, the parent repeats its values and they decide if the axis is blank. */
static bool is_switch(Switch *found, const Dataset *data, size_t axis)
{
    const size_t width = data->axes.count;
    found->count = 0;
    for (const double *point = data->points; point < data->points + data->count * width;
         point += width)
        if (!isnan(point[axis]))
            found->filled[found->count++] = place_of(point[found->parent]);
    qsort(found->filled, found->count, sizeof(double), compare_doubles);
    size_t distinct = 0;
    for (size_t i = 0; i < found->count; i++)
        distinct += i == 0 || found->filled[i] != found->filled[i - 1];
    for (size_t row = 0; row < data->count; row++)
        if (isnan(data->points[row * width + axis]) &&
            is_switched_on(found, data->points + row * width))
            return false;
    return found->parent != axis && 2 * distinct <= found->count;
}

static bool check_blank(void *context, RowId id, const Value *row, Error *error)
{
    const Switch *found = context;
    const Vetting *vetting = found->vetting;
    if (!value_is_blank(row[found->column]))
        return true;
    domain_encode_any(&vetting->predictor->domain, vetting->columns, row, found->point);
    return !is_switched_on(found, found->point) ||
           fail_at_blank(vetting->sheet->table, id, found->column, error);
}

/* A number may be blank only where the samples do not show it to be needed. */
static bool vet_blanks(const Vetting *vetting, const Feature *feature, size_t column)
{
    const Dataset *data = &vetting->predictor->outcome_model.data;
    const RowId first = vetting->sheet->stats[column].first_blank;
    if (first == NO_ROW)
        return true;
    if (!feature->conditional)
        return fail_at_blank(vetting->sheet->table, first, column, vetting->error);
    Switch found = {.vetting = vetting,
                    .column = column,
                    .filled = allocate(data->count, sizeof(double)),
                    .point = allocate(data->axes.count, sizeof(double))};
    while (found.parent < data->axes.count && !is_switch(&found, data, feature->axis))
        found.parent++;
    const bool ok =
        found.parent == data->axes.count ||
        sheet_visit(vetting->sheet, check_blank, &found, vetting->runtime, vetting->error);
    free(found.filled);
    free(found.point);
    return ok;
}

static bool vet_percent(const Vetting *vetting, size_t index)
{
    const Feature *feature = &vetting->predictor->domain.features[index];
    const Table *table = vetting->sheet->table;
    const size_t column = vetting->columns[index];
    const Spellings *seen = &table->spellings[column];
    if (vetting->predictor->usages[index].percent)
        return seen->first_percent != NO_ROW || seen->first_fraction == NO_ROW ||
               vetting->sheet->stats[column].high > 1 ||
               FAIL_AT(table, seen->first_fraction, column, vetting->error,
                       "could be a fraction or a percentage, since the samples have percent "
                       "signs; write the column as they do");
    return seen->first_percent == NO_ROW || feature->high > 1 ||
           FAIL_AT(table, seen->first_percent, column, vetting->error,
                   "is a percentage, and the samples look like fractions; write the column as "
                   "they do");
}

static bool check_sign(void *context, RowId id, const Value *row, Error *error)
{
    const ColumnCheck *check = context;
    return !(row[check->column] < 0) || FAIL_AT(check->table, id, check->column, error,
                                                "is negative, and the model has this column on a "
                                                "log scale; fit it with --linear for this column");
}

/* On a log scale 0 is the limit of ever smaller numbers, and is predicted as they are. */
static bool vet_log_scale(const Vetting *vetting, size_t column)
{
    const Table *table = vetting->sheet->table;
    const ColumnStats *stats = &vetting->sheet->stats[column];
    if (stats->first_not_positive == NO_ROW)
        return true;
    if (stats->low < 0)
        return sheet_visit(vetting->sheet, check_sign, &(ColumnCheck){table, column, NULL},
                           vetting->runtime, vetting->error);
    table_warn(table, stats->first_not_positive, column, vetting->runtime,
               "is unlike every sample on the model's log scale, so its prediction says little; "
               "for a closer one, fit with --linear for this column");
    return true;
}

static bool vet_number(const Vetting *vetting, size_t index)
{
    const Feature *feature = &vetting->predictor->domain.features[index];
    const size_t column = vetting->columns[index];
    return (feature->scale != SCALE_LOG || vet_log_scale(vetting, column)) &&
           sheet_check_numbers(vetting->sheet, column, "correct it, since the samples have numbers",
                               vetting->error) &&
           vet_percent(vetting, index) && vet_blanks(vetting, feature, column);
}

/* The known label that this one looks like a slip for, if it is not known itself. */
static const Label *look_alike(const Dictionary *known, Text label)
{
    const Label *found = NULL;
    for (const Label *entry = known->entries; entry < known->entries + known->count; entry++) {
        if (text_equal(label, text_of(entry->text)))
            return NULL;
        if (isnan(entry->value) && labels_look_alike(label, text_of(entry->text)))
            found = entry;
    }
    return found;
}

/* An empty label is a label, but not if no sample has one and its row is a fragment. */
static bool vet_empty_label(const Vetting *vetting, size_t index)
{
    const Table *table = vetting->sheet->table;
    const size_t column = vetting->columns[index];
    const RowId first = vetting->sheet->stats[column].first_blank;
    const Dictionary *known = &vetting->predictor->usages[index].labels;
    bool sampled = false;
    for (size_t i = 0; i < known->count; i++)
        sampled |= value_is_blank(known->entries[i].value);
    if (first == NO_ROW || sampled)
        return true;
    Record record = {0};
    const bool ok =
        table_record(table, first, &record, vetting->error) &&
        (record.count > column ||
         FAIL_AT(table, first, column, vetting->error,
                 "is in no sample, and the row stops short of it; mend or delete the row"));
    record_release(&record);
    if (ok)
        table_warn(table, first, column, vetting->runtime,
                   "counts as a label of its own, which no sample has");
    return ok;
}

static bool vet_labels(const Vetting *vetting, size_t index)
{
    const Usage *usage = &vetting->predictor->usages[index];
    const Table *table = vetting->sheet->table;
    const size_t *column = &vetting->columns[index];
    if (usage->as_typed || usage->labels.count > MOST_COMPARED ||
        (vetting->declared[*column] & DECLARED_CATEGORY))
        return true;
    GroupCounts groups = group_counts_of_column(column);
    const bool ok = group_counts_take(vetting->sheet, &groups, 1, vetting->runtime, vetting->error);
    RowId first = NO_ROW;
    const Label *meant = NULL;
    Buffer label = {0};
    for (size_t i = 0; ok && groups.count <= MOST_COMPARED && i < groups.capacity; i++) {
        const Group *group = &groups.slots[i];
        if (!group->key || group->first > first)
            continue;
        label.length = 0;
        table_cell(table, group->first, *column, &label);
        const Label *alike = look_alike(&usage->labels, buffer_text(&label));
        first = alike ? group->first : first;
        meant = alike ? alike : meant;
    }
    buffer_release(&label);
    group_counts_release(&groups);
    return ok &&
           (!meant || FAIL_AT(table, first, *column, vetting->error,
                              "is nearly the samples' \"%.60s\"; " SPELLING_ADVICE, meant->text));
}

static bool check_same(void *context, RowId id, const Value *row, Error *error)
{
    const ColumnCheck *check = context;
    const Value value = row[check->column];
    const Value only = check->only->value;
    return value_is_blank(value) || value_equal(value, only) ||
           fabs(value - only) <= coordinate_tolerance * fabs(only) ||
           FAIL_AT(check->table, id, check->column, error,
                   "differs from the \"%.60s\" that every sample has, and the model cannot know "
                   "what that does; add --ignore '%s' to predict as if it did nothing",
                   check->only->text, check->table->columns.items[check->column]);
}

static bool vet_constant(const Vetting *vetting, const Constant *constant)
{
    const Table *table = vetting->sheet->table;
    ColumnCheck check = {table, names_find(table->columns, constant->name), constant->only.entries};
    if (check.column == NOT_FOUND || (vetting->declared[check.column] & DECLARED_IGNORED))
        return true;
    /* A column that is empty in the samples and in most candidates holds notes. */
    return (value_is_blank(check.only->value) && is_sparse(vetting->sheet, check.column)) ||
           sheet_visit(vetting->sheet, check_same, &check, vetting->runtime, vetting->error);
}

/* A label that each sample has to itself, or a number that most lack, is no feature of theirs. The
 * candidates show it to be a setting if they repeat it, or differ in nothing else. */
static bool vet_left_out(const Vetting *vetting, const char *name)
{
    const Sheet *sheet = vetting->sheet;
    const size_t column = names_find(sheet->table->columns, name);
    if (column == NOT_FOUND || is_named_like_an_id(name) ||
        (vetting->declared[column] & DECLARED_IGNORED))
        return true;
    GroupCounts *counts = allocate(2, sizeof *counts);
    counts[0] = group_counts_of_column(&column);
    counts[1] = (GroupCounts){.columns = vetting->columns,
                              .column_count = vetting->predictor->domain.count,
                              .witness = column};
    const bool ok = group_counts_take(sheet, counts, 2, vetting->runtime, vetting->error);
    const GroupTotals own = group_counts_totals(&counts[0]);
    const bool is_setting = group_counts_totals(&counts[1]).splits ||
                            (!is_sparse(sheet, column) && 1 < own.groups && own.groups < own.rows);
    group_counts_free(counts, 2);
    return ok &&
           (!is_setting ||
            FAIL(vetting->error, STATUS_DATA,
                 "%s: column \"%s\" looks like a setting here, but like names or notes in the "
                 "samples; list the settings with --features when fitting, or add --ignore '%s'",
                 sheet->table->name, name, name));
}

size_t *vet_candidates(const Predictor *predictor, const Sheet *sheet,
                       const ColumnSettings *settings, const Runtime *runtime, Error *error)
{
    const Domain *domain = &predictor->domain;
    size_t *columns = domain_bind(domain, sheet->table, error);
    if (!columns) {
        error_append(error, " (the model needs it; if it is no setting, fit with --ignore for it)");
        return NULL;
    }
    const Vetting vetting = {predictor, sheet,   declarations_of(settings, sheet->table->columns),
                             columns,   runtime, error};
    bool ok = true;
    for (size_t i = 0; ok && i < domain->count; i++)
        ok = domain->features[i].scale == SCALE_CATEGORY
                 ? vet_empty_label(&vetting, i) && vet_labels(&vetting, i)
                 : vet_number(&vetting, i);
    for (size_t i = 0; ok && i < predictor->constant_count; i++)
        ok = vet_constant(&vetting, &predictor->constants[i]);
    for (size_t i = 0; ok && i < predictor->left_out_count; i++)
        ok = vet_left_out(&vetting, predictor->left_out[i]);
    free(vetting.declared);
    if (ok && descriptors_check(domain, sheet, runtime, error))
        return columns;
    free(columns);
    return NULL;
}
