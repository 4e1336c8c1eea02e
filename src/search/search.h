/* From samples and candidates to suggestions. Every command that suggests comes through here. */
#ifndef BGO_SEARCH_SEARCH_H
#define BGO_SEARCH_SEARCH_H

#include "search/scan.h"

typedef struct {
    const Goals *goals;
    const Samples *samples; /* sorted */
    const Pool *pool;
    Restriction same;       /* the axes on which a batch's rows must agree; it has no point */
    const Samples *nominal; /* further points that count as tried; or NULL */
} Problem;

typedef struct {
    ModelSettings model;
    AcquisitionSettings acquisition;
    size_t seed;
    bool repeat;       /* measured settings may be suggested again */
    double stop_below; /* NaN never to stop */
} Strategy;

typedef struct {
    size_t count;
    bool together; /* choose each knowing those before it, and not on its own merit */
    bool assess;   /* fill in `gain` or `ratio` even if nothing else needs them */
} Request;

typedef struct {
    Ranking rows;      /* best first; each key is the score, or NaN with no model */
    ModelList *models; /* NULL if there were too few results */
    double gain;       /* the most expected improvement that any candidate has, in users' units */
    double ratio;      /* TPE's largest l(x) / g(x) */
    bool stopped;      /* by `stop_below`; only for now, if the models know of running samples */
} Suggestions;

/* Fails, with the reason, on a combination that makes no sense. */
const Acquisition *strategy_acquisition(const Strategy *strategy, const Goals *goals, Error *error);

/* The caller releases the suggestions, also after a failure. */
bool search(const Problem *problem, const Strategy *strategy, Request request,
            const Runtime *runtime, Suggestions *suggestions, Error *error);

void suggestions_release(Suggestions *suggestions);

/* The models and the scorer of a search, as they were before its first pick. */
typedef struct {
    Scorer scorer; /* with no model list if the search had none; prepared if it found rows */
    ModelList *own_models;
    double *support;
} FirstPick;

/* `together` is as it was requested. Release it also after a failure. */
bool first_pick_find(FirstPick *first_pick, const Problem *problem, const Strategy *strategy,
                     const Suggestions *suggestions, bool together, const Runtime *runtime,
                     Error *error);
void first_pick_release(FirstPick *first_pick);

/* Whether the search looks to have little left to find. */
bool suggestions_look_converged(const Suggestions *suggestions);

#endif
