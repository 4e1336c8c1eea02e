#include "schema/group_counts.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64, MOST_GROUPS = 1 << 15 };

typedef struct {
    GroupCounts *counts;
    size_t count;
} Job;

static uint64_t extend_key(uint64_t key, Value value)
{
    /* Dropping the last bits makes 0.3 and 0.30000000000000004 one value. */
    const uint64_t bits = isnan(value) ? bits_of(value) : (bits_of(value) + 0x2A) >> 7;
    return hash_add(key, bits) | 1;
}

static bool is_sampled(const GroupCounts *groups, uint64_t key)
{
    return key <= UINT64_MAX >> groups->halvings;
}

static Group *slot_for(const GroupCounts *groups, uint64_t key)
{
    for (size_t index = (size_t)(key >> 1);; index++) {
        Group *group = &groups->slots[index & (groups->capacity - 1)];
        if (group->key == key || !group->key)
            return group;
    }
}

static void rebuild(GroupCounts *groups, size_t capacity)
{
    const GroupCounts old = *groups;
    groups->slots = allocate(capacity, sizeof(Group));
    groups->capacity = capacity;
    groups->count = 0;
    for (const Group *group = old.slots; old.slots && group < old.slots + old.capacity; group++) {
        if (group->key && is_sampled(groups, group->key)) {
            *slot_for(groups, group->key) = *group;
            groups->count++;
        }
    }
    free(old.slots);
}

static void count_row(GroupCounts *groups, uint64_t key, RowId id, const Value *row)
{
    uint64_t witnessed = 0;
    if (groups->witness != NOT_FOUND)
        witnessed = groups->blanks_only ? value_is_blank(row[groups->witness])
                                        : extend_key(0, row[groups->witness]);
    Group *group = slot_for(groups, key);
    if (group->key) {
        group->rows++;
        group->split |= group->witnessed != witnessed;
        return;
    }
    *group = (Group){key, id, witnessed, 1, false};
    groups->count++;
    while (groups->count >= MOST_GROUPS) {
        groups->halvings++;
        rebuild(groups, groups->capacity);
    }
    if (2 * groups->count > groups->capacity)
        rebuild(groups, 2 * groups->capacity);
}

static bool count_in_each(void *context, RowId id, const Value *row, Error *error)
{
    (void)error;
    const Job *job = context;
    uint64_t key = 1;
    for (GroupCounts *groups = job->counts; groups < job->counts + job->count; groups++) {
        if (groups == job->counts || groups->columns != groups[-1].columns) {
            key = 1;
            for (size_t i = 0; i < groups->column_count; i++)
                key = extend_key(key, row[groups->columns[i]]);
        }
        if (is_sampled(groups, key))
            count_row(groups, key, id, row);
    }
    return true;
}

bool group_counts_take(const Sheet *sheet, GroupCounts *counts, size_t count,
                       const Runtime *runtime, Error *error)
{
    for (size_t i = 0; i < count; i++)
        rebuild(&counts[i], FIRST_CAPACITY);
    Job job = {counts, count};
    return count == 0 || sheet_visit(sheet, count_in_each, &job, runtime, error);
}

GroupTotals group_counts_totals(const GroupCounts *groups)
{
    GroupTotals totals = {.groups = groups->count, .distinct = groups->count << groups->halvings};
    for (size_t i = 0; i < groups->capacity; i++) {
        totals.rows += groups->slots[i].rows;
        totals.splits += groups->slots[i].split;
    }
    return totals;
}

const Group *group_counts_find(const GroupCounts *groups, Value value)
{
    const Group *group = slot_for(groups, extend_key(1, value));
    return group->key ? group : NULL;
}

bool group_counts_lacks_key(const GroupCounts *groups, uint64_t key)
{
    return is_sampled(groups, key) && !slot_for(groups, key)->key;
}

bool group_counts_lacks(const GroupCounts *groups, Value value)
{
    return group_counts_lacks_key(groups, extend_key(1, value));
}

size_t group_counts_overlap(const GroupCounts *groups, const GroupCounts *other)
{
    size_t count = 0;
    for (const Group *group = groups->slots; group < groups->slots + groups->capacity; group++)
        count += group->key && slot_for(other, group->key)->key;
    return count;
}

void group_counts_release(GroupCounts *groups)
{
    free(groups->slots);
}

void group_counts_free(GroupCounts *counts, size_t count)
{
    for (size_t i = 0; counts && i < count; i++)
        group_counts_release(&counts[i]);
    free(counts);
}
