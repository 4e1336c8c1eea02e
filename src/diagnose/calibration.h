/* Intervals for a new measurement that are as wide as the model's real errors call for. The
 * model's own spread is multiplied by a quantile of its cross-validated errors in such spreads, as
 * in conformal prediction with normalised scores (Lei et al. 2018). */
#ifndef BGO_DIAGNOSE_CALIBRATION_H
#define BGO_DIAGNOSE_CALIBRATION_H

#include "diagnose/validation.h"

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
