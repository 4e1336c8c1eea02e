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
    Dataset data;       /* in standard units */
    double *results;    /* for each row of the data, as measured; the other arrays lie behind it */
    double *deviations; /* each result's given standard deviation, or NaN */
    size_t winsorised;  /* how many results the transform moves */
    size_t outcome;     /* the index of its goal; this and the rest are 0 if the model was loaded */
    size_t *samples;    /* the index of each row */
    RowId *ids;         /* where each row is in the table */
    double unit;        /* of the results, in a standard unit near the ones that the goal seeks */
} OutcomeModel;

/* Fits the samples that have a result for this goal; there must be some. The fit depends on that
 * goal and on the kind of search, and on no other column. Release it also after a failure. */
bool outcome_model_fit(OutcomeModel *outcome_model, const Samples *samples, const Goals *goals,
                       size_t outcome, const ModelSettings *settings, const Runtime *runtime,
                       Error *error);

/* Adds "results", "noise" and "fit" to the object: all but the points. */
void outcome_model_save(const OutcomeModel *outcome_model, cJSON *object);

/* Reads those members, of any version, and trusts nothing in them. It copies the points that the
 * object's "rows" lists, or else all. Release it also after a failure. */
bool outcome_model_load(OutcomeModel *outcome_model, const cJSON *object, Axes axes,
                        const double *points, size_t rows, const Runtime *runtime, Error *error);

void outcome_model_release(OutcomeModel *outcome_model);

/* Whether the model was given a milder value in place of an absurd result. */
static inline bool outcome_model_winsorises(const OutcomeModel *outcome_model, size_t row)
{
    const double result = outcome_model->results[row];
    return transform_winsorise(&outcome_model->transform, result) != result;
}

/* A classifier of the samples whose label is 1 or -1; those with 0 are left out. */
Model *classifier_fit(const Samples *samples, const signed char *labels,
                      const ModelSettings *settings, const Runtime *runtime, Error *error);

#endif
