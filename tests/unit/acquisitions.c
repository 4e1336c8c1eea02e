/* Each acquisition for one goal, against its definition by quadrature or Monte Carlo. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "textbook.h"

enum { ROWS = 9, POOL = 40, ALL = POOL + ROWS, PROBLEMS = 6 };

typedef struct {
    ModelList *models;
    const Gp *gp;
    double noise;
    double *points;           /* the pool, and then the samples */
    ExactPosterior posterior; /* at them all */
} Problem;

static Problem problem_new(int index)
{
    static const double noises[] = {0.002, 0.05, 0.3};
    static Goals goals;
    goals = maximising(1);
    gsl_rng *random = seeded((uint64_t)index);
    const Axes axes = index % 2 ? mixed_axes : plane_axes;
    const Dataset data = random_dataset(random, axes, ROWS);
    Problem problem = {.noise = noises[index % 3] + gp_least_noise,
                       .points = random_points(random, axes, ALL, 4)};
    problem.models = plain_model_list(samples_from(axes, data.points, data.values, ROWS, 1), &goals,
                                      0.3, noises[index % 3]);
    problem.gp = as_gp(model_list_model(problem.models));
    memcpy(problem.points + POOL * axes.count, data.points, ROWS * axes.count * sizeof(double));
    problem.posterior = textbook_posterior(problem.gp, problem.points, ALL);
    return problem;
}

static double *keys_by(const Problem *problem, const Acquisition *acquisition, uint64_t seed)
{
    Scorer scorer = scorer_for(acquisition, problem->models, problem->points, POOL, seed);
    double *keys = keys_of(&scorer, problem->points, POOL);
    scorer_release(&scorer);
    return keys;
}

static double std_at(const Problem *problem, size_t i)
{
    return sqrt(posterior_variance(problem->posterior, i));
}

/* The sample with the highest mean less `caution` standard deviations. */
static size_t safest_sample(const Problem *problem, double caution)
{
    size_t best = POOL;
    for (size_t i = POOL; i < ALL; i++)
        if (problem->posterior.mean[i] - caution * std_at(problem, i) >
            problem->posterior.mean[best] - caution * std_at(problem, best))
            best = i;
    return best;
}

/* Relative to the density at an excess of 0, or at the peak if that is beyond. */
static double excess_density(double excess, const void *context)
{
    const double gap = *(const double *)context;
    return excess * exp((pow(fmin(gap, 0), 2) - pow(excess - gap, 2)) / 2) / sqrt(2 * M_PI);
}

static double log_gain(double mean, double std, double level)
{
    const double gap = (mean - level) / std;
    return log(std * integral(excess_density, &gap, 0, gap < -2 ? -24 / gap : gap + 12)) -
           pow(fmin(gap, 0), 2) / 2;
}

TEST_EACH(closed_forms_agree_with_quadrature, PROBLEMS)
{
    const Problem problem = problem_new(_i);
    const double *mean = problem.posterior.mean;
    const double level = mean[safest_sample(&problem, 0)];
    const double *ei = keys_by(&problem, &expected_improvement, 0);
    const double *pi = keys_by(&problem, &probability_of_improvement, 0);
    const double *ucb = keys_by(&problem, &upper_confidence_bound, 0);
    const double *aei = keys_by(&problem, &augmented_improvement, 0);
    for (size_t i = 0; i < POOL; i++) {
        const double std = std_at(&problem, i);
        const double z = (mean[i] - level) / std * M_SQRT1_2;
        assert_near(ei[i], log_gain(mean[i], std, level), 1e-7);
        assert_near(1 / (1 + exp(-pi[i])), erfc(-z) / 2, 1e-7 * erfc(-z) + 1e-300);
        assert_near(ucb[i], mean[i] + 2 * std, 1e-9);
        assert_near(aei[i],
                    log_gain(mean[i], std, mean[safest_sample(&problem, 1)]) +
                        log(1 - sqrt(problem.noise / (std * std + problem.noise))),
                    1e-7);
    }
    model_list_free(problem.models);
}

/* The posterior at a point after it has been measured at a standard score of `z`. */
static ExactPosterior after_measuring(const Problem *problem, size_t i, double z)
{
    const Gp *gp = problem->gp;
    const Axes axes = gp->base.axes;
    const double *point = problem->points + i * axes.count;
    double *points = zeros((ROWS + 1) * axes.count);
    double *values = memcpy(zeros(ROWS + 1), gp->values, ROWS * sizeof *values);
    memcpy(points, gp->points, ROWS * axes.count * sizeof *points);
    memcpy(points + ROWS * axes.count, point, axes.count * sizeof *points);
    values[ROWS] = problem->posterior.mean[i] + z * hypot(std_at(problem, i), sqrt(problem->noise));
    const Hyperparameters same = {
        .kernel = gp->kernel, .noise = problem->noise - gp_least_noise, .mean = gp->mean};
    Error error;
    Model *model =
        gp_new(&(Dataset){axes, ROWS + 1, points, values, NULL}, &same, test_runtime(), &error);
    const ExactPosterior posterior = textbook_posterior(as_gp(model), point, 1);
    model_free(model);
    return posterior;
}

