#include "backtest/backtest.h"

#include "data/point_set.h"

static Value truth_of(const Oracle *oracle, const Replicates *setting, size_t outcome, bool label)
{
    Value truth = value_empty();
    double count = 0;
    for (size_t i = 0, row = setting->last; i < setting->count; i++, row = oracle->previous[row]) {
        const Value result = oracle->rows->items[row].results[outcome];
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
    Oracle oracle = {.rows = samples,
                     .previous = allocate(samples->count, sizeof(size_t)),
                     .settings = allocate(samples->count, sizeof(Replicates)),
                     .points = allocate(samples->count * samples->axes.count, sizeof(double))};
    PointSet *seen = point_set_new(samples->axes, samples->count);
    for (size_t i = 0; i < samples->count; i++) {
        const double *point = samples_point(samples, i);
        if (samples->items[i].state == SAMPLE_RUNNING || samples->items[i].excluded)
            continue;
        if (point_set_add(seen, point))
            memcpy(oracle.points + oracle.count++ * samples->axes.count, point,
                   samples->axes.count * sizeof *point);
        Replicates *setting = &oracle.settings[point_set_find(seen, point)];
        oracle.previous[i] = setting->last;
        setting->last = i;
        setting->count++;
    }
    point_set_free(seen);
    for (Replicates *setting = oracle.settings; setting < oracle.settings + oracle.count; setting++)
        for (size_t outcome = 0; outcome < outcomes; outcome++)
            setting->truth[outcome] = truth_of(&oracle, setting, outcome, labelled && outcome == 0);
    return oracle;
}

void oracle_release(Oracle *oracle)
{
    free(oracle->previous);
    free(oracle->settings);
    free(oracle->points);
}

void oracle_measure(const Oracle *oracle, size_t setting, uint64_t seed, Samples *samples)
{
    const Replicates *chosen = &oracle->settings[setting];
    size_t row = chosen->last;
    for (size_t back = hash_add(seed, setting) % chosen->count; back > 0; back--)
        row = oracle->previous[row];
    samples_add(samples, &oracle->rows->items[row], oracle->points + setting * samples->axes.count);
}

Samples oracle_start(const Oracle *oracle)
{
    const Samples *rows = oracle->rows;
    Samples samples = {.axes = rows->axes};
    for (size_t i = 0; i < rows->count; i++)
        if (rows->items[i].excluded && rows->items[i].state != SAMPLE_RUNNING)
            samples_add(&samples, &rows->items[i], samples_point(rows, i));
    return samples;
}
