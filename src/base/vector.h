/* Vector code, written as plain loops and chosen for the processor when the program starts. */
#ifndef BGO_BASE_VECTOR_H
#define BGO_BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

#include "base/hash.h"

#if !defined(__x86_64__) || defined(BGO_PLAIN_CODE)
#define VECTORISED
#elif defined(__clang__)
/* A clone can name only one feature, and fused multiply-adds gain more than AVX2's integers. */
#define VECTORISED __attribute__((target_clones("avx512f", "fma", "default")))
#elif __GNUC__ < 12
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif

/* What a VECTORISED function calls must be inlined, or it would run as baseline code. */
#define INLINE static inline __attribute__((always_inline))

enum {
    LANES = 8,  /* arrays are padded to a multiple, so that no element takes a scalar path */
    BLOCK = 64, /* points that are predicted and scored together */
};

/* exp(-x) for x >= 0, to 3e-16, and about 1e-87 beyond x = 200 so that products stay normal.
 * The polynomial is a Chebyshev fit. Unlike a call to libmvec it inlines, which keeps a kernel's
 * sums in registers. */
INLINE double decay(double x)
{
    const double rounder = 0x1.8p52;
    const double limited = x < 200 ? x : 200;
    const double shifted = rounder - limited * 0x1.71547652b82fep0;
    const double twos = shifted - rounder;
    const double r = -limited - twos * 0x1.62e42fee00000p-1 - twos * 0x1.a39ef35793c76p-33;
    double series = 2.510520637395701e-08;
    series = series * r + 2.7626357241447223e-07;
    series = series * r + 2.7557255425746435e-06;
    series = series * r + 2.4801504346997686e-05;
    series = series * r + 0.00019841269874800493;
    series = series * r + 0.0013888888932488599;
    series = series * r + 0.008333333333326141;
    series = series * r + 0.04166666666657314;
    series = series * r + 0.1666666666666667;
    series = series * r + 0.5000000000000006;
    series = series * r + 1;
    series = series * r + 1;
    return double_of(bits_of(series) + (bits_of(shifted) << 52));
}

/* exp(-x) for x >= 0 in single precision, within 4e-7 of the true value. */
INLINE float rough_decay(float x)
{
    const float rounder = 0x1.8p23F;
    const float twos = (x < 40 ? x : 40) * -0x1.715476p0F;
    const float shifted = twos + rounder;
    const float r = twos - (shifted - rounder);
    float series = 1.3276472e-3F;
    series = series * r + 9.6755413e-3F;
    series = series * r + 5.5507133e-2F;
    series = series * r + 0.24022120F;
    series = series * r + 0.69314697F;
    series = series * r + 1.0000001F;
    uint32_t bits = 0;
    uint32_t exponent = 0;
    memcpy(&bits, &series, sizeof bits);
    memcpy(&exponent, &shifted, sizeof exponent);
    bits += exponent << 23;
    memcpy(&series, &bits, sizeof series);
    return series;
}

#endif
