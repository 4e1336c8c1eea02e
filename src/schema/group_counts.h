/* The distinct combinations that some columns take, in bounded memory. Past 32,768 of them it
 * keeps a sample, chosen by hash so that it does not depend on the order of rows (Gibbons 2001). */
#ifndef BGO_SCHEMA_GROUP_COUNTS_H
#define BGO_SCHEMA_GROUP_COUNTS_H

#include "schema/sheet.h"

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
} GroupCounts;

typedef struct {
    size_t groups, rows, splits; /* among those that were kept */
    size_t distinct;             /* in the whole sheet; an estimate if only a sample was kept */
} GroupTotals;

static inline GroupCounts group_counts_of_column(const size_t *column)
{
    return (GroupCounts){.columns = column, .column_count = 1, .witness = NOT_FOUND};
}

/* Takes several censuses in one pass. */
bool group_counts_take(const Sheet *sheet, GroupCounts *counts, size_t count,
                       const Runtime *runtime, Error *error);

GroupTotals group_counts_totals(const GroupCounts *groups);

/* For a count of groups of one column: the group with this value, or NULL. */
const Group *group_counts_find(const GroupCounts *groups, Value value);

/* For a count of groups of one column: whether it is certain that no row has this value. */
bool group_counts_lacks(const GroupCounts *groups, Value value);

/* The same, for the key of a group in another count of groups. */
bool group_counts_lacks_key(const GroupCounts *groups, uint64_t key);

/* How many of one count of groups's groups the other is known to have too. */
size_t group_counts_overlap(const GroupCounts *groups, const GroupCounts *other);

void group_counts_release(GroupCounts *groups);

/* Frees an allocated array of censuses. */
void group_counts_free(GroupCounts *counts, size_t count);

#endif
