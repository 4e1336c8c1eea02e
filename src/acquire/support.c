#include "acquire/support.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "data/point_set.h"

enum { MOST_SAMPLES_JOINED = 32 };

double *support_incumbent_means(const ModelList *models, double *std)
{
    const OutcomeModel *outcome_model = &models->outcome_models[0];
    const IncumbentRow *row = models->incumbent.rows;
    size_t left = models->incumbent.measured;
    double *means = allocate(outcome_model->data.count, sizeof *means);
    outcome_model->model->type->at_samples(outcome_model->model, means, std);
    for (size_t i = 0; i < outcome_model->data.count; i++) {
        for (; left && row->sample < outcome_model->samples[i]; left--)
            row++;
        if (!left || row->sample != outcome_model->samples[i] || !row->feasible)
            means[i] = -HUGE_VAL;
    }
    return means;
}

static size_t copy_best_samples(const ModelList *models, double *points)
{
    const Dataset *data = &models->outcome_models[0].data;
    const size_t width = data->axes.count;
    const size_t most = MIN(data->count, MOST_SAMPLES_JOINED);
    double *means = support_incumbent_means(models, NULL);
    size_t best[MOST_SAMPLES_JOINED];
    gsl_sort_largest_index(best, most, means, 1, data->count);
    size_t count = 0;
    for (; count < most && !isinf(means[best[count]]); count++)
        memcpy(points + count * width, data->points + best[count] * width, width * sizeof *points);
    free(means);
    return count;
}

/* Leaves out the candidates that are not at least half as likely as the likeliest. */
static size_t keep_likely(const ModelList *models, double *points, size_t count, Scratch *scratch)
{
    const size_t width = model_list_model(models)->axes.count;
    double *log_chances = allocate(count, sizeof *log_chances);
    for (size_t start = 0; start < count; start += BLOCK) {
        PosteriorList posteriors;
        model_list_predict(models, points + start * width, MIN(count - start, BLOCK), scratch,
                           &posteriors);
        memcpy(log_chances + start, posteriors.log_chance, posteriors.count * sizeof *log_chances);
    }
    const double likeliest = count ? gsl_stats_max(log_chances, 1, count) : 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (log_chances[i] >= likeliest - M_LN2)
            memmove(points + kept++ * width, points + i * width, width * sizeof *points);
    free(log_chances);
    return kept;
}

Joint *support_joint(const Scorer *scorer)
{
    const ModelList *models = scorer->models;
    const Model *model = model_list_model(models);
    const size_t width = model->axes.count;
    size_t offered = MIN(scorer->support_count, scorer->acquisition->support);
    double *points = allocate((offered + MOST_SAMPLES_JOINED) * width, sizeof *points);
    memcpy(points, scorer->support, offered * width * sizeof *points);
    if ((scorer->acquisition->traits & ACQUISITION_LIKELY) &&
        (models->success || goals_are_limited(models->goals)))
        offered = keep_likely(models, points, offered, scorer->runtime->scratch);
    const size_t total = offered + copy_best_samples(models, points + offered * width);
    PointSet *distinct = point_set_new(model->axes, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        count += point_set_add(
            distinct, memmove(points + count * width, points + i * width, width * sizeof *points));
    point_set_free(distinct);
    Joint *joint = model->type->joint(model, points, count, scorer->runtime);
    free(points);
    return joint;
}
