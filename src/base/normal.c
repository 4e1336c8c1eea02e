#include "base/normal.h"

#include <math.h>

static const double log_root_two_pi = 0.91893853320467274178;

/* Below this, erfc nears underflow and φ + zΦ cancels, but the tail series has converged. */
static const double far_tail = -12;

enum { TAIL_TERMS = 20 };

/* 1 - 3/z² + 15/z⁴ - ..., which is z² (1 - |z| Φ(z) / φ(z)) (Abramowitz and Stegun 26.2.12). */
static double tail_series(double z)
{
    const double step = -1 / (z * z);
    double sum = 1;
    for (int term = TAIL_TERMS; term >= 1; term--)
        sum = 1 + (2 * term + 1) * step * sum;
    return sum;
}

double normal_log_density(double z)
{
    return -0.5 * z * z - log_root_two_pi;
}

double normal_cdf(double z)
{
    return 0.5 * erfc(-z * M_SQRT1_2);
}

double normal_log_cdf(double z)
{
    if (z > 0)
        return log1p(-normal_cdf(-z));
    if (z > far_tail)
        return log(normal_cdf(z));
    return normal_log_density(z) + log((1 - tail_series(z) / (z * z)) / -z);
}

double normal_log_excess(double z)
{
    if (z > far_tail)
        return log(exp(normal_log_density(z)) + z * normal_cdf(z));
    return normal_log_density(z) + log(tail_series(z) / (z * z));
}

double log_improvement(double mean, double std, double level)
{
    return log(std) + normal_log_excess((mean - level) / std);
}

double log_add(double a, double b)
{
    const double larger = fmax(a, b);
    return isinf(larger) ? larger : larger + log1p(exp(-fabs(a - b)));
}

double log_subtract(double a, double b)
{
    return a > b ? a + log(-expm1(b - a)) : -HUGE_VAL;
}
