/* A model of one measured column, with the change between its units and standard ones. */
#ifndef BGO_MODEL_OUTCOME_MODEL_H
#define BGO_MODEL_OUTCOME_MODEL_H

#include "data/samples.h"
#include "model/model.h"
#include "model/warp.h"

enum { FEWEST_RESULTS = 3 };

typedef enum { LARGER_IS_BETTER, SMALLER_IS_BETTER, NEITHER_IS_BETTER } Direction;

typedef struct {
    Model *model;
    ModelSettings settings;
    double center,
        scale; /* a result is center + scale * value; the scale is negative to minimise */
    Warp warp; /* comes between them, if the settings allow one */
    Dataset data;
    size_t *samples;   /* the index of each of the dataset's rows */
    size_t winsorised; /* absurdly bad results, which were moved to just below the others */
    double *storage;
} OutcomeModel;

/* Fits the samples that have this outcome; there must be some. */
bool outcome_model_fit(OutcomeModel *outcome_model, const Samples *samples, size_t outcome,
                       Direction direction, const ModelSettings *settings, const Runtime *runtime,
                       Error *error);

/* The extremes of the values that results are compared with: limits, a match or a contour. */
typedef struct {
    double lowest, highest; /* NaN if there are none */
} Levels;

/* The same, but an outlying result stays on its own side of the levels. */
bool outcome_model_fit_around(OutcomeModel *outcome_model, const Samples *samples, size_t outcome,
                              Direction direction, Levels levels, const ModelSettings *settings,
                              const Runtime *runtime, Error *error);
void outcome_model_release(OutcomeModel *outcome_model);

static inline double outcome_model_standardise(const OutcomeModel *outcome_model, double result)
{
    return warp_apply(&outcome_model->warp,
                      (result - outcome_model->center) / outcome_model->scale);
}

static inline double outcome_model_restore(const OutcomeModel *outcome_model, double value)
{
    return outcome_model->center + outcome_model->scale * warp_undo(&outcome_model->warp, value);
}

/* A measurement's variance in standard units, from its standard deviation in the result's. */
static inline double outcome_model_noise(const OutcomeModel *outcome_model, double std)
{
    return fmin(pow(std / outcome_model->scale, 2), 1e12);
}

/* A standard deviation in the result's units: half the range that one on each side spans. */
static inline double outcome_model_spread(const OutcomeModel *outcome_model, double mean,
                                          double std)
{
    const Warp *warp = &outcome_model->warp;
    return fabs(outcome_model->scale) *
           (warp->width > 0 ? (warp_undo(warp, mean + std) - warp_undo(warp, mean - std)) / 2
                            : std);
}

/* Leave-one-out R², on at most a few thousand rows; NaN if the results are all the same. */
double outcome_model_r_squared(const OutcomeModel *outcome_model, const Runtime *runtime);

/* A classifier of the samples whose label is 1 or -1; those with 0 are left out. */
Model *classifier_fit(const Samples *samples, const signed char *labels,
                      const ModelSettings *settings, const Runtime *runtime, Error *error);

#endif
