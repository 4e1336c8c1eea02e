/* What the user wants of the measured columns. */
#ifndef BGO_DATA_GOALS_H
#define BGO_DATA_GOALS_H

#include "data/samples.h"

enum { MOST_OBJECTIVES = 4 };

typedef enum {
    AIM_MAXIMIZE,
    AIM_MINIMIZE,
    AIM_MATCH,
    AIM_CONTOUR, /* map where a number crosses a value */
    AIM_LABELS,  /* map where a label changes */
    AIM_NONE     /* the column is only limited, or only predicted */
} Aim;

/* The option that asks for an aim. */
const char *aim_option(Aim aim);

static inline bool aim_has_value(Aim aim)
{
    return aim == AIM_MATCH || aim == AIM_CONTOUR;
}

typedef struct {
    const char *name; /* as the samples file spells it */
    size_t column;
    Aim aim;
    double value;     /* to match, or of the contour */
    double low, high; /* what is required of it, inclusive; infinite if nothing */
    double weight;    /* the weights of a compromise add up to 1 */
    double reference; /* a result, or a distance from `value`; NaN to choose one */
    Scale scale;      /* SCALE_LINEAR or SCALE_LOG; the data decide unless it is given */
    bool scale_is_given;
    double range_low, range_high; /* what is physically possible; infinite if anything */
} Goal;

typedef enum {
    SEEK_OPTIMUM,    /* one column, up or down */
    SEEK_MATCH,      /* one column, to a value */
    SEEK_COMPROMISE, /* a weighted sum of several */
    SEEK_FRONT,
    SEEK_BOUNDARY
} Seeking;

/* In the order of each sample's results: the objectives, then columns that are only predicted or
 * limited. */
typedef struct {
    Goal items[MOST_OUTCOMES];
    size_t count, objectives, targets; /* the targets are the objectives and those only predicted */
    Seeking seeking;
} Goals;

/* Goals as they were typed. */
typedef struct {
    struct {
        Aim aim; /* AIM_CONTOUR stands for either kind of boundary */
        const char *text;
    } items[MOST_OBJECTIVES];
    size_t count;
    Names targets; /* columns to model with no direction */
    Names requirements;
    const char *weights, *reference;
} GoalSettings;

/* Finds the goals' columns in the samples. Names are borrowed from the table. */
bool goals_resolve(Goals *goals, const GoalSettings *settings, const Table *table, Error *error);

static inline bool goal_seeks_extreme(const Goal *goal)
{
    return goal->aim == AIM_MAXIMIZE || goal->aim == AIM_MINIMIZE;
}

/* What the names of an outcome's predictions begin with; NULL for the one target. */
static inline const char *goals_prefix(const Goals *goals, size_t outcome)
{
    return outcome == 0 && goals->targets == 1 ? NULL : goals->items[outcome].name;
}

static inline bool goal_is_limited(const Goal *goal)
{
    return isfinite(goal->low) || isfinite(goal->high);
}

static inline bool goal_allows(const Goal *goal, double result)
{
    return result >= goal->low && result <= goal->high;
}

enum { GOAL_LEVELS = 3 };

/* One of the values that results are compared with; it is not finite if the goal lacks it. */
static inline double goal_level(const Goal *goal, size_t index)
{
    const double levels[GOAL_LEVELS] = {goal->low, goal->high,
                                        aim_has_value(goal->aim) ? goal->value : (double)NAN};
    return levels[index];
}

bool goals_are_limited(const Goals *goals);

/* How good a result is, in its own units: itself, its negative, or minus its distance. */
double goal_merit(const Goal *goal, double result);

/* Fills `merits` for each objective, and returns whether the sample has them all and is known to
 * meet every limit. */
bool goals_judge(const Goals *goals, const Value *results, double *merits);

#endif