TEST_EACH(eqi_improves_the_quantile_after_a_measurement, PROBLEMS)
{
    const double caution = 1.2815515655446004;
    const Problem problem = problem_new(_i);
    const size_t safest = safest_sample(&problem, caution);
    const double level = problem.posterior.mean[safest] - caution * std_at(&problem, safest);
    const double *eqi = keys_by(&problem, &quantile_improvement, 0);
    for (size_t i = 0; i < POOL; i++) {
        const ExactPosterior typical = after_measuring(&problem, i, 0);
        const double quantile = typical.mean[0] - caution * sqrt(typical.covariance[0]);
        const double spread = after_measuring(&problem, i, 1).mean[0] - typical.mean[0];
        assert_near(eqi[i], log_gain(quantile, spread, level), 1e-6);
    }
    model_list_free(problem.models);
}

TEST_EACH(rei_uses_the_spread_of_an_interpolation_of_the_means, PROBLEMS)
{
    const Problem problem = problem_new(_i);
    const double *mean = problem.posterior.mean;
    Gp exact = *problem.gp;
    exact.noise = zeros(ROWS);
    const ExactPosterior interpolation = textbook_posterior(&exact, problem.points, POOL);
    double scale = 0;
    for (size_t i = 0; i < ROWS; i++)
        scale += (mean[POOL + i] - exact.mean) * (exact.values[i] - mean[POOL + i]) /
                 (problem.noise * ROWS);
    const double *rei = keys_by(&problem, &reinterpolated_improvement, 0);
    for (size_t i = 0; i < POOL; i++) {
        const double expected =
            log_gain(mean[i], sqrt(scale * posterior_variance(interpolation, i)),
                     mean[safest_sample(&problem, 0)]);
        assert_near(rei[i], expected, 1e-5 * (1 + fabs(expected)));
    }
    model_list_free(problem.models);
}

typedef struct {
    const Problem *problem;
    size_t measured;
} Measurement;

static double highest_mean_density(double z, const void *context)
{
    const Measurement *measurement = context;
    const ExactPosterior posterior = measurement->problem->posterior;
    const double *covariance = posterior.covariance + measurement->measured * ALL;
    const double step = z / sqrt(covariance[measurement->measured] + measurement->problem->noise);
    double highest = -HUGE_VAL;
    for (size_t j = 0; j < ALL; j++)
        highest = MAX(highest, posterior.mean[j] + covariance[j] * step);
    return highest * gaussian_density(z);
}

TEST_EACH(kg_is_the_expected_rise_of_the_highest_mean, PROBLEMS)
{
    const Problem problem = problem_new(_i);
    const double *kg = keys_by(&problem, &knowledge_gradient, 0);
    for (size_t i = 0; i < POOL; i++) {
        const double rise = integral(highest_mean_density, &(Measurement){&problem, i}, -9, 9) -
                            gsl_stats_max(problem.posterior.mean, 1, ALL);
        assert_near(exp(kg[i]), rise, 1e-4 * rise + 1e-12);
    }
    model_list_free(problem.models);
}

/* A measurement in standard scores, given that the true value is below `gap`. */
typedef struct {
    double gap, signal;
} Truncation;

static double measurement_density(double z, const Truncation *given)
{
    const double below = (given->gap - sqrt(given->signal) * z) / sqrt(1 - given->signal);
    return gaussian_density(z) * erfc(-below * M_SQRT1_2) / erfc(-given->gap * M_SQRT1_2);
}

static double first_moment(double z, const void *given)
{
    return z * measurement_density(z, given);
}

static double second_moment(double z, const void *given)
{
    return z * first_moment(z, given);
}

static double surprise(double z, const void *given)
{
    const double density = measurement_density(z, given);
    return density > 0 ? -density * log(density) : 0;
}

/* The bound takes that measurement for normal, so it lies below the entropy that is truly lost. */
TEST_EACH(mes_is_the_normal_bound_on_what_a_noisy_measurement_tells, PROBLEMS)
{
    enum { DRAWS = 4000, QUANTILES = 20 };
    const Problem problem = problem_new(_i);
    const double *draws = posterior_draws(problem.posterior, DRAWS, seeded(0));
    double *maxima = zeros(DRAWS);
    for (size_t draw = 0; draw < DRAWS; draw++)
        maxima[draw] = gsl_stats_max(draws + draw * ALL, 1, ALL);
    qsort(maxima, DRAWS, sizeof *maxima, compare_doubles);
    const double *mes = keys_by(&problem, &max_value_entropy_search, 0);
    for (size_t i = 0; i < POOL; i += 2) {
        const double variance = posterior_variance(problem.posterior, i);
        double bound = 0;
        double lost = 0.5 * log(2 * M_PI * M_E);
        for (size_t draw = DRAWS / QUANTILES / 2; draw < DRAWS; draw += DRAWS / QUANTILES) {
            const Truncation given = {(maxima[draw] - problem.posterior.mean[i]) / sqrt(variance),
                                      variance / (variance + problem.noise)};
            const double mean = integral(first_moment, &given, -9, 9);
            bound -= 0.5 * log(integral(second_moment, &given, -9, 9) - mean * mean) / QUANTILES;
            lost -= integral(surprise, &given, -9, 9) / QUANTILES;
        }
        assert_near(exp(mes[i]), bound, 0.15 * bound + 0.002);
        assert_between(exp(mes[i]), 0, 1.15 * lost + 0.002);
        assert_between(exp(mes[i]), 0, 0.5 * log1p(variance / problem.noise));
    }
    model_list_free(problem.models);
}

