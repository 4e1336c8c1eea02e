#include "schema/schema.h"

#include <float.h>
#include <stdlib.h>
#include <strings.h>

static const double farthest_coordinate = 1e9;

static const struct {
    Role role;
    const char *text;
} reasons[REASONS] = {
    [REASON_OFFERED] = {ROLE_SETTING, "given by the candidates"},
    [REASON_ASSUMED] = {ROLE_SETTING, "no sign of having been measured"},
    [REASON_DECLARED] = {ROLE_SETTING, "named in an option"},
    [REASON_PARAMETER] = {ROLE_SETTING, "given by the space"},
    [REASON_SAVED] = {ROLE_SETTING, "in the saved model"},
    [REASON_DISTINGUISHES] = {ROLE_SETTING, "needed to tell the candidates apart"},
    [REASON_CONSTANT] = {ROLE_SETTING, "always the same, so not modelled"},
    [REASON_GOAL] = {ROLE_OUTCOME, "named in a goal or a limit"},
    [REASON_NOISE] = {ROLE_OUTCOME, "the noise of each result"},
    [REASON_LACKING] = {ROLE_OUTCOME, "not given by the candidates, so not used"},
    [REASON_IGNORED] = {ROLE_BOOKKEEPING, "named in --ignore"},
    [REASON_UNLISTED] = {ROLE_BOOKKEEPING, "not among the --features"},
    [REASON_UNNAMED] = {ROLE_BOOKKEEPING, "without a name"},
    [REASON_ADDED] = {ROLE_BOOKKEEPING, "written by bgo"},
    [REASON_UNSAMPLED] = {ROLE_BOOKKEEPING, "not among the samples"},
    [REASON_NOTES] = {ROLE_BOOKKEEPING, "named like notes"},
    [REASON_RUN] = {ROLE_BOOKKEEPING, "named like a run, a replicate or a well"},
    [REASON_ID] = {ROLE_BOOKKEEPING, "named like an id"},
    [REASON_DATE] = {ROLE_BOOKKEEPING, "dates"},
    [REASON_UNIQUE] = {ROLE_BOOKKEEPING, "never the same for two different settings"},
    [REASON_AFTER_TARGET] = {ROLE_OUTCOME, "to the right of the target"},
    [REASON_RESULT_NAME] = {ROLE_OUTCOME, "named like a result"},
    [REASON_DERIVED] = {ROLE_OUTCOME, "filled like a result"},
    [REASON_CIRCUMSTANCE] = {ROLE_BOOKKEEPING, "like a record of when, where or by whom"},
    [REASON_COUNTER] = {ROLE_BOOKKEEPING, "like a running number"},
    [REASON_REPLICATES] = {ROLE_BOOKKEEPING, "like the numbers of replicates"},
    [REASON_SPARSE] = {ROLE_BOOKKEEPING, "mostly empty"},
    [REASON_SEPARATES] = {ROLE_BOOKKEEPING, "like bookkeeping, yet all that some rows differ in"},
};

void column_assign(Column *column, Reason reason)
{
    column->role = reasons[reason].role;
    column->reason = reason;
}

const char *reason_text(Reason reason)
{
    return reasons[reason].text;
}

Column *schema_add(Schema *schema, const char *name, Reason reason)
{
    APPEND(schema->columns, schema->count,
           (Column){.name = text_copy(text_of(name)),
                    .in = {NOT_FOUND, NOT_FOUND},
                    .parent = NOT_FOUND});
    Column *column = &schema->columns[schema->count - 1];
    column_assign(column, reason);
    return column;
}

/* The columns that are no features stay in the order of their files. */
static int compare_columns(const void *a, const void *b)
{
    const Column *left = a;
    const Column *right = b;
    if (column_is_feature(left) != column_is_feature(right))
        return column_is_feature(left) ? -1 : 1;
    for (Side side = SAMPLES; side < SIDES && !column_is_feature(left); side++)
        if (left->in[side] != right->in[side])
            return left->in[side] < right->in[side] ? -1 : 1;
    const int folded = strcasecmp(left->name, right->name);
    return folded ? folded : strcmp(left->name, right->name);
}

static double on_scale(const Column *column, double number)
{
    return column->scale == SCALE_LOG ? log(number == 0 ? column->zero : number) : number;
}

static bool set_scaling(Column *column, Error *error)
{
    column->origin = on_scale(column, column->low);
    const double span = on_scale(column, column->high) - column->origin;
    column->stretch = span > 0 ? 1 / span : 1 / fmax(fabs(column->origin), 1);
    return isnormal(column->stretch) ||
           FAIL(error, STATUS_DATA,
                "column \"%s\" runs from %g to %g, which is beyond arithmetic; change its units",
                column->name, column->low, column->high);
}

bool schema_finish(Schema *schema, Error *error)
{
    qsort(schema->columns, schema->count, sizeof(Column), compare_columns);
    size_t capacity = 0;
    for (Column *column = schema->columns;
         column < schema->columns + schema->count && column_is_feature(column); column++) {
        schema->feature_count++;
        column->axis = schema->axes.count;
        schema->axes.count += 1 + column->descriptors.width;
        schema->axes.items = schema->axis_storage =
            reserve(schema->axis_storage, &capacity, schema->axes.count, sizeof(Axis));
        schema->axis_storage[column->axis] =
            (Axis){.categorical = column->scale == SCALE_CATEGORY, .labels = column->label_count};
        for (size_t axis = column->axis + 1; axis < schema->axes.count; axis++)
            schema->axis_storage[axis] = (Axis){.derived = true};
        if (column->scale != SCALE_CATEGORY && !set_scaling(column, error))
            return false;
    }
    return true;
}

