/* Upper bounds on a Gaussian process's mean and standard deviation, at a small part of the cost of
 * the values: one single-precision kernel row for each point, and no matrix product. */
#ifndef BGO_MODEL_SCREEN_H
#define BGO_MODEL_SCREEN_H

#include "model/gp.h"

Screen *screen_new(const Gp *gp);
void screen_free(Screen *screen);

/* Takes in the pending points that have been added. */
void screen_update(Screen *screen);

void screen_bound(const Screen *screen, const double *points, size_t count, Scratch *scratch,
                  Forecast *forecast);

#endif
