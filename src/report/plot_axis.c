/* One axis of a chart, and its round ticks. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "report/chart.h"

PlotAxis plot_axis_new(const char *title)
{
    return (PlotAxis){.title = title, .low = HUGE_VAL, .high = -HUGE_VAL};
}

void plot_axis_include(PlotAxis *axis, double value)
{
    if (!isfinite(value))
        return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

PlotAxis plot_axis_padded(PlotAxis axis, double share)
{
    if (axis.labels.count)
        return (PlotAxis){axis.title, -0.5, (double)axis.labels.count - 0.5, .labels = axis.labels};
    if (axis.low > axis.high)
        axis.low = axis.high = 0;
    if (axis.high - axis.low <= 1e-13 * fabs(axis.high)) {
        const double room = axis.high == 0 || axis.whole ? 1 : 0.1 * fabs(axis.high);
        axis.low -= room;
        axis.high += room;
    }
    const double low = plot_axis_value(&axis, -share);
    axis.high = plot_axis_value(&axis, 1 + share);
    axis.low = low;
    return axis;
}

double plot_axis_share(const PlotAxis *axis, double value)
{
    return axis->log ? (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low))
                     : (value - axis->low) / (axis->high - axis->low);
}

double plot_axis_value(const PlotAxis *axis, double share)
{
    return axis->log ? pow(axis->low, 1 - share) * pow(axis->high, share)
                     : axis->low + share * (axis->high - axis->low);
}

double plot_axis_step(const PlotAxis *axis, double parts)
{
    const double least = fmax((axis->high - axis->low) / parts, axis->whole);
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

static void add_tick(Ticks *ticks, const PlotAxis *axis, double value, double step)
{
    const double share = plot_axis_share(axis, value);
    if (!(share > -1e-9 && share < 1 + 1e-9) || ticks->count == MOST_TICKS)
        return;
    const double largest = fmax(fabs(axis->low), fabs(axis->high));
    const int digits = (int)clamp(log10(fabs(value) / step) + 2, 7, 15);
    const bool extreme = axis->log ? axis->low < 1e-4 || largest > 2e5
                                   : (largest >= 1e7 || step < 0.9e-4) && digits == 7;
    Buffer text = {0};
    buffer_add(&text, text_of(value < 0 ? "−" : ""));
    if (extreme && value != 0)
        add_scientific(&text, fabs(value), axis->log ? value : largest, digits, axis->log);
    else
        buffer_add(&text, text_of(number_format(fabs(value), digits).text));
    snprintf(ticks->texts[ticks->count].text, NUMBER_SIZE, "%s", text.bytes);
    ticks->values[ticks->count++] = value;
    buffer_release(&text);
}

static Ticks log_ticks(const PlotAxis *axis, double parts)
{
    Ticks ticks = {0};
    const double decades = log10(axis->high) - log10(axis->low);
    const double stride = ceil(decades / parts);
    const double first = stride * floor(log10(axis->low) / stride);
    for (int i = 0; i < MOST_TICKS; i++) {
        const double value = pow(10, first + i * stride);
        add_tick(&ticks, axis, value, value);
        if (3 * decades > parts + 1)
            continue;
        add_tick(&ticks, axis, 2 * value, value);
        add_tick(&ticks, axis, 5 * value, value);
    }
    return ticks;
}

Ticks plot_axis_ticks(const PlotAxis *axis, double parts)
{
    if (axis->log && axis->high > 8 * axis->low)
        return log_ticks(axis, parts);
    Ticks ticks = {.labels = axis->labels};
    for (; ticks.count < MIN(axis->labels.count, MOST_TICKS); ticks.count++)
        ticks.values[ticks.count] = (double)ticks.count;
    const double step = plot_axis_step(axis, parts);
    for (int i = 0; !axis->labels.count && i < MOST_TICKS; i++)
        add_tick(&ticks, axis, (floor(axis->low / step) + i) * step, step);
    return ticks;
}
