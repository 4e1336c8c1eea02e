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

void curves_draw(Buffer *svg, const Backtest *backtest)
{
    const Protocol *protocol = &backtest->protocol;
    const size_t count = backtest->count;
    /* Until the start is over, all strategies are the same. */
    const size_t first = protocol->start - 1;
    const size_t steps = protocol->budget - first;
    const bool banded = count <= MOST_BANDED && protocol->repeats > 1;
    const double ideal = backtest->metrics.sign * backtest->metrics.best;
    Buffer title = {0};
    Buffer heading = {0};
    name_progress(backtest->metrics.goals, &title);
    buffer_format(&heading, "Mean of %zu campaign%s%s", protocol->repeats,
                  protocol->repeats > 1 ? "s" : "", banded ? ", with the middle half shaded" : "");
    Style styles[MOST_POLICIES + 1];
    ChartLayout layout = {
        heading.bytes,
        {"experiments", (double)protocol->start, (double)protocol->budget, .whole = true},
        {title.bytes, ideal, ideal},
        .legend = styles,
        .legend_count = count + 1};
    styles[count] = (Style){SHAPE_DASHES, INK, "best possible"};
    double *x = allocate(protocol->budget, sizeof *x);
    for (size_t i = 0; i < count; i++) {
        const Policy *policy = &backtest->policies[i];
        const bool dashed = !policy->random && i / SERIES_COLOURS % 2;
        styles[i] = (Style){dashed ? SHAPE_DASHES : SHAPE_LINE,
                            policy->random ? GREY : series_colour(i), policy->name.bytes};
        for (size_t step = first; step < protocol->budget; step++) {
            x[step - first] = (double)step + 1;
            plot_axis_include(&layout.y, policy->curves[CURVE_BEST][step]);
            plot_axis_include(&layout.y, policy->curves[banded ? CURVE_LOW : CURVE_BEST][step]);
            plot_axis_include(&layout.y, policy->curves[banded ? CURVE_HIGH : CURVE_BEST][step]);
        }
    }
    const Chart chart = chart_begin(svg, &layout, heading.bytes);
    for (size_t i = count; banded && i-- > 0;)
        chart_band(&chart, styles[i].colour, x, backtest->policies[i].curves[CURVE_LOW] + first,
                   backtest->policies[i].curves[CURVE_HIGH] + first, steps);
    chart_segment(&chart, styles[count], chart.x.low, ideal, chart.x.high, ideal);
    for (size_t i = count; i-- > 0;)
        chart_line(&chart, styles[i], x, backtest->policies[i].curves[CURVE_BEST] + first, steps);
    chart_end(&chart);
    free(x);
    buffer_release(&title);
    buffer_release(&heading);
}
