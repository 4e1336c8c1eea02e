/* What the one fit promises, for every model and every kind of goal. */
#include <float.h>
#include <stdlib.h>

#include "diagnose/assessment.h"
#include "textbook.h"

enum { SETTINGS = 20, REPLICATES = 3, ROWS = SETTINGS * REPLICATES };

typedef enum { MAXIMUM, MINIMUM, MATCH, CONTOUR, LIMIT, PREDICTED, FRONT, KINDS } Kind;

static double smooth(const double *x)
{
    return 50 + 20 * sin(4 * x[0]) + 10 * x[1];
}

static double over_decades(const double *x)
{
    return pow(10, 6 * x[0] + x[1] - 4);
}

static double down_to_zero(const double *x)
{
    return x[0] < 0.15 ? 0 : over_decades(x);
}

static double with_a_cliff(const double *x)
{
    return x[0] > 0.85 ? 60 + 20 * x[1] : 0.5 + 0.4 * x[0] + 0.2 * x[1];
}

static double with_penalties(const double *x)
{
    return x[0] > 0.85 ? -9999 : smooth(x);
}

static double (*const responses[])(const double *) = {smooth, over_decades, down_to_zero,
                                                      with_a_cliff, with_penalties};

/* Each result is within about 2% of the response. */
static Samples replicated(double (*response)(const double *), uint64_t seed)
{
    gsl_rng *random = seeded(seed);
    double *points = zeros(2 * ROWS);
    double *results = zeros(ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        const size_t setting = row / REPLICATES;
        points[2 * row] = (double)setting / (SETTINGS - 1);
        points[2 * row + 1] = hash_uniform(hash_add(seed, setting));
        results[row] = response(points + 2 * row) * (1 + 0.02 * random_normal(random));
    }
    Samples samples = samples_from(plane_axes, points, results, ROWS, 1);
    samples_sort(&samples);
    keep(samples.items);
    keep(samples.points);
    return samples;
}

static Goals goals_of(Kind kind, double level)
{
    static const Aim aims[] = {AIM_MAXIMIZE, AIM_MINIMIZE, AIM_MATCH,   AIM_CONTOUR,
                               AIM_NONE,     AIM_NONE,     AIM_MINIMIZE};
    Goals goals = maximising(kind == FRONT ? 2 : 1);
    goals.seeking = kind == MATCH ? SEEK_MATCH : kind == CONTOUR ? SEEK_BOUNDARY : goals.seeking;
    goals.items[0].aim = aims[kind];
    goals.items[0].value = level;
    goals.items[0].high = kind == LIMIT ? level : HUGE_VAL;
    return goals;
}

static OutcomeModel fit(const Samples *samples, Goals goals, const ModelType *type)
{
    OutcomeModel model;
    Error error;
    ck_assert_msg(outcome_model_fit(&model, samples, &goals, 0,
                                    &(ModelSettings){type, .gamma = NAN}, test_runtime(), &error),
                  "%s", error.message);
    return model;
}

static Prediction predict(const OutcomeModel *model, const double *point)
{
    Prediction prediction;
    predict_block(model, calibration_margin(&(Calibration){0}, 0.95), point, 1,
                  test_runtime()->scratch, &prediction);
    return prediction;
}

/* Within a fifth, or within 2% of the largest of the ordinary results where they are near 0. */
static void check_agreement(const OutcomeModel *model, double (*response)(const double *))
{
    ck_assert_uint_eq(model->winsorised, 0);
    for (size_t row = 0; row < ROWS; row += REPLICATES) {
        const double *point = model->data.points + 2 * row;
        const double truth = response(point);
        const double mean = predict(model, point).mean;
        ck_assert_msg(fabs(mean - truth) <=
                          0.2 * fabs(truth) + (response == down_to_zero ? 0.01 : 0),
                      "%s predicts %g where the results are near %g", model->settings.type->name,
                      mean, truth);
    }
}

TEST_EACH(predictions_agree_with_replicated_results, COUNT_OF(responses) * KINDS)
{
    double (*const response)(const double *) = responses[_i / KINDS];
    const Samples samples = replicated(response, (uint64_t)_i);
    const Goals goals = goals_of((Kind)(_i % KINDS), response((double[]){0.4, 0.5}));
    for (size_t i = 0; model_type_at(i); i++) {
        OutcomeModel model = fit(&samples, goals, model_type_at(i));
        check_agreement(&model, response);
        outcome_model_release(&model);
    }
}

