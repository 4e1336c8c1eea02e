/* Fails if a change makes campaigns on synthetic problems a third worse. */
#include "base/memory.h"
#include "harness.h"
#include "made_up.h"

static double bowl(const double *x)
{
    return -4 * pow(x[0] - 0.3, 2) - 3 * pow(x[1] - 0.7, 2) + 0.5 * x[0] * sin(6 * x[2]) +
           0.4 * cos(5 * x[3] + 2 * x[1]);
}

static double two_peaks(const double *x)
{
    return exp(-12 * (pow(x[0] - 0.8, 2) + pow(x[1] - 0.2, 2) + pow(x[2] - 0.6, 2))) +
           0.6 * exp(-6 * (pow(x[0] - 0.2, 2) + pow(x[1] - 0.7, 2)));
}

static double over_decades(const double *x)
{
    return pow(10, 2 * bowl(x));
}

static const MadeUp problems[] = {
    {.rows = 500, .width = 4, .response = bowl, .noise = 0.05, .seed = 1},
    {.rows = 500, .width = 3, .response = two_peaks, .noise = 0.02, .seed = 2},
    {.rows = 500, .width = 6, .response = wave, .noise = 0.03, .seed = 3},
    {.rows = 500, .width = 4, .response = over_decades, .seed = 4},
};

/* Regret over random search's, as a geometric mean over the problems. It varies by about 5% with
 * the seed. Lower a figure when a change improves it. */
static const struct {
    const char *options;
    double ratio;
} strategies[] = {{"", 0.39}, {"--batch 5", 0.50}, {"--model tpe", 0.57}};

TEST_EACH(regret_has_not_grown_by_a_third, COUNT_OF(strategies))
{
    double log_ratio = 0;
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        make_up("all.csv", problems[i]);
        const char *table =
            output_of("bgo backtest all.csv --maximize y --budget 30 --repeats 24 %s",
                      strategies[_i].options);
        log_ratio += log(csv_number(table, 0, "regret") / csv_number(table, 1, "regret"));
    }
    const size_t count = COUNT_OF(problems);
    assert_between(exp(log_ratio / (double)count), 0, strategies[_i].ratio * 4 / 3);
}
