/* A search space as a source of candidates. */
#ifndef BGO_SEARCH_SPACE_SOURCE_H
#define BGO_SEARCH_SPACE_SOURCE_H

#include "search/pool.h"
#include "space/columns.h"
#include "space/samples.h"

typedef struct {
    const char *file;
    Names parameters; /* as typed after --param */
} SpaceSettings;

typedef struct SpaceSource SpaceSource;

/* `where` adds constraints. */
SpaceSource *space_source_open(const SpaceSettings *settings, Names where, Error *error);
void space_source_free(SpaceSource *source);

/* The parameters, in the order in which they were declared. */
Names space_source_names(const SpaceSource *source);

/* Checks the samples' cells and adds the features, leaving the domain to be finished. `reserved`
 * are columns with another use, such as targets. */
bool space_source_add_features(SpaceSource *source, const Sheet *samples,
                               const ColumnSettings *settings, Names reserved,
                               const Runtime *runtime, Domain *domain, Error *error);

/* The pool belongs to the source, and borrows the finished domain. */
const Pool *space_source_pool(SpaceSource *source, const Domain *domain, const Samples *samples,
                              uint64_t seed, const Runtime *runtime, Error *error);

/* Replaces the text of one buffer for each parameter. Threads may call it at once. */
void space_source_cells(const SpaceSource *source, uint64_t id, const double *point, Buffer *cells);

#endif
