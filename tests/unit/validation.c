#include "diagnose/calibration.h"
#include "textbook.h"

enum { ROWS = 12, GROUPS = 6, WIDTH = 2 };

static const size_t starts[GROUPS + 1] = {0, 1, 4, 6, 7, 11, 12};

static Dataset rows_without(const Dataset *data, size_t first, size_t end)
{
    double *points = keep(allocate(ROWS * (WIDTH + 2), sizeof *points));
    double *values = points + ROWS * WIDTH;
    double *noise = values + ROWS;
    size_t count = 0;
    for (size_t row = 0; row < ROWS; row++) {
        if (row >= first && row < end)
            continue;
        memcpy(points + count * WIDTH, data->points + row * WIDTH, WIDTH * sizeof *points);
        noise[count] = data->noise ? data->noise[row] : 0;
        values[count++] = data->values[row];
    }
    return (Dataset){data->axes, count, points, values, data->noise ? noise : NULL};
}

static void check_leaving_out(const ModelType *type, bool noise_is_given)
{
    const Axis axes[WIDTH] = {{0}, {.categorical = true, .labels = 2}};
    double points[ROWS * WIDTH];
    double values[ROWS];
    double noise[ROWS];
    for (size_t row = 0, group = 0; row < ROWS; row++) {
        group += row == starts[group + 1];
        points[row * WIDTH] = hash_uniform(hash_add(1, group));
        points[row * WIDTH + 1] = (double)(group % 2);
        values[row] = 2 * hash_uniform(hash_add(2, row)) - 1;
        noise[row] = type->traits & MODEL_GAUSSIAN ? 0.3 * hash_uniform(hash_add(3, row)) : 0.1;
    }
    const Dataset data = {{axes, WIDTH}, ROWS, points, values, noise_is_given ? noise : NULL};
    const ModelSettings settings = {.type = type};
    const Runtime *runtime = test_runtime();
    Error error;
    Model *whole = type->fit(&data, &data, &settings, runtime, &error);
    double mean[GROUPS];
    double std[GROUPS];
    type->leave_out(whole, starts, GROUPS, runtime->scratch, mean, std);
    for (size_t group = 0; group < GROUPS; group++) {
        const Dataset rest = rows_without(&data, starts[group], starts[group + 1]);
        const double *point = points + starts[group] * WIDTH;
        Model *model = type->fit(&rest, &data, &settings, runtime, &error);
        Posterior posterior;
        double alone = 0;
        model->type->predict(model, point, 1, runtime->scratch, &posterior);
        model_means(model, point, 1, runtime->scratch, &alone);
        assert_near(mean[group], posterior.mean[0], 1e-9);
        assert_near(std[group], posterior.std[0], 1e-9);
        assert_near(alone, posterior.mean[0], 1e-12);
        model_free(model);
    }
    model_free(whole);
}

TEST_EACH(leaving_replicates_out_equals_a_model_without_them, 2)
{
    for (size_t i = 0; model_type_at(i); i++)
        if (model_type_at(i)->leave_out)
            check_leaving_out(model_type_at(i), _i);
}

TEST_EACH(a_margin_holds_its_share_of_normal_errors_however_few_were_seen, 5)
{
    enum { TRIALS = 2000 };
    static const size_t counts[] = {3, 8, 20, 50, 200};
    gsl_rng *random = random_new(7);
    double scores[200];
    double held = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < counts[_i]; i++)
            scores[i] = fabs(random_normal(random));
        qsort(scores, counts[_i], sizeof *scores, compare_doubles);
        const Margin margin =
            calibration_margin(&(Calibration){.scores = scores, .count = counts[_i]}, 0.95);
        held += erf(margin.factor / sqrt(2)) / TRIALS;
    }
    assert_between(held, 0.945, 0.97);
    gsl_rng_free(random);
}
