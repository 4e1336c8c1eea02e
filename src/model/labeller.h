/* A classifier of any number of labels: one against the rest for each, with probabilities that
 * are then made to add up to 1. Two labels need only one. */
#ifndef BGO_MODEL_LABELLER_H
#define BGO_MODEL_LABELLER_H

#include "model/response.h"

enum { MOST_CLASSES = 24 };

typedef struct {
    size_t count;
    Value labels[MOST_CLASSES];
    Model *models[MOST_CLASSES];
} Labeller;

/* For up to BLOCK points. */
typedef struct {
    size_t count;
    double log_chances[MOST_CLASSES][BLOCK];
    double log_openness[BLOCK]; /* the share of the spread that pending points leave */
} Verdicts;

/* Lists the labels of the samples' first outcome, in an order of their own. Fails if too many. */
bool labeller_list(Labeller *labeller, const Samples *samples);

/* After labeller_list has found at least two. */
bool labeller_fit(Labeller *labeller, const Samples *samples, const ModelSettings *settings,
                  const Runtime *runtime, Error *error);
/* Two labels need only one. */
size_t labeller_model_count(const Labeller *labeller);

void labeller_release(Labeller *labeller);

void labeller_predict(const Labeller *labeller, const double *points, size_t count,
                      Scratch *scratch, Verdicts *verdicts);
void labeller_add_pending(Labeller *labeller, const double *point, Scratch *scratch);

/* The likeliest class of a point, leaving out `except`, which may be NOT_FOUND. */
size_t verdicts_likeliest(const Verdicts *verdicts, size_t point, size_t except);

#endif
