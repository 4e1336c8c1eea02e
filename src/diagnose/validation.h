/* Cross-validation: a prediction of each result from a model that has seen neither it nor its
 * replicates. */
#ifndef BGO_DIAGNOSE_VALIDATION_H
#define BGO_DIAGNOSE_VALIDATION_H

#include "model/outcome_model.h"

enum { FEWEST_SETTINGS = 3 };

/* In standard units. */
typedef struct {
    double mean, std; /* of the true response */
    double spread;    /* the standard deviation of the measurement */
} Guess;

typedef struct {
    size_t count;    /* the first rows of the dataset: all, unless there are very many */
    size_t settings; /* how many of those are distinct */
    size_t *starts;  /* each setting's first row, and then `count` */
    Guess *guesses;  /* for each row */
} Validation;

/* Distinct settings in a dataset whose replicates are consecutive. */
size_t count_settings(const Dataset *data);

/* With 0 folds, leaves out one setting at a time. There must be FEWEST_SETTINGS, and no fewer than
 * folds. Release it also after a failure. */
bool validate(const OutcomeModel *fitted, size_t folds, const Runtime *runtime,
              Validation *validation, Error *error);
void validation_release(Validation *validation);

/* How far a row's result lies from its guess, in the guess's spreads. */
double guess_surprise(const OutcomeModel *fitted, size_t row, Guess guess);

/* Fits anew to the rows that are not `held`, and sets the guesses of those that are. */
bool guess_held_rows(const OutcomeModel *fitted, const bool *held, const Runtime *runtime,
                     Guess *guesses, Error *error);

#endif
