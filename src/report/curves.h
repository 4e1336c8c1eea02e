/* A backtest's curves, as SVG. */
#ifndef BGO_REPORT_CURVES_H
#define BGO_REPORT_CURVES_H

#include "backtest/campaign.h"

void curves_draw(Buffer *svg, const Backtest *backtest);

#endif
