/* A few samples from far outside the candidates' range lie beyond a linear scale, since covering
 * them would squeeze all the others into less than any length scale. */
#ifndef BGO_SPACE_VICINITY_H
#define BGO_SPACE_VICINITY_H

#include "space/sheet.h"

/* The column's survey, in which `numbers`, `low`, `high` and `sum` leave out any such samples. */
bool vicinity_survey(const Sheet *samples, size_t column, double low, double high,
                     const Runtime *runtime, Survey *survey, Error *error);

#endif
