#include <stdlib.h>

#include "textbook.h"

enum { ROWS = 7, POOL = 5 };

/* By inclusion and exclusion: the volume between the reference and `corner` that points cover. */
static double covered(const double *merits, size_t count, size_t width, const double *reference,
                      const double *corner)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double shared[MOST_OBJECTIVES] = {0};
        double volume = 1;
        for (size_t j = 0; j < width; j++) {
            shared[j] = fmin(corner[j], merits[i * width + j]);
            volume *= fmax(shared[j] - reference[j], 0);
        }
        if (volume > 0)
            total += volume - covered(merits, i, width, reference, shared);
    }
    return total;
}

TEST_EACH(hypervolume_agrees_with_inclusion_and_exclusion, 30)
{
    enum { POINTS = 14 };
    static const double reference[] = {0.1, 0, 0.25, -1};
    static const double far[] = {9, 9, 9, 9};
    const size_t width = 2 + (size_t)_i % 3;
    double *merits = random_points(seeded((uint64_t)_i), line_axes, POINTS * width, 0);
    for (size_t i = 0; _i % 2 && i < POINTS * width; i++)
        merits[i] = round(4 * merits[i]) / 4;
    Region region = region_new(merits, POINTS, width, reference);
    assert_near(region.hypervolume, covered(merits, POINTS, width, reference, far), 1e-12);
    region_release(&region);
}

TEST(fronts_are_peeled_until_there_are_enough)
{
    static const double merits[] = {1, 1, 3, 1, 2, 2, 1, 3, 2, 2, 0, 0, 2, 1};
    size_t ranks[7];
    pareto_ranks(merits, 7, 2, 7, ranks);
    ck_assert_mem_eq(ranks, ((size_t[]){2, 0, 0, 0, 0, 3, 1}), sizeof ranks);
    pareto_ranks(merits, 7, 2, 2, ranks);
    ck_assert_mem_eq(ranks, ((size_t[]){1, 0, 0, 0, 0, 1, 1}), sizeof ranks);
}

static ModelList *random_model_list(const Goals *goals, gsl_rng *random)
{
    const double *points = random_points(random, plane_axes, ROWS, 0);
    const double *results = random_points(random, line_axes, ROWS * goals->count, 0);
    return plain_model_list(samples_from(plane_axes, points, results, ROWS, goals->count), goals,
                            0.15, 0.01);
}

typedef struct {
    double mean, std;
    double wanted; /* NaN if larger is better */
} Merit;

static Merit merit_at(const ModelList *models, size_t objective, const double *point)
{
    const OutcomeModel *outcome_model = &models->outcome_models[objective];
    const ExactPosterior posterior = textbook_posterior(as_gp(outcome_model->model), point, 1);
    return (Merit){
        posterior.mean[0], sqrt(posterior.covariance[0]),
        transform_apply(&outcome_model->transform, models->goals->items[objective].value)};
}

static double chance_above(double level, const void *context)
{
    const Merit *merit = context;
    const double scale = M_SQRT1_2 / merit->std;
    if (isnan(merit->wanted))
        return erfc((level - merit->mean) * scale) / 2;
    const double gap = fabs(merit->wanted - merit->mean);
    return (erfc((gap + level) * scale) - erfc((gap - level) * scale)) / 2;
}

static bool is_dominated(const Incumbent *incumbent, const double *corner)
{
    for (size_t i = 0; i < incumbent->count; i++) {
        bool dominates = true;
        for (size_t j = 0; j < incumbent->goals->objectives; j++)
            dominates &= incumbent->rows[i].merits[j] > corner[j];
        if (dominates)
            return true;
    }
    return false;
}

