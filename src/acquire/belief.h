/* All that is believed about an experiment before it is run: its outcomes, whether it meets the
 * limits, and whether it works at all. A merit is in standard units, and larger is better. */
#ifndef BGO_ACQUIRE_BELIEF_H
#define BGO_ACQUIRE_BELIEF_H

#include "acquire/standing.h"
#include "model/labeller.h"

typedef struct {
    const Goals *goals;
    Response responses[MOST_OUTCOMES]; /* the first has no model if the goal is a map of labels */
    Labeller labeller;
    Model *success; /* NULL if nothing has failed */
    Model *ranker;  /* TPE's split of the samples, where that is not by one column's results */
    Standing standing;
} Belief;

/* The forecasts for a block of points. It points into itself, so do not copy it. */
typedef struct {
    const double *points;
    size_t count;
    bool is_bound; /* the forecasts are only upper bounds */
    size_t tier;   /* of those bounds */
    Forecast outcomes[MOST_OUTCOMES];
    const Forecast *merit; /* of the one goal or the compromise, with TPE's ratio for any goals */
    Forecast combined;
    Verdicts verdicts; /* of a boundary; a contour's classes are below and above */
    double log_feasible[BLOCK];
    double log_chance[BLOCK]; /* of working and being feasible */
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

/* How many tiers of bounds are worth trying. A model's bound is on one side only, so for some goals
 * there are none. */
size_t belief_tiers(const Belief *belief);
void belief_bound(const Belief *belief, size_t tier, const double *points, size_t count,
                  Scratch *scratch, Outlook *outlook);

/* Another model's forecast or bound, as the outlook has them. */
void outlook_consult(const Outlook *outlook, const Model *model, Scratch *scratch,
                     Forecast *forecast);

/* The model behind `merit` when the goal is one column's optimum, and behind TPE's ratio. */
static inline const Model *belief_model(const Belief *belief)
{
    return belief->ranker ? belief->ranker : belief->responses[0].model;
}

#endif
