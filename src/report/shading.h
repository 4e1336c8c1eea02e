/* Filled contours of values on a grid. */
#ifndef BGO_REPORT_SHADING_H
#define BGO_REPORT_SHADING_H

#include "report/chart.h"

/* A ChartLayout's `room` for the colour bar. */
enum { COLOUR_BAR_ROOM = 100 };

/* Nodes are in real units and ascending. A node may be repeated, to make a step. */
typedef struct {
    const double *x, *y;
    size_t columns, rows;
    const double *values; /* row by row */
} Field;

/* Fills where the field is at least `level`. */
void shade_above(const Chart *chart, const Field *field, double level, const char *colour,
                 double opacity);

/* Fills bands between round levels, and draws their colour bar. */
void shade_levels(const Chart *chart, const Field *field);

#endif
