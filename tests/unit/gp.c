#include "references.h"
#include "textbook.h"

enum { SHAPES = 3 };

static Hyperparameters reference_hyperparameters(KernelShape shape)
{
    Hyperparameters fixed = plain_hyperparameters(shape, mixed_axes, 1, reference_settings.noise);
    for (size_t axis = 0; axis < mixed_axes.count; axis++)
        kernel_set_lengthscale(&fixed.kernel, axis, reference_settings.lengthscales[axis]);
    fixed.kernel.variances[TERM_JOINT] = reference_settings.joint;
    fixed.kernel.variances[TERM_ADDITIVE] = reference_settings.additive;
    fixed.mean = reference_settings.mean;
    return fixed;
}

static Model *process(const Dataset *data, const Hyperparameters *hyperparameters)
{
    Error error;
    Model *model = gp_new(data, hyperparameters, test_runtime(), &error);
    ck_assert_ptr_nonnull(model);
    model_prepare_search(model, data, &(ModelSettings){0}, test_runtime());
    return model;
}

static Posterior posterior_of(const Model *model, const double *points, size_t count)
{
    Posterior posterior;
    model->type->predict(model, points, count, test_runtime()->scratch, &posterior);
    return posterior;
}

static double likelihood_of(const Dataset *data, const Hyperparameters *hyperparameters,
                            double *gradient)
{
    return log_likelihood(data, hyperparameters, test_runtime(), gradient);
}

TEST_EACH(the_posterior_and_likelihood_agree_with_scikit_learn, COUNT_OF(reference_regressions))
{
    const Dataset data = {mixed_axes, REFERENCE_ROWS, reference_points, reference_values,
                          _i % 2 ? reference_row_noise : NULL};
    const Hyperparameters fixed = reference_hyperparameters((KernelShape)(_i / 2));
    Model *model = process(&data, &fixed);
    const Posterior posterior = posterior_of(model, reference_queries, REFERENCE_QUERIES);
    const ExactPosterior plain =
        textbook_posterior(as_gp(model), reference_queries, REFERENCE_QUERIES);
    for (size_t i = 0; i < REFERENCE_QUERIES; i++) {
        assert_near(posterior.mean[i], reference_regressions[_i].mean[i], 1e-10);
        assert_near(pow(posterior.std[i], 2), reference_regressions[_i].variance[i], 1e-10);
        assert_near(plain.mean[i], reference_regressions[_i].mean[i], 1e-10);
        assert_near(posterior_variance(plain, i), reference_regressions[_i].variance[i], 1e-10);
    }
    assert_near(likelihood_of(&data, &fixed, zeros(mixed_axes.count + FURTHER_PARAMETERS)),
                reference_regressions[_i].likelihood, 1e-10);
    model_free(model);
}

static Hyperparameters scattered_hyperparameters(KernelShape shape)
{
    Hyperparameters scattered = reference_hyperparameters(shape);
    scattered.scatter = (Scatter){.factor = 0.01, .top = 2, .limit = 2.5};
    return scattered;
}

static double moved_likelihood(const Dataset *data, KernelShape shape, size_t parameter,
                               double step)
{
    const size_t axes = data->axes.count;
    Hyperparameters moved = scattered_hyperparameters(shape);
    if (parameter < axes)
        kernel_set_lengthscale(&moved.kernel, parameter,
                               moved.kernel.lengthscales[parameter] * exp(step));
    moved.kernel.variances[TERM_JOINT] *= parameter == axes + TERM_JOINT ? exp(step) : 1;
    moved.kernel.variances[TERM_ADDITIVE] *= parameter == axes + TERM_ADDITIVE ? exp(step) : 1;
    moved.noise *= parameter == axes + BY_LOG_NOISE ? exp(step) : 1;
    moved.scatter.factor *= parameter == axes + BY_LOG_SCATTER ? exp(step) : 1;
    moved.mean += parameter == axes + BY_MEAN ? step : 0;
    return likelihood_of(data, &moved, zeros(axes + FURTHER_PARAMETERS));
}

TEST_EACH(the_gradient_agrees_with_finite_differences, 2 * SHAPES)
{
    const KernelShape shape = (KernelShape)(_i / 2);
    Dataset data = random_dataset(seeded(1), mixed_axes, 141);
    double *noise = random_points(seeded(2), line_axes, data.count, 0);
    for (size_t row = 0; row < data.count; row += 3)
        noise[row] = NAN;
    data.noise = _i % 2 ? noise : NULL;
    const Hyperparameters fixed = scattered_hyperparameters(shape);
    double *gradient = zeros(mixed_axes.count + FURTHER_PARAMETERS);
    likelihood_of(&data, &fixed, gradient);
    for (size_t i = 0; i < mixed_axes.count + FURTHER_PARAMETERS; i++) {
        const double rise =
            moved_likelihood(&data, shape, i, 1e-5) - moved_likelihood(&data, shape, i, -1e-5);
        assert_near(gradient[i], rise / 2e-5, 1e-5);
    }
}

