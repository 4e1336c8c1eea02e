#include "diagnose/sharing.h"

#include <stdlib.h>

/* Pairs the files for the sake of the checks on their names. As labels, any cells pass. */
static bool check_names(const Sheet *samples, const Sheet *candidates, const ColumnSettings *given,
                        Names shared, Names reserved, const Runtime *runtime, Error *error)
{
    const ColumnSettings settings = {
        .features = given->features, .ignored = given->ignored, .categorical = shared};
    Domain domain = {0};
    const bool ok =
        columns_choose(samples, candidates, &settings, reserved, runtime, &domain, error);
    domain_release(&domain);
    return ok;
}

bool sharing_find(Sharing *sharing, const Sheet *samples, const Sheet *candidates,
                  const char *target, const char *noise, const Runtime *runtime, Error *error)
{
    const Names own = samples->table->columns;
    const ColumnSettings given = sharing->columns;
    const char *measured[] = {target, noise};
    const Names reserved = {measured, noise ? 2 : 1};
    size_t column = 0;
    if (!table_column(samples->table, target, &column, error))
        return false;
    const char **ignored = sharing->storage = allocate(2 * own.count, sizeof(char *));
    const char **shared = ignored + own.count;
    unsigned *declared = declarations_of(&given, own);
    size_t ignored_count = 0;
    size_t shared_count = 0;
    for (column = 0; column < own.count; column++) {
        if (!*own.items[column] || names_find(reserved, own.items[column]) != NOT_FOUND)
            continue;
        if ((declared[column] & DECLARED_IGNORED) ||
            names_partner(own, column, candidates->table->columns) == NOT_FOUND)
            ignored[ignored_count++] = own.items[column];
        else
            shared[shared_count++] = own.items[column];
    }
    free(declared);
    sharing->columns.ignored = (Names){ignored, ignored_count};
    return (ignored_count == 0 && given.ignored.count == 0) ||
           check_names(samples, candidates, &given, (Names){shared, shared_count}, reserved,
                       runtime, error);
}
