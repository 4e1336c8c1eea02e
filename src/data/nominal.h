/* The candidates that samples stand for although their numbers differ a little: 90.2 as it was read
 * where 90 was set, or 0.33 as a spreadsheet saved a third. */
#ifndef BGO_DATA_NOMINAL_H
#define BGO_DATA_NOMINAL_H

#include "data/samples.h"

/* Adds a copy of each such sample, at its candidate's point. The samples must still be in the order
 * of their sheet. */
void nominal_find(Samples *nominal, const Samples *samples, const Schema *schema);

#endif
