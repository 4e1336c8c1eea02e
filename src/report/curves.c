#include "report/curves.h"

#include <stdlib.h>

#include "report/chart.h"

/* With more curves, their bands would hide each other. */
enum { MOST_BANDED = 4 };

static void name_progress(const Goals *goals, Buffer *title)
{
    const Goal *goal = &goals->items[0];
    switch (goals->seeking) {
    case SEEK_OPTIMUM:
        buffer_format(title, "best %s so far", goal->name);
        break;
    case SEEK_MATCH:
        buffer_format(title, "least distance of %s from %.10g", goal->name, goal->value);
        break;
    case SEEK_COMPROMISE:
        buffer_format(title, "best weighted sum (standard deviations)");
        break;
    case SEEK_FRONT:
        buffer_format(title, "share of the front's hypervolume");
        break;
    case SEEK_BOUNDARY:
        buffer_format(title, "share of the map that is right");
        break;
    }
}

static void draw_curve(const Chart *chart, const Curve *curve, Style style, size_t first,
                       size_t end)
{
    const size_t count = end - first;
    double *x = allocate(3 * count, sizeof *x);
    double *low = x + count;
    double *high = low + count;
    for (size_t i = 0; i < count; i++) {
        const Step *step = &curve->steps[first + i];
        x[i] = (double)(first + i + 1);
        low[i] = style.shape == SHAPE_BAND ? step->best_low : step->best;
        high[i] = step->best_high;
    }
    if (style.shape == SHAPE_BAND)
        chart_band(chart, style.colour, x, low, high, count);
    else
        chart_line(chart, style, x, low, count);
    free(x);
}

void curves_draw(Buffer *svg, const Curve *curves, size_t count, const Protocol *protocol,
                 const Metrics *metrics)
{
    /* Until the start is over, all strategies are the same. */
    const size_t first = protocol->start - 1;
    const bool banded = count <= MOST_BANDED && protocol->repeats > 1;
    const double ideal = metrics->sign * metrics->best;
    Buffer title = {0};
    Buffer heading = {0};
    name_progress(metrics->goals, &title);
    buffer_format(&heading, "Mean of %zu campaign%s%s", protocol->repeats,
                  protocol->repeats > 1 ? "s" : "", banded ? ", with the middle half shaded" : "");
    Style *styles = allocate(count + 1, sizeof *styles);
    ChartLayout layout = {
        heading.bytes,
        {"experiments", (double)protocol->start, (double)protocol->budget, .whole = true},
        plot_axis_new(title.bytes),
        .legend = styles,
        .legend_count = count + 1};
    styles[count] = (Style){SHAPE_DASHES, INK, "best possible"};
    plot_axis_include(&layout.y, ideal);
    for (size_t i = 0; i < count; i++) {
        const bool dashed = i + 1 < count && i / SERIES_COLOURS % 2;
        styles[i] = (Style){dashed ? SHAPE_DASHES : SHAPE_LINE,
                            i + 1 < count ? series_colour(i) : GREY, curves[i].name};
        for (const Step *step = curves[i].steps + first; step < curves[i].steps + protocol->budget;
             step++) {
            plot_axis_include(&layout.y, step->best);
            plot_axis_include(&layout.y, banded ? step->best_low : step->best);
            plot_axis_include(&layout.y, banded ? step->best_high : step->best);
        }
    }
    const Chart chart = chart_begin(svg, &layout, heading.bytes);
    for (size_t i = count; banded && i-- > 0;)
        draw_curve(&chart, &curves[i], (Style){SHAPE_BAND, styles[i].colour, NULL}, first,
                   protocol->budget);
    chart_segment(&chart, styles[count], chart.x.low, ideal, chart.x.high, ideal);
    for (size_t i = count; i-- > 0;)
        draw_curve(&chart, &curves[i], styles[i], first, protocol->budget);
    chart_end(&chart);
    free(styles);
    buffer_release(&title);
    buffer_release(&heading);
}
