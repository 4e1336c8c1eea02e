/* The distinct combinations that some columns take, in bounded memory. Past 32,768 of them it
 * keeps a sample, chosen by hash so that it does not depend on the order of rows (Gibbons 2001). */
#ifndef BGO_SPACE_CENSUS_H
#define BGO_SPACE_CENSUS_H

#include "space/sheet.h"

typedef struct {
    uint64_t key; /* 0 in a free slot */
    RowId first;
    uint64_t witnessed;
    uint32_t rows;
    bool split; /* its rows differ in the witness */
} Group;

/* Set the first four members and zero the rest. */
typedef struct {
    const size_t *columns;
    size_t column_count;
    size_t witness;   /* a further column to compare within each group, or NOT_FOUND */
    bool blanks_only; /* compare only whether the witness is blank */

    Group *slots;
    size_t capacity, count;
    unsigned halvings;
} Census;

typedef struct {
    size_t groups, rows, splits; /* among those that were kept */
    size_t distinct;             /* in the whole sheet; an estimate if only a sample was kept */
} CensusTotals;

static inline Census census_of_column(const size_t *column)
{
    return (Census){.columns = column, .column_count = 1, .witness = NOT_FOUND};
}

/* Takes several censuses in one pass. */
bool census_take(const Sheet *sheet, Census *censuses, size_t count, const Runtime *runtime,
                 Error *error);

CensusTotals census_totals(const Census *census);

/* For a census of one column: the group with this value, or NULL. */
const Group *census_find(const Census *census, Value value);

/* For a census of one column: whether it is certain that no row has this value. */
bool census_lacks(const Census *census, Value value);

/* The same, for the key of a group in another census. */
bool census_lacks_key(const Census *census, uint64_t key);

/* How many of one census's groups the other is known to have too. */
size_t census_overlap(const Census *census, const Census *other);

void census_release(Census *census);

/* Frees an allocated array of censuses. */
void census_free(Census *censuses, size_t count);

#endif
