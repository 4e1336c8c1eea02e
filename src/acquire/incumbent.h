/* How the campaign stands: the merits that a new experiment has to beat, in standard units. */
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
    size_t sample; /* NOT_FOUND for a pending point */
    bool feasible;
    bool rival; /* feasible, and not ruled out by --where */
    double merits[MOST_OBJECTIVES];
} IncumbentRow;

typedef struct {
    const Goals *goals;
    const OutcomeModel *outcome_models;
    IncumbentRow *rows;
    size_t count, capacity;
    double best,
        worst; /* of the one goal or the compromise; `best` is `worst` until one is feasible */
    bool best_is_given;
    double reference[MOST_OBJECTIVES];
    double unit; /* of a gain in merit or hypervolume, in users' units */
} Incumbent;

/* Where a sample lacks an outcome, the model's mean stands in. Goals and responses are borrowed. */
Incumbent incumbent_new(const Samples *samples, const Goals *goals,
                        const OutcomeModel *outcome_models, Best best, Scratch *scratch);
void incumbent_release(Incumbent *incumbent);

/* Of the one goal, or of the compromise. */
double incumbent_merit(const Incumbent *incumbent, const IncumbentRow *row);

/* Adds a pending point to the front, with these values of the outcomes. */
void incumbent_join(Incumbent *incumbent, const double *values);

/* Raises the best merit to what it is expected to be once a pending point is in. Later picks then
 * have more to beat, which makes a batch bolder as it goes. */
void incumbent_raise(Incumbent *incumbent, double mean, double std, double log_chance);

/* What is left to improve on. For one goal, that is all above `level`. */
Region incumbent_region(const Incumbent *incumbent, double level);

/* One number for each row that orders them for TPE, as an allocated array: by non-dominated rank
 * if there are several goals (Ozaki et al. 2022), and infeasible rows last. */
double *incumbent_grades(const Incumbent *incumbent);

#endif
