/* A few samples from far outside the range of interest are left out of their column's scale, since
 * covering them would squeeze all the others into less than any length scale. */
#ifndef BGO_SCHEMA_ROBUST_RANGE_H
#define BGO_SCHEMA_ROBUST_RANGE_H

#include "schema/sheet.h"

/* The statistics of a column's numbers on a scale, without the far ones. The range of interest is
 * that of `offered` or, if that is NULL, that of the samples less any few beyond a huge gap. */
ColumnStats robust_stats(const Sheet *samples, size_t column, bool log, const ColumnStats *offered);

#endif
