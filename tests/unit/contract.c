/* What every acquisition promises, with every model and kind of goal that it suits. */
#include <stdlib.h>

#include "search/search.h"
#include "textbook.h"

enum { ROWS = 24, POOL = 700, OUTCOMES = 3, BATCH = 6 };

typedef enum { MAXIMUM, LIMITED, MATCH, COMPROMISE, FRONT, CONTOUR, LABELS, KINDS } Kind;

enum { MOST_NAMES = 15 };

/* A case's index counts through the kinds, then the models, then the acquisitions' names. */
static size_t cases_of_a_name(void)
{
    size_t models = 1;
    while (model_type_at(models))
        models++;
    return models * KINDS;
}

typedef struct {
    Goals goals;
    Samples samples;
    MemoryPool pool;
    Strategy strategy;
    const Acquisition *acquisition;
} Case;

static Goals goals_of(Kind kind)
{
    static const Seeking seekings[] = {SEEK_OPTIMUM, SEEK_OPTIMUM,  SEEK_MATCH,   SEEK_COMPROMISE,
                                       SEEK_FRONT,   SEEK_BOUNDARY, SEEK_BOUNDARY};
    Goals goals = maximising(kind == COMPROMISE ? 2 : kind == FRONT ? 3 : 1);
    goals.seeking = seekings[kind];
    goals.items[0].aim = kind == MATCH     ? AIM_MATCH
                         : kind == CONTOUR ? AIM_CONTOUR
                         : kind == LABELS  ? AIM_LABELS
                                           : AIM_MAXIMIZE;
    goals.items[0].value = 0.2;
    goals.items[0].weight = 0.7;
    goals.items[1].weight = 0.3;
    if (kind == LIMITED)
        goals.items[goals.count++].low = 0;
    return goals;
}

/* With a replicate and a running row, and under limits a failed one. */
static Samples samples_of(Kind kind, size_t outcomes, gsl_rng *random)
{
    const Dataset data = random_dataset(random, mixed_axes, ROWS);
    double *results = zeros(ROWS * outcomes);
    for (size_t i = 0; i < ROWS; i++) {
        const double *point = data.points + i * mixed_axes.count;
        const double all[OUTCOMES] = {kind == LABELS ? (data.values[i] > 0) + (point[0] > 0.7)
                                                     : data.values[i],
                                      cos(4 * point[0]) + point[1], sin(3 * point[1]) - point[0]};
        memcpy(results + i * outcomes, all, outcomes * sizeof *all);
    }
    Samples samples = samples_from(mixed_axes, data.points, results, ROWS, outcomes);
    memcpy(samples.points, samples_point(&samples, ROWS - 1), mixed_axes.count * sizeof(double));
    memcpy(samples.items[0].results, samples.items[ROWS - 1].results, sizeof(Value[OUTCOMES]));
    for (size_t i = 1; i <= (kind == LIMITED ? 2U : 1U); i++) {
        samples.items[i].state = i == 1 ? SAMPLE_RUNNING : SAMPLE_FAILED;
        for (size_t j = 0; j < outcomes; j++)
            samples.items[i].results[j] = value_empty();
    }
    keep(samples.items);
    keep(samples.points);
    return samples;
}

/* Fails if the pairing is refused. */
static bool case_make(Case *made, size_t index)
{
    const Kind kind = (Kind)(index % KINDS);
    /* A further model leaves the data of the others as they are. */
    gsl_rng *random = seeded(index / cases_of_a_name() * 2 * KINDS + index % cases_of_a_name());
    *made = (Case){
        .goals = goals_of(kind),
        .strategy = {.model = {model_type_at(index % cases_of_a_name() / KINDS), .gamma = NAN},
                     .acquisition = {acquisition_name_at(index / cases_of_a_name()), .beta = 2},
                     .stop_below = NAN}};
    Error error;
    made->acquisition = strategy_acquisition(&made->strategy, &made->goals, &error);
    made->samples = samples_of(kind, made->goals.count, random);
    double *points = random_points(random, mixed_axes, POOL, 4);
    for (size_t i = 0; i < made->samples.count * mixed_axes.count; i++)
        points[i] = made->samples.points[i];
    made->pool = memory_pool(mixed_axes, points, NULL, POOL);
    return made->acquisition != NULL;
}

static void check_every_case(size_t name, void (*check)(const Case *))
{
    ck_assert(!acquisition_name_at(MOST_NAMES));
    size_t suited = 0;
    for (size_t index = name * cases_of_a_name(); index < (name + 1) * cases_of_a_name(); index++) {
        Case made;
        if (case_make(&made, index)) {
            check(&made);
            suited++;
        }
    }
    ck_assert_uint_gt(suited, 0);
}

#define assert_holds(made, condition)                                                          \
    ck_assert_msg(condition, "%s fails for %s with %s, seeking %d of %zu columns", #condition, \
                  (made)->acquisition->name, (made)->strategy.model.type->name,                \
                  (made)->goals.seeking, (made)->goals.count)

static Suggestions suggestions_for(const Case *made, size_t count, bool together)
{
    const Problem problem = {&made->goals, &made->samples, &made->pool.base, {0}};
    Suggestions suggestions;
    Error error;
    assert_holds(made, search(&problem, &made->strategy, (Request){count, together, false},
                              test_runtime(), &suggestions, &error));
    return suggestions;
}

