/* One setting of a search space: the values that it can take, and how they are written. Every
 * value is the very number that its printed form reads back as. */
#ifndef BGO_SPACE_PARAMETER_H
#define BGO_SPACE_PARAMETER_H

#include "expr/expression.h"

enum { MOST_CHOICES = 10000 };

typedef enum {
    PARAMETER_UNSET,
    PARAMETER_CONTINUOUS,
    PARAMETER_STEPPED,
    PARAMETER_NUMBERS, /* choices, in ascending order */
    PARAMETER_LABELS
} ParameterKind;

/* From `first` up to, but not including, `end`. */
typedef struct {
    size_t first, end;
} LevelRange;

typedef struct {
    Value value;
    const char *text;
} Choice;

/* Starts as {0}, and is then given a range or choices. */
typedef struct {
    ParameterKind kind;
    bool log;
    Interval range; /* as declared */
    Interval reach; /* the part of it that the constraints leave */
    size_t levels;  /* 0 if continuous */
    Choice *choices;
    NameList texts;   /* of those, as they were given */
    char *unit;       /* that all of them have, or NULL */
    bool mixed_units; /* as in 30min,1h, which can be listed but not modelled as numbers */

    /* Level i of a stepped parameter is (origin + i * stride) * 10^exponent. A continuous one is
     * rounded to a multiple of 10^exponent. */
    int64_t origin, stride;
    int exponent;
    double step;
} Parameter;

/* Whether numbers are positive, span two decades, and are spread more evenly in logs. */
bool suits_log_scale(double low, double high, double mean, double mean_log2);

/* `step` is NaN for a continuous range or, with `integer`, for all its whole numbers. */
bool parameter_set_range(Parameter *parameter, double low, double high, double step, bool integer,
                         Error *error);

/* From what follows the name in --param. Choices are one CSV record, but an unquoted comma is
 * refused if it could be part of a name: inside brackets, or between locants, as in 1,4-dioxane. */
bool parameter_parse(Parameter *parameter, const char *text, Error *error);

/* A space's numbers have no commas, so 64,32 is a label. They may have the parameter's unit. */
Value parameter_read(const Parameter *parameter, Text text);

/* Makes labels of choices that have a unit. */
void parameter_drop_unit(Parameter *parameter);

bool parameter_set_choices(Parameter *parameter, Names texts, Error *error);
bool parameter_set_log(Parameter *parameter, bool log, Error *error);
void parameter_release(Parameter *parameter);

static inline bool is_inactive(Value value)
{
    return value_equal(value, value_empty());
}

Value parameter_value(const Parameter *parameter, size_t level);

/* The level of a label, or NOT_FOUND; the nearest level of a number. */
size_t parameter_level(const Parameter *parameter, Value value);

/* Whether a value is one of the choices or else lies in the range, on a step or not. */
bool parameter_admits(const Parameter *parameter, Value value);

/* The levels that lie in an interval, and any that miss it only by rounding. */
LevelRange parameter_levels(const Parameter *parameter, Interval within);

/* Where a value lies in the reach, from 0 to 1 on the parameter's scale. */
double parameter_position(const Parameter *parameter, Value value);

/* The same, but the level of a label, and NaN for an inactive parameter. */
double parameter_coordinate(const Parameter *parameter, Value value);

/* The share of the positions that an interval takes up, which is never 0. */
double parameter_share(const Parameter *parameter, Interval interval);

/* The value at a position in `over`, or the nearest one to it that is `within`. A continuous value
 * has five digits that matter, and more only if the interval is too narrow to hold such a value. */
Value parameter_at(const Parameter *parameter, double position, Interval over, Interval within);

/* Empty for an inactive parameter. The text is the parameter's own, or lies in `numeral`. */
Text parameter_text(const Parameter *parameter, Value value, Numeral *numeral);

#endif