/* The mutual information between the optimum's place and a measurement, from a table of counts. */
static double counted_information(const Problem *problem, size_t i, const double *draws,
                                  const size_t *winners, size_t count, gsl_rng *random)
{
    enum { BINS = 12 };
    double table[ALL][BINS] = {{0}};
    double by_place[ALL] = {0};
    double by_bin[BINS] = {0};
    const double noise = sqrt(problem->noise);
    const double spread = hypot(std_at(problem, i), noise);
    for (size_t draw = 0; draw < count; draw++) {
        const double y = draws[draw * ALL + i] + noise * random_normal(random);
        const double z = (y - problem->posterior.mean[i]) / spread;
        const size_t bin = (size_t)fmin(fmax(2 * z + BINS / 2.0, 0), BINS - 1);
        table[winners[draw]][bin]++;
        by_place[winners[draw]]++;
        by_bin[bin]++;
    }
    double information = 0;
    for (size_t place = 0; place < ALL; place++)
        for (size_t bin = 0; bin < BINS; bin++)
            if (table[place][bin] > 0)
                information += table[place][bin] * log(table[place][bin] * (double)count /
                                                       (by_place[place] * by_bin[bin]));
    return information / (double)count;
}

TEST_EACH(pes_ranks_as_the_counted_mutual_information_does, PROBLEMS)
{
    enum { DRAWS = 100000 };
    const Problem problem = problem_new(_i);
    gsl_rng *random = seeded(0);
    const double *draws = posterior_draws(problem.posterior, DRAWS, random);
    size_t *winners = keep(allocate(DRAWS, sizeof *winners));
    for (size_t draw = 0; draw < DRAWS; draw++)
        winners[draw] = gsl_stats_max_index(draws + draw * ALL, 1, ALL);
    double information[POOL];
    for (size_t i = 0; i < POOL; i++)
        information[i] = counted_information(&problem, i, draws, winners, DRAWS, random);
    const double *pes = keys_by(&problem, &predictive_entropy_search, 0);
    assert_between(gsl_stats_spearman(pes, 1, information, 1, POOL, zeros(2 * POOL)), 0.95, 1);
    assert_between(exp(gsl_stats_max(pes, 1, POOL)) / gsl_stats_max(information, 1, POOL), 0.8,
                   1.3);
    model_list_free(problem.models);
}

TEST_EACH(thompson_draws_have_the_posterior_covariance, 2)
{
    enum { DRAWS = 2000 };
    const Problem problem = problem_new(_i);
    double *draws = zeros(DRAWS * POOL);
    for (size_t draw = 0; draw < DRAWS; draw++)
        memcpy(draws + draw * POOL, keys_by(&problem, &thompson_sampling, draw),
               POOL * sizeof *draws);
    const double error = 6 / sqrt(DRAWS);
    for (size_t i = 0; i < POOL; i++) {
        assert_near(gsl_stats_mean(draws + i, POOL, DRAWS), problem.posterior.mean[i],
                    error * std_at(&problem, i));
        for (size_t j = 0; j <= i; j++)
            assert_near(gsl_stats_covariance(draws + i, POOL, draws + j, POOL, DRAWS),
                        problem.posterior.covariance[i * ALL + j],
                        error * std_at(&problem, i) * std_at(&problem, j));
    }
    model_list_free(problem.models);
}

TEST(boundary_scores_follow_their_definitions)
{
    static const Acquisition *const acquisitions[] = {&label_entropy, &label_margin,
                                                      &label_least_confident};
    const double doubtful[] = {-0.2 * log(0.2) - 0.5 * log(0.5) - 0.3 * log(0.3), 0.8, 0.5};
    const double certain[] = {log(2 * 901) - 900, log(3) - 900, log(2) - 900};
    const PosteriorList posteriors = {.count = 3,
                                      .scratch = test_runtime()->scratch,
                                      .verdicts = {.count = 3,
                                                   .log_chances = {{log(0.2), 0, log(0.2)},
                                                                   {log(0.5), -900, log(0.5)},
                                                                   {log(0.3), -900, log(0.3)}},
                                                   .log_openness = {0, 0, log(0.25)}}};
    for (size_t i = 0; i < COUNT_OF(acquisitions); i++) {
        double keys[BLOCK];
        scorer_keys(&(Scorer){.acquisition = acquisitions[i]}, &posteriors, keys);
        assert_near(exp(keys[0]), doubtful[i], 1e-12);
        assert_near(keys[1], certain[i], 1e-12);
        assert_near(exp(keys[2]), doubtful[i] / 4, 1e-12);
    }
}
