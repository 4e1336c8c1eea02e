/* The models of all that is unknown about an experiment before it is run: its outcomes, whether it
 * meets the limits, and whether it works at all. A merit is in standard units, and larger is
 * better. */
#ifndef BGO_ACQUIRE_MODEL_LIST_H
#define BGO_ACQUIRE_MODEL_LIST_H

#include "acquire/incumbent.h"
#include "model/one_vs_rest.h"

typedef struct {
    const Goals *goals;
    OutcomeModel outcome_models[MOST_OUTCOMES]; /* the first has no model for a map of labels */
    OneVsRest one_vs_rest;
    Model *success;      /* NULL if nothing has failed */
    double failure_cost; /* in standard units */
    Model *ranker;       /* TPE's split of the samples, where that is not by one column's results */
    Incumbent incumbent;
    double *imputed; /* the points of the incumbent's imputed rows */
    size_t running;  /* the running samples that may yet become the incumbent */
} ModelList;

/* The posteriors for a block of points. It points into itself, so do not copy it. */
typedef struct {
    const double *points;
    size_t count;
    Scratch *scratch; /* of the thread that made it */
    bool is_bound;    /* the posteriors are only upper bounds */
    size_t tier;      /* of those bounds */
    Posterior outcomes[MOST_OUTCOMES];
    const Posterior *merit; /* of the one goal or the compromise, with TPE's ratio for any goals */
    Posterior combined;
    Verdicts verdicts; /* of a boundary; a contour's classes are below and above */
    double log_feasible[BLOCK];
    double log_chance[BLOCK];  /* of working and being feasible */
    double log_overlap[BLOCK]; /* the share of that chance that pending points leave */
    double risk[BLOCK];        /* 0 if failure is unlikely, and up to 1 if it is certain */
} PosteriorList;

/* Whether there are enough results to fit. */
bool model_list_is_possible(const Samples *samples, const Goals *goals);

/* Fits the models. The samples and the goals are borrowed. */
ModelList *model_list_new(const Samples *samples, const Goals *goals, const ModelSettings *settings,
                          Best best, const Runtime *runtime, Error *error);
void model_list_free(ModelList *models);

/* Lets these candidates, at their predicted merits, take the place of the excluded samples. It
 * takes over the points, and may be called once, before model_list_prepare. */
void model_list_impute(ModelList *models, double *points, size_t count, Scratch *scratch);

/* Does what only a search needs: splits the samples for TPE, and takes note of the running ones. */
bool model_list_prepare(ModelList *models, const Samples *samples, const ModelSettings *settings,
                        const Runtime *runtime, Error *error);

void model_list_add_pending(ModelList *models, const double *point, Scratch *scratch);

void model_list_predict(const ModelList *models, const double *points, size_t count,
                        Scratch *scratch, PosteriorList *posteriors);

/* How many tiers of bounds are worth trying. A model's bound is on one side only, so for some goals
 * there are none. */
size_t model_list_tiers(const ModelList *models);
void model_list_bound(const ModelList *models, size_t tier, const double *points, size_t count,
                      Scratch *scratch, PosteriorList *posteriors);

/* The mean and variance of one objective's merit at one point. */
void posterior_list_merit(const PosteriorList *posteriors, const ModelList *models,
                          size_t objective, size_t point, double *mean, double *variance);

/* Another model's posterior or bound, as the posterior list has them. */
void posterior_list_consult(const PosteriorList *posteriors, const Model *model,
                            Posterior *posterior);

/* The model behind `merit` when the goal is one column's optimum, and behind TPE's ratio. */
static inline const Model *model_list_model(const ModelList *models)
{
    return models->ranker ? models->ranker : models->outcome_models[0].model;
}

#endif
