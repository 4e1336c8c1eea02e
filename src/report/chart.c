#include "report/chart.h"

#include <math.h>

#include "base/memory.h"

/* In pixels. */
enum { USUAL_WIDTH = 520, LEAST_PLOT_WIDTH = 290, PLOT_HEIGHT = 280 };
enum { EM = 14, LINE = 18, EDGE = 10, TICK = 5, KEY = 26 };

/* In ems. */
static const double longest_label = 12;

const char *series_colour(size_t index)
{
    /* Okabe and Ito's, and then some of Paul Tol's. */
    static const char *const colours[SERIES_COLOURS] = {BLUE,      ORANGE,    GREEN,     "#cc79a7",
                                                        "#56b4e9", RED,       "#332288", "#999933",
                                                        "#882255", "#44aa99", "#ddcc77", "#000000"};
    return colours[index % SERIES_COLOURS];
}

const char *chart_format(Chart *chart, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    name_list_take(&chart->texts, text.bytes);
    return text.bytes;
}

Style chart_key(Chart *chart, Style style)
{
    if (style.text)
        APPEND(chart->legend, chart->legend_count, style);
    return style;
}

double chart_x(const Chart *chart, double x)
{
    return chart->left + chart->width * clamp(plot_axis_share(&chart->x, x), 0, 1);
}

/* Labels read downwards. */
double chart_y(const Chart *chart, double y)
{
    const double share = clamp(plot_axis_share(&chart->y, y), 0, 1);
    return chart->top + chart->height * (chart->y.labels.count ? share : 1 - share);
}

static void add_stroke(Buffer *svg, Style style)
{
    const char *pen = "stroke-width=\"2.2\"";
    if (style.shape == SHAPE_DASHES)
        pen = "stroke-width=\"1.5\" stroke-dasharray=\"6 4\"";
    else if (style.shape == SHAPE_ERROR_BAR)
        pen = "stroke-width=\"1.2\" opacity=\".4\"";
    buffer_format(svg, "\" fill=\"none\" stroke=\"%s\" stroke-linejoin=\"round\" %s/>\n",
                  style.colour, pen);
}

static void add_shape(Buffer *svg, Style style, double x, double y)
{
    static const char *const outlines[] = {
        [SHAPE_CROSS] = "m-4 -4l8 8m0 -8l-8 8",
        [SHAPE_DIAMOND] = "m0 -6l6 6l-6 6l-6 -6z",
        [SHAPE_STAR] = "m0 -10l2.6 6.4l6.9 .5l-5.3 4.5l1.7 6.7l-5.9 -3.7l-5.9 3.7l1.7 -6.7l-5.3 "
                       "-4.5l6.9 -.5z",
        [SHAPE_TRIANGLE] = "m0 -6l6 10h-12z",
        [SHAPE_LINE] = "m-10 0h20",
        [SHAPE_DASHES] = "m-10 0h20",
        [SHAPE_BAND] = "m-9 -6h18v12h-18z"};
    const bool ring = style.shape == SHAPE_RING;
    if (style.shape <= SHAPE_RING) {
        buffer_format(
            svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%s\" fill=\"%s\" stroke=\"%s\"%s/>\n", x, y,
            style.shape == SHAPE_SMALL_DOT ? "2.4" : "3.8", ring ? "none" : style.colour,
            ring ? style.colour : INK, ring ? " stroke-width=\"1.4\"" : "");
        return;
    }
    buffer_format(svg, "<path d=\"M%.1f %.1f%s", x, y, outlines[style.shape]);
    if (style.shape == SHAPE_BAND)
        buffer_format(svg, "\" fill=\"%s\" fill-opacity=\".3\"/>\n", style.colour);
    else if (style.shape == SHAPE_CROSS || style.shape >= SHAPE_LINE)
        add_stroke(svg, style);
    else
        buffer_format(svg, "\" fill=\"%s\" stroke=\"" INK "\"/>\n", style.colour);
}

void chart_mark(Chart *chart, Style style, double x, double y)
{
    const double across = plot_axis_share(&chart->x, x) - 0.5;
    const double up = plot_axis_share(&chart->y, y) - 0.5;
    if (isnan(x) || isnan(y))
        return;
    if (fmax(fabs(across), fabs(up)) < 0.5 + 1e-6) {
        add_shape(&chart->svg, style, chart_x(chart, x), chart_y(chart, y));
        return;
    }
    const int turn = fabs(up) > fabs(across) ? (up > 0 ? 0 : 180) : (across > 0 ? 90 : 270);
    buffer_format(&chart->svg, "<g transform=\"translate(%.1f %.1f)rotate(%d)\">",
                  chart_x(chart, x), chart_y(chart, y), turn);
    add_shape(&chart->svg, (Style){SHAPE_TRIANGLE, style.colour, NULL}, 0, 0);
    buffer_format(&chart->svg, "</g>\n");
}

static void add_vertex(Chart *chart, bool first, double x, double y)
{
    buffer_format(&chart->svg, "%c%.1f %.1f", first ? 'M' : 'L', chart_x(chart, x),
                  chart_y(chart, y));
}

