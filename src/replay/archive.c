#include "replay/archive.h"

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
        archive->settings[setting_of[i]].count++;
    }
    point_set_free(seen);
    return setting_of;
}

static void group_replicates(Archive *archive, const Samples *samples)
{
    size_t *setting_of = find_settings(archive, samples);
    size_t *order = allocate(samples->count, sizeof *order);
    size_t total = 0;
    for (Replicates *setting = archive->settings; setting < archive->settings + archive->count;
         setting++) {
        total += setting->count;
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

static Value truth_of(const Archive *archive, const Replicates *setting, size_t outcome, bool label)
{
    Value truth = value_empty();
    double count = 0;
    for (size_t i = setting->first; i < setting->first + setting->count; i++) {
        const Value result = archive->rows.items[i].results[outcome];
        if (value_is_blank(result))
            continue;
        count++;
        truth = label || count == 1 ? result : truth + (result - truth) / count;
    }
    return truth;
}

Archive archive_new(const Samples *samples, size_t outcomes, bool labelled)
{
    Archive archive = {.rows = {.axes = samples->axes},
                       .known = {.axes = samples->axes},
                       .settings = allocate(samples->count, sizeof(Replicates)),
                       .points = allocate(samples->count * samples->axes.count, sizeof(double))};
    group_replicates(&archive, samples);
    for (Replicates *setting = archive.settings; setting < archive.settings + archive.count;
         setting++)
        for (size_t outcome = 0; outcome < outcomes; outcome++)
            setting->truth[outcome] =
                truth_of(&archive, setting, outcome, labelled && outcome == 0);
    return archive;
}

void archive_release(Archive *archive)
{
    samples_release(&archive->rows);
    samples_release(&archive->known);
    free(archive->settings);
    free(archive->points);
}

void archive_measure(const Archive *archive, size_t setting, uint64_t seed, Samples *samples)
{
    const Replicates *chosen = &archive->settings[setting];
    samples_add(samples,
                &archive->rows.items[chosen->first + hash_add(seed, setting) % chosen->count],
                archive->points + setting * samples->axes.count);
}

Samples archive_start(const Archive *archive)
{
    Samples samples = {.axes = archive->known.axes};
    for (size_t i = 0; i < archive->known.count; i++)
        samples_add(&samples, &archive->known.items[i], samples_point(&archive->known, i));
    return samples;
}
