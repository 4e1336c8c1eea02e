#include "backtest/backtest.h"

#include <gsl/gsl_statistics_double.h>

double spread_of(const double *values, size_t count)
{
    const double mean = gsl_stats_mean(values, 1, count);
    double norm = 0;
    for (size_t i = 0; i < count; i++)
        norm = hypot(norm, values[i] - mean);
    return norm / sqrt((double)count - 1);
}

/* The median, or the worst if half of them tie for best. */
static double typical_of(const double *sorted, size_t count)
{
    const double middle = gsl_stats_median_from_sorted_data(sorted, 1, count);
    return middle < sorted[count - 1] ? middle : sorted[0];
}

/* Below the median and below all of the front, so that every part of the front counts. */
static double usual_reference(const Metrics *metrics, size_t objective, double median,
                              double spread)
{
    double nadir = HUGE_VAL;
    for (size_t i = 0; i < metrics->oracle.count; i++)
        if (metrics->grades[i] == 0)
            nadir = fmin(nadir, metrics->merits[i * metrics->goals->objectives + objective]);
    return fmin(median, nadir - 0.1 * spread);
}

/* To standard deviations, from the reference for a front, and from the mean for a compromise. */
static void rescale(Metrics *metrics)
{
    const Goals *goals = metrics->goals;
    for (size_t j = 0; j < goals->objectives; j++) {
        size_t count = 0;
        double *column = metrics->merits + j;
        double *sorted = sorted_finite(column, goals->objectives, metrics->oracle.count, &count);
        const double given =
            (goals->items[j].aim == AIM_MAXIMIZE ? 1 : -1) * goals->items[j].reference;
        const double spread = count > 1 ? spread_of(sorted, count) : 0;
        double origin = goals->seeking == SEEK_FRONT ? given : gsl_stats_mean(sorted, 1, count);
        if (count && isnan(origin))
            origin = usual_reference(metrics, j, typical_of(sorted, count), spread);
        for (size_t i = 0; i < metrics->oracle.count; i++)
            column[i * goals->objectives] =
                (column[i * goals->objectives] - origin) / (spread > 0 ? spread : 1);
        free(sorted);
    }
}

static double hypervolume_of(const Metrics *metrics, const double *merits, size_t count)
{
    const double origin[MOST_OBJECTIVES] = {0};
    Region region = region_new(merits, count, metrics->goals->objectives, origin);
    const double hypervolume = region.hypervolume;
    region_release(&region);
    return hypervolume;
}

static void grade(Metrics *metrics)
{
    const Goals *goals = metrics->goals;
    const size_t width = goals->objectives;
    const size_t count = metrics->oracle.count;
    size_t feasible = 0;
    for (size_t i = 0; i < count; i++) {
        double *merits = metrics->merits + i * width;
        const bool sound = goals_judge(goals, metrics->oracle.settings[i].truth, merits);
        for (size_t j = 0; !sound && j < width; j++)
            merits[j] = -HUGE_VAL;
        metrics->grades[i] = merits[0];
        feasible += sound;
    }
    if (goals->seeking == SEEK_FRONT && feasible) {
        size_t *ranks = allocate(count, sizeof *ranks);
        pareto_ranks(metrics->merits, count, width, MIN(count / 20 + 1, feasible), ranks);
        for (size_t i = 0; i < count; i++)
            metrics->grades[i] = isinf(metrics->grades[i]) ? -HUGE_VAL : -(double)ranks[i];
        free(ranks);
        rescale(metrics);
        metrics->hypervolume = hypervolume_of(metrics, metrics->merits, count);
    } else if (goals->seeking == SEEK_COMPROMISE && feasible) {
        rescale(metrics);
        for (size_t i = 0; i < count; i++) {
            double sum = 0;
            for (size_t j = 0; j < width; j++)
                sum += goals->items[j].weight * metrics->merits[i * width + j];
            metrics->grades[i] = isnan(sum) ? -HUGE_VAL : sum;
        }
    }
}

static double top_share(const double *sorted, size_t count, size_t settings, double share)
{
    return sorted[count - MIN((size_t)ceil(share * (double)settings - 1e-9), count)];
}

static Value class_of(const Goal *goal, Value result)
{
    return goal->aim == AIM_LABELS || isnan(result) ? result : result > goal->value;
}

static bool has_boundary(const Oracle *oracle, const Goal *goal)
{
    Value first = value_empty();
    for (size_t i = 0; i < oracle->count; i++) {
        const Value class = class_of(goal, oracle->settings[i].truth[0]);
        if (value_is_blank(first))
            first = class;
        else if (!value_is_blank(class) && !value_equal(class, first))
            return true;
    }
    return false;
}

