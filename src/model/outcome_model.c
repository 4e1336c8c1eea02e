#include "model/outcome_model.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "model/gp/gp.h"

enum { MOST_VALIDATED = 2000 };

/* The log of odds of 20 to 1. */
static const double clear_evidence = 3;

/* Moves values that lie beyond a huge gap up to just below the rest, and returns how many. The
 * fewer they are, the smaller the gap that marks them as penalties and not results. They stay
 * well below `level`, which may be NaN. */
static size_t winsorise_low_values(double *values, size_t count, double level)
{
    double *sorted = sorted_copy(values, count);
    size_t winsorised = 0;
    for (size_t below = 1; below + 2 <= count; below++) {
        const double range = sorted[count - 1] - sorted[below];
        const double gaps = 8 * below <= count ? 8 : 3 * below <= count ? 100 : 1e4;
        /* Results that differ only by rounding have no range to speak of. */
        if (range > 1e-9 * fabs(sorted[below]) && sorted[below] - sorted[below - 1] > gaps * range)
            winsorised = below;
    }
    const double lowest = sorted[winsorised];
    const double highest = sorted[count - 1];
    const double floor =
        fmin(lowest - 0.1 * (highest - lowest), level < lowest ? 2 * level - highest : HUGE_VAL);
    winsorised = 0;
    for (size_t i = 0; i < count; i++) {
        winsorised += values[i] < floor;
        values[i] = fmax(values[i], floor);
    }
    free(sorted);
    return winsorised;
}

static void negate(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = -values[i];
}

static void standardise(OutcomeModel *outcome_model, double *values, Direction direction,
                        Levels levels, double noise)
{
    const size_t count = outcome_model->data.count;
    if (direction != LARGER_IS_BETTER) {
        negate(values, count);
        outcome_model->winsorised += winsorise_low_values(values, count, -levels.highest);
        negate(values, count);
    }
    if (direction != SMALLER_IS_BETTER)
        outcome_model->winsorised += winsorise_low_values(values, count, levels.lowest);
    /* Dividing by the largest first keeps squares of very large or small results in range. */
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    const double unit = largest > 0 ? largest : 1;
    for (size_t i = 0; i < count; i++)
        values[i] /= unit;
    const double mean = gsl_stats_mean(values, 1, count);
    const double measured = gsl_stats_sd_with_fixed_mean(values, 1, count, mean);
    const double spread = fmax(measured > 1e-14 ? measured : 0.1, noise / unit);
    const double scale = direction == SMALLER_IS_BETTER ? -spread : spread;
    for (size_t i = 0; i < count; i++)
        values[i] = measured > 1e-14 ? (values[i] - mean) / scale : 0;
    outcome_model->center = mean * unit;
    outcome_model->scale = scale * unit;
}

/* Makes `warped` a response of the same results, warped and then made standard again. Returns the
 * log of the Jacobian of that change. */
static double copy_warped(const OutcomeModel *plain, Warp warp, OutcomeModel *warped)
{
    const size_t count = plain->data.count;
    const size_t width = plain->data.axes.count;
    *warped = *plain;
    warped->model = NULL;
    warped->samples = duplicate(plain->samples, count, sizeof(size_t));
    double *values = warped->storage =
        duplicate(plain->storage, count * (width + 2), sizeof(double));
    double *noise = values + count;
    warped->data =
        (Dataset){plain->data.axes, count, noise + count, values, plain->data.noise ? noise : NULL};
    double log_jacobian = 0;
    for (size_t i = 0; i < count; i++) {
        const double slope = warp_slope(&warp, values[i]);
        log_jacobian += log(slope);
        noise[i] *= slope * slope;
        values[i] = warp_apply(&warp, values[i]);
    }
    const double mean = gsl_stats_mean(values, 1, count);
    const double spread = gsl_stats_sd_with_fixed_mean(values, 1, count, mean);
    for (size_t i = 0; i < count; i++) {
        values[i] = (values[i] - mean) / spread;
        noise[i] = fmin(noise[i] / (spread * spread), 1e12);
    }
    warped->center += plain->scale * mean;
    warped->scale *= spread;
    warped->warp = (Warp){(warp.top - mean) / spread, warp.width / spread, warp.depth / spread};
    return log_jacobian - (double)count * log(spread);
}

static bool fit_model(OutcomeModel *outcome_model, const Runtime *runtime, Error *error)
{
    outcome_model->model = outcome_model->settings.type->fit(
        &outcome_model->data, &outcome_model->settings, runtime, error);
    return outcome_model->model != NULL;
}

/* A smooth bowl has a long tail too, and warping would give it a spike. So a model that has a
 * likelihood keeps whichever form explains the results better (Snelson, Rasmussen and Ghahramani
 * 2004). */
