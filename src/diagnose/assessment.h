/* How far a fitted outcome can be trusted, in figures and in a sentence. */
#ifndef BGO_DIAGNOSE_ASSESSMENT_H
#define BGO_DIAGNOSE_ASSESSMENT_H

#include "diagnose/calibration.h"

typedef struct {
    double rmse, mae, average_rmse; /* the last, of guessing the average */
} Errors;

/* A figure that the data cannot give is NaN. */
typedef struct {
    size_t count;
    double r_squared; /* in standard units, or one large result would decide it on a log scale */
    double rank_correlation;
    Errors plain, standard; /* in the outcome's units, and in standard ones */
} Accuracy;

/* A result that looks like a typing error. */
typedef struct {
    RowId id;
    size_t row;          /* of the dataset */
    Prediction expected; /* by a model fitted without any of the suspects */
} Suspect;

typedef struct {
    const OutcomeModel *fitted;
    Validation validation;
    Calibration calibration;
    Margin margin;
    Accuracy accuracy;               /* without the results that were winsorised */
    Accuracy accuracy_all;           /* with them */
    double coverage, plain_coverage; /* of the calibrated intervals, and of the model's own */
    double noise, replicate_noise;   /* the model's, and the pooled one; standard deviations */
    Suspect *suspects;               /* in the order of the file */
    size_t suspect_count;
    bool *is_suspect; /* for each row */
} Assessment;

/* `folds` is as for validate. Release it also after a failure. */
bool assess_fit(const OutcomeModel *fitted, size_t folds, double level, const Runtime *runtime,
                Assessment *assessment, Error *error);
void assessment_release(Assessment *assessment);

/* The R² that assess_fit gives with 0 folds, without the rest. NaN if the results are all the same,
 * or cannot be cross-validated. */
double fitted_r_squared(const OutcomeModel *fitted, const Runtime *runtime);

static inline Prediction assessment_prediction(const Assessment *assessment, size_t row)
{
    return prediction_of(assessment->fitted, assessment->margin,
                         assessment->validation.guesses[row]);
}

/* Appends a few plain sentences. */
void assessment_verdict(const Assessment *assessment, const char *target, Buffer *sentence);

/* Each feature's share of the model's variation, as an allocated array; all 0 if it is flat. */
double *importance_of(const Model *model, const Schema *schema, const Samples *samples,
                      const Runtime *runtime);

/* The features' indices, the most important first, as an allocated array. */
size_t *importance_order(const double *shares, size_t count);

/* For prose: three digits, but whole hundreds and thousands are written out. */
Numeral brief_number(double number);

/* The same, with more digits where the standard deviation is small enough to call for them. */
Numeral brief_estimate(double mean, double std);

#endif
