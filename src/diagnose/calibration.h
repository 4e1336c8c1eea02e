/* Cross-validation, which predicts each result from a model that has seen neither it nor its
 * replicates, and the intervals that it calibrates. */
#ifndef BGO_DIAGNOSE_CALIBRATION_H
#define BGO_DIAGNOSE_CALIBRATION_H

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

/* Intervals for a new measurement that are as wide as the model's real errors call for. The
 * model's own spread is multiplied by a quantile of its cross-validated errors in such spreads, as
 * in conformal prediction with normalised scores (Lei et al. 2018). */
typedef struct {
    double *scores; /* ascending, one for each setting; none if the results are all the same */
    size_t count;
    double typical, widest; /* of the spreads that were put to the test */
} Calibration;

/* A calibration at one level. */
typedef struct {
    double factor, plain; /* the calibrated multiple of the spread, and the normal one */
    double typical, widest;
} Margin;

/* Winsorised results are left out. Free the scores. */
Calibration calibrate(const OutcomeModel *fitted, const Validation *validation);

/* Add "calibration" to the object, and read it. Free the scores, also after a failure. */
void calibration_save(const Calibration *calibration, cJSON *object);
bool calibration_load(Calibration *calibration, const cJSON *object, Error *error);

/* `level` is between 0 and 1. */
Margin calibration_margin(const Calibration *calibration, double level);

/* In the outcome's own units. */
typedef struct {
    double mean, std; /* of the true response */
    double low, high; /* of a new measurement */
} Prediction;

Prediction prediction_of(const OutcomeModel *outcome_model, Margin margin, Guess guess);

/* For up to BLOCK points. */
void predict_block(const OutcomeModel *outcome_model, Margin margin, const double *points,
                   size_t count, Scratch *scratch, Prediction *predictions);

#endif
