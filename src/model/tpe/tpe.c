/* The tree-structured Parzen estimator (Bergstra et al. 2011): a density l(x) of the good results,
 * a density g(x) of the rest, and their ratio. */
#include "model/tpe/tpe.h"
#include "data/samples.h"
#include "table/json.h"

extern const ModelType tpe_model;

enum { MOST_GOOD = 25 };

/* Of each density's uniform component, beside 1 for an average row. */
static const double flat_weight = 0.65;

/* The bandwidth of a group is that of one row over a power of its rows, as in Scott's rule. */
typedef struct {
    Bandwidth single;
    double power;
} Smoothing;

typedef struct {
    double gamma;
    Smoothing good, bad;
    double joint_share; /* of the log ratio; the rest is the per-column one */
} Recipe;

/* A list of candidates is coarse, so wide kernels that pool the evidence do best. In a continuous
 * space the kernels must close in on the optimum, and narrow bad ones keep it from stalling. */
static const Recipe for_lists = {.gamma = 0.1,
                                 .good = {{0.32, 0.33, false}, 0.33},
                                 .bad = {{0.23, 0.3, false}, 0.2},
                                 .joint_share = 0.35};
static const Recipe for_spaces = {.gamma = 0.12,
                                  .good = {{0.16, 0.39, true}, 0.2},
                                  .bad = {{0.07, 0.34, true}, 0.2},
                                  .joint_share = 0.8};

typedef struct {
    Smoother smoother;
    double joint_share;
    Density good, bad, pending;
} Tpe;

/* Results above this are good. Those that tie with it are not, unless they are all the best. */
static double threshold_of(const Dataset *data, double gamma, const Recipe *recipe)
{
    const size_t share =
        (size_t)ceil((isnan(gamma) ? recipe->gamma : gamma) * (double)data->count - 1e-9);
    const size_t good = MIN(isnan(gamma) ? MIN(share, MOST_GOOD) : MAX(share, 1), data->count - 1);
    double *sorted = sorted_copy(data->values, data->count);
    size_t index = data->count - 1 - good;
    while (index > 0 && sorted[index] == sorted[data->count - 1])
        index--;
    const double threshold = sorted[index];
    free(sorted);
    return threshold;
}

/* A good row weighs more the further it is above the threshold (Watanabe 2023), and a bad one,
 * mildly, the further it is below. */
static double weight_of(double margin)
{
    return margin > 0 ? fmax(pow(margin, 1.7), 1e-200) : sqrt(0.3 - margin);
}

static Density density_of(const Dataset *data, double threshold, bool good, Smoothing smoothing,
                          const Runtime *runtime)
{
    const size_t width = data->axes.count;
    double *points = allocate(data->count * width, sizeof *points);
    double *weights = allocate(data->count, sizeof *weights);
    size_t count = 0;
    double total = 0;
    for (size_t i = 0; i < data->count; i++) {
        if ((data->values[i] > threshold) != good)
            continue;
        memcpy(points + count * width, data->points + i * width, width * sizeof *points);
        weights[count] = weight_of(data->values[i] - threshold);
        total += weights[count++];
    }
    for (size_t i = 0; i < count; i++)
        weights[i] *= (double)count / total;
    const double shrink = pow((double)MAX(count, 1), -smoothing.power);
    Bandwidth bandwidth = smoothing.single;
    bandwidth.number *= shrink;
    bandwidth.label *= shrink;
    const Density density =
        density_new(&(Dataset){data->axes, count, points, weights}, bandwidth, runtime);
    free(points);
    free(weights);
    return density;
}

static Model *tpe_new(const Dataset *data, Kernel kernel, double noise)
{
    Tpe *tpe = allocate(1, sizeof *tpe);
    tpe->smoother = (Smoother){{&tpe_model, data->axes, noise}, terms_new(kernel, data)};
    return &tpe->smoother.base;
}

static Model *fit(const Dataset *data, const Dataset *tuning, const ModelSettings *settings,
                  const Runtime *runtime, Error *error)
{
    (void)settings;
    (void)error;
    double noise = 0;
    const Kernel kernel = smoother_tune(tuning, runtime->scratch, &noise);
    return tpe_new(data, kernel, noise);
}

