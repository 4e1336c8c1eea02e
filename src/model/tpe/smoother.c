#include "model/tpe/smoother.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

/* Bandwidths are chosen on this many rows, judged on the first of them. */
enum {
    MOST_TRIED = 512,
    MOST_JUDGED = 2 * BLOCK,
    MOST_AXES_TUNED = 40,
    ROUNDS = 2,
    NEIGHBOURS = 4
};

/* Of the flat component, beside 1 for a row at the same place. */
static const double flat_weight = 0.02;

/* Rows that lie at the very point that is predicted, where each has a weight of 1. */
typedef struct {
    double rows, sum, squares;
} Omission;

static void find_moments(const Smoother *smoother, const Panel *block, Moments *moments)
{
    const Terms terms = {&smoother->kernel, smoother->count, smoother->points, NULL,
                         smoother->values};
    moments_start(moments, log(flat_weight));
    moments_add(moments, &terms, block);
}

/* `own` holds what to leave out at each point, or is NULL. */
static void summarise(const Smoother *smoother, const Panel *block, const Omission *own,
                      double *mean, double *std)
{
    Moments moments;
    find_moments(smoother, block, &moments);
    for (size_t i = 0; i < block->count; i++) {
        const double scale = exp(moments.shift[i]);
        const Omission omitted = own ? own[i] : (Omission){0};
        const double total = scale * moments.total[i] - omitted.rows;
        mean[i] = (scale * moments.first[i] - omitted.sum) / total;
        const double spread =
            fmax((scale * moments.second[i] - omitted.squares) / total - mean[i] * mean[i], 1e-12);
        /* The noise is no part of the true response, but it does blur the mean. */
        std[i] = sqrt(fmax(spread - smoother->noise, 0) + smoother->noise / (1 + total));
    }
}

void smoother_predict(const Smoother *smoother, const Panel *block, double *mean, double *std)
{
    summarise(smoother, block, NULL, mean, std);
}

void smoother_leave_out(const Smoother *smoother, const size_t *starts, size_t count,
                        Scratch *scratch, double *mean, double *std)
{
    const Axes axes = smoother->kernel.axes;
    const size_t depth = scratch->depth;
    Panel block = panel_of_block(axes, NULL, 0, scratch);
    Omission own[BLOCK] = {0};
    for (size_t group = 0; group < count; group++) {
        panel_add(&block, axes, smoother->points + starts[group] * axes.count);
        for (size_t row = starts[group]; row < starts[group + 1]; row++) {
            own[group].rows++;
            own[group].sum += smoother->values[row];
            own[group].squares += smoother->values[row] * smoother->values[row];
        }
    }
    summarise(smoother, &block, own, mean, std);
    scratch->depth = depth;
}

static double squared_error(const Smoother *smoother, Scratch *scratch)
{
    const size_t judged = MIN(smoother->count, MOST_JUDGED);
    double sum = 0;
    for (size_t start = 0; start < judged; start += BLOCK) {
        double mean[BLOCK] = {0};
        double std[BLOCK];
        const size_t count = MIN(judged - start, BLOCK);
        size_t starts[BLOCK + 1];
        for (size_t i = 0; i <= BLOCK; i++)
            starts[i] = start + i;
        smoother_leave_out(smoother, starts, count, scratch, mean, std);
        for (size_t i = 0; i < count; i++)
            sum +=
                (mean[i] - smoother->values[start + i]) * (mean[i] - smoother->values[start + i]);
    }
    return sum;
}

static void widen(Kernel *kernel, size_t first, size_t end, double factor)
{
    for (size_t axis = first; axis < end; axis++)
        kernel_set_lengthscale(kernel, axis, factor * kernel->lengthscales[axis]);
}

/* Steps some axes' bandwidths up, or else down, while the error falls by more than chance would. */
static void tune_axes(Smoother *smoother, size_t first, size_t end, double *error, Scratch *scratch)
{
    static const double factors[] = {1.6, 1 / 1.6};
    const double enough = 1 - 0.5 / (double)MIN(smoother->count, MOST_JUDGED);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        for (int steps = 0; steps < 3; steps++) {
            widen(&smoother->kernel, first, end, factors[i]);
            const double tried = squared_error(smoother, scratch);
            if (!(tried < enough * *error - 1e-9)) {
                widen(&smoother->kernel, first, end, 1 / factors[i]);
                break;
            }
            *error = tried;
        }
    }
}

