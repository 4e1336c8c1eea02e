/* A backtest's curves, as SVG. */
#ifndef BGO_REPORT_CURVES_H
#define BGO_REPORT_CURVES_H

#include "backtest/campaign.h"

typedef struct {
    const char *name;
    const Step *steps;
} Curve;

/* The last curve is random search's. */
void curves_draw(Buffer *svg, const Curve *curves, size_t count, const Protocol *protocol,
                 const Metrics *metrics);

#endif
