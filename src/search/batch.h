/* One search in progress, and the ways of choosing rows in it. Only search.c calls these. */
#ifndef BGO_SEARCH_BATCH_H
#define BGO_SEARCH_BATCH_H

#include "search/search.h"

/* After its first pick, a batch looks among this many candidates before any others. */
enum { SHORTLIST = 1024 };

/* Candidates held in memory. */
typedef struct {
    double *points;
    uint64_t *ids;
    MemoryPool pool;
} Shortlist;

typedef struct {
    Scan scan; /* of the whole pool, with the scorer if there is a model */
    PointSet *taken;
    ModelList *models;
    Scorer scorer;
    Shortlist support; /* for an acquisition with a support */
    double *shared;    /* the point of the scan's restriction */
} Search;

void shortlist_set(Shortlist *shortlist, const Ranking *ranking);
void shortlist_release(Shortlist *shortlist);

/* Reorders a random ranking so that its first `wanted` rows, with the samples, are balanced and
 * nearly orthogonal. */
void design_arrange(Ranking *ranking, size_t wanted, const Samples *samples);

/* Picks rows one at a time, each with those before it pending. */
bool batch_pick(Search *search, size_t count, Ranking *rows);

/* Chooses what the rows of a batch will share, by how good the best `count` with each value are,
 * and restricts the scan to it. */
void batch_choose_shared(Search *search, Restriction same, size_t count);

#endif
