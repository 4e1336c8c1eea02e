#include "model/warp.h"

#include "textbook.h"

TEST(an_even_spread_is_not_warped)
{
    const double values[] = {1, 2, 3, 5, 8, 13};
    assert_near(warp_for(values, COUNT_OF(values), 1).width, 0, 0);
}

TEST(a_warp_can_be_undone_and_has_its_slope)
{
    const double values[] = {-1e4, -1e3, -30, -3, -2, -1, 0};
    const Warp warp = warp_for(values, COUNT_OF(values), 1);
    assert_near(warp_apply(&warp, -3) / warp_apply(&warp, -1e4), 0.4, 1e-9);
    assert_near(warp_apply(&warp, 5), 5, 0);
    for (int power = -2; power <= 6; power++) {
        const double value = -2 * pow(10, power);
        const double step = 1e-6 * value;
        assert_near(warp_undo(&warp, warp_apply(&warp, value)) / value, 1, 1e-12);
        assert_near((warp_apply(&warp, value + step) - warp_apply(&warp, value)) / step /
                        warp_slope(&warp, value),
                    1, 1e-5);
    }
}
