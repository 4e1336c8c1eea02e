/* How much each feature moves a model's mean: the mean squared change when a sample takes that one
 * feature from another sample, which is Jansen's (1999) estimate of the total effect. */
#include "diagnose/assessment.h"

enum { MOST_BLOCKS = 16, ENOUGH_WORK = 200000000 };

typedef struct {
    const Model *model;
    const Schema *schema;
    const double **points; /* of the samples that are not running */
    size_t count, blocks;
    double *effects;
    double base[MOST_BLOCKS][BLOCK]; /* the mean at each trial's own sample */
} Job;

/* With `feature` NULL, the samples as they are. */
static void find_means(const Job *job, size_t block, const Column *feature, Scratch *scratch,
                       double *mean)
{
    const size_t width = job->schema->axes.count;
    const size_t depth = scratch->depth;
    double *points = scratch_take(scratch, BLOCK * width, sizeof *points);
    for (size_t i = 0; i < BLOCK; i++) {
        const size_t trial = block * BLOCK + i;
        double *point =
            memcpy(points + i * width, job->points[trial % job->count], width * sizeof *point);
        if (feature)
            memcpy(point + feature->axis,
                   job->points[hash_add(0, trial) % job->count] + feature->axis,
                   (1 + feature->descriptors.width) * sizeof *point);
    }
    model_means(job->model, points, BLOCK, scratch, mean);
    scratch->depth = depth;
}

static bool measure_feature(void *context, size_t index, const Worker *worker)
{
    const Job *job = context;
    for (size_t block = 0; block < job->blocks; block++) {
        double mean[BLOCK];
        find_means(job, block, &job->schema->columns[index], worker->scratch, mean);
        for (size_t i = 0; i < BLOCK; i++)
            job->effects[index] += pow(mean[i] - job->base[block][i], 2);
    }
    return true;
}

double *importance_of(const Model *model, const Schema *schema, const Samples *samples,
                      const Runtime *runtime)
{
    Job job = {model, schema, allocate(samples->count, sizeof *job.points),
               .effects = allocate(schema->feature_count, sizeof(double))};
    for (size_t i = 0; i < samples->count; i++)
        if (samples->items[i].state != SAMPLE_RUNNING)
            job.points[job.count++] = samples_point(samples, i);
    const size_t work = BLOCK * job.count * schema->feature_count * schema->axes.count;
    job.blocks = work ? MIN(ENOUGH_WORK / work + 1, MOST_BLOCKS) : 0;
    for (size_t block = 0; block < job.blocks; block++)
        find_means(&job, block, NULL, runtime->scratch, job.base[block]);
    run_tasks(runtime, "explaining", schema->feature_count, measure_feature, &job, NULL);
    double total = 0;
    for (size_t i = 0; i < schema->feature_count; i++)
        total += job.effects[i];
    for (size_t i = 0; i < schema->feature_count; i++)
        job.effects[i] = total > 1e-12 ? job.effects[i] / total : 0;
    free((void *)job.points);
    return job.effects;
}

size_t *importance_order(const double *shares, size_t count)
{
    size_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && shares[order[place - 1]] < shares[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    return order;
}
