/* Which columns are features, and of what kind. bgo(5) gives the rules. */
#ifndef BGO_SCHEMA_COLUMNS_H
#define BGO_SCHEMA_COLUMNS_H

#include "schema/declaration.h"
#include "schema/domain.h"
#include "schema/sheet.h"

/* Adds the features to the domain. With one table, pass its sheet twice. `reserved` are columns
 * with another use, such as targets. */
bool columns_choose(const Sheet *samples, const Sheet *candidates, const ColumnSettings *settings,
                    Names reserved, const Runtime *runtime, Domain *domain, Error *error);

#endif
