/* Replays campaigns on an oracle, through the same search as `suggest`, and measures them. */
#ifndef BGO_BACKTEST_CAMPAIGN_H
#define BGO_BACKTEST_CAMPAIGN_H

#include "backtest/metrics.h"
#include "search/search.h"

enum { MOST_POLICIES = 201 };

/* What is found over the campaigns, after each experiment. Results are in the target's units. */
typedef enum {
    CURVE_BEST, /* the mean; its spread and its quartiles follow */
    CURVE_STD,
    CURVE_LOW,
    CURVE_HIGH,
    CURVE_TOP_FIVE, /* the share of the top 5% that is found */
    CURVE_TOP_ONE,  /* the share of campaigns that have reached the top 1% */
    CURVE_REGRET,
    CURVES
} Curve;

/* A way to choose experiments, and how well it did. */
typedef struct {
    Buffer name;
    Strategy strategy;
    size_t batch;
    double noise; /* in place of the oracle's, unless NaN */
    bool random;  /* picks at random, and uses the strategy only to draw a map */

    double *curves[CURVES];
    double regret, regret_error; /* the mean after the start, and its standard error */
    double needed; /* the median experiments to reach the top 1%; NaN if beyond the budget */
} Policy;

typedef struct {
    size_t start, budget, repeats;
    uint64_t seed;
    Restriction same;
} Protocol;

typedef struct {
    Protocol protocol;
    Metrics metrics;
    Policy policies[MOST_POLICIES]; /* the last is random search */
    size_t count;
} Backtest;

/* Fills in how well each policy does. All their campaigns start from the same random rows. */
bool backtest_replay(Backtest *backtest, const Runtime *runtime, Error *error);
void backtest_release(Backtest *backtest);

#endif
