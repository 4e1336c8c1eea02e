/* Replays campaigns on an oracle, through the same search as `suggest`, and measures them. */
#ifndef BGO_BACKTEST_BACKTEST_H
#define BGO_BACKTEST_BACKTEST_H

#include "search/search.h"

/* A distinct setting. Its replicates are chained from the last to the first. */
typedef struct {
    size_t last, count;
    Value truth[MOST_OUTCOMES]; /* the replicates' mean or majority; empty if there is none */
} Replicates;

/* A fully measured table, which gives a replayed campaign its results. */
typedef struct {
    const Samples *rows;
    size_t *previous; /* each row's replicate before it */
    Replicates *settings;
    double *points;
    size_t count;
} Oracle;

/* Borrows the samples. `labelled` says that the first outcome is a label. */
Oracle oracle_new(const Samples *samples, size_t outcomes, bool labelled);
void oracle_release(Oracle *oracle);

/* Adds the outcome of running a setting: one of its replicates, chosen by the seed. */
void oracle_measure(const Oracle *oracle, size_t setting, uint64_t seed, Samples *samples);

/* The rows that --where rules out, which a campaign has before its first experiment. */
Samples oracle_start(const Oracle *oracle);

/* How far a replayed campaign has come, for each kind of goal: the best result or compromise, the
 * least distance to a value, the share of the front's hypervolume, or the share of a map that the
 * model gets right. Larger progress is always better. */
typedef struct {
    Oracle oracle;
    const Goals *goals;
    double *merits;              /* each setting's, for each objective; -inf if it is infeasible */
    double *grades;              /* order the settings; -inf for those that cannot be the best */
    double top_five, top_one;    /* the least grade in the top 5% and 1% */
    size_t top_five_count;       /* 0 for a map, in which no setting is better than another */
    double worst, typical, best; /* progress; regret is 0 at the best and 1 at the typical */
    double hypervolume;
    double sign; /* progress times this is in users' units */
} Metrics;

/* Call backtest_release also after a failure. */
bool metrics_make(Metrics *metrics, const Samples *samples, const Goals *goals, Error *error);

/* A sample's standard deviation, whose square may be out of range. NaN for one value. */
double spread_of(const double *values, size_t count);

/* The progress after each of the picks. The model and the seed matter only for a map. */
bool metrics_measure(const Metrics *metrics, const size_t *picks, size_t count,
                     const ModelSettings *model, uint64_t seed, const Worker *worker,
                     double *progress);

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