Smoother smoother_new(const Dataset *data, Tuning tuning)
{
    return (Smoother){.kernel = tuning.kernel,
                      .count = data->count,
                      .points =
                          duplicate(data->points, data->count * data->axes.count, sizeof(double)),
                      .values = duplicate(data->values, data->count, sizeof(double)),
                      .noise = tuning.noise};
}

/* Half the squared difference of two results is, on average, the noise plus a part that grows with
 * their squared distance. So the noise is where a line through near pairs meets a distance of 0:
 * the Gamma test (Stefánsson, Končar and Jones 1997). Replicates give that point directly. Without
 * them, one standard error is taken off, since too large a noise would make the model too sure. */
static double estimate_noise(const Smoother *smoother)
{
    const Axes axes = smoother->kernel.axes;
    const size_t rows = MIN(smoother->count, MOST_JUDGED);
    const size_t each = MIN(smoother->count - 1, NEIGHBOURS);
    const Panel panel = panel_new(axes, smoother->points, smoother->count, 0);
    double distances[MOST_JUDGED * NEIGHBOURS];
    double halves[MOST_JUDGED * NEIGHBOURS];
    double of_replicates = 0;
    double replicates = 0;
    size_t pairs = 0;
    for (size_t row = 0; each && row < rows; row++) {
        _Alignas(64) double all[MOST_TRIED];
        size_t nearest[NEIGHBOURS];
        kernel_distances(&smoother->kernel, &panel, smoother->points + row * axes.count, all);
        all[row] = HUGE_VAL;
        gsl_sort_smallest_index(nearest, each, all, 1, smoother->count);
        for (size_t i = 0; i < each; i++, pairs++) {
            distances[pairs] = all[nearest[i]];
            halves[pairs] = pow(smoother->values[row] - smoother->values[nearest[i]], 2) / 2;
            replicates += distances[pairs] == 0;
            of_replicates += distances[pairs] == 0 ? halves[pairs] : 0;
        }
    }
    free(panel.cells);
    if (replicates > 0)
        return of_replicates / replicates;
    double line[2];
    double covariances[3];
    double squares = 0;
    gsl_fit_linear(distances, 1, halves, 1, pairs, &line[0], &line[1], &covariances[0],
                   &covariances[1], &covariances[2], &squares);
    /* Where the line falls, or all pairs are equally far apart, their mean is all that is known. */
    if (!(line[1] > 0)) {
        line[0] = gsl_stats_mean(halves, 1, pairs);
        covariances[0] = gsl_stats_variance(halves, 1, pairs) / (double)pairs;
    }
    /* A row's pairs are far from independent, so they count as one. */
    return fmax(line[0] - sqrt(covariances[0] * NEIGHBOURS), 0);
}

Tuning smoother_tune(const Dataset *data, Scratch *scratch)
{
    const Axes axes = data->axes;
    const Dataset tried = {axes, MIN(data->count, MOST_TRIED), data->points, data->values, NULL};
    Smoother smoother = smoother_new(&tried, (Tuning){kernel_new(KERNEL_RBF, axes), 0});
    const double width = 0.18 * sqrt((double)axes.count) * pow((double)smoother.count, -0.2);
    for (size_t axis = 0; axis < axes.count; axis++)
        kernel_set_lengthscale(&smoother.kernel, axis,
                               axes.items[axis].categorical ? 0.25 + width : width);
    double error = squared_error(&smoother, scratch);
    for (int round = 0; round < ROUNDS; round++) {
        tune_axes(&smoother, 0, axes.count, &error, scratch);
        for (size_t axis = 0; axis < axes.count && axes.count <= MOST_AXES_TUNED; axis++)
            tune_axes(&smoother, axis, axis + 1, &error, scratch);
    }
    const double given = dataset_typical_noise(data);
    const double noise = isnan(given) ? estimate_noise(&smoother) : given;
    /* Scott's rule carries the bandwidths from the rows that were tried to all of them. */
    widen(&smoother.kernel, 0, axes.count,
          pow((double)data->count / (double)smoother.count, -1 / ((double)axes.count + 4)));
    free(smoother.points);
    free(smoother.values);
    return (Tuning){smoother.kernel, noise};
}

void smoother_release(Smoother *smoother)
{
    kernel_release(&smoother->kernel);
    free(smoother->points);
    free(smoother->values);
}
