/* Replays campaigns on an oracle, through the same search as `suggest`, and measures them. */
#ifndef BGO_BACKTEST_CAMPAIGN_H
#define BGO_BACKTEST_CAMPAIGN_H

#include "backtest/metrics.h"
#include "search/search.h"

typedef struct {
    const Strategy *strategy;
    bool random; /* picks at random, and uses the strategy only to draw a map */
    size_t batch;
    double noise; /* in place of the oracle's, unless NaN */
} Policy;

typedef struct {
    size_t start, budget, repeats;
    uint64_t seed;
    Restriction same;
} Protocol;

/* Over the campaigns, after some number of experiments. Results are in the target's units. */
typedef struct {
    double best, best_std, best_low, best_high; /* the mean, its spread, and the quartiles */
    double regret;
    double top_five_found;  /* the share of the top 5% */
    double top_one_reached; /* the share of campaigns */
} Step;

typedef struct {
    Step *steps;                 /* one for each experiment of the budget; the caller frees them */
    double regret, regret_error; /* the mean after the start, and its standard error */
    double needed; /* the median experiments to reach the top 1%; NaN if beyond the budget */
} Performance;

/* Every policy's campaigns start from the same random rows. */
bool replay(const Metrics *metrics, const Policy *policy, const Protocol *protocol,
            const Runtime *runtime, Performance *performance, Error *error);

#endif
