/* A search space as a source of candidates. */
#ifndef BGO_SEARCH_SPACE_SOURCE_H
#define BGO_SEARCH_SPACE_SOURCE_H

#include "data/samples.h"
#include "search/pool.h"
#include "space/draw.h"

typedef struct SpaceSource SpaceSource;

/* Borrows the schema, which has the space, and adds each candidate's row to the stock. Fails if no
 * row can be found. */
SpaceSource *space_source_open(const Schema *schema, const Samples *samples, uint64_t seed,
                               Stock *stock, Error *error);
void space_source_free(SpaceSource *source);

const Pool *space_source_pool(const SpaceSource *source);

#endif
