/* Grids against brute force, and draws against the distributions that they should have. */
#include "space/space.h"

#include <stdlib.h>

#include "base/memory.h"
#include "harness.h"
#include "space/draw.h"
#include "space/grid.h"

#define NAMES(...)                                                               \
    (Names)                                                                      \
    {                                                                            \
        (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})) \
    }

static Space *space_of(Names parameters, Names where)
{
    Error error = {0};
    Space *space =
        space_parse(NULL, text_of(""), &(SpaceSettings){.parameters = parameters}, where, &error);
    ck_assert_msg(space, "%s", error.message);
    return space;
}

static Stock draw(const Space *space, CubeMethod method, size_t count)
{
    Stock stock = {.width = space->count};
    space_design(space, &(DrawSettings){method, count, 1, NULL}, &stock);
    ck_assert_uint_eq(stock.count, count);
    return stock;
}

static const char *const conditions[] = {
    "a + b + c + d == 5",
    "2 * a - b / 4 <= c - 0.3 and d > a",
    "a + b == 0.6 and b - c + 3 * d == 2.8",
    "-(a - 3 * (b + c)) >= 7.2",
    "0 * a + b + c < 1.3",
    "0.2 < a + b < 0.9 and c != 1",
    "a^2 + b^2 + c^2 <= 1.25",
    "a * c - d / (b + 1) > -1",
    "(a > 0) + (b > 0) + (c > 0) + (d > 1) <= 2 and a + b + c >= 1",
    "sqrt(a) + log(d) < 1",
    "not (a < 0 or abs(b - c) > 0.5) and min(a, d) >= max(b, 0.2)",
    "mod(c, 2) == 0 or floor(a * 5) == d",
    "a * b * d == 0.08",
    "a^-1 + c^3 > d",
};

TEST_EACH(a_grid_has_the_rows_that_brute_force_finds_in_its_order, COUNT_OF(conditions))
{
    Space *space =
        space_of(NAMES("a=-0.4:1:0.2", "b=0:1:0.1", "c=0:4:1", "d=8,1,2,4"), NAMES(conditions[_i]));
    Error error;
    Expression *condition = expression_parse(conditions[_i], space_names(space), &error);
    Walk walk = walk_new(space, UINT64_MAX);
    size_t count = 0;
    for (int i = 0; i < 8 * 11 * 5 * 4; i++) {
        const int levels[] = {i / 220, i / 20 % 11, i / 4 % 5, i % 4};
        const Value row[] = {(2 * levels[0] - 4) / 10.0, levels[1] / 10.0, levels[2],
                             1 << levels[3]};
        if (expression_test(condition, row) != TRUTH_TRUE)
            continue;
        count++;
        ck_assert(walk_next(&walk));
        for (size_t k = 0; k < COUNT_OF(row); k++)
            ck_assert_double_eq(walk.row[k], row[k]);
    }
    ck_assert(!walk_next(&walk));
    ck_assert_uint_gt(count, 0);
    ck_assert(grid_count(space, HUGE_VALL, UINT64_MAX) == count);
    expression_free(condition);
    space_free(space);
}

TEST(a_mixture_is_walked_without_its_product)
{
    Space *space = space_of(NAMES("a=0:100:1", "b=0:100:1", "c=0:100:1", "d=0:100:1"),
                            NAMES("a + b + c + d == 100"));
    Walk walk = walk_new(space, 400000);
    size_t count = 0;
    while (walk_next(&walk))
        count++;
    ck_assert_uint_eq(count, 103 * 102 * 101 / 6);
    assert_between(grid_effort(space), 3e5, 4.2e5);
    space_free(space);
}

/* On the simplex of n parts, each has mean 1 / n and exceeds t with probability (1 - t)^(n - 1). */
TEST_EACH(draws_are_uniform_on_a_simplex, 2)
{
    Space *space = space_of(NAMES("a=0:1", "b=0:1", "c=0:1", "d=0:1", "e=0:1"),
                            NAMES(_i ? "a + b + c + d + e <= 1" : "a + b + c + d + e == 1"));
    Stock stock = draw(space, CUBE_SOBOL, 4096);
    for (size_t k = 0; k < 5; k++) {
        double mean = 0;
        double large = 0;
        for (size_t i = 0; i < stock.count; i++) {
            mean += stock_row(&stock, i)[k] / 4096;
            large += (stock_row(&stock, i)[k] > 0.4) / 4096.0;
        }
        assert_near(mean, 1.0 / (5 + _i), 0.003);
        assert_near(large, pow(0.6, 4 + _i), 0.01);
    }
    stock_release(&stock);
    space_free(space);
}

