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