static void save(const Model *model, cJSON *object)
{
    kernel_save(&((const Tpe *)model)->smoother.terms.kernel, object);
    json_add_number(object, "noise_variance", model->noise);
}

static Model *load(const cJSON *object, const Dataset *data, const Runtime *runtime, Error *error)
{
    (void)runtime;
    Kernel kernel;
    double noise = 0;
    if (kernel_load(&kernel, object, data->axes, error) &&
        json_number(object, "noise_variance", 0, 1e12, &noise, error))
        return tpe_new(data, kernel, noise);
    kernel_release(&kernel);
    return NULL;
}

static void prepare_search(Model *model, const Dataset *data, const ModelSettings *settings,
                           const Runtime *runtime)
{
    Tpe *tpe = (Tpe *)model;
    const Recipe *recipe = settings->continuous ? &for_spaces : &for_lists;
    double *values = duplicate(data->values, data->count, sizeof *values);
    /* A result that is known to be noisy is believed less, which moves it towards the average. */
    for (size_t i = 0; data->noise && i < data->count; i++)
        values[i] /= 1 + dataset_noise(data, i, model->noise);
    const Dataset believed = {data->axes, data->count, data->points, values, NULL};
    const double threshold = threshold_of(&believed, settings->gamma, recipe);
    tpe->joint_share = settings->independent ? 0 : recipe->joint_share;
    tpe->good = density_of(&believed, threshold, true, recipe->good, runtime);
    tpe->bad = density_of(&believed, threshold, false, recipe->bad, runtime);
    free(values);
    model->log_odds_of_good =
        log((flat_weight + tpe->good.weight) / (flat_weight + tpe->bad.weight));
    model->tiers = 1;
}

static void destroy(Model *model)
{
    Tpe *tpe = (Tpe *)model;
    density_release(&tpe->good);
    density_release(&tpe->bad);
    density_release(&tpe->pending);
    terms_release(&tpe->smoother.terms);
    free(tpe);
}

static double independent_log_ratio(const Tpe *tpe, const double *point)
{
    double log_ratio = 0;
    double ratio = 1;
    for (size_t axis = 0; axis < tpe->smoother.base.axes.count; axis++) {
        const double x = point[axis];
        if (isnan(x))
            continue;
        const double good = flat_weight + density_along(&tpe->good, axis, x);
        const double bad =
            flat_weight + density_along(&tpe->bad, axis, x) + density_along(&tpe->pending, axis, x);
        ratio *= good * (flat_weight + tpe->bad.axis_weights[axis]) /
                 (bad * (flat_weight + tpe->good.axis_weights[axis]));
        if (ratio > 1e100 || ratio < 1e-100) {
            log_ratio += log(ratio);
            ratio = 1;
        }
    }
    return log_ratio + log(ratio);
}

/* A mix of the joint log ratio, which sees interactions, and the per-column one, which learns
 * faster. Leaving the bad rows out of the joint g(x) gives an upper bound. */
static void find_log_ratios(const Tpe *tpe, const double *points, const Panel *block, bool exact,
                            double *log_ratios)
{
    for (size_t i = 0; i < block->count; i++)
        log_ratios[i] = independent_log_ratio(tpe, points + i * tpe->smoother.base.axes.count);
    if (tpe->joint_share == 0)
        return;
    Moments good;
    Moments bad;
    moments_start(&good, log(flat_weight), &tpe->good.terms, block);
    moments_start(&bad, log(flat_weight), &tpe->pending.terms, block);
    if (exact)
        moments_add(&bad, &tpe->bad.terms, block);
    for (size_t i = 0; i < block->count; i++) {
        const double joint = good.shift[i] - bad.shift[i] + log(good.total[i] / bad.total[i]) -
                             tpe->smoother.base.log_odds_of_good;
        log_ratios[i] = log_ratios[i] + tpe->joint_share * (joint - log_ratios[i]);
    }
}

