/* A few samples from far outside the range of interest are left out of their column's scale, since
 * covering them would squeeze all the others into less than any length scale. */
#ifndef BGO_SPACE_VICINITY_H
#define BGO_SPACE_VICINITY_H

#include "space/sheet.h"

/* Set the members up to `log`, and then the range. */
typedef struct {
    const Sheet *samples;
    size_t column;
    bool log;
    double low, high; /* of interest */
} Vicinity;

/* With no candidates to go by, the range is that of the samples less any few beyond a huge gap. */
bool vicinity_find_range(Vicinity *vicinity, const Runtime *runtime, Error *error);

/* The column's survey, in which `numbers`, the range and the sums leave out the far samples. */
bool vicinity_survey(const Vicinity *vicinity, const Runtime *runtime, Survey *survey,
                     Error *error);

#endif
