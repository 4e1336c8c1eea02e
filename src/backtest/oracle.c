#include "backtest/oracle.h"

#include <stdlib.h>

#include "data/point_set.h"

/* Returns each sample's setting, or NOT_FOUND for one that cannot be picked. */
static size_t *find_settings(Oracle *oracle, const Samples *samples)
{
    size_t *setting_of = allocate(samples->count, sizeof *setting_of);
    PointSet *seen = point_set_new(samples->axes, samples->count);
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        const double *point = samples_point(samples, i);
        setting_of[i] = NOT_FOUND;
        if (sample->state == SAMPLE_RUNNING)
            continue;
        if (sample->excluded) {
            samples_add(&oracle->known, sample, point);
            continue;
        }
        if (point_set_add(seen, point))
            memcpy(oracle->points + oracle->count++ * samples->axes.count, point,
                   samples->axes.count * sizeof *point);
        setting_of[i] = point_set_find(seen, point);
        oracle->settings[setting_of[i]].count++;
    }
    point_set_free(seen);
    return setting_of;
}

static void group_replicates(Oracle *oracle, const Samples *samples)
{
    size_t *setting_of = find_settings(oracle, samples);
    size_t *order = allocate(samples->count, sizeof *order);
    size_t total = 0;
    for (Replicates *setting = oracle->settings; setting < oracle->settings + oracle->count;
         setting++) {
        total += setting->count;
        setting->first = total;
    }
    for (size_t i = 0; i < samples->count; i++)
        if (setting_of[i] != NOT_FOUND)
            order[--oracle->settings[setting_of[i]].first] = i;
    for (size_t i = 0; i < total; i++)
        samples_add(&oracle->rows, &samples->items[order[i]], samples_point(samples, order[i]));
    free(order);
    free(setting_of);
}

static Value truth_of(const Oracle *oracle, const Replicates *setting, size_t outcome, bool label)
{
    Value truth = value_empty();
    double count = 0;
    for (size_t i = setting->first; i < setting->first + setting->count; i++) {
        const Value result = oracle->rows.items[i].results[outcome];
        if (value_is_blank(result))
            continue;
        truth = count == 0 ? result : truth;
        /* For labels this is Boyer and Moore's majority vote. */
        count += label && !value_equal(result, truth) ? -1 : 1;
        truth = label ? truth : truth + (result - truth) / count;
    }
    return truth;
}

Oracle oracle_new(const Samples *samples, size_t outcomes, bool labelled)
{
    Oracle oracle = {.rows = {.axes = samples->axes},
                     .known = {.axes = samples->axes},
                     .settings = allocate(samples->count, sizeof(Replicates)),
                     .points = allocate(samples->count * samples->axes.count, sizeof(double))};
    group_replicates(&oracle, samples);
    for (Replicates *setting = oracle.settings; setting < oracle.settings + oracle.count; setting++)
        for (size_t outcome = 0; outcome < outcomes; outcome++)
            setting->truth[outcome] = truth_of(&oracle, setting, outcome, labelled && outcome == 0);
    return oracle;
}

void oracle_release(Oracle *oracle)
{
    samples_release(&oracle->rows);
    samples_release(&oracle->known);
    free(oracle->settings);
    free(oracle->points);
}

void oracle_measure(const Oracle *oracle, size_t setting, uint64_t seed, Samples *samples)
{
    const Replicates *chosen = &oracle->settings[setting];
    samples_add(samples,
                &oracle->rows.items[chosen->first + hash_add(seed, setting) % chosen->count],
                oracle->points + setting * samples->axes.count);
}

Samples oracle_start(const Oracle *oracle)
{
    Samples samples = {.axes = oracle->known.axes};
    for (size_t i = 0; i < oracle->known.count; i++)
        samples_add(&samples, &oracle->known.items[i], samples_point(&oracle->known, i));
    return samples;
}