static void check_ranking(const Case *made)
{
    Suggestions all = suggestions_for(made, SIZE_MAX, false);
    Suggestions top = suggestions_for(made, 5, false);
    const Entry *entries = all.rows.entries;
    assert_holds(made, all.rows.count == POOL - ROWS && top.rows.count == 5);
    for (size_t i = 0; i < top.rows.count; i++)
        assert_holds(made, top.rows.entries[i].id == entries[i].id &&
                               top.rows.entries[i].key == entries[i].key);
    for (size_t i = 0; i < all.rows.count; i++)
        assert_holds(made, entries[i].id >= ROWS && isfinite(entries[i].key) &&
                               entries[i].key <= entries[i ? i - 1 : 0].key);
    assert_holds(made, entries[0].key > entries[all.rows.count / 2].key);
    suggestions_release(&all);
    suggestions_release(&top);
}

TEST_EACH(the_top_is_the_head_of_the_whole_ranking, MOST_NAMES)
{
    check_every_case((size_t)_i, check_ranking);
}

static void check_keys(const Case *made)
{
    Suggestions suggestions = suggestions_for(made, 1, false);
    const ModelList *models = suggestions.models;
    Scratch *scratch = test_runtime()->scratch;
    Scorer scorer = scorer_for(made->acquisition, models, made->pool.points, POOL, 0);
    const bool bounded =
        made->acquisition->traits & ACQUISITION_BOUNDED && model_list_tiers(models);
    for (size_t start = 0; start + BLOCK <= POOL; start += BLOCK) {
        const double *points = made->pool.points + start * mixed_axes.count;
        PosteriorList posteriors;
        double keys[BLOCK];
        double lowered[BLOCK];
        double bounds[BLOCK];
        model_list_predict(models, points, BLOCK, scratch, &posteriors);
        scorer_keys(&scorer, &posteriors, keys);
        for (size_t i = 0; i < BLOCK; i++)
            posteriors.log_chance[i] -= i % 2 ? 0.1 : 800;
        scorer_keys(&scorer, &posteriors, lowered);
        if (bounded)
            model_list_bound(models, start / BLOCK % MOST_TIERS, points, BLOCK, scratch,
                             &posteriors);
        scorer_keys(&scorer, &posteriors, bounds);
        for (size_t i = 0; i < BLOCK; i++) {
            assert_holds(made, lowered[i] < keys[i] || keys[i] < -1e14);
            assert_holds(made, !bounded || ranking_round(bounds[i]) >= ranking_round(keys[i]));
        }
    }
    scorer_release(&scorer);
    suggestions_release(&suggestions);
}

TEST_EACH(bounds_hold_and_a_lower_chance_lowers_every_key, MOST_NAMES)
{
    check_every_case((size_t)_i, check_keys);
}

static double distance_between(const double *a, const double *b)
{
    return hypot(a[0] - b[0], a[1] - b[1]) + (a[2] != b[2]);
}

/* The sum of the distances from each row to its nearest. */
static double spread_of(const Ranking *rows)
{
    double sum = 0;
    for (size_t i = 0; i < rows->count; i++) {
        double nearest = HUGE_VAL;
        for (size_t j = 0; j < rows->count; j++)
            if (j != i)
                nearest =
                    fmin(nearest, distance_between(ranking_point(rows, i), ranking_point(rows, j)));
        ck_assert_double_gt(nearest, 0);
        sum += nearest;
    }
    return sum;
}

static double batch_spread, top_spread;

static void check_batch(const Case *made)
{
    Suggestions batch = suggestions_for(made, BATCH, true);
    Suggestions top = suggestions_for(made, BATCH, false);
    assert_holds(made, batch.rows.count == BATCH);
    assert_holds(made, batch.rows.entries[0].id == top.rows.entries[0].id);
    for (size_t i = 0; i < BATCH; i++)
        assert_holds(made, batch.rows.entries[i].id >= ROWS && isfinite(batch.rows.entries[i].key));
    batch_spread += spread_of(&batch.rows);
    top_spread += spread_of(&top.rows);
    suggestions_release(&batch);
    suggestions_release(&top);
}

TEST_EACH(a_batch_starts_with_the_best_and_spreads_out, MOST_NAMES)
{
    batch_spread = top_spread = 0;
    check_every_case((size_t)_i, check_batch);
    if (strcmp(acquisition_name_at((size_t)_i), "mean") != 0)
        ck_assert_double_gt(batch_spread, top_spread);
}

TEST(a_refusal_names_just_those_that_suit)
{
    for (size_t index = 0; index < MOST_NAMES * cases_of_a_name(); index++) {
        Case made;
        Error error;
        if (case_make(&made, index))
            continue;
        ck_assert_ptr_null(strategy_acquisition(&made.strategy, &made.goals, &error));
        ck_assert_int_eq(error.status, STATUS_USAGE);
        char *list = strstr(error.message, "these do:") + strlen("these do:");
        list = strsep(&list, "(");
        size_t named = 0;
        for (const char *name = strtok(list, " ,"); name; name = strtok(NULL, " ,"), named++) {
            Error unused;
            made.strategy.acquisition.name = name;
            ck_assert_ptr_nonnull(strategy_acquisition(&made.strategy, &made.goals, &unused));
        }
        for (size_t other = index % cases_of_a_name(); other < MOST_NAMES * cases_of_a_name();
             other += cases_of_a_name())
            named -= case_make(&made, other);
        ck_assert_uint_eq(named, 0);
    }
}
