#include "report/plot_axis.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"

PlotAxis plot_axis_new(const char *title)
{
    return (PlotAxis){.title = title, .low = HUGE_VAL, .high = -HUGE_VAL};
}

void plot_axis_include(PlotAxis *plot_axis, double value)
{
    if (!isfinite(value))
        return;
    plot_axis->low = fmin(plot_axis->low, value);
    plot_axis->high = fmax(plot_axis->high, value);
}

PlotAxis plot_axis_padded(PlotAxis plot_axis, double share)
{
    if (plot_axis.labels.count)
        return (PlotAxis){plot_axis.title, -0.5, (double)plot_axis.labels.count - 0.5,
                          .labels = plot_axis.labels};
    if (plot_axis.low > plot_axis.high)
        plot_axis.low = plot_axis.high = 0;
    if (plot_axis.high - plot_axis.low <= 1e-13 * fabs(plot_axis.high)) {
        const double room = plot_axis.high == 0 || plot_axis.whole ? 1 : 0.1 * fabs(plot_axis.high);
        plot_axis.low -= room;
        plot_axis.high += room;
    }
    const double low = plot_axis_value(&plot_axis, -share);
    plot_axis.high = plot_axis_value(&plot_axis, 1 + share);
    plot_axis.low = low;
    return plot_axis;
}

double plot_axis_share(const PlotAxis *plot_axis, double value)
{
    return plot_axis->log
               ? (log(value) - log(plot_axis->low)) / (log(plot_axis->high) - log(plot_axis->low))
               : (value - plot_axis->low) / (plot_axis->high - plot_axis->low);
}

double plot_axis_value(const PlotAxis *plot_axis, double share)
{
    return plot_axis->log ? pow(plot_axis->low, 1 - share) * pow(plot_axis->high, share)
                          : plot_axis->low + share * (plot_axis->high - plot_axis->low);
}

double plot_axis_step(const PlotAxis *plot_axis, double parts)
{
    const double least = fmax((plot_axis->high - plot_axis->low) / parts, plot_axis->whole);
    const double power = pow(10, floor(log10(least)));
    const double leading = least / power - 1e-9;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

/* As 2.5×10⁻⁷, with the power that `like` has. A bare 1× is left out. */
static void add_scientific(Buffer *text, double size, double like, int digits, bool bare)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const int power = (int)floor(log10(like) + 1e-13);
    const Numeral leading = number_format(size / pow(10, power), digits);
    if (!bare || strcmp(leading.text, "1") != 0)
        buffer_format(text, "%s×", leading.text);
    buffer_format(text, "10%s", power < 0 ? "⁻" : "");
    const Numeral exponent = number_format(abs(power), USUAL_DIGITS);
    for (const char *digit = exponent.text; *digit; digit++)
        buffer_add(text, text_of(raised[*digit - '0']));
}

static void add_tick(Ticks *ticks, const PlotAxis *plot_axis, double value, double step)
{
    const double share = plot_axis_share(plot_axis, value);
    if (!(share > -1e-9 && share < 1 + 1e-9) || ticks->count == MOST_TICKS)
        return;
    const double largest = fmax(fabs(plot_axis->low), fabs(plot_axis->high));
    const int digits = (int)clamp(log10(fabs(value) / step) + 2, 7, 15);
    const bool extreme = plot_axis->log ? plot_axis->low < 1e-4 || largest > 2e5
                                        : (largest >= 1e7 || step < 0.9e-4) && digits == 7;
    Buffer text = {0};
    buffer_add(&text, text_of(value < 0 ? "−" : ""));
    if (extreme && value != 0)
        add_scientific(&text, fabs(value), plot_axis->log ? value : largest, digits,
                       plot_axis->log);
    else
        buffer_add(&text, text_of(number_format(fabs(value), digits).text));
    snprintf(ticks->texts[ticks->count].text, NUMBER_SIZE, "%s", text.bytes);
    ticks->values[ticks->count++] = value;
    buffer_release(&text);
}

static Ticks log_ticks(const PlotAxis *plot_axis, double parts)
{
    Ticks ticks = {0};
    const double decades = log10(plot_axis->high) - log10(plot_axis->low);
    const double stride = ceil(decades / parts);
    const double first = stride * floor(log10(plot_axis->low) / stride);
    for (int i = 0; i < MOST_TICKS; i++) {
        const double value = pow(10, first + i * stride);
        add_tick(&ticks, plot_axis, value, value);
        if (3 * decades > parts + 1)
            continue;
        add_tick(&ticks, plot_axis, 2 * value, value);
        add_tick(&ticks, plot_axis, 5 * value, value);
    }
    return ticks;
}

Ticks plot_axis_ticks(const PlotAxis *plot_axis, double parts)
{
    if (plot_axis->log && plot_axis->high > 8 * plot_axis->low)
        return log_ticks(plot_axis, parts);
    Ticks ticks = {0};
    const double step = plot_axis_step(plot_axis, parts);
    for (int i = 0; i < MOST_TICKS; i++)
        add_tick(&ticks, plot_axis, (floor(plot_axis->low / step) + i) * step, step);
    return ticks;
}