TEST_EACH(pending_points_agree_with_a_new_factorisation, SHAPES)
{
    enum { PENDING = 90 }; /* enough to outgrow the arrays twice */
    gsl_rng *random = seeded(3);
    const Dataset data = random_dataset(random, mixed_axes, 21);
    const Hyperparameters fixed = reference_hyperparameters((KernelShape)_i);
    const double *queries = random_points(random, mixed_axes, BLOCK, 4);
    Model *model = process(&data, &fixed);
    const Posterior before = posterior_of(model, queries, BLOCK);
    for (size_t i = 0; i < PENDING; i++)
        gp_model.add_pending(model, random_points(random, mixed_axes, 1, 4),
                             test_runtime()->scratch);
    const Gp *gp = as_gp(model);
    const Posterior after = posterior_of(model, queries, BLOCK);
    const ExactPosterior plain = textbook_posterior(gp, queries, BLOCK);
    for (size_t i = 0; i < BLOCK; i++) {
        assert_near(after.mean[i], before.mean[i], 1e-12);
        assert_near(after.std[i], before.std[i], 1e-12);
        assert_near(after.mean[i], plain.mean[i], 1e-9);
        assert_near(after.conditioned_std[i], sqrt(posterior_variance(plain, i)), 1e-9);
    }
    const ExactPosterior inputs = textbook_posterior(gp, gp->points, data.count);
    double *std = zeros(inputs.count);
    double *mean = zeros(inputs.count);
    gp_model.at_samples(model, mean, std);
    for (size_t i = 0; i < inputs.count; i++) {
        assert_near(mean[i], inputs.mean[i], 1e-9);
        assert_near(std[i], sqrt(posterior_variance(inputs, i)), 1e-9);
    }
    model_free(model);
}

TEST(leaving_one_out_agrees_with_a_new_factorisation)
{
    enum { ROWS = REFERENCE_ROWS };
    const Dataset data = {mixed_axes, ROWS, reference_points, reference_values,
                          reference_row_noise};
    const Hyperparameters fixed = reference_hyperparameters(KERNEL_MATERN52);
    Model *model = process(&data, &fixed);
    gp_model.add_pending(model, reference_queries + 3, test_runtime()->scratch);
    double mean[ROWS];
    double std[ROWS];
    size_t starts[ROWS + 1];
    for (size_t row = 0; row <= ROWS; row++)
        starts[row] = row;
    gp_model.leave_out(model, starts, ROWS, test_runtime()->scratch, mean, std);
    for (size_t row = 0; row < ROWS; row++) {
        Dataset rest = data;
        double *noise = keep(duplicate(data.noise, ROWS, sizeof *noise));
        noise[row] = 1e30;
        rest.noise = noise;
        Model *without = process(&rest, &fixed);
        const Posterior posterior = posterior_of(without, data.points + row * mixed_axes.count, 1);
        assert_near(mean[row], posterior.mean[0], 1e-9);
        assert_near(std[row], posterior.std[0], 1e-9);
        model_free(without);
    }
    model_free(model);
}

TEST(the_joint_posterior_has_the_textbook_covariance)
{
    enum { SUPPORT = 37, OTHERS = 11, ALL = SUPPORT + OTHERS };
    gsl_rng *random = seeded(4);
    const Dataset data = random_dataset(random, mixed_axes, 19);
    const Hyperparameters fixed = reference_hyperparameters(KERNEL_MATERN52);
    const double *points = random_points(random, mixed_axes, ALL, 4);
    Model *model = process(&data, &fixed);
    gp_model.add_pending(model, reference_queries, test_runtime()->scratch);
    Joint *joint = gp_model.joint(model, points, SUPPORT, test_runtime());
    const ExactPosterior plain = textbook_posterior(as_gp(model), points, ALL);
    const double *covariances = joint->covariances(joint, points, ALL, test_runtime()->scratch);
    const double *loadings = joint_loadings(joint, points, ALL, test_runtime()->scratch);
    for (size_t j = 0; j < SUPPORT; j++) {
        assert_near(joint->mean[j], plain.mean[j], 1e-10);
        for (size_t i = 0; i < ALL; i++) {
            double product = 0;
            for (size_t k = 0; k <= j; k++)
                product += loadings[i * joint->stride + k] * matrix_column(joint->root, j)[k];
            assert_near(covariances[i * joint->stride + j], plain.covariance[i * ALL + j], 1e-10);
            assert_near(product, plain.covariance[i * ALL + j], 1e-8);
        }
    }
    joint->destroy(joint);
    model_free(model);
}

