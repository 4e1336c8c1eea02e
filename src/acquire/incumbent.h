/* The incumbent: the merits that a new experiment has to beat, in standard units. They come only
 * from what that experiment can be like, so an excluded sample has no row here. */
#ifndef BGO_ACQUIRE_INCUMBENT_H
#define BGO_ACQUIRE_INCUMBENT_H

#include "acquire/pareto.h"
#include "model/outcome_model.h"

typedef enum { BEST_FITTED, BEST_OBSERVED, BEST_GIVEN } BestKind;

typedef struct {
    BestKind kind;
    double value; /* in the target's units, if given */
} Best;

typedef struct {
    size_t sample;       /* NOT_FOUND if the merits are only predicted */
    const double *point; /* NULL if it is pending */
    bool feasible;
    double merits[MOST_OBJECTIVES];
} IncumbentRow;

typedef struct {
    const Goals *goals;
    const OutcomeModel *outcome_models;
    IncumbentRow *rows; /* the samples, then any imputed candidates, then pending points */
    size_t count;
    size_t measured, excluded; /* the samples with results that have a row, and that have none */
    double worst, best;        /* of one goal or the compromise; the same until a row is feasible */
    bool best_is_given;
    double reference[MOST_OBJECTIVES];
    double ceilings[MOST_OBJECTIVES]; /* the best merits that the outcomes' ranges allow */
    double unit;                      /* of a gain in merit or hypervolume, in users' units */
} Incumbent;

/* Where a sample lacks an outcome, the model's mean stands in. It borrows all but the scratch. */
Incumbent incumbent_new(const Samples *samples, const Goals *goals,
                        const OutcomeModel *outcome_models, Best best, Scratch *scratch);

/* Whether so few samples are left that the best predicted candidates are to be beaten too. */
static inline bool incumbent_is_imputed(const Incumbent *incumbent)
{
    return incumbent->excluded && incumbent->measured < FEWEST_RESULTS;
}

/* Adds a feasible row with these values of the outcomes, and returns it. */
IncumbentRow *incumbent_add(Incumbent *incumbent, const double *values);

/* Sets the worst, the best and the reference point from the rows. */
void incumbent_update(Incumbent *incumbent);

/* Of the one goal, or of the compromise. */
double incumbent_merit(const Incumbent *incumbent, const double *merits);

/* The level, or just below the ceiling if it is higher. */
double incumbent_reachable(const Incumbent *incumbent, double level);

/* The log of each expected improvement on `level`, of which none lies past the ceiling. */
void incumbent_log_gains(const Incumbent *incumbent, const double *mean, const double *std,
                         double level, size_t count, double *logs);

/* Raises the best merit to what it is expected to be once a pending point is in. Later picks then
 * have more to beat, which makes a batch bolder as it goes. */
void incumbent_raise(Incumbent *incumbent, double mean, double std, double log_chance);

/* What is left to improve on. For one goal, that is all above `level`. */
Region incumbent_region(const Incumbent *incumbent, double level);

/* One number for each row that orders them for TPE, as an allocated array: by non-dominated rank
 * if there are several goals (Ozaki et al. 2022), and infeasible rows last. */
double *incumbent_grades(const Incumbent *incumbent);

#endif
