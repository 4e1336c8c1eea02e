/* A fully measured table, which gives a replayed campaign its results. */
#ifndef BGO_BACKTEST_ORACLE_H
#define BGO_BACKTEST_ORACLE_H

#include "data/samples.h"

/* A distinct setting. Its replicates are chained from the last to the first. */
typedef struct {
    size_t last, count;
    Value truth[MOST_OUTCOMES]; /* the replicates' mean or majority; empty if there is none */
} Replicates;

typedef struct {
    const Samples *rows;
    size_t *previous; /* each row's replicate before it */
    Samples known;    /* rows that --where rules out, which every campaign starts with */
    Replicates *settings;
    double *points;
    size_t count;
} Oracle;

/* Borrows the samples. `labelled` says that the first outcome is a label. */
Oracle oracle_new(const Samples *samples, size_t outcomes, bool labelled);
void oracle_release(Oracle *oracle);

/* Adds the outcome of running a setting: one of its replicates, chosen by the seed. */
void oracle_measure(const Oracle *oracle, size_t setting, uint64_t seed, Samples *samples);

/* The samples that a campaign has before its first experiment. */
Samples oracle_start(const Oracle *oracle);

#endif
