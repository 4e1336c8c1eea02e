/* TPE's mean and standard deviation. Each row's kernel carries its result, and one flat component
 * carries the overall mean and spread; the posterior is the mean and spread of that mixture
 * (Nadaraya 1964, Watson 1964). Bandwidths are chosen by leaving one row out. */
#include <gsl/gsl_fit.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "model/tpe/tpe.h"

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

void smoother_predict(const Smoother *smoother, const Panel *block, const Omission *own,
                      double *mean, double *std)
{
    const double noise = smoother->base.noise;
    Moments moments;
    moments_start(&moments, log(flat_weight), &smoother->terms, block);
    for (size_t i = 0; i < block->count; i++) {
        const double scale = exp(moments.shift[i]);
        const Omission omitted = own ? own[i] : (Omission){0};
        const double total = scale * moments.total[i] - omitted.rows;
        mean[i] = (scale * moments.first[i] - omitted.sum) / total;
        const double spread =
            fmax((scale * moments.second[i] - omitted.squares) / total - mean[i] * mean[i], 1e-12);
        /* The noise is no part of the true response, but it does blur the mean. */
        std[i] = sqrt(fmax(spread - noise, 0) + noise / (1 + total));
    }
}

void smoother_leave_out(const Model *model, const size_t *starts, size_t count, Scratch *scratch,
                        double *mean, double *std)
{
    const Smoother *smoother = (const Smoother *)model;
    const Axes axes = model->axes;
    const size_t depth = scratch->depth;
    Panel block = panel_of_block(axes, NULL, 0, scratch);
    Omission own[BLOCK] = {0};
    for (size_t group = 0; group < count; group++) {
        panel_add(&block, axes, smoother->terms.points + starts[group] * axes.count);
        for (size_t row = starts[group]; row < starts[group + 1]; row++) {
            own[group].rows++;
            own[group].sum += smoother->terms.values[row];
            own[group].squares += smoother->terms.values[row] * smoother->terms.values[row];
        }
    }
    smoother_predict(smoother, &block, own, mean, std);
    scratch->depth = depth;
}

static double squared_error(const Smoother *smoother, Scratch *scratch)
{
    const size_t judged = MIN(smoother->terms.count, MOST_JUDGED);
    double sum = 0;
    for (size_t start = 0; start < judged; start += BLOCK) {
        double mean[BLOCK] = {0};
        double std[BLOCK];
        const size_t count = MIN(judged - start, BLOCK);
        size_t starts[BLOCK + 1];
        for (size_t i = 0; i <= BLOCK; i++)
            starts[i] = start + i;
        smoother_leave_out(&smoother->base, starts, count, scratch, mean, std);
        for (size_t i = 0; i < count; i++)
            sum += pow(mean[i] - smoother->terms.values[start + i], 2);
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
    const double enough = 1 - 0.5 / (double)MIN(smoother->terms.count, MOST_JUDGED);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        for (int steps = 0; steps < 3; steps++) {
            widen(&smoother->terms.kernel, first, end, factors[i]);
            const double tried = squared_error(smoother, scratch);
            if (!(tried < enough * *error - 1e-9)) {
                widen(&smoother->terms.kernel, first, end, 1 / factors[i]);
                break;
            }
            *error = tried;
        }
    }
}

/* Half the squared difference of two results is, on average, the noise plus a part that grows with
 * their squared distance. So the noise is where a line through near pairs meets a distance of 0:
 * the Gamma test (Stefánsson, Končar and Jones 1997). Replicates give that point directly. Without
 * them, one standard error is taken off, since too large a noise would make the model too sure. */
static double estimate_noise(const Terms *terms)
{
    const Axes axes = terms->kernel.axes;
    const size_t rows = MIN(terms->count, MOST_JUDGED);
    const size_t each = MIN(terms->count - 1, NEIGHBOURS);
    const Panel panel = panel_new(axes, terms->points, terms->count, 0);
    double distances[MOST_JUDGED * NEIGHBOURS];
    double halves[MOST_JUDGED * NEIGHBOURS];
    double of_replicates = 0;
    double replicates = 0;
    size_t pairs = 0;
    for (size_t row = 0; each && row < rows; row++) {
        _Alignas(64) double all[MOST_TRIED];
        size_t nearest[NEIGHBOURS];
        kernel_distances(&terms->kernel, &panel, terms->points + row * axes.count, all);
        all[row] = HUGE_VAL;
        gsl_sort_smallest_index(nearest, each, all, 1, terms->count);
        for (size_t i = 0; i < each; i++, pairs++) {
            distances[pairs] = all[nearest[i]];
            halves[pairs] = pow(terms->values[row] - terms->values[nearest[i]], 2) / 2;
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

Kernel smoother_tune(const Dataset *data, Scratch *scratch, double *noise)
{
    const Axes axes = data->axes;
    const Dataset tried = {axes, MIN(data->count, MOST_TRIED), data->points, data->values, NULL};
    Smoother smoother = {{.axes = axes}, terms_new(kernel_new(KERNEL_RBF, axes), &tried)};
    Kernel *kernel = &smoother.terms.kernel;
    const double width = 0.18 * sqrt((double)axes.count) * pow((double)tried.count, -0.2);
    for (size_t axis = 0; axis < axes.count; axis++)
        kernel_set_lengthscale(kernel, axis, axes.items[axis].categorical ? 0.25 + width : width);
    double error = squared_error(&smoother, scratch);
    for (int round = 0; round < ROUNDS; round++) {
        tune_axes(&smoother, 0, axes.count, &error, scratch);
        for (size_t axis = 0; axis < axes.count && axes.count <= MOST_AXES_TUNED; axis++)
            tune_axes(&smoother, axis, axis + 1, &error, scratch);
    }
    const double given = dataset_typical_noise(data);
    *noise = isnan(given) ? estimate_noise(&smoother.terms) : given;
    /* Scott's rule carries the bandwidths from the rows that were tried to all of them. */
    widen(kernel, 0, axes.count,
          pow((double)data->count / (double)tried.count, -1 / ((double)axes.count + 4)));
    free(smoother.terms.points);
    free(smoother.terms.values);
    return *kernel;
}
