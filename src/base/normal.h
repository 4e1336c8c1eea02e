/* The standard normal distribution, in logs, accurate far into both tails. */
#ifndef BGO_BASE_NORMAL_H
#define BGO_BASE_NORMAL_H

#include <stddef.h>

double normal_log_density(double z);
double normal_cdf(double z);
double normal_log_cdf(double z);

/* log P(low < Z < high). */
double normal_log_between(double low, double high);

/* log E[max(Z + z, 0)] = log(φ(z) + z Φ(z)), the core of expected improvement. */
double normal_log_excess(double z);

/* log E[max(Y - level, 0)] for Y ~ N(mean, std²). */
double log_improvement(double mean, double std, double level);

/* The same for up to BLOCK posteriors at once. */
void log_improvements(const double *mean, const double *std, double level, size_t count,
                      double *logs);

/* The same without logs, and so only to within 1e-80 of a standard deviation. */
void improvements(const double *mean, const double *std, double level, size_t count, double *gains);

/* log(exp(a) + exp(b)), and log(exp(a) - exp(b)) or -inf where that is not positive. */
double log_add(double a, double b);
double log_subtract(double a, double b);

#endif
