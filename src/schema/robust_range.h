/* A few samples from far outside the range of interest are left out of their column's scale, since
 * covering them would squeeze all the others into less than any length scale. */
#ifndef BGO_SCHEMA_ROBUST_RANGE_H
#define BGO_SCHEMA_ROBUST_RANGE_H

#include "schema/sheet.h"

/* Set the members up to `log`, and then the range. */
typedef struct {
    const Sheet *samples;
    size_t column;
    bool log;
    double low, high; /* of interest */
} RobustRange;

/* With no candidates to go by, the range is that of the samples less any few beyond a huge gap. */
bool robust_range_find(RobustRange *robust, const Runtime *runtime, Error *error);

/* The statistics of the samples' numbers on that scale, without the far ones. */
bool robust_range_stats(const RobustRange *robust, const Runtime *runtime, ColumnStats *stats,
                        Error *error);

#endif