/* The integral, over all that is not dominated, of the chance that the result will dominate it. */
static double integrated_gain(const ModelList *models, const double *point)
{
    const Incumbent *incumbent = &models->incumbent;
    const size_t width = models->goals->objectives;
    double edges[MOST_OBJECTIVES][ROWS + 2] = {{0}};
    double slices[MOST_OBJECTIVES][ROWS + 1] = {{0}};
    size_t cells = 1;
    for (size_t j = 0; j < width; j++, cells *= ROWS + 1) {
        const Merit merit = merit_at(models, j, point);
        edges[j][ROWS] = width > 1 ? incumbent->reference[j] : -99;
        for (size_t i = 0; i < ROWS; i++)
            edges[j][i] = fmax(incumbent->rows[i].merits[j], edges[j][ROWS]);
        qsort(edges[j], ROWS + 1, sizeof(double), compare_doubles);
        edges[j][ROWS + 1] = isnan(merit.wanted) ? edges[j][ROWS] + 10 * merit.std : 0;
        for (size_t i = 0; i <= ROWS; i++)
            slices[j][i] = integral(chance_above, &merit, edges[j][i], edges[j][i + 1]);
    }
    double gain = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        double corner[MOST_OBJECTIVES] = {0};
        double volume = 1;
        for (size_t j = 0, rest = cell; j < width; j++, rest /= ROWS + 1) {
            corner[j] = edges[j][rest % (ROWS + 1)];
            volume *= slices[j][rest % (ROWS + 1)];
        }
        gain += is_dominated(incumbent, corner) ? 0 : volume;
    }
    return gain;
}

static void assert_integrated(const Goals *goals, uint64_t seed)
{
    gsl_rng *random = seeded(seed);
    ModelList *models = random_model_list(goals, random);
    const double *points = random_points(random, plane_axes, POOL, 0);
    Scorer scorer = scorer_for(&hypervolume_improvement, models, NULL, 0, 0);
    const double *keys = keys_of(&scorer, points, POOL);
    for (size_t i = 0; i < POOL; i++) {
        const double gain = integrated_gain(models, points + 2 * i);
        ck_assert(isfinite(keys[i]));
        assert_near(exp(keys[i]), gain, 1e-5 * gain + 1e-300);
    }
    scorer_release(&scorer);
    model_list_free(models);
}

TEST_EACH(expected_gain_agrees_with_quadrature, 9)
{
    const Goals goals = maximising(2 + (size_t)_i % 3);
    assert_integrated(&goals, (uint64_t)_i);
}

TEST_EACH(a_match_agrees_with_quadrature_alone_or_among_others, 8)
{
    Goals goals = maximising(1 + (size_t)_i % 4);
    goals.items[0].aim = AIM_MATCH;
    goals.items[0].value = _i < 4 ? 0.5 : 1.6;
    goals.seeking = goals.count == 1 ? SEEK_MATCH : SEEK_FRONT;
    assert_integrated(&goals, (uint64_t)_i);
}

TEST_EACH(a_gain_far_in_the_tail_agrees_with_quadrature, 3)
{
    Goals goals = maximising(2 + (size_t)_i);
    goals.items[0].reference = 5;
    assert_integrated(&goals, (uint64_t)_i);
}

TEST_EACH(expected_gain_agrees_with_simulated_results, 3)
{
    enum { DRAWS = 40000 };
    const size_t width = 2 + (size_t)_i;
    const Goals goals = maximising(width);
    gsl_rng *random = seeded(width);
    ModelList *models = random_model_list(&goals, random);
    const double *reference = models->incumbent.reference;
    const double point[] = {0.5, 0.5};
    Merit merits[MOST_OBJECTIVES] = {{0}};
    double *front = zeros(ROWS * width);
    for (size_t j = 0; j < width; j++) {
        merits[j] = merit_at(models, j, point);
        for (size_t i = 0; i < ROWS; i++)
            front[i * width + j] = models->incumbent.rows[i].merits[j];
    }
    double sum = 0;
    double squares = 0;
    for (size_t draw = 0; draw < DRAWS; draw++) {
        double result[MOST_OBJECTIVES] = {0};
        for (size_t j = 0; j < width; j++)
            result[j] = merits[j].mean + merits[j].std * random_normal(random);
        const double gain = covered(result, 1, width, reference, result) -
                            covered(front, ROWS, width, reference, result);
        sum += gain;
        squares += gain * gain;
    }
    Scorer scorer = scorer_for(&hypervolume_improvement, models, NULL, 0, 0);
    assert_near(exp(keys_of(&scorer, point, 1)[0]), sum / DRAWS, 4 * sqrt(squares) / DRAWS);
    scorer_release(&scorer);
    model_list_free(models);
}