static void predict(const Model *model, const double *points, size_t count, Scratch *scratch,
                    Posterior *posterior)
{
    const Tpe *tpe = (const Tpe *)model;
    const size_t depth = scratch->depth;
    const Panel block = panel_of_block(model->axes, points, count, scratch);
    if (tpe->bad.terms.count)
        find_log_ratios(tpe, points, &block, true, posterior->log_ratio);
    smoother_predict(&tpe->smoother, &block, NULL, posterior->mean, posterior->std);
    memcpy(posterior->conditioned_std, posterior->std, count * sizeof(double));
    /* What is uncertain where an experiment is pending will not be for long. */
    const Terms pending = {tpe->smoother.terms.kernel, tpe->pending.terms.count,
                           tpe->pending.terms.points};
    Moments near;
    moments_start(&near, log(0.1), &pending, &block);
    for (size_t i = 0; pending.count && i < count; i++)
        posterior->conditioned_std[i] *= sqrt(0.1 * exp(-near.shift[i]) / near.total[i]);
    scratch->depth = depth;
}

static void bound(const Model *model, size_t tier, const double *points, size_t count,
                  Scratch *scratch, Posterior *posterior)
{
    (void)tier;
    const size_t depth = scratch->depth;
    const Panel block = panel_of_block(model->axes, points, count, scratch);
    find_log_ratios((const Tpe *)model, points, &block, false, posterior->log_ratio);
    for (size_t i = 0; i < count; i++) {
        posterior->mean[i] = posterior->conditioned_std[i] = 1e30;
        posterior->log_ratio[i] += 1e-9;
    }
    scratch->depth = depth;
}

/* A pending row counts as bad, and heavily, or it would be lost among the many that are. Its kernel
 * is narrower than a good row's, so that it makes a hole in the peak and does not only lower it. */
static void add_pending(Model *model, const double *point, Scratch *scratch)
{
    Tpe *tpe = (Tpe *)model;
    const Runtime alone = {.threads = 1, .scratch = scratch};
    if (tpe->pending.terms.count == 0) {
        Bandwidth bandwidth = tpe->good.terms.count ? tpe->good.bandwidth : for_lists.good.single;
        bandwidth.number *= 0.4;
        tpe->pending = density_new(&(Dataset){model->axes}, bandwidth, &alone);
    }
    const double weight = exp(-0.5 * model->log_odds_of_good);
    density_add(&tpe->pending, &(Dataset){model->axes, 1, point, &weight, NULL}, &alone);
}

/* A good row by its weight, or NULL for the flat component. */
static const double *draw_row(const Density *good, gsl_rng *random)
{
    double left = gsl_rng_uniform(random) * (good->weight + flat_weight);
    for (size_t row = 0; row < good->terms.count; row++) {
        left -= good->weights[row];
        if (left < 0)
            return good->terms.points + row * good->terms.kernel.axes.count;
    }
    return NULL;
}

static void draw(const Model *model, gsl_rng *random, double *point)
{
    const Tpe *tpe = (const Tpe *)model;
    const double *row = draw_row(&tpe->good, random);
    for (size_t axis = 0; axis < model->axes.count; axis++) {
        row = tpe->joint_share == 0 ? draw_row(&tpe->good, random) : row;
        point[axis] = NAN;
        if (!row || isnan(row[axis]))
            continue;
        if (model->axes.items[axis].categorical) {
            point[axis] =
                gsl_rng_uniform(random) < tpe->good.bandwidth.label ? (double)NAN : row[axis];
            continue;
        }
        while (!(point[axis] >= 0 && point[axis] <= 1))
            point[axis] = clamp(row[axis], 0, 1) +
                          tpe->good.terms.kernel.lengthscales[axis] * random_normal(random);
    }
}

const ModelType tpe_model = {.name = "tpe",
                             .title = "tree-structured Parzen estimator",
                             .traits = MODEL_DENSITIES,
                             .most_samples = MOST_SAMPLES,
                             .fit = fit,
                             .destroy = destroy,
                             .predict = predict,
                             .add_pending = add_pending,
                             .save = save,
                             .load = load,
                             .leave_out = smoother_leave_out,
                             .prepare_search = prepare_search,
                             .bound = bound,
                             .draw = draw};
