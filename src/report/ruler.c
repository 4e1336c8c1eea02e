#include "report/ruler.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"

Ruler ruler_new(const char *title)
{
    return (Ruler){.title = title, .low = HUGE_VAL, .high = -HUGE_VAL};
}

void ruler_include(Ruler *ruler, double value)
{
    if (!isfinite(value))
        return;
    ruler->low = fmin(ruler->low, value);
    ruler->high = fmax(ruler->high, value);
}

Ruler ruler_padded(Ruler ruler, double share)
{
    if (ruler.labels.count)
        return (Ruler){ruler.title, -0.5, (double)ruler.labels.count - 0.5, .labels = ruler.labels};
    if (ruler.low > ruler.high)
        ruler.low = ruler.high = 0;
    if (ruler.high - ruler.low <= 1e-13 * fabs(ruler.high)) {
        const double room = ruler.high == 0 || ruler.whole ? 1 : 0.1 * fabs(ruler.high);
        ruler.low -= room;
        ruler.high += room;
    }
    const double low = ruler_value(&ruler, -share);
    ruler.high = ruler_value(&ruler, 1 + share);
    ruler.low = low;
    return ruler;
}

double ruler_share(const Ruler *ruler, double value)
{
    return ruler->log ? (log(value) - log(ruler->low)) / (log(ruler->high) - log(ruler->low))
                      : (value - ruler->low) / (ruler->high - ruler->low);
}

double ruler_value(const Ruler *ruler, double share)
{
    return ruler->log ? pow(ruler->low, 1 - share) * pow(ruler->high, share)
                      : ruler->low + share * (ruler->high - ruler->low);
}

double ruler_step(const Ruler *ruler, double parts)
{
    const double least = fmax((ruler->high - ruler->low) / parts, ruler->whole);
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

static void add_tick(Ticks *ticks, const Ruler *ruler, double value, double step)
{
    const double share = ruler_share(ruler, value);
    if (!(share > -1e-9 && share < 1 + 1e-9) || ticks->count == MOST_TICKS)
        return;
    const double largest = fmax(fabs(ruler->low), fabs(ruler->high));
    const int digits = (int)clamp(log10(fabs(value) / step) + 2, 7, 15);
    const bool extreme = ruler->log ? ruler->low < 1e-4 || largest > 2e5
                                    : (largest >= 1e7 || step < 0.9e-4) && digits == 7;
    Buffer text = {0};
    buffer_add(&text, text_of(value < 0 ? "−" : ""));
    if (extreme && value != 0)
        add_scientific(&text, fabs(value), ruler->log ? value : largest, digits, ruler->log);
    else
        buffer_add(&text, text_of(number_format(fabs(value), digits).text));
    snprintf(ticks->texts[ticks->count].text, NUMBER_SIZE, "%s", text.bytes);
    ticks->values[ticks->count++] = value;
    buffer_release(&text);
}

static Ticks log_ticks(const Ruler *ruler, double parts)
{
    Ticks ticks = {0};
    const double decades = log10(ruler->high) - log10(ruler->low);
    const double stride = ceil(decades / parts);
    const double first = stride * floor(log10(ruler->low) / stride);
    for (int i = 0; i < MOST_TICKS; i++) {
        const double value = pow(10, first + i * stride);
        add_tick(&ticks, ruler, value, value);
        if (3 * decades > parts + 1)
            continue;
        add_tick(&ticks, ruler, 2 * value, value);
        add_tick(&ticks, ruler, 5 * value, value);
    }
    return ticks;
}

Ticks ruler_ticks(const Ruler *ruler, double parts)
{
    if (ruler->log && ruler->high > 8 * ruler->low)
        return log_ticks(ruler, parts);
    Ticks ticks = {0};
    const double step = ruler_step(ruler, parts);
    for (int i = 0; i < MOST_TICKS; i++)
        add_tick(&ticks, ruler, (floor(ruler->low / step) + i) * step, step);
    return ticks;
}