void chart_line(Chart *chart, Style style, const double *x, const double *y, size_t count)
{
    buffer_format(&chart->svg, "<path d=\"");
    for (size_t i = 0; i < count; i++)
        if (!isnan(y[i]))
            add_vertex(chart, i == 0 || isnan(y[i - 1]), x[i], y[i]);
    add_stroke(&chart->svg, style);
}

void chart_band(Chart *chart, const char *colour, const double *x, const double *low,
                const double *high, size_t count)
{
    bool first = true;
    buffer_format(&chart->svg, "<path d=\"");
    for (size_t step = 0; step < 2 * count; step++) {
        const size_t i = step < count ? step : 2 * count - 1 - step;
        if (isnan(low[i]) || isnan(high[i]))
            continue;
        add_vertex(chart, first, x[i], step < count ? low[i] : high[i]);
        first = false;
    }
    buffer_format(&chart->svg, "\" fill=\"%s\" fill-opacity=\".2\"/>\n", colour);
}

void chart_segment(Chart *chart, Style style, double x1, double y1, double x2, double y2)
{
    chart_line(chart, style, (double[]){x1, x2}, (double[]){y1, y2}, 2);
}

void chart_steps(Chart *chart, Style style, const double *x, const double *y, size_t count)
{
    double level = NAN;
    for (size_t i = 0; i < count; i++) {
        const bool first = isnan(level);
        if (isnan(y[i]) || (!first && fabs(chart_y(chart, y[i]) - chart_y(chart, level)) < 0.3))
            continue;
        buffer_format(&chart->svg, first ? "<path d=\"" : "");
        add_vertex(chart, first, x[i], first ? y[i] : level);
        add_vertex(chart, false, x[i], level = y[i]);
    }
    if (isnan(level))
        return;
    add_vertex(chart, false, x[count - 1], level);
    add_stroke(&chart->svg, style);
}

void chart_box(Chart *chart, const char *colour, double x, double y, double width, double height)
{
    buffer_format(&chart->svg,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", x,
                  y, width, height, colour);
}

/* `y` is the middle of the line, about whose anchor it is turned. */
static void add_text(Buffer *svg, double x, double y, const char *anchor, int turn, Text text,
                     double ems)
{
    buffer_format(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"", x, y + 0.35 * EM, anchor);
    if (turn)
        buffer_format(svg, " transform=\"rotate(%d %.1f %.1f)\"", turn, x, y);
    buffer_add_byte(svg, '>');
    markup_add_fitted(svg, text, ems);
    buffer_format(svg, "</text>\n");
}

void chart_text(Chart *chart, double x, double y, const char *anchor, const char *text)
{
    add_text(&chart->svg, x, y, anchor, 0, text_of(text), longest_label);
}

static double title_room(const char *title, double length)
{
    if (!title)
        return 0;
    return markup_width(text_of(title)) * EM > length ? 2 * LINE : LINE;
}

/* On one line or two, of which the first is centred at (x, y). */
static void add_title(Buffer *svg, double x, double y, bool upright, const char *title,
                      double length)
{
    if (!title)
        return;
    const Text text = text_of(title);
    const double ems = length / EM;
    const size_t first = markup_first_line(text, ems);
    add_text(svg, x, y, "middle", upright ? -90 : 0, (Text){title, first}, ems);
    if (first < text.length)
        add_text(svg, x + upright * LINE, y + !upright * LINE, "middle", upright ? -90 : 0,
                 text_trim(text_after(text, first)), ems);
}

static double tick_width(const Ticks *ticks, size_t i)
{
    return EM * fmin(markup_width(tick_text(ticks, i)), longest_label);
}

static double widest_of(const Ticks *ticks)
{
    double widest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        widest = fmax(widest, tick_width(ticks, i));
    return widest;
}

static bool is_crowded(const Ticks *ticks, double width)
{
    return (widest_of(ticks) + EDGE) * (double)ticks->count > width;
}

static void add_y_axis(Chart *chart, const Ticks *ticks)
{
    for (size_t i = 0; i < ticks->count; i++) {
        const double y = chart_y(chart, ticks->values[i]);
        if (!chart->flush && !ticks->labels.count)
            chart_box(chart, "#ececec", chart->left, y - 0.5, chart->width, 1);
        chart_box(chart, INK, chart->left - TICK, y - 0.5, TICK, 1);
        add_text(&chart->svg, chart->left - TICK - 3, y, "end", 0, tick_text(ticks, i),
                 longest_label);
    }
    chart_box(chart, INK, chart->left - 1, chart->top, 1, chart->height + 1);
}

static void add_x_axis(Chart *chart, const Ticks *ticks, bool slanted)
{
    const double bottom = chart->top + chart->height;
    for (size_t i = 0; i < ticks->count; i++) {
        const double x = chart_x(chart, ticks->values[i]);
        chart_box(chart, INK, x - 0.5, bottom, 1, TICK + 1);
        add_text(&chart->svg, x, bottom + TICK + EDGE, slanted ? "end" : "middle",
                 slanted ? -40 : 0, tick_text(ticks, i), longest_label);
    }
    chart_box(chart, INK, chart->left, bottom, chart->width, 1);
}

