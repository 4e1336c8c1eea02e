/* Rows grouped by the values of some columns, in bounded memory. Past 8,192 groups it keeps a
 * sample, chosen by hash so that it does not depend on the order of rows (Gibbons 2001). */
#ifndef BGO_SCHEMA_GROUP_COUNTS_H
#define BGO_SCHEMA_GROUP_COUNTS_H

#include "schema/sheet.h"

typedef struct {
    uint64_t key; /* 0 in a free slot */
    RowId first;
    Value value; /* in the first of the key columns */
    uint64_t witness;
    uint32_t rows;
    bool split; /* its rows differ in the witnesses */
} Group;

/* Starts as {0}. */
typedef struct {
    Group *slots;
    size_t capacity, count;
    unsigned halvings;
    bool abandoned; /* before the last row */
} GroupCounts;

typedef struct {
    const size_t *items;
    size_t count;
} Places;

/* What to count. */
typedef struct {
    GroupCounts *counts;
    Places keys;
    Places witnesses; /* further columns to compare within each group */
    bool blanks_only; /* compare only whether a witness is blank, and give up at the first split */
    size_t limit;     /* give up beyond this many groups; 0 never to */
} Grouping;

/* Adds the sheet's rows to each grouping's counts. */
void group_rows(const Sheet *sheet, const Grouping *groupings, size_t count);

/* The same for the values of one column. */
void group_column(const Sheet *sheet, size_t column, GroupCounts *counts);

/* Adds a row of one value, which no table has. */
void group_counts_add(GroupCounts *counts, Value value);

/* The group after `group`, or the first after NULL; NULL after the last. */
const Group *group_next(const GroupCounts *counts, const Group *group);

#define FOR_EACH_GROUP(group, counts) \
    for (const Group *(group) = NULL; ((group) = group_next(counts, group));)

typedef struct {
    size_t rows, splits; /* among the groups that were kept */
} GroupTotals;

GroupTotals group_totals(const GroupCounts *counts);

/* In all the rows; an estimate if only a sample was kept. */
static inline size_t group_counts_distinct(const GroupCounts *counts)
{
    return counts->count << counts->halvings;
}

/* The group that a row would join, or NULL. */
const Group *group_counts_find_row(const GroupCounts *counts, Places keys, const Value *row);

/* The next three are for counts of one column. */

/* The group with this value, or NULL. */
const Group *group_counts_find(const GroupCounts *counts, Value value);

/* Whether it is certain that no row has this value. */
bool group_counts_lacks(const GroupCounts *counts, Value value);

/* How many values the two have between them. */
size_t group_counts_union(const GroupCounts *fewer, const GroupCounts *more);

/* Leaves them as {0}. */
void group_counts_release(GroupCounts *counts);

#endif
