/* Samples and first designs are balanced, nearly orthogonal, and even over what is feasible. */
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "harness.h"

enum { SEEDS = 3 };

typedef enum { SAMPLE, LATIN, SOBOL, FROM_SPACE, FROM_FILE } Maker;

/* The parameters are x0, x1 and so on, and take their ranges in turn from a list with spaces. */
typedef struct {
    Maker maker;
    size_t rows, width;
    const char *ranges, *where;
} Plan;

typedef struct {
    size_t rows, width;
    double *cells; /* a column at a time; the labels a, b and c are 0, 1 and 2 */
} Design;

static const char *make(Plan plan, int seed)
{
    Buffer options = {0};
    Buffer header = {0};
    const char *range = plan.ranges;
    for (size_t k = 0; k < plan.width; k++) {
        const int length = (int)strcspn(range, " ");
        buffer_format(&options, " --param x%zu=%.*s", k, length, range);
        buffer_format(&header, "x%zu,", k);
        range = range[length] ? range + length + 1 : plan.ranges;
    }
    if (plan.where)
        buffer_format(&options, " --where '%s'", plan.where);
    const char *space = keep(options.bytes);
    write_file("runs.csv", formatted("%sy\n", (const char *)keep(header.bytes)));
    static const char *const methods[] = {"", "--method lhs", "--method sobol"};
    if (plan.maker <= SOBOL)
        return shell("bgo grid %s --sample %zu --seed %d %s", space, plan.rows, seed,
                     methods[plan.maker])
            .out;
    if (plan.maker == FROM_FILE)
        output_of("bgo grid %s > all.csv", space);
    return output_of("bgo suggest runs.csv %s --maximize y --batch %zu --seed %d",
                     plan.maker == FROM_FILE ? "all.csv" : space, plan.rows, seed);
}

static Design design_of(Plan plan, int seed)
{
    const char *csv = make(plan, seed);
    ck_assert_uint_eq(csv_rows(csv), plan.rows);
    const Design design = {plan.rows, plan.width,
                           keep(allocate(plan.rows * plan.width, sizeof(double)))};
    for (size_t i = 0; i < plan.rows; i++) {
        csv = strchr(csv, '\n');
        const char *cell = plan.maker <= SOBOL ? csv : strchr(csv, ',');
        for (size_t k = 0; k < plan.width; k++, cell += 1 + strcspn(cell + 1, ",\n"))
            design.cells[k * plan.rows + i] =
                cell[1] >= 'a' ? cell[1] - 'a' : strtod(cell + 1, NULL);
        csv++;
    }
    return design;
}

static double mean_of(Design design, size_t column)
{
    double sum = 0;
    for (size_t i = 0; i < design.rows; i++)
        sum += design.cells[column * design.rows + i];
    return sum / (double)design.rows;
}

static double covariance(Design design, size_t a, size_t b)
{
    double sum = 0;
    for (size_t i = 0; i < design.rows; i++)
        sum += design.cells[a * design.rows + i] * design.cells[b * design.rows + i];
    return sum / (double)design.rows - mean_of(design, a) * mean_of(design, b);
}

static double correlation(Design design, size_t a, size_t b)
{
    return covariance(design, a, b) / sqrt(covariance(design, a, a) * covariance(design, b, b));
}

static const struct {
    Plan plan;
    double mean, imbalance, correlation;
} orthogonal[] = {
    {{SAMPLE, 8, 4, "0,1"}, 0.5, 0, 0},          {{SAMPLE, 16, 8, "0,1"}, 0.5, 0, 0},
    {{SAMPLE, 12, 11, "0,1"}, 0.5, 0, 0},        {{SAMPLE, 128, 40, "a,b"}, 0.5, 0, 0.1},
    {{SAMPLE, 18, 7, "0,1,2"}, 1, 0, 0.17},      {{SAMPLE, 24, 8, "0,2 a,b,c 0:2"}, 1, 0.05, 0.21},
    {{SAMPLE, 16, 10, "0:1"}, 0.5, 0.032, 0.15}, {{SAMPLE, 1024, 40, "0,1"}, 0.5, 0, 0.16},
    {{LATIN, 12, 11, "0,1"}, 0.5, 0, 0},         {{SOBOL, 8, 4, "0,1"}, 0.5, 0, 0},
    {{SOBOL, 16, 8, "0,1"}, 0.5, 0, 0},          {{SOBOL, 2048, 40, "0,1"}, 0.5, 0, 0},
    {{FROM_SPACE, 128, 40, "0,1"}, 0.5, 0, 0.1}, {{FROM_SPACE, 16, 10, "0:1"}, 0.5, 0.032, 0.15},
    {{FROM_SPACE, 16, 8, "a,b"}, 0.5, 0, 0},     {{FROM_FILE, 8, 4, "0,1"}, 0.5, 0, 0},
    {{FROM_FILE, 12, 11, "0,1"}, 0.5, 0, 0},
};

TEST_EACH(designs_are_balanced_and_nearly_orthogonal, COUNT_OF(orthogonal))
{
    for (int seed = 0; seed < SEEDS; seed++) {
        const Design design = design_of(orthogonal[_i].plan, seed);
        for (size_t a = 0; a < design.width; a++) {
            assert_near(mean_of(design, a), orthogonal[_i].mean, orthogonal[_i].imbalance + 1e-9);
            for (size_t b = 0; b < a; b++)
                assert_near(correlation(design, a, b), 0, orthogonal[_i].correlation + 1e-9);
        }
    }
}

