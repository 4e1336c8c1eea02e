/* A backtest's curves. */
#include "report/report.h"

/* With more curves, their bands would hide each other. */
enum { MOST_BANDED = 4 };

static const char *name_progress(Chart *chart, const Goals *goals)
{
    static const char *const titles[] = {[SEEK_COMPROMISE] =
                                             "best weighted sum (standard deviations)",
                                         [SEEK_FRONT] = "share of the front's hypervolume",
                                         [SEEK_BOUNDARY] = "share of the map that is right"};
    const Goal *goal = &goals->items[0];
    if (goals->seeking == SEEK_OPTIMUM)
        return chart_format(chart, "best %s so far", goal->name);
    if (goals->seeking == SEEK_MATCH)
        return chart_format(chart, "least distance of %s from %.10g", goal->name, goal->value);
    return titles[goals->seeking];
}

void draw_curves(Chart *chart, const Backtest *backtest)
{
    const Protocol *protocol = &backtest->protocol;
    const Policy *policies = backtest->policies;
    /* Until the start is over, all strategies are the same. */
    const size_t first = protocol->start - 1;
    const size_t steps = protocol->budget - first;
    const bool banded = backtest->count <= MOST_BANDED && protocol->repeats > 1;
    const double ideal = backtest->metrics.sign * backtest->metrics.best;
    buffer_format(&chart->caption, "Mean of %zu campaign%s%s", protocol->repeats,
                  protocol->repeats > 1 ? "s" : "", banded ? ", with the middle half shaded" : "");
    chart->heading = chart->caption.bytes;
    PlotAxis progress = {name_progress(chart, backtest->metrics.goals), ideal, ideal};
    double *x = allocate(steps, sizeof *x);
    for (size_t i = 0; i < backtest->count; i++) {
        const bool dashed = !policies[i].random && i / SERIES_COLOURS % 2;
        chart_key(chart,
                  (Style){dashed ? SHAPE_DASHES : SHAPE_LINE,
                          policies[i].random ? GREY : series_colour(i), policies[i].name.bytes});
        for (size_t step = first; step < protocol->budget; step++) {
            x[step - first] = (double)step + 1;
            plot_axis_include(&progress, policies[i].curves[CURVE_BEST][step]);
            plot_axis_include(&progress, policies[i].curves[banded ? CURVE_LOW : CURVE_BEST][step]);
            plot_axis_include(&progress,
                              policies[i].curves[banded ? CURVE_HIGH : CURVE_BEST][step]);
        }
    }
    const Style dashes = chart_key(chart, (Style){SHAPE_DASHES, INK, "best possible"});
    chart_begin(chart, (PlotAxis){"experiments", x[0], x[steps - 1], .whole = true}, progress);
    for (size_t i = backtest->count; banded && i-- > 0;)
        chart_band(chart, chart->legend[i].colour, x, policies[i].curves[CURVE_LOW] + first,
                   policies[i].curves[CURVE_HIGH] + first, steps);
    chart_segment(chart, dashes, chart->x.low, ideal, chart->x.high, ideal);
    for (size_t i = backtest->count; i-- > 0;)
        chart_line(chart, chart->legend[i], x, policies[i].curves[CURVE_BEST] + first, steps);
    chart_end(chart);
    free(x);
}
