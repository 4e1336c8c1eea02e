/* How far a replayed campaign has come, for each kind of goal: the best result or compromise, the
 * least distance to a value, the share of the front's hypervolume, or the share of a map that the
 * model gets right. Larger progress is always better. */
#ifndef BGO_BACKTEST_METRICS_H
#define BGO_BACKTEST_METRICS_H

#include "backtest/oracle.h"
#include "data/goals.h"
#include "model/model.h"

typedef struct {
    Oracle oracle;
    const Goals *goals;
    double *merits;              /* each setting's, for each objective; NaN if it is infeasible */
    double *grades;              /* order the settings; -inf for those that cannot be the best */
    double top_five, top_one;    /* the least grade in the top 5% and 1% */
    size_t top_five_count;       /* 0 for a map, in which no setting is better than another */
    double worst, typical, best; /* progress; regret is 0 at the best and 1 at the typical */
    double hypervolume;
    double sign; /* progress times this is in users' units */
} Metrics;

/* Release it also after a failure. */
bool metrics_make(Metrics *metrics, const Samples *samples, const Goals *goals, Error *error);
void metrics_release(Metrics *metrics);

/* A sample's standard deviation, whose square may be out of range. NaN for one value. */
double spread_of(const double *values, size_t count);

/* The progress after each of the picks. The model and the seed matter only for a map. */
bool metrics_measure(const Metrics *metrics, const size_t *picks, size_t count,
                     const ModelSettings *model, uint64_t seed, const Worker *worker,
                     double *progress);

#endif
