/* How far a campaign has come: its best rows, and the rules that stop it by its results. */
#ifndef BGO_RUN_PROGRESS_H
#define BGO_RUN_PROGRESS_H

#include "search/problem.h"

/* Set the first two members and zero the rest. */
typedef struct {
    double stop_at;  /* NaN for none */
    size_t patience; /* 0 for none */
    bool has_looked;
    uint64_t front;     /* a hash of the best results at the last look */
    size_t improved_at; /* how many rows had finished when they were found */
} Progress;

/* Fails on a rule that means nothing for these goals. */
bool progress_suits(const Progress *progress, const Goals *goals, Error *error);

/* Why no more should be started, or NULL. */
const char *progress_verdict(Progress *progress, const Study *study);

/* The rows to show for a campaign, as an allocated array: the first that is best, the best
 * compromise, the Pareto front or, for a boundary, all that are measured. NULL on failure. */
RowId *progress_best_rows(const Study *study, const Strategy *strategy, const Runtime *runtime,
                          size_t *count, Error *error);

#endif