bool metrics_make(Metrics *metrics, const Samples *samples, const Goals *goals, Error *error)
{
    const Aim aim = goals->items[0].aim;
    const Oracle oracle = oracle_new(samples, goals->count, aim == AIM_LABELS);
    const bool upward = goals->objectives > 1 || (aim != AIM_MINIMIZE && aim != AIM_MATCH);
    *metrics = (Metrics){.oracle = oracle,
                         .goals = goals,
                         .merits = allocate(oracle.count * goals->objectives, sizeof(double)),
                         .grades = allocate(oracle.count, sizeof(double)),
                         .top_five = HUGE_VAL,
                         .top_one = HUGE_VAL,
                         .best = 1,
                         .sign = upward ? 1 : -1};
    if (goals->seeking == SEEK_BOUNDARY)
        return has_boundary(&oracle, &goals->items[0]) ||
               FAIL(error, STATUS_DATA, "a backtest needs rows on both sides of the boundary");
    grade(metrics);
    size_t count = 0;
    double *sorted = sorted_finite(metrics->grades, 1, oracle.count, &count);
    if (count) {
        metrics->top_five = top_share(sorted, count, oracle.count, 0.05);
        metrics->top_one = top_share(sorted, count, oracle.count, 0.01);
    }
    for (size_t i = 0; i < count; i++)
        metrics->top_five_count += sorted[i] >= metrics->top_five;
    if (count && goals->seeking != SEEK_FRONT) {
        metrics->worst = sorted[0];
        metrics->typical = typical_of(sorted, count);
        metrics->best = sorted[count - 1];
    }
    free(sorted);
    if (count == 0 || !(metrics->best > metrics->worst))
        return FAIL(error, STATUS_DATA,
                    "a backtest needs measured rows that meet the limits and whose results differ");
    return goals->seeking != SEEK_FRONT || metrics->hypervolume > 0 ||
           FAIL(error, STATUS_DATA,
                "no row beats the reference in every goal; give a lower bar with --reference");
}

/* With no model, every setting is given the one class that is known. */
static double accuracy_of(const Metrics *metrics, const ModelList *models, Value known,
                          Scratch *scratch)
{
    const Oracle *oracle = &metrics->oracle;
    const Goal *goal = &metrics->goals->items[0];
    double right = 0;
    double judged = 0;
    for (size_t start = 0; start < oracle->count; start += BLOCK) {
        PosteriorList posteriors;
        const size_t count = MIN(oracle->count - start, BLOCK);
        if (models)
            model_list_predict(models, oracle->points + start * oracle->rows->axes.count, count,
                               scratch, &posteriors);
        for (size_t i = 0; i < count; i++) {
            const Value truth = class_of(goal, oracle->settings[start + i].truth[0]);
            Value guess = known;
            if (models) {
                const size_t class = verdicts_likeliest(&posteriors.verdicts, i, NOT_FOUND);
                guess = goal->aim == AIM_LABELS ? models->one_vs_rest.labels[class] : (double)class;
            }
            judged += !value_is_blank(truth);
            right += !value_is_blank(truth) && value_equal(truth, guess);
        }
    }
    return right / fmax(judged, 1);
}

static bool measure_map(const Metrics *metrics, const size_t *picks, size_t count,
                        const ModelSettings *model, uint64_t seed, const Worker *worker,
                        double *progress)
{
    const Runtime alone = runtime_within(worker);
    Samples samples = oracle_start(&metrics->oracle);
    Value known = value_empty();
    bool ok = true;
    for (size_t step = 0; ok && step < count; step++) {
        oracle_measure(&metrics->oracle, picks[step], seed, &samples);
        if (value_is_blank(known))
            known =
                class_of(&metrics->goals->items[0], samples.items[samples.count - 1].results[0]);
        samples_sort(&samples);
        ModelList *models = NULL;
        if (model_list_is_possible(&samples, metrics->goals)) {
            models =
                model_list_new(&samples, metrics->goals, model, (Best){0}, &alone, worker->error);
            ok = models != NULL;
        }
        progress[step] = accuracy_of(metrics, models, known, worker->scratch);
        model_list_free(models);
    }
    samples_release(&samples);
    return ok;
}

bool metrics_measure(const Metrics *metrics, const size_t *picks, size_t count,
                     const ModelSettings *model, uint64_t seed, const Worker *worker,
                     double *progress)
{
    if (metrics->goals->seeking == SEEK_BOUNDARY)
        return measure_map(metrics, picks, count, model, seed, worker, progress);
    const size_t width = metrics->goals->objectives;
    double *merits = scratch_take(worker->scratch, count * width, sizeof *merits);
    for (size_t step = 0; step < count; step++) {
        memcpy(merits + step * width, metrics->merits + picks[step] * width,
               width * sizeof *merits);
        if (metrics->goals->seeking == SEEK_FRONT)
            progress[step] = hypervolume_of(metrics, merits, step + 1) / metrics->hypervolume;
        else
            progress[step] =
                fmax(step ? progress[step - 1] : metrics->worst, metrics->grades[picks[step]]);
    }
    return true;
}