TEST_EACH(nine_rows_of_four_labels_have_every_pair_once, 2)
{
    const Design design = design_of((Plan){_i ? FROM_FILE : SAMPLE, 9, 4, "a,b,c"}, 0);
    for (size_t a = 0; a < 4; a++) {
        for (size_t b = 0; b < a; b++) {
            unsigned pairs = 0;
            for (size_t i = 0; i < 9; i++)
                pairs |= 1U << (int)(3 * design.cells[a * 9 + i] + design.cells[b * 9 + i]);
            ck_assert_uint_eq(pairs, 511);
        }
    }
}

/* In 12 rows, the least correlation above 0 is a third. */
TEST_EACH(a_constraint_on_some_factors_leaves_the_others_nearly_orthogonal, 4)
{
    const Design design = design_of((Plan){SAMPLE, 12, 6, "0,1", "x0 + x1 <= 1"}, _i);
    assert_near(mean_of(design, 0), 1.0 / 3, 1e-9);
    for (size_t a = 2; a < 6; a++)
        for (size_t b = 0; b < a; b++)
            assert_near(correlation(design, a, b), 0, 0.36);
}

/* Order statistics have the means k / (n + 1). In the capped mixture the first part has the density
 * 1 - x up to 1/2, and the others share the rest. The stepped one has 4, 3, 2 and 1 rows at its
 * first part's levels. With a least amount, a quarter of the draws are 0 and a fifth of the others
 * are rejected. */
static const struct {
    size_t width;
    const char *ranges, *where;
    double means[6], range;
} skewed[] = {
    {6, "0:70", "x0 <= x1 <= x2 <= x3 <= x4 <= x5", {10, 20, 30, 40, 50, 60}, 70},
    {6, "0:70", "x3 <= x0 <= x5 <= x1 <= x4 <= x2", {20, 40, 60, 10, 50, 30}, 70},
    {6, "1:69:1", "x0 > x1 > x2 > x3 > x4 > x5", {60, 50, 40, 30, 20, 10}, 70},
    {3, "0:0.5 0:1 0:1", "x0 + x1 + x2 == 1", {2.0 / 9, 7.0 / 18, 7.0 / 18}, 1},
    {3, "0:1 0:1 0:0.5", "x0 + x1 + x2 == 1", {7.0 / 18, 7.0 / 18, 2.0 / 9}, 1},
    {4, "0:3:1 0:3:1 0:3:1 0:2", "x0 + x1 + x2 == 3", {1, 1, 1, 1}, 3},
    {2, "0:10", "x0 == 0 or x0 >= 2", {6 * 0.6 / 0.85, 5}, 10},
    {2, "0:10", "not (0 < x0 < 2)", {6 * 0.6 / 0.85, 5}, 10},
    {2, "-5:5", "x0 == 0 or x0 >= 4", {4.5 * 0.075 / 0.325, 0}, 10},
    {2, "0:10", "x0 == 0 or x0 == 3 or x0 == 9", {4, 5}, 10},
    {3, "0:1", "(x0 - 0.8)^2 + (x1 - 0.1)^2 + (x2 - 0.5)^2 < 0.01", {0.8, 0.1, 0.5}, 0.2},
};

TEST_EACH(designs_are_even_over_what_is_feasible, COUNT_OF(skewed))
{
    static const struct {
        Maker maker;
        size_t rows;
    } sizes[] = {{SAMPLE, 24}, {FROM_SPACE, 24}, {SAMPLE, 4000}, {LATIN, 4000}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const Design design = design_of((Plan){sizes[i].maker, sizes[i].rows, skewed[_i].width,
                                               skewed[_i].ranges, skewed[_i].where},
                                        _i);
        for (size_t k = 0; k < design.width; k++)
            assert_near(mean_of(design, k), skewed[_i].means[k],
                        (design.rows < 100 ? 0.025 : 0.01) * skewed[_i].range);
    }
}

TEST(parts_on_log_scales_are_treated_alike)
{
    const Design design = design_of((Plan){SAMPLE, 4000, 3, "0.01:1:log", "x0 + x1 + x2 == 1"}, 0);
    for (size_t k = 0; k < 3; k++)
        assert_near(mean_of(design, k), 1.0 / 3, 0.03);
}

TEST(far_corners_of_a_large_mixture_are_all_found)
{
    const char *corners =
        "x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10 + x11 + x12 + x13 + "
        "x14 + x15 == 1 and (x0 >= 0.9 or x1 >= 0.9)";
    const Design design = design_of((Plan){SAMPLE, 600, 16, "0:1", corners}, 0);
    ck_assert_double_gt(fmin(mean_of(design, 0), mean_of(design, 1)), 0.1);
}

TEST_EACH(a_part_of_a_mixture_is_tried_absent_and_present, 2)
{
    const Design design = design_of((Plan){_i ? FROM_SPACE : SAMPLE, 12, 3, "0:1",
                                           "x0 + x1 + x2 == 1 and (x2 == 0 or x2 >= 0.01)"},
                                    0);
    double absent = 0;
    for (size_t i = 0; i < 12; i++)
        absent += design.cells[24 + i] == 0;
    assert_near(absent, 12 * 0.25 / (0.25 + 0.75 * 0.49), 1);
}
