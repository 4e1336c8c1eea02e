#include "data/point_set.h"

#include "base/memory.h"
#include "harness.h"

static const Axis mixed[] = {{0}, {0}, {.categorical = true, .labels = 2}};

TEST(points_match_within_the_tolerance_wherever_they_lie)
{
    enum { COUNT = 5000 };
    double(*points)[3] = keep(allocate(COUNT, sizeof *points));
    PointSet *set = point_set_new((Axes){mixed, 3}, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        points[i][0] = hash_uniform(hash_add(1, i));
        points[i][1] = i % 7 ? hash_uniform(hash_add(2, i)) : (double)NAN;
        points[i][2] = label_code((double)(i % 2));
        ck_assert(point_set_add(set, points[i]));
    }
    for (size_t i = 0; i < COUNT; i++) {
        const double *at = points[i];
        const double nudge = i % 3 ? 0.9e-9 : -0.9e-9;
        ck_assert_uint_eq(point_set_find(set, (double[]){at[0] + nudge, at[1] + nudge, at[2]}), i);
        ck_assert(point_set_find(set, (double[]){at[0] + 2 * nudge, at[1], at[2]}) == NOT_FOUND);
        ck_assert(point_set_find(set, (double[]){at[0], at[1], at[2] + 1}) == NOT_FOUND);
    }
    ck_assert(!point_set_add(set, points[0]));
    ck_assert_uint_eq(point_set_count(set), COUNT);
    point_set_free(set);
}
