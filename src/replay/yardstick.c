#include "replay/yardstick.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "acquire/belief.h"

/* The finite ones among every `stride`th number, sorted. */
static double *sorted_finite(const double *numbers, size_t stride, size_t count, size_t *finite)
{
    double *sorted = allocate(count, sizeof *sorted);
    *finite = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(numbers[i * stride]))
            sorted[(*finite)++] = numbers[i * stride];
    qsort(sorted, *finite, sizeof *sorted, compare_doubles);
    return sorted;
}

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

static double hypervolume_of(const double *merits, size_t count, size_t width)
{
    const double origin[MOST_OBJECTIVES] = {0};
    Region region = region_new(merits, count, width, origin);
    const double hypervolume = region.hypervolume;
    region_release(&region);
    return hypervolume;
}

/* Below the median and below all of the front, so that every part of the front counts. */
static double usual_reference(const Yardstick *yardstick, size_t objective, double median,
                              double spread)
{
    double nadir = HUGE_VAL;
    for (size_t i = 0; i < yardstick->archive->count; i++)
        if (yardstick->grades[i] == 0)
            nadir = fmin(nadir, yardstick->merits[i * yardstick->goals->objectives + objective]);
    return fmin(median, nadir - 0.1 * spread);
}

/* To standard deviations, from the reference for a front, and from the mean for a compromise. */
static void rescale(Yardstick *yardstick)
{
    const Goals *goals = yardstick->goals;
    for (size_t j = 0; j < goals->objectives; j++) {
        size_t count = 0;
        double *column = yardstick->merits + j;
        double *sorted =
            sorted_finite(column, goals->objectives, yardstick->archive->count, &count);
        if (count) {
            const double given = goal_reference_merit(&goals->items[j]);
            const double spread = count > 1 ? spread_of(sorted, count) : 0;
            const double origin =
                goals->seeking != SEEK_FRONT ? gsl_stats_mean(sorted, 1, count)
                : isnan(given) ? usual_reference(yardstick, j, typical_of(sorted, count), spread)
                               : given;
            for (size_t i = 0; i < yardstick->archive->count; i++)
                column[i * goals->objectives] =
                    (column[i * goals->objectives] - origin) / (spread > 0 ? spread : 1);
        }
        free(sorted);
    }
}

/* The merits of those picks that are feasible. With no picks, of all the settings. */
static double *feasible_merits(const Yardstick *yardstick, const size_t *picks, size_t count,
                               size_t *feasible)
{
    const size_t width = yardstick->goals->objectives;
    double *merits = allocate(count * width, sizeof *merits);
    *feasible = 0;
    for (size_t i = 0; i < count; i++) {
        const double *own = yardstick->merits + (picks ? picks[i] : i) * width;
        if (!isnan(own[0]))
            memcpy(merits + (*feasible)++ * width, own, width * sizeof *own);
    }
    return merits;
}

static void grade_front(Yardstick *yardstick)
{
    const size_t width = yardstick->goals->objectives;
    size_t count = 0;
    double *merits = feasible_merits(yardstick, NULL, yardstick->archive->count, &count);
    size_t *ranks = allocate(count, sizeof *ranks);
    pareto_ranks(merits, count, width, yardstick->archive->count / 20 + 1, ranks);
    for (size_t i = 0, next = 0; i < yardstick->archive->count; i++)
        if (!isnan(yardstick->merits[i * width]))
            yardstick->grades[i] = -(double)ranks[next++];
    free(ranks);
    free(merits);
    rescale(yardstick);
    merits = feasible_merits(yardstick, NULL, yardstick->archive->count, &count);
    yardstick->hypervolume = hypervolume_of(merits, count, width);
    free(merits);
}

