#include "replay/archive.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "space/point_set.h"

/* Returns each sample's setting, or NOT_FOUND for one that cannot be picked. */
static size_t *find_settings(Archive *archive, const Samples *samples)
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
            samples_add(&archive->known, sample, point);
            continue;
        }
        if (point_set_add(seen, point))
            memcpy(archive->points + archive->count++ * samples->axes.count, point,
                   samples->axes.count * sizeof *point);
        setting_of[i] = point_set_find(seen, point);
        archive->settings[setting_of[i]].replicates++;
    }
    point_set_free(seen);
    return setting_of;
}

static void group_replicates(Archive *archive, const Samples *samples)
{
    size_t *setting_of = find_settings(archive, samples);
    size_t *order = allocate(samples->count, sizeof *order);
    size_t total = 0;
    for (Setting *setting = archive->settings; setting < archive->settings + archive->count;
         setting++) {
        total += setting->replicates;
        setting->first = total;
    }
    for (size_t i = 0; i < samples->count; i++)
        if (setting_of[i] != NOT_FOUND)
            order[--archive->settings[setting_of[i]].first] = i;
    for (size_t i = 0; i < total; i++)
        samples_add(&archive->rows, &samples->items[order[i]], samples_point(samples, order[i]));
    free(order);
    free(setting_of);
}

static double merit_of(const Archive *archive, const Setting *setting)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = setting->first; i < setting->first + setting->replicates; i++) {
        const Value result = archive->rows.items[i].results[0];
        sum += isnan(result) ? 0 : result;
        count += isnan(result) ? 0 : 1;
    }
    return count ? archive->sign * sum / (double)count : -HUGE_VAL;
}

static double top_share(const double *sorted, size_t count, size_t settings, double share)
{
    return sorted[count - MIN((size_t)ceil(share * (double)settings - 1e-9), count)];
}

static bool set_levels(Archive *archive, Error *error)
{
    double *merits = allocate(archive->count, sizeof *merits);
    size_t count = 0;
    for (size_t i = 0; i < archive->count; i++)
        if (isfinite(archive->settings[i].merit))
            merits[count++] = archive->settings[i].merit;
    qsort(merits, count, sizeof *merits, compare_doubles);
    if (count) {
        archive->worst = merits[0];
        archive->best = merits[count - 1];
        archive->median = gsl_stats_median_from_sorted_data(merits, 1, count);
        archive->top_five = top_share(merits, count, archive->count, 0.05);
        archive->top_one = top_share(merits, count, archive->count, 0.01);
    }
    for (size_t i = 0; i < count; i++)
        archive->top_five_count += merits[i] >= archive->top_five;
    free(merits);
    return archive->best > archive->worst ||
           FAIL(error, STATUS_DATA, "a backtest needs measured rows whose results differ");
}

bool archive_build(Archive *archive, const Samples *samples, const Goals *goals, Error *error)
{
    *archive = (Archive){.rows = {.axes = samples->axes},
                         .known = {.axes = samples->axes},
                         .settings = allocate(samples->count, sizeof(Setting)),
                         .points = allocate(samples->count * samples->axes.count, sizeof(double)),
                         .sign = goals->items[0].aim == AIM_MINIMIZE ? -1 : 1};
    group_replicates(archive, samples);
    for (size_t i = 0; i < archive->count; i++)
        archive->settings[i].merit = merit_of(archive, &archive->settings[i]);
    return set_levels(archive, error);
}

void archive_release(Archive *archive)
{
    samples_release(&archive->rows);
    samples_release(&archive->known);
    free(archive->settings);
    free(archive->points);
}

const Sample *archive_measure(const Archive *archive, size_t setting, uint64_t seed)
{
    const Setting *chosen = &archive->settings[setting];
    return &archive->rows.items[chosen->first + hash_add(seed, setting) % chosen->replicates];
}