void schema_release(Schema *schema)
{
    FOR_EACH_COLUMN (column, schema) {
        free(column->name);
        free(column->unit);
        free(column->levels);
        group_counts_release(&column->values[SAMPLES]);
        group_counts_release(&column->values[CANDIDATES]);
        group_counts_release(&column->parents);
        dictionary_release(&column->known);
        descriptors_release(&column->descriptors);
    }
    free(schema->columns);
    free(schema->axis_storage);
    *schema = (Schema){0};
}

Column *schema_column_at(const Schema *schema, Side side, size_t place)
{
    for (size_t i = 0; place != NOT_FOUND && i < schema->count; i++)
        if (schema->columns[i].in[side] == place)
            return &schema->columns[i];
    return NULL;
}

const ColumnStats *schema_stats(const Schema *schema, const Column *column, Side side)
{
    const Sheet *sheet = schema->sheets[side];
    return sheet && column->in[side] != NOT_FOUND ? &sheet->stats[column->in[side]] : &no_stats;
}

ColumnStats schema_all_stats(const Schema *schema, const Column *column)
{
    const ColumnStats *samples = schema_stats(schema, column, SAMPLES);
    const ColumnStats *candidates = schema_stats(schema, column, CANDIDATES);
    return samples == candidates ? *samples : column_stats_merge(*samples, *candidates);
}

char *schema_cell(const Schema *schema, const Column *column, Side side, RowId row)
{
    Buffer cell = {0};
    table_cell(schema->tables[side], row, column->in[side], &cell);
    return cell.bytes;
}

/* Maps [0, 1] to itself by a shifted logarithm, and goes on straight beyond the stretched end. */
static double warped(double warp, double x)
{
    if (warp < 0)
        return 1 - warped(-warp, 1 - x);
    return (x > 0 ? log1p(warp * x) : warp * x) / log1p(warp);
}

static double unwarped(double warp, double coordinate)
{
    if (warp < 0)
        return 1 - unwarped(-warp, 1 - coordinate);
    const double scaled = coordinate * log1p(warp);
    return (scaled > 0 ? expm1(scaled) : scaled) / warp;
}

double column_coordinate(const Column *column, Value value)
{
    if (column->scale == SCALE_CATEGORY)
        return label_code(value);
    const double x = (on_scale(column, value) - column->origin) * column->stretch;
    return column->input_warp != 0 ? warped(column->input_warp, x) : x;
}

double column_number(const Column *column, double coordinate)
{
    const double x =
        column->input_warp != 0 ? unwarped(column->input_warp, coordinate) : coordinate;
    const double number = column->origin + x / column->stretch;
    return column->scale == SCALE_LOG ? exp(number) : number;
}

void column_encode(const Column *column, Value value, double *point)
{
    point += column->axis;
    *point = column_coordinate(column, value);
    if (!column->descriptors.width)
        return;
    /* An empty label has no descriptors, so they are inactive. */
    const double *found = descriptors_find(&column->descriptors, value);
    for (size_t k = 0; k < column->descriptors.width; k++)
        point[1 + k] = found ? found[k] : (double)NAN;
}

/* Every candidate comes through here. */
__attribute__((flatten)) void schema_encode(const Schema *schema, Side side, const Value *row,
                                            double *point)
{
    FOR_EACH_FEATURE (column, schema)
        column_encode(column, row[column->in[side]], point);
}

bool schema_encode_any(const Schema *schema, Side side, const Value *row, double *point)
{
    schema_encode(schema, side, row, point);
    bool covered = true;
    FOR_EACH_FEATURE (column, schema) {
        double *coordinate = &point[column->axis];
        if (column->scale == SCALE_CATEGORY || isnan(*coordinate))
            continue;
        covered &= fabs(*coordinate - 0.5) <= 0.5 + coordinate_tolerance;
        *coordinate = clamp(*coordinate, -farthest_coordinate, farthest_coordinate);
    }
    return covered;
}

double last_digit(double number, double most)
{
    double digit = most;
    while (digit > DBL_MIN &&
           fabs(number / digit - nearbyint(number / digit)) > 1e-12 * fabs(number / digit))
        digit /= 10;
    return digit;
}

Value column_nominal(const Column *column, Value value)
{
    if (column->level_count < 2 || isnan(value) ||
        group_counts_find(&column->values[CANDIDATES], value))
        return value;
    const double *levels = column->levels;
    size_t upper = 1;
    while (upper + 1 < column->level_count && levels[upper] < value)
        upper++;
    const double x = on_scale(column, value);
    const double below = on_scale(column, levels[upper - 1]);
    const double above = on_scale(column, levels[upper]);
    const size_t nearest = upper - (x - below < above - x);
    const double at = on_scale(column, levels[nearest]);
    double step = above - below;
    if (nearest > 0)
        step = fmin(step, at - on_scale(column, levels[nearest - 1]));
    if (nearest + 1 < column->level_count)
        step = fmin(step, on_scale(column, levels[nearest + 1]) - at);
    return fabs(x - at) < 0.0999 * step && !is_meant_whole(value, last_digit(levels[nearest], 1))
               ? levels[nearest]
               : value;
}
