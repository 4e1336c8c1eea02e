#include "search/space_source.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN
SpaceSource *space_source_open(const SpaceSettings *settings, Names where, Error *error)
{
    error_set(error, STATUS_USAGE, "spaces are not built yet");
    return NULL;
}
void space_source_free(SpaceSource *source)
{
}
Names space_source_names(const SpaceSource *source)
{
    return (Names){0};
}
bool space_source_add_features(SpaceSource *source, const Sheet *samples,
                               const ColumnSettings *settings, Names reserved,
                               const Runtime *runtime, Domain *domain, Error *error)
{
    return false;
}
const Pool *space_source_pool(SpaceSource *source, const Domain *domain, const Samples *samples,
                              uint64_t seed, const Runtime *runtime, Error *error)
{
    return NULL;
}
void space_source_cells(const SpaceSource *source, uint64_t id, const double *point, Buffer *cells)
{
}
// NOLINTEND
