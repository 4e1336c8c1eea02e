#include "model/transform.h"

#include "textbook.h"

static Goal goal_with(Aim aim)
{
    Goal goal = maximising(1).items[0];
    goal.aim = aim;
    return goal;
}

typedef struct {
    Transform items[MOST_TRANSFORMS];
    size_t count;
} Listed;

#define list(goal, ...) \
    list_for(goal, (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static Listed list_for(Goal goal, const double *results, size_t count)
{
    Listed listed;
    listed.count = transforms_for(&goal, results, count, NAN, listed.items);
    return listed;
}

static bool has_log(Listed listed)
{
    for (size_t i = 0; i < listed.count; i++)
        if (warp_is_log(&listed.items[i].warp))
            return true;
    return false;
}

TEST_EACH(even_results_are_only_standardised, 2)
{
    const Listed listed = list(goal_with(_i ? AIM_MINIMIZE : AIM_MAXIMIZE), 2, 4, 4, 4, 5, 5, 7, 9);
    ck_assert_uint_eq(listed.count, 1);
    assert_near(transform_apply(listed.items, 9), _i ? -2 : 2, 1e-14);
    assert_near(transform_spread(listed.items, 1, 0.5), 1, 1e-14);
}

TEST_EACH(every_transform_can_be_undone_and_has_its_slope, 2)
{
    const double s = _i ? -1 : 1;
    const Listed listed =
        list(goal_with(AIM_NONE), s * 0.1, s, s * 2, s * 3, s * 30, s * 1e4, s * 2e4);
    ck_assert_uint_eq(listed.count, _i ? 3 : 4);
    for (const Transform *each = listed.items; each < listed.items + listed.count; each++) {
        for (int power = -5; power <= 9; power++) {
            const double result = s * 1.7 * pow(10, power);
            const double step = 1e-4 * fabs(result);
            const double rise =
                transform_apply(each, result + step) - transform_apply(each, result - step);
            assert_near(transform_undo(each, transform_apply(each, result)) / result, 1, 1e-6);
            assert_near(2 * step / rise / transform_unit(each, result), 1, 1e-2);
        }
    }
}

TEST(crowded_results_get_two_fifths_of_the_range)
{
    const double values[] = {-1e4, -1e3, -30, -3, -2, -1, 0};
    const Warp warp = warp_for_crowd(values, COUNT_OF(values));
    assert_near(warp_apply(&warp, -3) / warp_apply(&warp, -1e4), 0.4, 1e-9);
    assert_near(warp_apply(&warp, 5), 5, 0);
}

TEST(a_warp_can_be_undone_and_has_its_slope)
{
    const double values[] = {-1e4, -1e3, -30, -3, -2, -1, 0};
    const Warp warp = warp_for_crowd(values, COUNT_OF(values));
    for (int power = -2; power <= 6; power++) {
        const double value = -2 * pow(10, power);
        const double step = 1e-6 * value;
        const double rise = warp_apply(&warp, value + step) - warp_apply(&warp, value);
        assert_near(warp_undo(&warp, warp_apply(&warp, value)) / value, 1, 1e-12);
        assert_near(rise / step / warp_slope(&warp, value), 1, 1e-5);
    }
}

TEST(a_cliff_is_different_poor_results_beyond_a_gap_wider_than_the_rest)
{
    const Goal least = goal_with(AIM_MINIMIZE);
    const Goal most = goal_with(AIM_MAXIMIZE);
    ck_assert(results_show_cliff(&least, (double[]){0, 2, 4, 7, 15, 18}, 6));
    ck_assert(results_show_cliff(&most, (double[]){0, -2, -4, -7, -15, -18}, 6));
    ck_assert(!results_show_cliff(&most, (double[]){0, 2, 4, 7, 15, 18}, 6));
    ck_assert(!results_show_cliff(&least, (double[]){0, 2, 4, 7, 13, 18}, 6));
    ck_assert(!results_show_cliff(&least, (double[]){0, 2, 4, 7, 999, 999}, 6));
}

TEST(results_before_a_gap_are_left_as_they_are)
{
    const double values[] = {900, 800, 4, 3, 2, 0};
    const Warp warp = warp_for_gap(values, COUNT_OF(values));
    assert_near(warp_apply(&warp, 3.5), 3.5, 0);
    assert_near(warp_apply(&warp, 900), 10, 1e-9);
}

TEST(only_a_lone_penalty_is_moved)
{
    const Goal least = goal_with(AIM_MINIMIZE);
    assert_near(list(least, 10, 12, 15, 20, 1e9).items[0].ceiling, 21, 1e-12);
    assert_near(list(goal_with(AIM_NONE), 10, 12, 15, 20, -1e9).items[0].floor, 9, 1e-12);
    ck_assert(isinf(list(least, 10, 12, 15, 20, 1e9, 1e9).items[0].ceiling));
    ck_assert(isinf(list(least, 10, 12, 15, 20, 1e9, 3e9).items[0].ceiling));
    ck_assert(isinf(list(least, 10, 12, 15, 20, 500).items[0].ceiling));
    ck_assert(isinf(list(least, 0, 1e-4, 1e-2, 1, 500).items[0].ceiling));
    ck_assert(isinf(list(goal_with(AIM_MAXIMIZE), 10, 12, 15, 20, 1e9).items[0].ceiling));
}

TEST(a_penalty_stays_beyond_a_limit)
{
    Goal goal = goal_with(AIM_NONE);
    goal.high = 50;
    assert_near(list(goal, 10, 12, 15, 20, 1e9).items[0].ceiling, 90, 1e-12);
}

TEST(a_log_scale_is_tried_where_small_results_matter)
{
    Goal goal = goal_with(AIM_NONE);
    ck_assert(has_log(list(goal, 0.001, 0.01, 0.1, 1, 10)));
    ck_assert(!has_log(list(goal, 0, 0.01, 0.1, 1, 10)));
    ck_assert(!has_log(list(goal, 0.001, 6, 7, 8, 10)));
    goal.high = 0.01;
    ck_assert(has_log(list(goal, 0.001, 6, 7, 8, 10)));
}

TEST(a_given_scale_is_the_only_one)
{
    Goal goal = goal_with(AIM_MAXIMIZE);
    goal.scale_is_given = true;
    const Listed linear = list(goal, 0.001, 0.01, 0.1, 1, 10);
    ck_assert(linear.count == 1 && linear.items[0].warp.width == 0);
    goal.scale = SCALE_LOG;
    const Listed logs = list(goal, 2, 8);
    ck_assert_uint_eq(logs.count, 1);
    assert_near(transform_undo(logs.items, 0), 4, 1e-12);
    assert_near(transform_undo(logs.items, 3), 32, 1e-11);
    assert_near(transform_undo(logs.items, -1e3), 0, 0);
    ck_assert(isfinite(transform_apply(logs.items, -5)));
    ck_assert_uint_eq(list(goal, 0, 2, 8).count, 0);
}

TEST_EACH(nothing_leaves_the_range, 2)
{
    const double sign = _i ? -1 : 1;
    Goal goal = goal_with(_i ? AIM_MINIMIZE : AIM_MAXIMIZE);
    goal.range_low = 0;
    goal.range_high = 100;
    const Transform transform = list(goal, 40, 80).items[0];
    assert_near(transform_undo(&transform, sign * 5), 100, 0);
    assert_near(transform_undo(&transform, sign * -5), 0, 0);
    assert_near(transform_confine(&transform, HUGE_VAL), _i ? 3 : 2, 1e-14);
    assert_near(transform_spread(&transform, 0, 1), 20, 1e-12);
    assert_near(transform_spread(&transform, sign * 5, 1), 10, 1e-12);
}
