#include "backtest/backtest.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/random.h"

typedef struct {
    const Metrics *metrics;
    Policy *policy;
    const Protocol *protocol;
    double *best, *found; /* step by step, for each campaign */
    double *needed;
} Job;

/* Overwrites the picks after the start. Fewer are left if the search runs out. */
static bool follow_suggestions(const Job *job, uint64_t seed, size_t *picks, size_t *count,
                               const Worker *worker)
{
    const Oracle *oracle = &job->metrics->oracle;
    const Policy *policy = job->policy;
    const MemoryPool pool = memory_pool(oracle->rows->axes, oracle->points, NULL, oracle->count);
    const Runtime alone = runtime_within(worker);
    Strategy strategy = policy->strategy;
    strategy.seed = seed;
    Samples samples = oracle_start(oracle);
    const Problem problem = {job->metrics->goals, &samples, &pool.base, job->protocol->same};
    bool ok = true;
    size_t measured = 0;
    for (*count = job->protocol->start;
         ok && measured < *count && *count < job->protocol->budget;) {
        for (; measured < *count; measured++)
            oracle_measure(oracle, picks[measured], seed, &samples);
        for (size_t i = 0; !isnan(policy->noise) && i < samples.count; i++)
            samples.items[i].noise = policy->noise;
        samples_sort(&samples);
        const Request request = {.count = MIN(policy->batch, job->protocol->budget - *count),
                                 .together = true};
        Suggestions suggestions;
        ok = search(&problem, &strategy, request, &alone, &suggestions, worker->error);
        for (size_t i = 0; ok && i < suggestions.rows.count; i++)
            picks[(*count)++] = suggestions.rows.entries[i].id;
        suggestions_release(&suggestions);
    }
    samples_release(&samples);
    return ok;
}

static bool run_campaign(void *context, size_t campaign, const Worker *worker)
{
    const Job *job = context;
    const Metrics *metrics = job->metrics;
    const size_t budget = job->protocol->budget;
    const uint64_t seed = hash_add(hash_add(0, job->protocol->seed), campaign);
    /* Random search goes on past the budget, so that the experiments it needs are always known. */
    size_t count = metrics->oracle.count;
    size_t *picks = scratch_take(worker->scratch, count, sizeof *picks);
    double *progress = scratch_take(worker->scratch, budget, sizeof *progress);
    gsl_rng *random = random_new(seed);
    random_permutation(random, picks, count);
    gsl_rng_free(random);
    if ((!job->policy->random && !follow_suggestions(job, seed, picks, &count, worker)) ||
        !metrics_measure(metrics, picks, MIN(count, budget), &job->policy->strategy.model, seed,
                         worker, progress))
        return false;
    double found = 0;
    for (size_t step = 0; step < budget; step++) {
        found += step < count && metrics->grades[picks[step]] >= metrics->top_five;
        job->best[step * job->protocol->repeats + campaign] = progress[MIN(step, count - 1)];
        job->found[step * job->protocol->repeats + campaign] =
            found / (double)metrics->top_five_count;
    }
    size_t step = 0;
    while (step < count && metrics->grades[picks[step]] < metrics->top_one)
        step++;
    job->needed[campaign] = step < count ? (double)(step + 1) : HUGE_VAL;
    return true;
}

static double regret_of(const Metrics *metrics, double progress)
{
    return fmax(metrics->best - progress, 0) / (metrics->best - metrics->typical);
}

static void summarise_step(const Job *job, size_t step)
{
    const Metrics *metrics = job->metrics;
    const size_t repeats = job->protocol->repeats;
    double **curves = job->policy->curves;
    double *best = job->best + step * repeats;
    curves[CURVE_REGRET][step] = regret_of(metrics, gsl_stats_mean(best, 1, repeats));
    curves[CURVE_TOP_FIVE][step] = gsl_stats_mean(job->found + step * repeats, 1, repeats);
    for (size_t i = 0; i < repeats; i++) {
        curves[CURVE_TOP_ONE][step] += job->needed[i] <= (double)(step + 1);
        best[i] *= metrics->sign;
    }
    curves[CURVE_TOP_ONE][step] /= metrics->top_five_count ? (double)repeats : (double)NAN;
    qsort(best, repeats, sizeof *best, compare_doubles);
    curves[CURVE_BEST][step] = gsl_stats_mean(best, 1, repeats);
    curves[CURVE_STD][step] = spread_of(best, repeats);
    curves[CURVE_LOW][step] = gsl_stats_quantile_from_sorted_data(best, 1, repeats, 0.25);
    curves[CURVE_HIGH][step] = gsl_stats_quantile_from_sorted_data(best, 1, repeats, 0.75);
}

/* Leaves the job's numbers out of the order of the campaigns. */
static void summarise(const Job *job)
{
    const Protocol *protocol = job->protocol;
    const size_t repeats = protocol->repeats;
    Policy *policy = job->policy;
    double *regrets = allocate(repeats, sizeof *regrets);
    for (size_t i = 0; i < repeats; i++)
        regrets[i] =
            regret_of(job->metrics, gsl_stats_mean(job->best + protocol->start * repeats + i,
                                                   repeats, protocol->budget - protocol->start));
    policy->regret = gsl_stats_mean(regrets, 1, repeats);
    policy->regret_error = spread_of(regrets, repeats) / sqrt((double)repeats);
    free(regrets);
    for (Curve curve = 0; curve < CURVES; curve++)
        policy->curves[curve] = allocate(protocol->budget, sizeof(double));
    for (size_t step = 0; step < protocol->budget; step++)
        summarise_step(job, step);
    qsort(job->needed, repeats, sizeof *job->needed, compare_doubles);
    const double median = job->needed[(repeats - 1) / 2];
    policy->needed = isfinite(median) ? median : (double)NAN;
}

bool backtest_replay(Backtest *backtest, const Runtime *runtime, Error *error)
{
    const Protocol *protocol = &backtest->protocol;
    Job job = {.metrics = &backtest->metrics,
               .protocol = protocol,
               .best = allocate(protocol->budget * protocol->repeats, sizeof(double)),
               .found = allocate(protocol->budget * protocol->repeats, sizeof(double)),
               .needed = allocate(protocol->repeats, sizeof(double))};
    bool ok = true;
    for (size_t i = 0; ok && i < backtest->count; i++) {
        job.policy = &backtest->policies[i];
        ok = run_tasks(runtime, "replaying", protocol->repeats, run_campaign, &job, error);
        if (ok)
            summarise(&job);
    }
    free(job.best);
    free(job.found);
    free(job.needed);
    return ok;
}

void backtest_release(Backtest *backtest)
{
    for (size_t i = 0; i < backtest->count; i++) {
        buffer_release(&backtest->policies[i].name);
        for (Curve curve = 0; curve < CURVES; curve++)
            free(backtest->policies[i].curves[curve]);
    }
    oracle_release(&backtest->metrics.oracle);
    free(backtest->metrics.merits);
    free(backtest->metrics.grades);
}
