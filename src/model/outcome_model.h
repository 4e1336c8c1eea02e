/* A model of one measured column, with the transform between its units and standard ones. Every
 * command gets its models here. */
#ifndef BGO_MODEL_OUTCOME_MODEL_H
#define BGO_MODEL_OUTCOME_MODEL_H

#include "model/model.h"
#include "model/transform.h"

enum { FEWEST_RESULTS = 3 };

typedef struct {
    Model *model;
    ModelSettings settings;
    Transform transform;
    double unit;        /* of the results, in a standard unit near the ones that the goal seeks */
    Dataset data;       /* in standard units */
    double *results;    /* for each row of the data, as measured; the other arrays lie behind it */
    double *deviations; /* each result's given standard deviation, or NaN */
    size_t *samples;    /* the index of each row; NULL if the model was loaded */
    size_t winsorised;  /* how many results the transform moves */
} OutcomeModel;

/* Fits the samples that have a result for this goal; there must be some. The fit depends on that
 * goal and on the kind of search, and on no other column. Release it also after a failure. */
bool outcome_model_fit(OutcomeModel *outcome_model, const Samples *samples, const Goals *goals,
                       size_t outcome, const ModelSettings *settings, const Runtime *runtime,
                       Error *error);

/* Adds "results", "noise" and "fit" to the object: all but the points. */
void outcome_model_save(const OutcomeModel *outcome_model, cJSON *object);

/* Reads those members, of any version, and trusts nothing in them. The points are those of `data`
 * when it was saved, in that order, and are copied. Release it also after a failure. */
bool outcome_model_load(OutcomeModel *outcome_model, const cJSON *object, Axes axes,
                        const double *points, size_t count, const Runtime *runtime, Error *error);

void outcome_model_release(OutcomeModel *outcome_model);

static inline double outcome_model_standardise(const OutcomeModel *outcome_model, double result)
{
    return transform_apply(&outcome_model->transform, result);
}

static inline double outcome_model_restore(const OutcomeModel *outcome_model, double value)
{
    return transform_undo(&outcome_model->transform, value);
}

static inline double outcome_model_spread(const OutcomeModel *outcome_model, double mean,
                                          double std)
{
    return transform_spread(&outcome_model->transform, mean, std);
}

/* A classifier of the samples whose label is 1 or -1; those with 0 are left out. */
Model *classifier_fit(const Samples *samples, const signed char *labels,
                      const ModelSettings *settings, const Runtime *runtime, Error *error);

#endif