static bool fit_best_form(OutcomeModel *outcome_model, const Runtime *runtime, Error *error)
{
    const Warp warp = outcome_model->settings.may_warp
                          ? warp_for(outcome_model->data.values, outcome_model->data.count)
                          : (Warp){0};
    if (warp.width == 0)
        return fit_model(outcome_model, runtime, error);
    OutcomeModel other;
    const double log_jacobian = copy_warped(outcome_model, warp, &other);
    const bool judged = outcome_model->settings.type->traits & MODEL_GAUSSIAN;
    const bool ok =
        fit_model(&other, runtime, error) && (!judged || fit_model(outcome_model, runtime, error));
    if (ok && (!judged || gp_log_evidence(as_gp(other.model)) + log_jacobian >
                              gp_log_evidence(as_gp(outcome_model->model)) + clear_evidence)) {
        const OutcomeModel plain = *outcome_model;
        *outcome_model = other;
        other = plain;
    }
    outcome_model_release(&other);
    return ok;
}

static bool check_count(size_t count, const ModelType *type, Error *error)
{
    return count <= type->most_samples ||
           FAIL(error, STATUS_DATA,
                "%zu samples are more than the limit of %zu for --model %s; use --model tpe", count,
                type->most_samples, type->name);
}

bool outcome_model_fit(OutcomeModel *outcome_model, const Samples *samples, size_t outcome,
                       Direction direction, const ModelSettings *settings, const Runtime *runtime,
                       Error *error)
{
    return outcome_model_fit_around(outcome_model, samples, outcome, direction, (Levels){NAN, NAN},
                                    settings, runtime, error);
}

bool outcome_model_fit_around(OutcomeModel *outcome_model, const Samples *samples, size_t outcome,
                              Direction direction, Levels levels, const ModelSettings *settings,
                              const Runtime *runtime, Error *error)
{
    const size_t width = samples->axes.count;
    const size_t count = samples_count_results(samples, outcome);
    *outcome_model = (OutcomeModel){.settings = *settings,
                                    .samples = allocate(count, sizeof(size_t)),
                                    .storage = allocate(count * (width + 2), sizeof(double))};
    double *values = outcome_model->storage;
    double *noise = values + count;
    double *points = noise + count;
    double least_noise = NAN;
    for (size_t i = 0, row = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        if (value_is_blank(sample->results[outcome]))
            continue;
        memcpy(points + row * width, samples_point(samples, i), width * sizeof *points);
        values[row] = sample->results[outcome];
        noise[row] = outcome == 0 ? sample->noise : (double)NAN;
        least_noise = fmin(least_noise, noise[row]);
        outcome_model->samples[row++] = i;
    }
    outcome_model->data =
        (Dataset){samples->axes, count, points, values, isnan(least_noise) ? NULL : noise};
    standardise(outcome_model, values, direction, levels, least_noise);
    for (size_t i = 0; i < count; i++)
        noise[i] = outcome_model_noise(outcome_model, noise[i]);
    return check_count(samples->count, settings->type, error) &&
           fit_best_form(outcome_model, runtime, error);
}

void outcome_model_release(OutcomeModel *outcome_model)
{
    model_free(outcome_model->model);
    free(outcome_model->samples);
    free(outcome_model->storage);
    *outcome_model = (OutcomeModel){0};
}

double outcome_model_r_squared(const OutcomeModel *outcome_model, const Runtime *runtime)
{
    const size_t count = MIN(outcome_model->data.count, MOST_VALIDATED);
    double *mean = allocate(2 * count, sizeof *mean);
    outcome_model->model->type->leave_one_out(outcome_model->model, count, runtime, mean,
                                              mean + count);
    double residual = 0;
    for (size_t i = 0; i < count; i++)
        residual += pow(outcome_model->data.values[i] - mean[i], 2);
    free(mean);
    const double total = gsl_stats_tss(outcome_model->data.values, 1, count);
    return total > 0 ? 1 - residual / total : (double)NAN;
}

Model *classifier_fit(const Samples *samples, const signed char *labels,
                      const ModelSettings *settings, const Runtime *runtime, Error *error)
{
    const size_t width = samples->axes.count;
    double *values = allocate(samples->count * (width + 1), sizeof *values);
    double *points = values + samples->count;
    Dataset data = {samples->axes, 0, points, values, NULL};
    for (size_t i = 0; i < samples->count; i++) {
        if (!labels[i])
            continue;
        memcpy(points + data.count * width, samples_point(samples, i), width * sizeof *points);
        values[data.count++] = labels[i];
    }
    Model *model = settings->type->fit_classifier(&data, settings, runtime, error);
    free(values);
    return model;
}
