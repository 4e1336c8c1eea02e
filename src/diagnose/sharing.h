/* Which columns a model of the samples alone may use, given the candidates that it is for. */
#ifndef BGO_DIAGNOSE_SHARING_H
#define BGO_DIAGNOSE_SHARING_H

#include "schema/columns.h"

/* Starts with the user's settings, and no storage. Free that afterwards. */
typedef struct {
    ColumnSettings columns;
    const char **storage;
} Sharing;

/* Changes the settings to ignore the samples' columns that the candidates lack, such as other
 * results. Fails, as a search would, if one of those seems to be there under another name. The
 * names are borrowed from the samples. `noise` is a column's name, or NULL. */
bool sharing_find(Sharing *sharing, const Sheet *samples, const Sheet *candidates,
                  const char *target, const char *noise, const Runtime *runtime, Error *error);

#endif
