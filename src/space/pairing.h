/* The working state of columns_choose, which its three steps share. */
#ifndef BGO_SPACE_PAIRING_H
#define BGO_SPACE_PAIRING_H

#include "space/columns.h"

typedef enum { SAMPLES, CANDIDATES, SIDES } Side;

typedef enum {
    DECLARED_FEATURE = 1 << 0,
    DECLARED_IGNORED = 1 << 1,
    DECLARED_CATEGORY = 1 << 2,
    DECLARED_LOG = 1 << 3,
    DECLARED_LINEAR = 1 << 4,
    DECLARED_RESERVED = 1 << 5,
} Declaration;

/* A column that both files have, and that may be a feature. */
typedef struct {
    const char *name;
    size_t column[SIDES];
    unsigned declared;
    Survey both;
} Shared;

typedef struct {
    const Sheet *sheet[SIDES];
    Shared *shared;
    size_t count;
    const Runtime *runtime;
    Error *error;
} Pairing;

static inline const Survey *pairing_survey(const Pairing *pairing, const Shared *shared, Side side)
{
    return &pairing->sheet[side]->surveys[shared->column[side]];
}

/* Whether a name is like `id`, `Run #` or none at all. */
bool is_named_like_an_id(const char *name);

/* Whether a column is empty in most of the sheet's rows. */
bool is_sparse(const Sheet *sheet, size_t column);

/* Removes notes, names and running numbers, unless they are needed to tell candidates apart. */
bool pairing_drop_bookkeeping(Pairing *pairing);

/* Decides each column's kind, checks its cells, and adds those that vary to the domain. */
bool pairing_make_features(const Pairing *pairing, Domain *domain);

#endif
