/* A chart as SVG text that stands alone: no style sheet, no ids, and text that stays text. */
#ifndef BGO_REPORT_CHART_H
#define BGO_REPORT_CHART_H

#include "base/buffer.h"
#include "report/plot_axis.h"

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
    SHAPE_BAND
} Shape;

typedef struct {
    Shape shape;
    const char *colour;
    const char *text; /* for a legend; NULL to stay out of it */
} Style;

typedef struct {
    const char *heading; /* or NULL */
    PlotAxis x, y;
    const Style *legend;
    size_t legend_count;
    double height; /* of the plot itself; 0 for the usual */
    double room;   /* to the right of the plot */
    bool flush;    /* the axes' ranges are not padded, and there is no grid */
} ChartLayout;

typedef struct {
    Buffer *svg;
    PlotAxis x, y;
    double left, top, width, height;
} Chart;

/* Draws all but the data. `description` is for those who cannot see it. */
Chart chart_begin(Buffer *svg, const ChartLayout *layout, const char *description);
void chart_end(const Chart *chart);

/* From real units to the picture's. What lies beyond the plot is put at its edge. */
double chart_x(const Chart *chart, double x);
double chart_y(const Chart *chart, double y);

/* All of these are in real units, and leave out what is NaN. */
void chart_mark(const Chart *chart, Style style, double x, double y);
void chart_line(const Chart *chart, Style style, const double *x, const double *y, size_t count);
void chart_band(const Chart *chart, const char *colour, const double *x, const double *low,
                const double *high, size_t count);
void chart_segment(const Chart *chart, Style style, double x1, double y1, double x2, double y2);
void chart_error_bar(const Chart *chart, const char *colour, double x1, double y1, double x2,
                     double y2);

/* These are in the picture's units. `anchor` is start, middle or end. */
void chart_text(const Chart *chart, double x, double y, const char *anchor, const char *text);
void chart_box(const Chart *chart, const char *colour, double x, double y, double width,
               double height);

/* For the nth of several series. The colours repeat after SERIES_COLOURS. */
enum { SERIES_COLOURS = 12 };
const char *series_colour(size_t index);

#endif