/* Two results beside each other, `jump` ranges of the others beyond them. */
TEST_EACH(a_few_poor_results_that_agree_are_not_taken_for_noise, 12)
{
    enum { COUNT = 26 };
    static const double jumps[] = {2, 5, 40};
    const double jump = jumps[_i % 3];
    gsl_rng *random = seeded((uint64_t)_i);
    double *points = random_points(random, plane_axes, COUNT, 0);
    double *results = zeros(COUNT);
    for (size_t row = 0; row < COUNT; row++) {
        points[2 * row] *= 0.85;
        results[row] = (points[2 * row] + points[2 * row + 1]) / 2 + 0.04 * random_normal(random);
    }
    memcpy(points, (double[]){0.96, 0.48, 1, 0.52}, sizeof(double[4]));
    memcpy(results, (double[]){1 + 0.95 * jump, 1 + 1.05 * jump}, sizeof(double[2]));
    Samples samples = samples_from(plane_axes, points, results, COUNT, 1);
    for (size_t i = 0; model_type_at(i); i++) {
        OutcomeModel model = fit(&samples, goals_of(MINIMUM, NAN), model_type_at(i));
        assert_near(predict(&model, (double[]){0.98, 0.5}).mean, 1 + jump, 0.3 * jump);
        outcome_model_release(&model);
    }
    samples_release(&samples);
}

static OutcomeModel saved_and_loaded(const OutcomeModel *model)
{
    cJSON *object = cJSON_CreateObject();
    outcome_model_save(model, object);
    OutcomeModel loaded;
    Error error;
    ck_assert_msg(outcome_model_load(&loaded, object, plane_axes, model->data.points,
                                     model->data.count, test_runtime(), &error),
                  "%s", error.message);
    cJSON_Delete(object);
    return loaded;
}

TEST_EACH(a_loaded_model_predicts_the_same_bits, 2 * COUNT_OF(responses))
{
    const Samples samples = replicated(responses[_i / 2], 1);
    for (size_t row = 0; _i % 2 && row < ROWS; row += 2)
        samples.items[row].noise = 0.02 * fabs(samples.items[row].results[0]);
    samples.items[1].results[0] = _i == 0 ? 1e9 : samples.items[1].results[0];
    Goals goals = goals_of(MINIMUM, NAN);
    goals.items[0].range_high = 70;
    for (size_t i = 0; model_type_at(i); i++) {
        OutcomeModel models[3] = {fit(&samples, goals, model_type_at(i))};
        models[1] = saved_and_loaded(&models[0]);
        models[2] = saved_and_loaded(&models[1]);
        for (size_t trial = 0; trial < 20; trial++) {
            const double *point = random_points(seeded(trial), plane_axes, 1, 0);
            const Prediction fitted = predict(models, point);
            for (size_t j = 1; j < COUNT_OF(models); j++) {
                const Prediction loaded = predict(&models[j], point);
                ck_assert(loaded.mean == fitted.mean && loaded.std == fitted.std &&
                          loaded.low == fitted.low && loaded.high == fitted.high);
            }
        }
        for (size_t j = 0; j < COUNT_OF(models); j++)
            outcome_model_release(&models[j]);
    }
}

TEST(a_limit_on_another_column_changes_no_fit)
{
    const Samples samples = replicated(over_decades, 2);
    Goals limited = goals_of(MINIMUM, NAN);
    limited.items[limited.count++].high = 1;
    for (size_t i = 0; model_type_at(i); i++) {
        OutcomeModel alone = fit(&samples, goals_of(MINIMUM, NAN), model_type_at(i));
        OutcomeModel beside = fit(&samples, limited, model_type_at(i));
        const double point[] = {0.3, 0.6};
        assert_near(predict(&beside, point).mean, predict(&alone, point).mean, 0);
        outcome_model_release(&alone);
        outcome_model_release(&beside);
    }
}

TEST_EACH(results_over_decades_are_modelled_in_logs, KINDS)
{
    const Samples samples = replicated(over_decades, 3);
    OutcomeModel model = fit(&samples, goals_of((Kind)_i, 0.01), &gp_model);
    const double point[] = {0.13, 0.5};
    ck_assert(warp_is_log(&model.transform.warp));
    assert_near(predict(&model, point).mean / over_decades(point), 1, 0.05);
    assert_between(fitted_r_squared(&model, test_runtime()), 0.999, 1);
    outcome_model_release(&model);
}

