/* Whole campaigns on a grid in which some experiments fail. */
#include "search/search.h"
#include "textbook.h"

enum { SIDE = 21, POOL = SIDE * SIDE, BUDGET = 48, MOST_NAMES = 15 };

/* NaN where the experiment fails. The second result is for fronts. */
typedef double Response(const double *x, size_t outcome, gsl_rng *random);

/* Rises into a region that is a third of the grid; the best that works is 0.65. */
static double cliff(const double *x, size_t outcome, gsl_rng *random)
{
    (void)random;
    return x[0] > 0.66 ? (double)NAN : x[0] - pow(x[1] - (outcome ? 0.8 : 0.4), 2);
}

/* Every other experiment fails, wherever it is; the best is 0. */
static double lottery(const double *x, size_t outcome, gsl_rng *random)
{
    (void)outcome;
    return gsl_rng_uniform(random) < 0.5 ? (double)NAN : -hypot(x[0] - 0.75, x[1] - 0.25);
}

typedef struct {
    double failures, best;
} Tally;

static void add_result(Samples *samples, const double *point, size_t outcomes, Response *response,
                       gsl_rng *random, Tally *tally)
{
    Sample sample = {.noise = NAN};
    for (size_t j = 0; j < MOST_OUTCOMES; j++) {
        const double result = j < outcomes ? response(point, j, random) : 0;
        sample.state = isnan(result) ? SAMPLE_FAILED : sample.state;
        sample.results[j] = j < outcomes && !isnan(result) ? result : value_empty();
    }
    if (sample.state == SAMPLE_FAILED)
        tally->failures++;
    else
        tally->best = fmax(tally->best, sample.results[0]);
    samples_add(samples, &sample, point);
}

static Tally run_campaign(const Goals *goals, const Strategy *strategy, Response *response,
                          size_t batch)
{
    double *points = zeros(2 * POOL);
    for (size_t i = 0; i < 2 * POOL; i++)
        points[i] = (double)(i % 2 ? i / 2 % SIDE : i / 2 / SIDE) / (SIDE - 1);
    const MemoryPool pool = memory_pool(plane_axes, points, NULL, POOL);
    Samples samples = {.axes = plane_axes};
    const Problem problem = {.goals = goals, .samples = &samples, .pool = &pool.base};
    gsl_rng *random = seeded(strategy->seed);
    Tally tally = {0, -HUGE_VAL};
    while (samples.count < BUDGET) {
        Suggestions suggestions;
        Error error;
        samples_sort(&samples);
        ck_assert(search(&problem, strategy, (Request){.count = batch, .together = true},
                         test_runtime(), &suggestions, &error));
        ck_assert_uint_eq(suggestions.rows.count, batch);
        for (size_t i = 0; i < batch; i++)
            add_result(&samples, ranking_point(&suggestions.rows, i), goals->count, response,
                       random, &tally);
        suggestions_release(&suggestions);
    }
    samples_release(&samples);
    return tally;
}

static Strategy strategy_of(size_t model, const char *acquisition, size_t seed)
{
    return (Strategy){.model = {model_type_at(model), .gamma = NAN},
                      .acquisition = {acquisition, .beta = 2},
                      .seed = seed,
                      .stop_below = NAN};
}

/* Random search would lose 16 experiments. The boundary is one that the failing region crosses. */
TEST_EACH(every_acquisition_and_model_avoids_a_failing_region, MOST_NAMES)
{
    ck_assert(!acquisition_name_at(MOST_NAMES));
    Goals goals[] = {maximising(1), maximising(2), maximising(1)};
    goals[2].seeking = SEEK_BOUNDARY;
    goals[2].items[0].aim = AIM_CONTOUR;
    goals[2].items[0].value = 0.55;
    size_t suited = 0;
    for (size_t model = 0; model_type_at(model); model++) {
        const Strategy strategy = strategy_of(model, acquisition_name_at((size_t)_i), (size_t)_i);
        for (size_t kind = 0; kind < COUNT_OF(goals); kind++) {
            Error error;
            if (!strategy_acquisition(&strategy, &goals[kind], &error))
                continue;
            const Tally tally = run_campaign(&goals[kind], &strategy, cliff, 2);
            ck_assert_msg(tally.failures <= 12 && tally.best >= 0.55,
                          "%s with %s and goals %zu: %g failed, and the best is %g",
                          strategy.acquisition.name, strategy.model.type->name, kind,
                          tally.failures, tally.best);
            suited++;
        }
    }
    ck_assert_uint_gt(suited, 0);
}

TEST_EACH(the_best_row_is_found_at_the_edge_of_a_failing_region, 4)
{
    const Goals goals = maximising(1);
    const Strategy strategy = strategy_of(0, NULL, (size_t)_i);
    const Tally tally = run_campaign(&goals, &strategy, cliff, _i % 2 ? 8 : 1);
    assert_near(tally.best, 0.65, 1e-9);
    assert_between(tally.failures, 1, 12);
}

TEST_EACH(failures_at_random_do_not_keep_the_search_from_the_optimum, 2)
{
    enum { CAMPAIGNS = 6 };
    const Goals goals = maximising(1);
    double gap = 0;
    for (size_t seed = 0; seed < CAMPAIGNS; seed++) {
        const Strategy strategy = strategy_of(0, _i ? "ucb" : "ei", seed);
        gap -= run_campaign(&goals, &strategy, lottery, 2).best / CAMPAIGNS;
    }
    assert_between(gap, 0, 0.05);
}
