/* A space's parameters as features, whose scales also cover samples from around the space. */
#ifndef BGO_SCHEMA_FEATURES_H
#define BGO_SCHEMA_FEATURES_H

#include "schema/columns.h"
#include "space/space.h"

/* Applies the column options to the space, checks the samples' cells against it, and adds the
 * features. `reserved` are columns with another use, such as targets. Sets `outside` for each of
 * the sheet's rows that the space does not admit. */
bool space_add_features(Space *space, const Sheet *samples, const ColumnSettings *settings,
                        Names reserved, const Runtime *runtime, Domain *domain, bool *outside,
                        Error *error);

/* Each feature's parameter, as an allocated array for domain_encode. Fails if a feature's
 * descriptors lack one of its choices. */
size_t *space_bind(const Space *space, const Domain *domain, Error *error);

#endif