TEST(the_largest_penalties_leave_the_other_results_apart)
{
    const Samples samples = replicated(smooth, 4);
    for (size_t row = 0; row < 2 * REPLICATES; row++)
        samples.items[row].results[0] = DBL_MAX;
    for (size_t i = 0; model_type_at(i); i++) {
        OutcomeModel model = fit(&samples, goals_of(MINIMUM, NAN), model_type_at(i));
        const double *point = samples_point(&samples, ROWS - 1);
        assert_near(predict(&model, point).mean, smooth(point), 5);
        outcome_model_release(&model);
    }
}

TEST_EACH(the_noise_is_learned_and_left_out_of_the_std, 4)
{
    enum { MANY = 300 };
    gsl_rng *random = seeded(5);
    double *points = random_points(random, line_axes, MANY, 0);
    double *results = zeros(MANY);
    for (size_t row = 0; row < MANY; row++) {
        points[row] = _i / 2 ? round(30 * points[row]) / 30 : points[row];
        results[row] = 2 * points[row] + random_normal(random);
    }
    Samples samples = samples_from(line_axes, points, results, MANY, 1);
    OutcomeModel model =
        fit(&samples, goals_of(PREDICTED, NAN), model_type_named(_i % 2 ? "tpe" : "gp"));
    assert_near(model.unit * sqrt(model.model->noise), 1, 0.2);
    double std = 0;
    for (size_t row = 0; row < 20; row++)
        std += predict(&model, points + row).std / 20;
    assert_between(std, 0.03, 0.6);
    outcome_model_release(&model);
    samples_release(&samples);
}

TEST(a_noise_that_is_not_known_is_learned_beside_given_ones)
{
    const Samples samples = replicated(smooth, 6);
    for (size_t row = REPLICATES; row < ROWS; row++)
        samples.items[row].noise = 1;
    const double truth = smooth(samples.points);
    for (size_t row = 0; row < REPLICATES; row++)
        samples.items[row].results[0] = truth + 5 * ((double)row - 1);
    OutcomeModel model = fit(&samples, goals_of(PREDICTED, NAN), &gp_model);
    assert_between(model.unit * sqrt(model.model->noise), 2, 6);
    assert_near(predict(&model, samples.points).mean, truth, 2);
    outcome_model_release(&model);
}

/* With descriptors of no feature a prior is infinite, and NLopt refuses its bounds. */
TEST(a_fit_that_nlopt_refuses_is_an_error)
{
    const Dataset data = random_dataset(seeded(7), (Axes){&(Axis){.derived = true}, 1}, 10);
    Error error;
    ck_assert_ptr_null(gp_model.fit(&data, &data, &(ModelSettings){0}, test_runtime(), &error));
    assert_contains(error.message, "NLopt refused");
}

TEST_EACH(the_summary_and_the_assessment_have_one_r_squared, 2)
{
    const size_t count = _i ? 1100 : 30;
    const Dataset data = random_dataset(seeded(8), plane_axes, count);
    Samples samples = samples_from(plane_axes, data.points, data.values, count, 1);
    for (size_t i = 0; model_type_at(i); i++) {
        OutcomeModel model = fit(&samples, goals_of(MAXIMUM, NAN), model_type_at(i));
        Assessment assessment;
        Error error;
        ck_assert(assess_fit(&model, 0, 0.95, test_runtime(), &assessment, &error));
        model_add_pending(model.model, (double[]){0.5, 0.5}, test_runtime()->scratch);
        assert_near(fitted_r_squared(&model, test_runtime()), assessment.accuracy.r_squared, 0);
        assessment_release(&assessment);
        outcome_model_release(&model);
    }
    samples_release(&samples);
}

TEST(damaged_members_are_refused)
{
    static const struct {
        const char *key;
        double number;
    } damages[] = {{"scale", 0},           {"scale", 1e-300},   {"warp_width", -1},
                   {"warp_width", 1e-320}, {"high", -1},        {"center", HUGE_VAL},
                   {"model", 1},           {"lengthscales", 1}, {"noise_variance", -1}};
    const Samples samples = replicated(over_decades, 9);
    OutcomeModel model = fit(&samples, goals_of(MINIMUM, NAN), &gp_model);
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        cJSON *object = cJSON_CreateObject();
        outcome_model_save(&model, object);
        cJSON_ReplaceItemInObject(cJSON_GetObjectItem(object, "fit"), damages[i].key,
                                  cJSON_CreateNumber(damages[i].number));
        OutcomeModel loaded;
        Error error;
        ck_assert_msg(!outcome_model_load(&loaded, object, plane_axes, model.data.points, ROWS,
                                          test_runtime(), &error),
                      "%s", damages[i].key);
        assert_contains(error.message, "the model is damaged");
        outcome_model_release(&loaded);
        cJSON_Delete(object);
    }
    outcome_model_release(&model);
}
