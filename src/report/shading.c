/* Filled contours of values on a grid. */
#include <math.h>

#include "base/memory.h"
#include "report/chart.h"

enum { MOST_BANDS = 16, BAR_GAP = 14, BAR_WIDTH = 14 };

typedef struct {
    double x, y, excess; /* in the picture; the value less the level */
} Corner;

/* Viridis (Smith and van der Walt 2015), whose lightness alone carries the order. */
static unsigned viridis(double share)
{
    static const unsigned stops[] = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                     0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
    const size_t last = COUNT_OF(stops) - 1;
    const double place = share * (double)last;
    const size_t below = MIN((size_t)place, last - 1);
    const double weight = place - (double)below;
    unsigned mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        mixed |= (unsigned)lround((1 - weight) * (stops[below] >> shift & 0xFF) +
                                  weight * (stops[below + 1] >> shift & 0xFF))
                 << shift;
    return mixed;
}

/* The part of a cell that is above the level, with its edge straight between the crossings. */
static void add_clipped(Buffer *svg, const Corner corners[4])
{
    char verb = 'M';
    for (size_t i = 0; i < 4; i++) {
        const Corner from = corners[i];
        const Corner to = corners[(i + 1) % 4];
        if (from.excess >= 0) {
            buffer_format(svg, "%c%.1f %.1f", verb, from.x, from.y);
            verb = ' ';
        }
        if ((from.excess >= 0) == (to.excess >= 0))
            continue;
        const double share = clamp(from.excess / (from.excess - to.excess), 0, 1);
        buffer_format(svg, "%c%.1f %.1f", verb, from.x + share * (to.x - from.x),
                      from.y + share * (to.y - from.y));
        verb = ' ';
    }
    if (verb != 'M')
        buffer_add_byte(svg, 'z');
}

static Corner corner_at(const Chart *chart, Field field, size_t column, size_t row, double level)
{
    return (Corner){chart_x(chart, field.x[column]), chart_y(chart, field.y[row]),
                    field.values[row * field.columns + column] - level};
}

static bool is_above(Field field, size_t column, size_t row, double level)
{
    const double *value = field.values + row * field.columns + column;
    return value[0] >= level && value[field.columns] >= level;
}

void shade_above(Chart *chart, Field field, double level, const char *colour, double opacity)
{
    buffer_format(&chart->svg, "<path d=\"");
    for (size_t row = 0; row + 1 < field.rows; row++) {
        for (size_t first = 0, end = 1; end < field.columns; first = end++) {
            /* Cells that are wholly above join into one. */
            while (end + 1 < field.columns && is_above(field, end - 1, row, level) &&
                   is_above(field, end, row, level) && is_above(field, end + 1, row, level))
                end++;
            if (field.x[first] < field.x[end] && field.y[row] < field.y[row + 1])
                add_clipped(&chart->svg,
                            (Corner[]){corner_at(chart, field, first, row, level),
                                       corner_at(chart, field, end, row, level),
                                       corner_at(chart, field, end, row + 1, level),
                                       corner_at(chart, field, first, row + 1, level)});
        }
    }
    buffer_format(&chart->svg, "\" fill=\"%s\" fill-opacity=\"%g\"/>\n", colour, opacity);
}

void shade_levels(Chart *chart, Field field)
{
    PlotAxis levels = plot_axis_new(NULL);
    for (size_t i = 0; i < field.rows * field.columns; i++)
        plot_axis_include(&levels, field.values[i]);
    levels = plot_axis_padded(levels, 0);
    const double step = plot_axis_step(&levels, MOST_BANDS);
    levels.low = step * floor(levels.low / step);
    const int bands = (int)clamp(ceil((levels.high - levels.low) / step), 2, MOST_BANDS + 2);
    levels.high = levels.low + bands * step;
    const double bar = chart->left + chart->width + BAR_GAP;
    for (int band = 0; band < bands; band++) {
        const char *colour = chart_format(chart, "#%06x", viridis((double)band / (bands - 1)));
        if (band == 0)
            chart_box(chart, colour, chart->left, chart->top, chart->width, chart->height);
        else
            shade_above(chart, field, levels.low + band * step, colour, 1);
        chart_box(chart, colour, bar, chart->top, BAR_WIDTH,
                  chart->height * (bands - band) / bands);
    }
    const Ticks ticks = plot_axis_ticks(&levels, 8);
    for (size_t i = 0; i < ticks.count; i++) {
        const double y =
            chart->top + chart->height * (1 - plot_axis_share(&levels, ticks.values[i]));
        chart_box(chart, INK, bar + BAR_WIDTH, y - 0.5, 4, 1);
        chart_text(chart, bar + BAR_WIDTH + 7, y, "start", ticks.texts[i].text);
    }
}
