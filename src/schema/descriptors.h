/* Numeric properties of a category's labels, reduced to a few principal components. However many
 * properties there are, a model sees only those. */
#ifndef BGO_SCHEMA_DESCRIPTORS_H
#define BGO_SCHEMA_DESCRIPTORS_H

#include "schema/domain.h"
#include "schema/sheet.h"

/* Reads a table whose rows are labels, and gives it to the feature. Finish the domain afterwards.
 */
bool descriptors_read(Feature *feature, const char *path, const TableSettings *settings,
                      const Runtime *runtime, Error *error);

/* Fails, naming the label, if a row of the sheet has one that a feature's descriptors lack. */
bool descriptors_check(const Domain *domain, const Sheet *sheet, const Runtime *runtime,
                       Error *error);

#endif
