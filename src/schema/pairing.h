/* The working state of columns_choose, which its three steps share. */
#ifndef BGO_SCHEMA_PAIRING_H
#define BGO_SCHEMA_PAIRING_H

#include "schema/bookkeeping.h"
#include "schema/columns.h"
#include "schema/group_counts.h"

typedef enum { SAMPLES, CANDIDATES, SIDES } Side;

static inline Side opposite(Side side)
{
    return side == SAMPLES ? CANDIDATES : SAMPLES;
}

/* A column that both files have, and that may be a feature. */
typedef struct {
    const char *name;
    size_t column[SIDES];
    unsigned declared;
    ColumnStats both;
} Shared;

typedef struct {
    const Sheet *sheet[SIDES];
    Shared *shared;
    size_t count;
    bool for_any_candidate; /* see ColumnSettings */
    const Runtime *runtime;
    Error *error;
} Pairing;

static inline const ColumnStats *pairing_column_stats(const Pairing *pairing, const Shared *shared,
                                                      Side side)
{
    return &pairing->sheet[side]->stats[shared->column[side]];
}

/* Warns of each of these columns of the candidates that tells apart many rows which the shared
 * columns do not, since of such rows only one is suggested. */
bool pairing_warn_of_merged(const Pairing *pairing, const size_t *columns, size_t count);

/* Removes notes, names and running numbers, unless they are needed to tell candidates apart. */
bool pairing_drop_bookkeeping(Pairing *pairing);

/* Decides each column's kind, checks its cells, and adds those that vary to the domain. */
bool pairing_make_features(const Pairing *pairing, Domain *domain);

#endif
