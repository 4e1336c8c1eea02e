/* Samples with a label that no candidate has, or with a number beyond theirs. */
#ifndef BGO_DATA_UNLIKE_H
#define BGO_DATA_UNLIKE_H

#include "data/samples.h"

/* Excludes them, unless the candidates may be what is left of a list in which that value has been
 * used up. The samples must be in their sheet's order, and the candidates in a file apart. */
void unlike_exclude(Samples *samples, const Schema *schema);

#endif
