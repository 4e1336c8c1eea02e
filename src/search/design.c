/* A space-filling first design, for when there is nothing to model yet. */
#include "search/batch.h"
#include "space/balance.h"

/* How much each point is wanted: little where the finished samples nearby have failed. The samples
 * are the cloud's points from `first` on. */
static double *find_appeal(const Cloud *cloud, size_t first, const Samples *samples)
{
    double *appeal = allocate(2 * cloud->count, sizeof *appeal);
    double *failed = appeal + cloud->count;
    for (size_t i = first; i < cloud->count; i++) {
        const SampleState state = samples->items[i - first].state;
        if (state != SAMPLE_RUNNING)
            cloud_add_likeness(cloud, i, state == SAMPLE_FAILED ? failed : appeal);
    }
    for (size_t i = 0; i < first; i++)
        appeal[i] = pow((appeal[i] + 0.25) / (appeal[i] + failed[i] + 0.25), 4);
    return appeal;
}

void design_arrange(Ranking *ranking, size_t wanted, const Samples *samples)
{
    const size_t width = ranking->axes.count;
    const size_t choice = MIN(ranking->count, DESIGN_CHOICE);
    const size_t count = choice + MIN(samples->count, DESIGN_CHOICE);
    double *points = allocate(count * width, sizeof *points);
    for (size_t i = 0; i < count; i++)
        memcpy(points + i * width,
               i < choice ? ranking_point(ranking, i) : samples_point(samples, i - choice),
               width * sizeof *points);
    const Cloud cloud = cloud_new(points, count, width);
    double *appeal = find_appeal(&cloud, choice, samples);
    size_t picks[DESIGN_CHOICE];
    balance_pick(&cloud, choice, appeal, MIN(wanted, choice), picks);
    Entry *entries = duplicate(ranking->entries, choice, sizeof *entries);
    for (size_t i = 0; i < MIN(wanted, choice); i++)
        ranking->entries[i] = entries[picks[i]];
    ranking->count = MIN(ranking->count, wanted);
    free(entries);
    free(appeal);
    free(cloud.cells);
    free(points);
}
