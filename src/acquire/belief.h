/* All that is believed about an experiment before it is run: its outcomes, and whether it works. */
#ifndef BGO_ACQUIRE_BELIEF_H
#define BGO_ACQUIRE_BELIEF_H

#include "acquire/goals.h"

typedef enum { BEST_FITTED, BEST_OBSERVED, BEST_GIVEN } BestKind;

/* The level to improve on. */
typedef struct {
    BestKind kind;
    double value; /* in the target's units, if given */
} Best;

typedef struct {
    const Goals *goals;
    Response responses[MOST_OUTCOMES];
    Model *success; /* NULL if nothing has failed */
    double best;    /* in standard units; it rises with what pending points are believed to give */
    double worst;
    bool best_is_given;
} Belief;

/* The forecasts for a block of points. */
typedef struct {
    const double *points;
    size_t count;
    bool is_bound; /* the forecasts are only upper bounds */
    Forecast outcomes[MOST_OUTCOMES];
    double log_chance[BLOCK];
} Outlook;

/* Whether there are enough results to fit. */
bool belief_is_possible(const Samples *samples, const Goals *goals);

/* Fits the models, and takes note of the running samples. The goals are borrowed. */
Belief *belief_new(const Samples *samples, const Goals *goals, const ModelSettings *settings,
                   Best best, const Runtime *runtime, Error *error);
void belief_free(Belief *belief);

void belief_add_pending(Belief *belief, const double *point, Scratch *scratch);

void belief_predict(const Belief *belief, const double *points, size_t count, Scratch *scratch,
                    Outlook *outlook);
void belief_bound(const Belief *belief, const double *points, size_t count, Scratch *scratch,
                  Outlook *outlook);

static inline const Model *belief_model(const Belief *belief)
{
    return belief->responses[0].model;
}

#endif
