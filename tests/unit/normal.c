#include "base/normal.h"

#include "references.h"
#include "textbook.h"

static void assert_digits(double actual, double expected, double share)
{
    assert_near(actual, expected, share * fabs(expected));
}

TEST_EACH(tails_agree_with_mpmath, COUNT_OF(reference_tails))
{
    const double z = reference_tails[_i].z;
    assert_digits(normal_log_cdf(z), reference_tails[_i].log_cdf, 1e-12);
    assert_digits(normal_log_excess(z), reference_tails[_i].log_excess, 1e-13);

    const double mean = 3 + z / 4;
    const double std = 0.25;
    const double expected = reference_tails[_i].log_excess + log(std);
    double in_logs = 0;
    double plain = 0;
    log_improvements(&mean, &std, 3, 1, &in_logs);
    improvements(&mean, &std, 3, 1, &plain);
    assert_digits(log_improvement(mean, std, 3), expected, 1e-12);
    assert_digits(in_logs, expected, 1e-12);
    assert_near(plain, exp(expected), 1e-12 * exp(expected) + 1e-80);
}

TEST_EACH(intervals_agree_with_mpmath, COUNT_OF(reference_intervals))
{
    assert_digits(normal_log_between(reference_intervals[_i].low, reference_intervals[_i].high),
                  reference_intervals[_i].log_mass, 1e-12);
}

TEST(an_interval_may_be_open_at_either_end)
{
    assert_digits(normal_log_between(-HUGE_VAL, -39), normal_log_cdf(-39), 1e-15);
    assert_digits(normal_log_between(39, HUGE_VAL), normal_log_cdf(-39), 1e-15);
    assert_near(normal_log_between(-HUGE_VAL, HUGE_VAL), 0, 0);
}

TEST(sums_in_logs_survive_underflow_and_zero)
{
    assert_near(log_add(-2000, -2000), -2000 + M_LN2, 1e-12);
    assert_near(log_subtract(-2000 + log(3), -2000), -2000 + M_LN2, 1e-12);
    assert_near(log_subtract(0, -1e-30), log(1e-30), 1e-12);
    assert_near(log_add(-HUGE_VAL, 1), 1, 0);
    assert_near(log_add(-HUGE_VAL, -HUGE_VAL), -HUGE_VAL, 0);
    assert_near(log_subtract(1, 2), -HUGE_VAL, 0);
}

TEST(decay_is_as_accurate_as_it_promises)
{
    for (int i = 0; i <= 200000; i++) {
        const double x = i / 1000.0;
        const float rough = (float)(x / 4);
        assert_digits(decay(x), exp(-x), 5e-16);
        assert_near((double)rough_decay(rough), exp(-(double)rough), 4e-7);
    }
    assert_between(decay(HUGE_VAL), 1e-88, 1e-86);
}
