/* A search space as a source of candidates. */
#ifndef BGO_SEARCH_SPACE_SOURCE_H
#define BGO_SEARCH_SPACE_SOURCE_H

#include "data/samples.h"
#include "search/pool.h"
#include "space/space.h"

typedef struct SpaceSource SpaceSource;

/* Borrows the space. Fails if no row of it can be found. */
SpaceSource *space_source_open(const Space *space, Error *error);
void space_source_free(SpaceSource *source);

/* The pool belongs to the source, and borrows the finished domain. Call it once. */
const Pool *space_source_pool(SpaceSource *source, const Domain *domain, const Samples *samples,
                              uint64_t seed, Error *error);

/* Replaces the text of one buffer for each parameter. Threads may call it at once. */
void space_source_cells(const SpaceSource *source, uint64_t id, Buffer *cells);

#endif