/* Flows the entries into rows, and returns their height. */
static double add_legend(Buffer *svg, const Chart *chart, double right)
{
    const double left = fmin(chart->left, 5 * EM);
    double x = left;
    double height = 0;
    for (size_t i = 0; i < chart->legend_count; i++) {
        const Style *style = &chart->legend[i];
        const double ems = fmin(markup_width(text_of(style->text)), (right - left - KEY) / EM);
        if (height == 0 || x + KEY + ems * EM > right) {
            height += LINE + 2;
            x = left;
        }
        const double y = chart->top + height - LINE / 2.0;
        add_shape(svg, *style, x + EDGE, y);
        add_text(svg, x + KEY, y, "start", 0, text_of(style->text), ems);
        x += KEY + ems * EM + EDGE;
    }
    return height;
}

static void open_svg(Buffer *svg, double width, double height, Text description)
{
    buffer_format(svg,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\" role=\"img\" font-family=\"Helvetica, Arial, "
                  "sans-serif\" font-size=\"%d\" fill=\"" INK "\" stroke-width=\".7\">\n<desc>",
                  width, height, width, height, EM);
    markup_add(svg, description);
    buffer_format(svg, "</desc>\n<rect width=\"%.0f\" height=\"%.0f\" fill=\"" WHITE "\"/>\n",
                  width, height);
}

/* Sets the chart's left edge and width, leaving room for labels that stick out below it. */
static Ticks fit_x_axis(Chart *chart, double width, bool *slanted)
{
    chart->width = width - chart->left - EDGE - chart->room;
    Ticks ticks = plot_axis_ticks(&chart->x, 8);
    for (int parts = 6; parts > 2 && is_crowded(&ticks, chart->width); parts--)
        ticks = plot_axis_ticks(&chart->x, parts);
    *slanted = ticks.labels.count && is_crowded(&ticks, chart->width);
    double inset = 0;
    for (size_t i = 0; *slanted && i < ticks.count; i++) {
        const double reach = 0.77 * tick_width(&ticks, i);
        inset = fmax(inset, (reach + EDGE - chart_x(chart, (double)i)) /
                                fmax(1 - plot_axis_share(&chart->x, (double)i), 0.5));
    }
    chart->left += inset;
    chart->width -=
        inset + (ticks.labels.count ? 0 : fmax(widest_of(&ticks) / 2 - chart->room - 4, 0));
    return ticks;
}

void chart_begin(Chart *chart, PlotAxis x, PlotAxis y)
{
    chart->x = plot_axis_padded(x, chart->flush ? 0 : 0.04);
    chart->y = plot_axis_padded(y, chart->flush ? 0 : 0.04);
    chart->height = chart->height > 0 ? chart->height : PLOT_HEIGHT;
    const Ticks y_ticks = plot_axis_ticks(&chart->y, 8);
    const double y_length = chart->height + 2 * LINE;
    chart->left = EDGE + title_room(chart->y.title, y_length) + widest_of(&y_ticks) + TICK + 6;
    const double width = ceil(fmax(USUAL_WIDTH, chart->left + LEAST_PLOT_WIDTH + chart->room));
    bool slanted = false;
    const Ticks x_ticks = fit_x_axis(chart, width, &slanted);
    const double middle = chart->left + chart->width / 2;
    const double x_length = 2 * fmin(middle, width - middle) - EDGE;
    const double heading_length = 0.9 * width;

    Buffer top = {0};
    chart->top = EDGE + title_room(chart->heading, heading_length);
    buffer_format(&top, "<g font-weight=\"bold\">");
    add_title(&top, width / 2, EDGE + LINE / 2.0 - 2, false, chart->heading, heading_length);
    buffer_format(&top, "</g>\n");
    chart->top += add_legend(&top, chart, width) + EDGE;
    const double below =
        chart->top + chart->height + TICK + LINE + 4 + slanted * 0.65 * widest_of(&x_ticks);

    open_svg(&chart->svg, width, below + title_room(chart->x.title, x_length) + EDGE,
             buffer_text(&chart->caption));
    buffer_add(&chart->svg, buffer_text(&top));
    add_y_axis(chart, &y_ticks);
    add_x_axis(chart, &x_ticks, slanted);
    add_title(&chart->svg, EDGE + LINE / 2.0 - 3, chart->top + chart->height / 2, true,
              chart->y.title, y_length);
    add_title(&chart->svg, middle, below + LINE / 2.0, false, chart->x.title, x_length);
    buffer_release(&top);
}

void chart_end(Chart *chart)
{
    buffer_format(&chart->svg, "</svg>\n");
}

void chart_release(Chart *chart)
{
    buffer_release(&chart->caption);
    buffer_release(&chart->svg);
    name_list_release(&chart->texts);
    free(chart->legend);
}