static void assert_bounded(const Model *model, const double *points, size_t count)
{
    Posterior bound;
    const Posterior exact = posterior_of(model, points, count);
    for (size_t tier = 0; tier < MOST_TIERS; tier++) {
        model->type->bound(model, tier, points, count, test_runtime()->scratch, &bound);
        for (size_t i = 0; i < count; i++)
            ck_assert_msg(bound.mean[i] >= exact.mean[i] &&
                              bound.conditioned_std[i] >= exact.conditioned_std[i],
                          "%.12g ± %.12g is over its bound of %.12g ± %.12g", exact.mean[i],
                          exact.conditioned_std[i], bound.mean[i], bound.conditioned_std[i]);
    }
}

TEST_EACH(bounds_hold_with_replicates_unseen_labels_and_pending_points, 5 * 3 * SHAPES)
{
    static const double lengthscales[] = {0.01, 0.07, 0.5, 8, 1000};
    static const double noises[] = {0, 1e-5, 0.5};
    gsl_rng *random = seeded((uint64_t)_i);
    const Axes axes = _i % 2 ? mixed_axes : line_axes;
    Dataset data = random_dataset(random, axes, 60);
    double *points = keep(duplicate(data.points, data.count * axes.count, sizeof *points));
    memcpy(points, points + 20 * axes.count, 10 * axes.count * sizeof *points);
    points[30 * axes.count] = NAN;
    data.points = points;
    const Hyperparameters fixed = plain_hyperparameters((KernelShape)(_i % SHAPES), axes,
                                                        lengthscales[_i / 9], noises[_i / 3 % 3]);
    Model *model = process(&data, &fixed);
    for (int round = 0; round < 20; round++) {
        const double *queries = random_points(random, axes, BLOCK, 6);
        gp_model.add_pending(model, queries, test_runtime()->scratch);
        assert_bounded(model, queries, BLOCK);
        assert_bounded(model, points, data.count);
    }
    model_free(model);
}

/* This covers any term or shape that is added. */
TEST_EACH(bounds_hold_for_each_kernel_term_or_are_off, KERNEL_TERMS)
{
    gsl_rng *random = seeded(6);
    const Dataset data = random_dataset(random, mixed_axes, 40);
    for (size_t shape = 0; kernel_shape_name(shape); shape++) {
        Hyperparameters fixed = plain_hyperparameters((KernelShape)shape, mixed_axes, 0.4, 0.01);
        for (int term = 0; term < KERNEL_TERMS; term++)
            fixed.kernel.variances[term] = term == _i ? 2 : 0;
        Model *model = process(&data, &fixed);
        ck_assert(model->tiers || _i > TERM_ADDITIVE);
        for (int round = 0; model->tiers && round < 10; round++)
            assert_bounded(model, random_points(random, mixed_axes, BLOCK, 4), BLOCK);
        model_free(model);
    }
}

TEST(the_classifier_is_close_to_the_exact_posterior)
{
    double signs[REFERENCE_ROWS];
    for (size_t i = 0; i < REFERENCE_ROWS; i++)
        signs[i] = copysign(1, reference_values[i]);
    const Dataset data = {mixed_axes, REFERENCE_ROWS, reference_points, signs, NULL};
    const Hyperparameters fixed = reference_hyperparameters(KERNEL_MATERN52);
    Error error;
    Model *model = gp_classifier_new(&data, &fixed, test_runtime(), &error);
    const Posterior latent = posterior_of(model, reference_queries, REFERENCE_QUERIES);
    for (size_t i = 0; i < REFERENCE_QUERIES; i++)
        assert_near(exp(gp_model.log_chance(latent.mean[i], latent.std[i])), reference_chances[i],
                    0.002);
    model_free(model);
}

TEST(a_classifier_of_many_rows_finds_a_rare_class)
{
    enum { ROWS = 1500, ONE_IN = 60 };
    double *points = random_points(seeded(5), line_axes, ROWS, 0);
    double *signs = zeros(ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        signs[i] = i % ONE_IN ? 1 : -1;
        points[i] = signs[i] > 0 ? 0.7 * points[i] : 0.9 + 0.1 * points[i];
    }
    const Dataset data = {line_axes, ROWS, points, signs, NULL};
    Error error;
    Model *model = gp_classifier_fit(&data, &(ModelSettings){0}, test_runtime(), &error);
    const Posterior latent = posterior_of(model, (double[]){0.3, 0.95}, 2);
    assert_between(exp(gp_model.log_chance(latent.mean[0], latent.std[0])), 0.95, 1);
    assert_between(exp(gp_model.log_chance(latent.mean[1], latent.std[1])), 0, 0.2);
    model_free(model);
}
