#include "base/normal.h"

#include <math.h>

#include "base/memory.h"
#include "base/vector.h"

static const double log_root_two_pi = 0.91893853320467274178;
static const double inverse_root_two_pi = 0.39894228040143267794;

/* Below this, erfc nears underflow. */
static const double far_tail = -12;

/* E[max(Z - t, 0)] / φ(t) = 1 - t Φ(-t) / φ(t) for t >= 0, which cancels if computed so. Times
 * (t + 4)², it is within 3e-15 of this Chebyshev interpolant in (t - 4) / (t + 4). */
INLINE double tail_ratio(double t)
{
    static const double coefficients[] = {
        -2.592387506023271e-08,  -8.221884703842793e-08,  1.6423572791325063e-07,
        8.335359811743786e-07,   -1.5951641552058606e-07, -4.50439699528654e-06,
        -3.3143520882661706e-06, 1.7964921096530157e-05,  3.0191444054590295e-05,
        -6.19309889612946e-05,   -0.00018571209311883172, 0.00021619905701396964,
        0.001035594650955734,    -0.0010216371441064452,  -0.005744860860525235,
        0.008221619795470972,    0.03002888855912547,     -0.0896710561288436,
        -0.06106893352553195,    0.8514610658413545,      -2.475730901243168,
        4.313851553598369,       -4.988360931375142,      3.416989974128467};
    const double inverse = 1 / (t + 4);
    const double u = 1 - 8 * inverse;
    double sum = 0;
#pragma GCC unroll 24
    for (size_t i = 0; i < COUNT_OF(coefficients); i++)
        sum = sum * u + coefficients[i];
    return sum * inverse * inverse;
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
    return normal_log_density(z) + log((1 - tail_ratio(-z)) / -z);
}

double normal_log_between(double low, double high)
{
    if (low + high > 0)
        return log_subtract(normal_log_cdf(-low), normal_log_cdf(-high));
    return log_subtract(normal_log_cdf(high), normal_log_cdf(low));
}

/* The excess is exp(exponent) times the result. */
INLINE double split_excess(double z, double *exponent)
{
    const double tail = tail_ratio(fabs(z)) * inverse_root_two_pi;
    const double above = z + tail * decay(0.5 * z * z);
    *exponent = z > 0 ? 0 : -0.5 * z * z;
    return z > 0 ? above : tail;
}

double normal_log_excess(double z)
{
    double exponent = 0;
    const double factor = split_excess(z, &exponent);
    return exponent + log(factor);
}

double log_improvement(double mean, double std, double level)
{
    return log(std) + normal_log_excess((mean - level) / std);
}

VECTORISED static void split_improvements(const double *mean, const double *std, double level,
                                          size_t count, double *factors, double *exponents)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        factors[i] = std[i] * split_excess((mean[i] - level) / std[i], &exponents[i]);
}

void log_improvements(const double *mean, const double *std, double level, size_t count,
                      double *logs)
{
    double exponents[BLOCK];
    split_improvements(mean, std, level, count, logs, exponents);
    for (size_t i = 0; i < count; i++)
        logs[i] = exponents[i] + log(logs[i]);
}

VECTORISED static void vector_improvements(const double *mean, const double *std, double level,
                                           size_t count, double *gains)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double z = (mean[i] - level) / std[i];
        gains[i] =
            std[i] * (MAX(z, 0) + tail_ratio(fabs(z)) * inverse_root_two_pi * decay(0.5 * z * z));
    }
}

void improvements(const double *mean, const double *std, double level, size_t count, double *gains)
{
    vector_improvements(mean, std, level, count, gains);
}

double log_add(double a, double b)
{
    const double larger = fmax(a, b);
    return isinf(larger) ? larger : larger + log1p(exp(-fabs(a - b)));
}

double log_subtract(double a, double b)
{
    if (!(a > b))
        return -HUGE_VAL;
    return a + (b - a > -M_LN2 ? log(-expm1(b - a)) : log1p(-exp(b - a)));
}