static void grade(Yardstick *yardstick)
{
    const Goals *goals = yardstick->goals;
    const size_t width = goals->objectives;
    for (size_t i = 0; i < yardstick->archive->count; i++) {
        double *merits = yardstick->merits + i * width;
        const bool sound = goals_judge(goals, yardstick->archive->settings[i].truth, merits);
        for (size_t j = 0; !sound && j < width; j++)
            merits[j] = NAN;
        yardstick->grades[i] = sound ? merits[0] : -HUGE_VAL;
    }
    if (goals->seeking == SEEK_FRONT)
        grade_front(yardstick);
    if (goals->seeking != SEEK_COMPROMISE)
        return;
    rescale(yardstick);
    for (size_t i = 0; i < yardstick->archive->count; i++) {
        double sum = 0;
        for (size_t j = 0; j < width; j++)
            sum += goals->items[j].weight * yardstick->merits[i * width + j];
        yardstick->grades[i] = isnan(sum) ? -HUGE_VAL : sum;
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

static bool has_boundary(const Archive *archive, const Goal *goal)
{
    Value first = value_empty();
    for (size_t i = 0; i < archive->count; i++) {
        const Value class = class_of(goal, archive->settings[i].truth[0]);
        if (value_is_blank(first))
            first = class;
        else if (!value_is_blank(class) && !value_equal(class, first))
            return true;
    }
    return false;
}

bool yardstick_make(Yardstick *yardstick, const Archive *archive, const Goals *goals, Error *error)
{
    const bool upward = goals->objectives > 1 ||
                        (goals->items[0].aim != AIM_MINIMIZE && goals->items[0].aim != AIM_MATCH);
    *yardstick = (Yardstick){.archive = archive,
                             .goals = goals,
                             .merits = allocate(archive->count * goals->objectives, sizeof(double)),
                             .grades = allocate(archive->count, sizeof(double)),
                             .top_five = HUGE_VAL,
                             .top_one = HUGE_VAL,
                             .best = 1,
                             .sign = upward ? 1 : -1};
    if (goals->seeking == SEEK_BOUNDARY)
        return has_boundary(archive, &goals->items[0]) ||
               FAIL(error, STATUS_DATA, "a backtest needs rows on both sides of the boundary");
    grade(yardstick);
    size_t count = 0;
    double *sorted = sorted_finite(yardstick->grades, 1, archive->count, &count);
    if (count) {
        yardstick->top_five = top_share(sorted, count, archive->count, 0.05);
        yardstick->top_one = top_share(sorted, count, archive->count, 0.01);
    }
    for (size_t i = 0; i < count; i++)
        yardstick->top_five_count += sorted[i] >= yardstick->top_five;
    if (count && goals->seeking != SEEK_FRONT) {
        yardstick->worst = sorted[0];
        yardstick->typical = typical_of(sorted, count);
        yardstick->best = sorted[count - 1];
    }
    free(sorted);
    if (count == 0 || !(yardstick->best > yardstick->worst))
        return FAIL(error, STATUS_DATA,
                    "a backtest needs measured rows that meet the limits and whose results differ");
    return goals->seeking != SEEK_FRONT || yardstick->hypervolume > 0 ||
           FAIL(error, STATUS_DATA,
                "no row beats the reference in every goal; give a lower bar with --reference");
}

void yardstick_release(Yardstick *yardstick)
{
    free(yardstick->merits);
    free(yardstick->grades);
}

/* With no belief, every setting is given the one class that is known. */
static double accuracy_of(const Yardstick *yardstick, const Belief *belief, Value known,
                          Scratch *scratch)
{
    const Archive *archive = yardstick->archive;
    const Goal *goal = &yardstick->goals->items[0];
    double right = 0;
    double judged = 0;
    for (size_t start = 0; start < archive->count; start += BLOCK) {
        Outlook outlook;
        const size_t count = MIN(archive->count - start, BLOCK);
        if (belief)
            belief_predict(belief, archive->points + start * archive->rows.axes.count, count,
                           scratch, &outlook);
        for (size_t i = 0; i < count; i++) {
            const Value truth = class_of(goal, archive->settings[start + i].truth[0]);
            const size_t class = belief ? verdicts_likeliest(&outlook.verdicts, i, NOT_FOUND) : 0;
            const Value guess = !belief                   ? known
                                : goal->aim == AIM_LABELS ? belief->labeller.labels[class]
                                                          : (double)class;
            judged += !value_is_blank(truth);
            right += !value_is_blank(truth) && value_equal(truth, guess);
        }
    }
    return right / fmax(judged, 1);
}

static bool measure_map(const Yardstick *yardstick, const size_t *picks, size_t count,
                        const ModelSettings *model, uint64_t seed, const Worker *worker,
                        double *progress)
{
    const Runtime alone = runtime_within(worker);
    Samples samples = archive_start(yardstick->archive);
    Value known = value_empty();
    bool ok = true;
    for (size_t step = 0; ok && step < count; step++) {
        archive_measure(yardstick->archive, picks[step], seed, &samples);
        if (value_is_blank(known))
            known =
                class_of(&yardstick->goals->items[0], samples.items[samples.count - 1].results[0]);
        samples_sort(&samples);
        Belief *belief = NULL;
        if (belief_is_possible(&samples, yardstick->goals)) {
            belief =
                belief_new(&samples, yardstick->goals, model, (Best){0}, &alone, worker->error);
            ok = belief != NULL;
        }
        progress[step] = accuracy_of(yardstick, belief, known, worker->scratch);
        belief_free(belief);
    }
    samples_release(&samples);
    return ok;
}

bool yardstick_measure(const Yardstick *yardstick, const size_t *picks, size_t count,
                       const ModelSettings *model, uint64_t seed, const Worker *worker,
                       double *progress)
{
    if (yardstick->goals->seeking == SEEK_BOUNDARY)
        return measure_map(yardstick, picks, count, model, seed, worker, progress);
    for (size_t step = 0; step < count; step++) {
        if (yardstick->goals->seeking != SEEK_FRONT) {
            progress[step] =
                fmax(step ? progress[step - 1] : yardstick->worst, yardstick->grades[picks[step]]);
            continue;
        }
        size_t feasible = 0;
        double *merits = feasible_merits(yardstick, picks, step + 1, &feasible);
        progress[step] =
            hypervolume_of(merits, feasible, yardstick->goals->objectives) / yardstick->hypervolume;
        free(merits);
    }
    return true;
}
