/* A chart as SVG text that stands alone: no style sheet, no ids, and text that stays text. */
#ifndef BGO_REPORT_CHART_H
#define BGO_REPORT_CHART_H

#include "base/buffer.h"
#include "base/names.h"
#include "base/number.h"

enum { MOST_TICKS = 40 };

/* In real units. Its functions are in plot_axis.c. */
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

/* Users' text in HTML and SVG, where it stays text and fits its place, is in markup.c. */

/* What stands for a byte that is not UTF-8. */
#define MARKUP_UNKNOWN "&#xFFFD;"

/* Safe in an element and in a quoted attribute. */
void markup_add(Buffer *markup, Text text);

/* As printf, and then as markup_add. */
void markup_format(Buffer *markup, const char *format, ...) PRINTF_LIKE(2);

/* A generous guess at the width in a sans-serif font, in ems. */
double markup_width(Text text);

/* As much as fits in `ems`, cutting out the middle, since names often differ only at one end. */
void markup_add_fitted(Buffer *markup, Text text, double ems);

/* The length of a first line that fits in `ems`, broken at a space if there is one. */
size_t markup_first_line(Text text, double ems);

/* From the palette of Okabe and Ito (2008), which the colour-blind can tell apart. */
#define BLUE "#0072b2"
#define ORANGE "#e69f00"
#define RED "#d55e00"
#define GREEN "#009e73"
#define GREY "#8a8a8a"
#define INK "#222222"
#define WHITE "#ffffff"

typedef enum {
    SHAPE_DOT,
    SHAPE_SMALL_DOT, /* for many samples */
    SHAPE_RING,
    SHAPE_CROSS,
    SHAPE_DIAMOND,
    SHAPE_STAR,
    SHAPE_TRIANGLE, /* stands at the edge for a mark beyond it */
    SHAPE_LINE,
    SHAPE_DASHES,
    SHAPE_ERROR_BAR,
    SHAPE_BAND
} Shape;

typedef struct {
    Shape shape;
    const char *colour;
    const char *text; /* for a legend; NULL to stay out of it */
} Style;

/* Starts as {0}. Give it a caption, a legend and any of the next members, and then begin it. */
typedef struct {
    Buffer caption; /* which also describes it to those who cannot see it */
    Style *legend;
    size_t legend_count;
    const char *heading; /* or NULL */
    double height;       /* of the plot itself; 0 for the usual */
    double room;         /* to the right of the plot */
    bool flush;          /* the axes' ranges are not padded, and there is no grid */

    Buffer svg;
    PlotAxis x, y;
    double left, top, width;
    NameList texts; /* from chart_format */
} Chart;

/* Formats a text, which lasts as long as the chart. */
const char *chart_format(Chart *chart, const char *format, ...) PRINTF_LIKE(2);

/* Puts a style in the legend, if it has a text, and returns it. */
Style chart_key(Chart *chart, Style style);

/* Draws all but the data. */
void chart_begin(Chart *chart, PlotAxis x, PlotAxis y);
void chart_end(Chart *chart);
void chart_release(Chart *chart);

/* From real units to the picture's. What lies beyond the plot is put at its edge. */
double chart_x(const Chart *chart, double x);
double chart_y(const Chart *chart, double y);

/* All of these are in real units, and leave out what is NaN. */
void chart_mark(Chart *chart, Style style, double x, double y);
void chart_line(Chart *chart, Style style, const double *x, const double *y, size_t count);
void chart_band(Chart *chart, const char *colour, const double *x, const double *low,
                const double *high, size_t count);
void chart_segment(Chart *chart, Style style, double x1, double y1, double x2, double y2);

/* Goes along to each x and then to its y. Steps too small to see are left out. */
void chart_steps(Chart *chart, Style style, const double *x, const double *y, size_t count);

/* These are in the picture's units. `anchor` is start, middle or end. */
void chart_text(Chart *chart, double x, double y, const char *anchor, const char *text);
void chart_box(Chart *chart, const char *colour, double x, double y, double width, double height);

/* For the nth of several series. The colours repeat after SERIES_COLOURS. */
enum { SERIES_COLOURS = 12 };
const char *series_colour(size_t index);

/* The rest is in shading.c: filled contours of values on a grid. */

/* A chart's `room` for the colour bar. */
enum { COLOUR_BAR_ROOM = 100 };

/* Nodes are in real units and ascending. A node may be repeated, to make a step. */
typedef struct {
    const double *x, *y;
    size_t columns, rows;
    const double *values; /* row by row */
} Field;

/* Fills where the field is at least `level`. */
void shade_above(Chart *chart, Field field, double level, const char *colour, double opacity);

/* Fills bands between round levels, and draws their colour bar. */
void shade_levels(Chart *chart, Field field);

#endif
