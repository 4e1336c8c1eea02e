/* A classifier of any number of labels: one against the rest for each, with probabilities that
 * are then made to add up to 1. Two labels need only one. */
#ifndef BGO_MODEL_ONE_VS_REST_H
#define BGO_MODEL_ONE_VS_REST_H

#include "model/outcome_model.h"

enum { MOST_CLASSES = 24 };

typedef struct {
    size_t count, model_count;
    Value labels[MOST_CLASSES];
    Model *models[MOST_CLASSES];
} OneVsRest;

/* For up to BLOCK points. */
typedef struct {
    size_t count;
    double log_chances[MOST_CLASSES][BLOCK];
    double log_openness[BLOCK]; /* the share of the spread that pending points leave */
} Verdicts;

/* Lists the labels of the samples' first outcome, in an order of their own. Fails if too many. */
bool one_vs_rest_list(OneVsRest *one_vs_rest, const Samples *samples);

/* After one_vs_rest_list has found at least two. */
bool one_vs_rest_fit(OneVsRest *one_vs_rest, const Samples *samples, const ModelSettings *settings,
                     const Runtime *runtime, Error *error);

void one_vs_rest_release(OneVsRest *one_vs_rest);

void one_vs_rest_predict(const OneVsRest *one_vs_rest, const double *points, size_t count,
                         Scratch *scratch, Verdicts *verdicts);
void one_vs_rest_add_pending(OneVsRest *one_vs_rest, const double *point, Scratch *scratch);

/* The likeliest class of a point, leaving out `except`, which may be NOT_FOUND. */
size_t verdicts_likeliest(const Verdicts *verdicts, size_t point, size_t except);

#endif
