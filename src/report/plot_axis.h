/* One axis of a chart, in real units, and its round ticks. */
#ifndef BGO_REPORT_PLOT_AXIS_H
#define BGO_REPORT_PLOT_AXIS_H

#include "base/names.h"
#include "base/number.h"

enum { MOST_TICKS = 40 };

typedef struct {
    const char *title; /* or NULL */
    double low, high;
    bool log;
    bool whole;   /* has ticks at whole numbers only */
    Names labels; /* if any, they lie at 0, 1, 2 ... and the range is set to suit */
} PlotAxis;

typedef struct {
    double values[MOST_TICKS];
    Numeral texts[MOST_TICKS];
    Names labels; /* in place of the texts, if any */
    size_t count;
} Ticks;

static inline Text tick_text(const Ticks *ticks, size_t i)
{
    return text_of(ticks->labels.count ? ticks->labels.items[i] : ticks->texts[i].text);
}

/* With a range that plot_axis_include has yet to give it. */
PlotAxis plot_axis_new(const char *title);

/* Takes no notice of NaN and infinities. */
void plot_axis_include(PlotAxis *axis, double value);

/* Makes sure of a range, and adds this share of it at both ends. */
PlotAxis plot_axis_padded(PlotAxis axis, double share);

/* From 0 at the low end to 1 at the high, and back. */
double plot_axis_share(const PlotAxis *axis, double value);
double plot_axis_value(const PlotAxis *axis, double share);

/* 1, 2 or 5 times a power of ten, which cuts the range into at most `parts`. */
double plot_axis_step(const PlotAxis *axis, double parts);

/* One for each label, or at about `parts` round numbers. */
Ticks plot_axis_ticks(const PlotAxis *axis, double parts);

#endif
