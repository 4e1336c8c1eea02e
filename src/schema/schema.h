/* One record for each column: what it is for, what its cells mean, and why. Every command reads its
 * tables through a schema, which infer.h and schema_file.h make and validate.h holds cells to. */
#ifndef BGO_SCHEMA_SCHEMA_H
#define BGO_SCHEMA_SCHEMA_H

#include "schema/descriptors.h"
#include "schema/group_counts.h"
#include "space/space.h"

enum { MOST_FEATURES = 1000 };

typedef enum { SAMPLES, CANDIDATES, SIDES } Side;

typedef enum { ROLE_SETTING, ROLE_OUTCOME, ROLE_BOOKKEEPING, ROLES } Role;

/* Each reason gives one role; schema.c has the table. */
typedef enum {
    REASON_OFFERED,
    REASON_ASSUMED,
    REASON_DECLARED,
    REASON_PARAMETER,
    REASON_SAVED,
    REASON_DISTINGUISHES,
    REASON_CONSTANT,
    REASON_GOAL,
    REASON_NOISE,
    REASON_LACKING,
    REASON_IGNORED,
    REASON_UNLISTED,
    REASON_UNNAMED,
    REASON_ADDED,
    REASON_UNSAMPLED,
    REASON_NOTES,
    REASON_RUN,
    REASON_ID,
    REASON_DATE,
    REASON_UNIQUE,
    REASON_AFTER_TARGET, /* from here on, the role is a guess, which bgo asks about */
    REASON_RESULT_NAME,
    REASON_DERIVED,
    REASON_CIRCUMSTANCE,
    REASON_COUNTER,
    REASON_REPLICATES,
    REASON_SPARSE,
    REASON_SEPARATES,
    REASONS
} Reason;

typedef enum { SCALE_LINEAR, SCALE_LOG, SCALE_CATEGORY } Scale;

/* What an empty cell means. */
typedef enum {
    EMPTY_REFUSED,
    EMPTY_LABEL,    /* a label like any other, such as "no additive" */
    EMPTY_INACTIVE, /* the setting does not apply to the row */
    EMPTY_UNKNOWN   /* there is a value, but nobody knows it */
} Empty;

/* What the options say of a column. */
typedef enum {
    DECLARED_FEATURE = 1 << 0,
    DECLARED_IGNORED = 1 << 1,
    DECLARED_CATEGORY = 1 << 2,
    DECLARED_LOG = 1 << 3,
    DECLARED_LINEAR = 1 << 4
} Declaration;

typedef struct {
    char *name;
    size_t in[SIDES];     /* its place in a row of each, or NOT_FOUND */
    Parameter *parameter; /* of the space, or NULL; --log and --linear change it */
    unsigned declared;
    Role role;
    Reason reason;
    Scale scale;
    char *unit; /* that its cells are written with, or NULL */
    Empty empty;
    GroupCounts values[SIDES]; /* a setting's labels, or the first of its numbers */

    double low, high;  /* of a setting's scale, or of what an outcome can be */
    double zero;       /* where 0 sits on a log scale; 0 if no row has it */
    double input_warp; /* stretches the low end of a linear scale, or the high end if negative */
    double *levels;    /* the candidates' numbers, ascending, unless there are many */
    size_t level_count;
    size_t parent; /* the samples' column that decides if this one is inactive, or NOT_FOUND */
    GroupCounts parents; /* its values, and whether each makes this one inactive */

    Dictionary known; /* labels that no table shows: choices, a saved model's, or a constant */
    size_t label_count;
    Descriptors descriptors; /* their axes follow the column's own */

    size_t axis;            /* set by schema_finish, as are the next two */
    double origin, stretch; /* before warping, a coordinate is (number or log - origin) * stretch */
} Column;

/* Starts as {0}, or with its tables and sheets, which it borrows. */
typedef struct {
    Table *tables[SIDES];
    Sheet *sheets[SIDES];   /* NULL if there is none; one and the same if the samples stand alone */
    Space *space;           /* in place of the candidates' sheet, or NULL */
    bool scaled_by_samples; /* the model is for any rows, so the candidates have no say in it */

    /* Once finished, the features come first: the settings that vary. They are sorted by name, so
     * that nothing depends on the order of columns. */
    Column *columns;
    size_t count, feature_count;
    Axes axes;
    Axis *axis_storage;
} Schema;

#define FOR_EACH_COLUMN(column, schema)         \
    for (Column * (column) = (schema)->columns; \
         (schema)->count && (column) < (schema)->columns + (schema)->count; (column)++)
#define FOR_EACH_FEATURE(column, schema)                                                    \
    for (const Column *(column) = (schema)->columns;                                        \
         (schema)->feature_count && (column) < (schema)->columns + (schema)->feature_count; \
         (column)++)

/* Copies the name. The column lasts until the next is added. */
Column *schema_add(Schema *schema, const char *name, Reason reason);

bool schema_finish(Schema *schema, Error *error);
void schema_release(Schema *schema);

/* The column at a place in one side's rows, or NULL. */
Column *schema_column_at(const Schema *schema, Side side, size_t place);

/* What a column holds on one side, or on both; nothing if it is not there. */
const ColumnStats *schema_stats(const Schema *schema, const Column *column, Side side);
ColumnStats schema_all_stats(const Schema *schema, const Column *column);

/* An allocated copy of a column's cell in one of a side's rows, as it was typed. */
char *schema_cell(const Schema *schema, const Column *column, Side side, RowId row);

/* Turns one side's row into a point. */
void schema_encode(const Schema *schema, Side side, const Value *row, double *point);

/* The same for a row that may lie beyond the scales, however far. Returns whether it is within. */
bool schema_encode_any(const Schema *schema, Side side, const Value *row, double *point);

void column_assign(Column *column, Reason reason);

/* Such as "not among the candidates". */
const char *reason_text(Reason reason);

static inline bool column_is_feature(const Column *column)
{
    return column->role == ROLE_SETTING && column->reason != REASON_CONSTANT;
}

/* Whether its cells are results or their noise, which a model reads. */
static inline bool column_is_modelled(const Column *column)
{
    return column->reason == REASON_GOAL || column->reason == REASON_NOISE;
}

/* Sets the feature's own coordinates in a point. */
void column_encode(const Column *column, Value value, double *point);

/* From a value to its coordinate, and back to a number. */
double column_coordinate(const Column *column, Value value);
double column_number(const Column *column, double coordinate);

/* The size of a number's last decimal, or `most` if that is less. It must be a power of ten. */
double last_digit(double number, double most);

/* Whether a whole number differs on purpose from one with such a last digit. Beside 33.3333, 33 has
 * been rounded; beside 10.01, which is as short as people type, 10 has not. */
static inline bool is_meant_whole(double number, double digit)
{
    return number == floor(number) && digit < 1 && fabs(number) < 1.001e4 * digit;
}

/* The level that a number was meant to be, if it is within a tenth of a step; otherwise itself. */
Value column_nominal(const Column *column, Value value);

#endif
