#include "search/ranking.h"

#include "textbook.h"

TEST(a_settled_ranking_keeps_its_rows_when_more_are_added)
{
    Ranking ranking = ranking_new(line_axes, 2, 0);
    const double points[] = {0.1, 0.2, 0.3, 0.4};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        ranking_offer(&ranking, (Entry){.key = points[i], .id = i}, &points[i], points);
        ranking_settle(&ranking);
    }
    ck_assert_uint_eq(ranking.count, 2);
    assert_near(*ranking_point(&ranking, 0), 0.4, 0);
    assert_near(*ranking_point(&ranking, 1), 0.3, 0);
    ranking_release(&ranking);
}

TEST_EACH(merged_rankings_are_in_order_and_keep_their_rows, 8)
{
    enum { COUNT = 6 };
    Ranking parts[] = {ranking_new(line_axes, COUNT, 0), ranking_new(line_axes, COUNT, 0)};
    for (size_t i = 0; i < COUNT; i++) {
        const double point = (double)(5 * i % COUNT) / 8;
        ranking_offer(&parts[(9 * _i) >> i & 1], (Entry){.key = point, .id = i}, &point, &point);
    }
    ranking_sort(&parts[0]);
    ranking_sort(&parts[1]);
    ranking_merge(&parts[0], &parts[1]);
    ck_assert_uint_eq(parts[0].count, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(*ranking_point(&parts[0], i), (double)(COUNT - 1 - i) / 8, 0);
    ranking_release(&parts[0]);
}
