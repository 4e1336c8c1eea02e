#include "acquire/support.h"

#include <gsl/gsl_sort_double.h>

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

static size_t find_best_samples(const ModelList *models, size_t best[MOST_SAMPLES_JOINED])
{
    const size_t measured = models->outcome_models[0].data.count;
    size_t count = MIN(measured, MOST_SAMPLES_JOINED);
    double *means = support_incumbent_means(models, NULL);
    gsl_sort_largest_index(best, count, means, 1, measured);
    while (count && isinf(means[best[count - 1]]))
        count--;
    free(means);
    return count;
}

static Joint *join_samples(const ModelList *models, const double *candidates,
                           size_t candidate_count, const Runtime *runtime)
{
    const Model *model = model_list_model(models);
    const size_t width = model->axes.count;
    size_t best[MOST_SAMPLES_JOINED];
    const size_t total = candidate_count + find_best_samples(models, best);
    double *points = allocate(total * width, sizeof *points);
    PointSet *distinct = point_set_new(model->axes, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const double *point = i < candidate_count ? candidates + i * width
                                                  : models->outcome_models[0].data.points +
                                                        best[i - candidate_count] * width;
        if (point_set_add(distinct, point))
            memcpy(points + count++ * width, point, width * sizeof *point);
    }
    point_set_free(distinct);
    Joint *joint = model->type->joint(model, points, count, runtime);
    free(points);
    return joint;
}

/* Likely is at least half as likely as the likeliest, so that some candidate always is. */
Joint *support_joint(const Scorer *scorer)
{
    const ModelList *models = scorer->models;
    const Runtime *runtime = scorer->runtime;
    const size_t count = MIN(scorer->support_count, scorer->acquisition->support);
    if (!(scorer->acquisition->traits & ACQUISITION_LIKELY) ||
        (!models->success && !goals_are_limited(models->goals)))
        return join_samples(models, scorer->support, count, runtime);
    const size_t width = model_list_model(models)->axes.count;
    double *log_chances = allocate(count, sizeof *log_chances);
    double likeliest = -HUGE_VAL;
    for (size_t start = 0; start < count; start += BLOCK) {
        PosteriorList posteriors;
        model_list_predict(models, scorer->support + start * width, MIN(count - start, BLOCK),
                           runtime->scratch, &posteriors);
        for (size_t i = 0; i < posteriors.count; i++) {
            log_chances[start + i] = posteriors.log_chance[i];
            likeliest = fmax(likeliest, posteriors.log_chance[i]);
        }
    }
    double *likely = allocate(count * width, sizeof *likely);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (log_chances[i] >= likeliest - M_LN2)
            memcpy(likely + kept++ * width, scorer->support + i * width, width * sizeof *likely);
    Joint *joint = join_samples(models, likely, kept, runtime);
    free(likely);
    free(log_chances);
    return joint;
}

size_t support_argmax(const Joint *joint, const double *values)
{
    size_t best = 0;
    for (size_t i = 1; i < joint->count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}
