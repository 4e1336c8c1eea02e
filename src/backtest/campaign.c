#include "backtest/campaign.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/random.h"

typedef struct {
    const Metrics *metrics;
    const Policy *policy;
    const Protocol *protocol;
    double *best, *found; /* step by step, for each campaign */
    double *needed;
} Job;

/* Overwrites the picks after the start. Fewer are left if the search runs out. */
static bool follow_suggestions(const Job *job, uint64_t seed, size_t *picks, size_t *count,
                               const Worker *worker)
{
    const Oracle *oracle = job->metrics->oracle;
    const Policy *policy = job->policy;
    const MemoryPool pool = memory_pool(oracle->rows.axes, oracle->points, NULL, oracle->count);
    const Runtime alone = runtime_within(worker);
    Strategy strategy = *policy->strategy;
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

static void record_progress(const Job *job, size_t campaign, const size_t *picks, size_t count,
                            const double *progress)
{
    const Metrics *metrics = job->metrics;
    double found = 0;
    for (size_t step = 0; step < job->protocol->budget; step++) {
        found += step < count && metrics->grades[picks[step]] >= metrics->top_five;
        job->best[step * job->protocol->repeats + campaign] = progress[MIN(step, count - 1)];
        job->found[step * job->protocol->repeats + campaign] =
            found / (double)metrics->top_five_count;
    }
    size_t step = 0;
    while (step < count && metrics->grades[picks[step]] < metrics->top_one)
        step++;
    job->needed[campaign] = step < count ? (double)(step + 1) : HUGE_VAL;
}

static bool run_campaign(void *context, size_t campaign, const Worker *worker)
{
    const Job *job = context;
    const uint64_t seed = hash_add(hash_add(0, job->protocol->seed), campaign);
    /* Random search goes on past the budget, so that the experiments it needs are always known. */
    size_t count = job->metrics->oracle->count;
    size_t *picks = scratch_take(worker->scratch, count, sizeof *picks);
    double *progress = scratch_take(worker->scratch, job->protocol->budget, sizeof *progress);
    gsl_rng *random = random_new(seed);
    random_permutation(random, picks, count);
    gsl_rng_free(random);
    if ((!job->policy->random && !follow_suggestions(job, seed, picks, &count, worker)) ||
        !metrics_measure(job->metrics, picks, MIN(count, job->protocol->budget),
                         &job->policy->strategy->model, seed, worker, progress))
        return false;
    record_progress(job, campaign, picks, count, progress);
    return true;
}

static double regret_of(const Metrics *metrics, double progress)
{
    return fmax(metrics->best - progress, 0) / (metrics->best - metrics->typical);
}

static Step summarise_step(const Job *job, size_t index)
{
    const Metrics *metrics = job->metrics;
    const size_t repeats = job->protocol->repeats;
    double *best = duplicate(job->best + index * repeats, repeats, sizeof *best);
    Step step = {.regret = regret_of(metrics, gsl_stats_mean(best, 1, repeats)),
                 .top_five_found = gsl_stats_mean(job->found + index * repeats, 1, repeats)};
    for (size_t i = 0; i < repeats; i++) {
        step.top_one_reached += job->needed[i] <= (double)(index + 1);
        best[i] *= metrics->sign;
    }
    step.top_one_reached /= metrics->top_five_count ? (double)repeats : (double)NAN;
    qsort(best, repeats, sizeof *best, compare_doubles);
    step.best = gsl_stats_mean(best, 1, repeats);
    step.best_std = spread_of(best, repeats);
    step.best_low = gsl_stats_quantile_from_sorted_data(best, 1, repeats, 0.25);
    step.best_high = gsl_stats_quantile_from_sorted_data(best, 1, repeats, 0.75);
    free(best);
    return step;
}

static void summarise(const Job *job, Performance *performance)
{
    const Protocol *protocol = job->protocol;
    for (size_t step = 0; step < protocol->budget; step++)
        performance->steps[step] = summarise_step(job, step);
    double *regrets = allocate(protocol->repeats, sizeof *regrets);
    for (size_t i = 0; i < protocol->repeats; i++)
        regrets[i] = regret_of(
            job->metrics, gsl_stats_mean(job->best + protocol->start * protocol->repeats + i,
                                         protocol->repeats, protocol->budget - protocol->start));
    performance->regret = gsl_stats_mean(regrets, 1, protocol->repeats);
    performance->regret_error =
        spread_of(regrets, protocol->repeats) / sqrt((double)protocol->repeats);
    free(regrets);
    qsort(job->needed, protocol->repeats, sizeof *job->needed, compare_doubles);
    const double median = job->needed[(protocol->repeats - 1) / 2];
    performance->needed = isfinite(median) ? median : (double)NAN;
}

bool replay(const Metrics *metrics, const Policy *policy, const Protocol *protocol,
            const Runtime *runtime, Performance *performance, Error *error)
{
    Job job = {metrics,
               policy,
               protocol,
               allocate(protocol->budget * protocol->repeats, sizeof(double)),
               allocate(protocol->budget * protocol->repeats, sizeof(double)),
               allocate(protocol->repeats, sizeof(double))};
    performance->steps = allocate(protocol->budget, sizeof(Step));
    const bool ok = run_tasks(runtime, "replaying", protocol->repeats, run_campaign, &job, error);
    if (ok)
        summarise(&job, performance);
    free(job.best);
    free(job.found);
    free(job.needed);
    return ok;
}
