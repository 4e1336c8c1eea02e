/* One axis of a chart, in real units, and its round ticks. */
#ifndef BGO_REPORT_RULER_H
#define BGO_REPORT_RULER_H

#include "base/names.h"
#include "base/number.h"

enum { MOST_TICKS = 40 };

typedef struct {
    const char *title; /* or NULL */
    double low, high;
    bool log;
    bool whole;   /* has ticks at whole numbers only */
    Names labels; /* if any, they lie at 0, 1, 2 ... and the range is set to suit */
} Ruler;

typedef struct {
    double values[MOST_TICKS];
    Numeral texts[MOST_TICKS];
    size_t count;
} Ticks;

/* With a range that ruler_include has yet to give it. */
Ruler ruler_new(const char *title);

/* Takes no notice of NaN and infinities. */
void ruler_include(Ruler *ruler, double value);

/* Makes sure of a range, and adds this share of it at both ends. */
Ruler ruler_padded(Ruler ruler, double share);

/* From 0 at the low end to 1 at the high, and back. */
double ruler_share(const Ruler *ruler, double value);
double ruler_value(const Ruler *ruler, double share);

/* 1, 2 or 5 times a power of ten, which cuts the range into at most `parts`. */
double ruler_step(const Ruler *ruler, double parts);

/* For a ruler of numbers. */
Ticks ruler_ticks(const Ruler *ruler, double parts);

#endif
