#include "model/tpe/tpe.h"
#include "textbook.h"

enum { ROWS = 40, LABELS = 4 };

static Density random_density(Axes axes, double *points)
{
    return density_new(&(Dataset){axes, ROWS, points, random_points(seeded(1), line_axes, ROWS, 0)},
                       (Bandwidth){.number = 0.12, .label = 0.3}, test_runtime());
}

/* One row's kernel on one axis, relative to the uniform density. */
static double direct_kernel(const Density *density, size_t row, size_t axis, double x)
{
    const Axes axes = density->terms.kernel.axes;
    const double center = density->terms.points[row * axes.count + axis];
    const double width = density->bandwidth.number;
    if (axes.items[axis].categorical)
        return density->bandwidth.label + (x == center) * LABELS * (1 - density->bandwidth.label);
    const double mass =
        (erf((1 - center) / width * M_SQRT1_2) + erf(center / width * M_SQRT1_2)) / 2;
    return gaussian_density((x - center) / width) / (width * mass);
}

static Panel block_of(Axes axes, const double *points, size_t count)
{
    const Panel block = panel_new(axes, points, count, BLOCK);
    keep(block.cells);
    return block;
}

static double joint_at(const Density *density, const double *point)
{
    const Panel block = block_of(density->terms.kernel.axes, point, 1);
    Moments moments;
    moments_start(&moments, -1000, &density->terms, &block);
    return exp(moments.shift[0]) * moments.total[0];
}

TEST(densities_agree_with_a_direct_sum)
{
    Density density = random_density(mixed_axes, random_points(seeded(2), mixed_axes, ROWS, 3));
    for (size_t query = 0; query < 50; query++) {
        const double *point = random_points(seeded(query), mixed_axes, 1, LABELS);
        double joint = 0;
        double along[3] = {0};
        for (size_t row = 0; row < ROWS; row++) {
            double product = density.weights[row];
            for (size_t axis = 0; axis < COUNT_OF(along); axis++) {
                product *= direct_kernel(&density, row, axis, point[axis]);
                along[axis] +=
                    density.weights[row] * direct_kernel(&density, row, axis, point[axis]);
            }
            joint += product;
        }
        assert_near(joint_at(&density, point), joint, 1e-12 * joint);
        for (size_t axis = 0; axis < COUNT_OF(along); axis++)
            assert_near(density_along(&density, axis, point[axis]), along[axis],
                        5e-4 * along[axis]);
    }
    density_release(&density);
}

static double along_first(double x, const void *density)
{
    return density_along(density, 0, x);
}

static double joint_on_a_line(double x, const void *density)
{
    return joint_at(density, &x);
}

TEST(a_joint_density_integrates_to_its_weight)
{
    Density density = random_density(line_axes, random_points(seeded(3), line_axes, ROWS, 0));
    assert_near(integral(joint_on_a_line, &density, 0, 1) / density.weight, 1, 1e-9);
    density_release(&density);
}

TEST(each_axis_integrates_to_the_weight_of_its_active_rows)
{
    double *points = random_points(seeded(4), mixed_axes, ROWS, 3);
    for (size_t row = 0; row < ROWS; row++)
        points[row * mixed_axes.count] =
            row % 2 ? (double)NAN : points[row * mixed_axes.count] / 50;
    Density density = random_density(mixed_axes, points);
    double active = 0;
    for (size_t row = 0; row < ROWS; row += 2)
        active += density.weights[row];
    assert_near(density.axis_weights[0], active, 1e-12);
    assert_near(integral(along_first, &density, 0, 1) / active, 1, 1e-4);
    assert_near(density_along(&density, 0, 0.5) / active, 0, 0.01);
    double labels = 0;
    for (int label = 0; label < LABELS; label++)
        labels += density_along(&density, 2, label) / LABELS;
    assert_near(labels / density.weight, 1, 1e-12);
    density_release(&density);
}

TEST(adding_rows_one_by_one_gives_the_same_density)
{
    Density whole = random_density(mixed_axes, random_points(seeded(6), mixed_axes, ROWS, LABELS));
    Density grown = density_new(&(Dataset){mixed_axes}, whole.bandwidth, test_runtime());
    for (size_t row = 0; row < ROWS; row++)
        density_add(&grown,
                    &(Dataset){mixed_axes, 1, whole.terms.points + row * mixed_axes.count,
                               whole.weights + row},
                    test_runtime());
    for (size_t query = 0; query < 20; query++) {
        const double *point = random_points(seeded(query), mixed_axes, 1, LABELS + 1);
        assert_near(joint_at(&grown, point) / joint_at(&whole, point), 1, 1e-12);
        for (size_t axis = 0; axis < mixed_axes.count; axis++)
            assert_near(density_along(&grown, axis, point[axis]),
                        density_along(&whole, axis, point[axis]), 1e-10);
    }
    density_release(&whole);
    density_release(&grown);
}

TEST(leaving_a_row_out_is_smoothing_without_it)
{
    const Dataset data = random_dataset(seeded(5), mixed_axes, ROWS);
    Scratch *scratch = test_runtime()->scratch;
    Smoother smoother = {{.axes = mixed_axes}};
    smoother.terms = terms_new(smoother_tune(&data, scratch, &smoother.base.noise), &data);
    const Panel last = block_of(mixed_axes, data.points + (ROWS - 1) * mixed_axes.count, 1);
    double mean[2];
    double std[2];
    smoother_leave_out(&smoother.base, (size_t[]){ROWS - 1, ROWS}, 1, scratch, mean, std);
    smoother.terms.count--;
    smoother_predict(&smoother, &last, NULL, mean + 1, std + 1);
    assert_near(mean[0], mean[1], 1e-10);
    assert_near(std[0], std[1], 1e-10);
    terms_release(&smoother.terms);
}