/* Of the ways to deal 10 steps to 12 parts, 11 in 21 leave any one part at 0. */
TEST(draws_are_uniform_on_a_coarse_simplex)
{
    Space *space =
        space_of(NAMES("a=0:10:1", "b=0:10:1", "c=0:10:1", "d=0:10:1", "e=0:10:1", "f=0:10:1",
                       "g=0:10:1", "h=0:10:1", "i=0:10:1", "j=0:10:1", "k=0:10:1", "l=0:10:1"),
                 NAMES("a + b + c + d + e + f + g + h + i + j + k + l == 10"));
    Stock stock = draw(space, CUBE_SOBOL, 4096);
    for (size_t k = 0; k < space->count; k++) {
        double absent = 0;
        for (size_t i = 0; i < stock.count; i++)
            absent += (stock_row(&stock, i)[k] == 0) / 4096.0;
        assert_near(absent, 11.0 / 21, 0.015);
    }
    stock_release(&stock);
    space_free(space);
}

TEST_EACH(no_two_of_sobols_dimensions_are_confounded, 11)
{
    const size_t count = (size_t)2 << _i;
    const Space space = {.count = cube_sobol_width(count)};
    Cube cube = cube_new(CUBE_SOBOL, &space, count, 0);
    size_t alike[SOBOL_DIMENSIONS][SOBOL_DIMENSIONS] = {{0}};
    for (size_t i = 0; i < count; i++) {
        double point[SOBOL_DIMENSIONS];
        cube_next(&cube, point);
        for (size_t a = 0; a < space.count; a++)
            for (size_t b = 0; b < a; b++)
                alike[a][b] += (point[a] < 0.5) == (point[b] < 0.5);
    }
    ck_assert_uint_gt(space.count, (size_t)_i);
    for (size_t a = 0; a < space.count; a++)
        for (size_t b = 0; b < a; b++)
            ck_assert_uint_eq(alike[a][b], count / 2);
    cube_release(&cube);
}

TEST_EACH(sobol_and_latin_samples_have_one_row_in_each_stratum, 2)
{
    Space *space = space_of(NAMES("a=0:63:1", "b=0:63:1", "c=0:63:1"), (Names){0});
    Stock stock = draw(space, _i ? CUBE_LHS : CUBE_SOBOL, 64);
    for (size_t k = 0; k < 3; k++) {
        uint64_t strata = 0;
        for (size_t i = 0; i < stock.count; i++)
            strata |= (uint64_t)1 << (int)stock_row(&stock, i)[k];
        ck_assert_uint_eq(strata, UINT64_MAX);
    }
    stock_release(&stock);
    space_free(space);
}

static const char *const tight[] = {
    "a + b + c + d == 1 and 3 * a + c - 2 * d == 0.3",
    "a / 3 + b / 7 + n == 2.2",
    "a^2 + b^2 + c^2 == 1",
    "a * exp(b) == 0.5 and c + d == 1",
    "(a - 0.7)^2 + (b - 0.2)^2 + (c - 0.9)^2 + (d - 0.1)^2 < 1e-4",
    "a + b + c + d == 1 and (a > 0) + (b > 0) + (c > 0) + (d > 0) <= 2",
};

TEST_EACH(drawn_rows_meet_tight_constraints_as_printed, COUNT_OF(tight))
{
    Space *space = space_of(NAMES("a=0:1", "b=0:1", "c=0:1", "d=0:1", "n=0:5:1"), NAMES(tight[_i]));
    Error error;
    Expression *condition = expression_parse(tight[_i], space_names(space), &error);
    Stock stock = draw(space, CUBE_RANDOM, 200);
    for (size_t i = 0; i < stock.count; i++) {
        Value printed[5];
        for (size_t k = 0; k < 5; k++) {
            Numeral numeral;
            printed[k] = value_of(
                parameter_text(space_parameter(space, k), stock_row(&stock, i)[k], &numeral));
            ck_assert(printed[k] == stock_row(&stock, i)[k]);
            ck_assert(printed[k] >= 0 && printed[k] <= space_parameter(space, k)->range.high);
        }
        ck_assert_int_eq(expression_test(condition, printed), TRUTH_TRUE);
    }
    stock_release(&stock);
    expression_free(condition);
    space_free(space);
}

TEST(a_limit_on_the_parts_in_use_favours_none_of_them)
{
    Space *space = space_of(NAMES("a=0:1", "b=0:1", "c=0:1", "d=0:1"), NAMES(tight[5]));
    Stock stock = draw(space, CUBE_SOBOL, 1024);
    for (size_t k = 0; k < 4; k++) {
        double used = 0;
        for (size_t i = 0; i < stock.count; i++)
            used += (stock_row(&stock, i)[k] > 0) / 1024.0;
        assert_near(used, 0.5, 0.06);
    }
    stock_release(&stock);
    space_free(space);
}

TEST(a_log_scale_is_drawn_evenly_in_decades)
{
    Space *space = space_of(NAMES("rate=1e-8:1:log"), (Names){0});
    Stock stock = draw(space, CUBE_SOBOL, 64);
    size_t small = 0;
    for (size_t i = 0; i < stock.count; i++)
        small += *stock_row(&stock, i) < 1e-6;
    ck_assert_uint_eq(small, 16);
    stock_release(&stock);
    space_free(space);
}
