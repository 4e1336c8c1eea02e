#include "model/response.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "model/gp.h"

enum { MOST_VALIDATED = 2000 };

/* The log of odds of 20 to 1. */
static const double clear_evidence = 3;

/* Moves values that lie beyond a huge gap up to just below the rest, and returns how many. The
 * fewer they are, the smaller the gap that marks them as penalties and not results. They stay
 * well below `level`, which may be NaN. */
static size_t tame_low_values(double *values, size_t count, double level)
{
    double *sorted = sorted_copy(values, count);
    size_t tamed = 0;
    for (size_t below = 1; below + 2 <= count; below++) {
        const double range = sorted[count - 1] - sorted[below];
        const double gaps = 8 * below <= count ? 8 : 3 * below <= count ? 100 : 1e4;
        /* Results that differ only by rounding have no range to speak of. */
        if (range > 1e-9 * fabs(sorted[below]) && sorted[below] - sorted[below - 1] > gaps * range)
            tamed = below;
    }
    const double lowest = sorted[tamed];
    const double highest = sorted[count - 1];
    const double floor =
        fmin(lowest - 0.1 * (highest - lowest), level < lowest ? 2 * level - highest : HUGE_VAL);
    tamed = 0;
    for (size_t i = 0; i < count; i++) {
        tamed += values[i] < floor;
        values[i] = fmax(values[i], floor);
    }
    free(sorted);
    return tamed;
}

static void negate(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = -values[i];
}

static void standardise(Response *response, double *values, Direction direction, Levels levels,
                        double noise)
{
    const size_t count = response->data.count;
    if (direction != LARGER_IS_BETTER) {
        negate(values, count);
        response->tamed += tame_low_values(values, count, -levels.highest);
        negate(values, count);
    }
    if (direction != SMALLER_IS_BETTER)
        response->tamed += tame_low_values(values, count, levels.lowest);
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
    response->center = mean * unit;
    response->scale = scale * unit;
}

/* Makes `warped` a response of the same results, warped and then made standard again. Returns the
 * log of the Jacobian of that change. */
static double copy_warped(const Response *plain, Warp warp, Response *warped)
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

static bool fit_model(Response *response, const Runtime *runtime, Error *error)
{
    response->model =
        response->settings.type->fit(&response->data, &response->settings, runtime, error);
    return response->model != NULL;
}

/* A smooth bowl has a long tail too, and warping would give it a spike. So a model that has a
 * likelihood keeps whichever form explains the results better (Snelson, Rasmussen and Ghahramani
 * 2004). */
static bool fit_best_form(Response *response, const Runtime *runtime, Error *error)
{
    const Warp warp = response->settings.may_warp
                          ? warp_for(response->data.values, response->data.count)
                          : (Warp){0};
    if (warp.width == 0)
        return fit_model(response, runtime, error);
    Response other;
    const double log_jacobian = copy_warped(response, warp, &other);
    const bool judged = response->settings.type->traits & MODEL_GAUSSIAN;
    const bool ok =
        fit_model(&other, runtime, error) && (!judged || fit_model(response, runtime, error));
    if (ok && (!judged || gp_log_evidence(as_gp(other.model)) + log_jacobian >
                              gp_log_evidence(as_gp(response->model)) + clear_evidence)) {
        const Response plain = *response;
        *response = other;
        other = plain;
    }
    response_release(&other);
    return ok;
}

static bool check_count(size_t count, const ModelType *type, Error *error)
{
    return count <= type->most_samples ||
           FAIL(error, STATUS_DATA,
                "%zu samples are more than the limit of %zu for --model %s; use --model tpe", count,
                type->most_samples, type->name);
}

bool response_fit(Response *response, const Samples *samples, size_t outcome, Direction direction,
                  const ModelSettings *settings, const Runtime *runtime, Error *error)
{
    return response_fit_around(response, samples, outcome, direction, (Levels){NAN, NAN}, settings,
                               runtime, error);
}

bool response_fit_around(Response *response, const Samples *samples, size_t outcome,
                         Direction direction, Levels levels, const ModelSettings *settings,
                         const Runtime *runtime, Error *error)
{
    const size_t width = samples->axes.count;
    const size_t count = samples_count_results(samples, outcome);
    *response = (Response){.settings = *settings,
                           .samples = allocate(count, sizeof(size_t)),
                           .storage = allocate(count * (width + 2), sizeof(double))};
    double *values = response->storage;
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
        response->samples[row++] = i;
    }
    response->data =
        (Dataset){samples->axes, count, points, values, isnan(least_noise) ? NULL : noise};
    standardise(response, values, direction, levels, least_noise);
    for (size_t i = 0; i < count; i++)
        noise[i] = response_noise(response, noise[i]);
    return check_count(samples->count, settings->type, error) &&
           fit_best_form(response, runtime, error);
}

void response_release(Response *response)
{
    model_free(response->model);
    free(response->samples);
    free(response->storage);
    *response = (Response){0};
}

double response_r_squared(const Response *response, const Runtime *runtime)
{
    const size_t count = MIN(response->data.count, MOST_VALIDATED);
    double *mean = allocate(2 * count, sizeof *mean);
    response->model->type->leave_one_out(response->model, count, runtime, mean, mean + count);
    double residual = 0;
    for (size_t i = 0; i < count; i++)
        residual += pow(response->data.values[i] - mean[i], 2);
    free(mean);
    const double total = gsl_stats_tss(response->data.values, 1, count);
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
