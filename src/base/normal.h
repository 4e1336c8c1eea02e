/* The standard normal distribution, in logs, accurate far into both tails. */
#ifndef BGO_BASE_NORMAL_H
#define BGO_BASE_NORMAL_H

double normal_log_density(double z);
double normal_cdf(double z);
double normal_log_cdf(double z);

/* log E[max(Z + z, 0)] = log(φ(z) + z Φ(z)), the core of expected improvement. */
double normal_log_excess(double z);

/* log E[max(Y - level, 0)] for Y ~ N(mean, std²). */
double log_improvement(double mean, double std, double level);

/* log(exp(a) + exp(b)), and log(exp(a) - exp(b)) or -inf where that is not positive. */
double log_add(double a, double b);
double log_subtract(double a, double b);

#endif
