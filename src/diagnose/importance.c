#include "diagnose/importance.h"

#include <stdlib.h>

enum { MOST_BLOCKS = 16, ENOUGH_WORK = 200000000 };

typedef struct {
    const Model *model;
    const Schema *schema;
    const Samples *samples;
    size_t *measured, count; /* indices of samples */
    size_t blocks;
    double *base; /* the mean at each trial's own sample */
    double *effects;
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
        const size_t own = job->measured[trial % job->count];
        const size_t other = job->measured[hash_add(0, trial) % job->count];
        memcpy(points + i * width, samples_point(job->samples, own), width * sizeof *points);
        if (feature)
            memcpy(points + i * width + feature->axis,
                   samples_point(job->samples, other) + feature->axis,
                   (1 + (feature->descriptors ? feature->descriptors->width : 0)) * sizeof *points);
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
            job->effects[index] += pow(mean[i] - job->base[block * BLOCK + i], 2);
    }
    return true;
}

double *importance_of(const Model *model, const Schema *schema, const Samples *samples,
                      const Runtime *runtime)
{
    double base[MOST_BLOCKS * BLOCK];
    Job job = {.model = model,
               .schema = schema,
               .samples = samples,
               .measured = allocate(samples->count, sizeof(size_t)),
               .base = base,
               .effects = allocate(schema->feature_count, sizeof(double))};
    for (size_t i = 0; i < samples->count; i++)
        if (samples->items[i].state != SAMPLE_RUNNING)
            job.measured[job.count++] = i;
    const size_t work = BLOCK * job.count * schema->feature_count * schema->axes.count;
    job.blocks = work ? MIN(ENOUGH_WORK / work + 1, MOST_BLOCKS) : 0;
    for (size_t block = 0; block < job.blocks; block++)
        find_means(&job, block, NULL, runtime->scratch, base + block * BLOCK);
    run_tasks(runtime, "explaining", schema->feature_count, measure_feature, &job, NULL);
    double total = 0;
    for (size_t i = 0; i < schema->feature_count; i++)
        total += job.effects[i];
    for (size_t i = 0; i < schema->feature_count; i++)
        job.effects[i] = total > 1e-12 ? job.effects[i] / total : 0;
    free(job.measured);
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
