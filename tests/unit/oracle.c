/* What a backtest takes to be true of a replicated setting. */
#include "backtest/backtest.h"

#include "harness.h"

TEST_EACH(replicates_are_judged_by_their_mean_or_their_majority, 3)
{
    static const Axis axis = {0};
    const Value solid = value_of(text_of("solid"));
    Samples samples = {.axes = {&axis, 1}};
    for (int i = 0; i < 3; i++) {
        const Value phase = i == _i ? value_of(text_of("liquid")) : solid;
        samples_add(&samples, &(Sample){.results = {phase, 3 * i * i}}, (double[]){0.5});
    }
    Oracle oracle = oracle_new(&samples, 2, true);
    ck_assert_uint_eq(oracle.count, 1);
    ck_assert(value_equal(oracle.settings[0].truth[0], solid));
    assert_near(oracle.settings[0].truth[1], 5, 1e-12);
    oracle_release(&oracle);
    samples_release(&samples);
}
