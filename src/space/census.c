#include "space/census.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64, MOST_GROUPS = 1 << 15 };

typedef struct {
    Census *censuses;
    size_t count;
} Job;

static uint64_t extend_key(uint64_t key, Value value)
{
    /* Dropping the last bits makes 0.3 and 0.30000000000000004 one value. */
    const uint64_t bits = isnan(value) ? bits_of(value) : (bits_of(value) + 0x2A) >> 7;
    return hash_add(key, bits) | 1;
}

static bool is_sampled(const Census *census, uint64_t key)
{
    return key <= UINT64_MAX >> census->halvings;
}

static Group *slot_for(const Census *census, uint64_t key)
{
    for (size_t index = (size_t)(key >> 1);; index++) {
        Group *group = &census->slots[index & (census->capacity - 1)];
        if (group->key == key || !group->key)
            return group;
    }
}

static void rebuild(Census *census, size_t capacity)
{
    const Census old = *census;
    census->slots = allocate(capacity, sizeof(Group));
    census->capacity = capacity;
    census->count = 0;
    for (const Group *group = old.slots; old.slots && group < old.slots + old.capacity; group++) {
        if (group->key && is_sampled(census, group->key)) {
            *slot_for(census, group->key) = *group;
            census->count++;
        }
    }
    free(old.slots);
}

static void count_row(Census *census, uint64_t key, RowId id, const Value *row)
{
    uint64_t witnessed = 0;
    if (census->witness != NOT_FOUND)
        witnessed = census->blanks_only ? value_is_blank(row[census->witness])
                                        : extend_key(0, row[census->witness]);
    Group *group = slot_for(census, key);
    if (group->key) {
        group->rows++;
        group->split |= group->witnessed != witnessed;
        return;
    }
    *group = (Group){key, id, witnessed, 1, false};
    census->count++;
    while (census->count >= MOST_GROUPS) {
        census->halvings++;
        rebuild(census, census->capacity);
    }
    if (2 * census->count > census->capacity)
        rebuild(census, 2 * census->capacity);
}

static bool count_in_each(void *context, RowId id, const Value *row, Error *error)
{
    (void)error;
    const Job *job = context;
    uint64_t key = 1;
    for (Census *census = job->censuses; census < job->censuses + job->count; census++) {
        if (census == job->censuses || census->columns != census[-1].columns) {
            key = 1;
            for (size_t i = 0; i < census->column_count; i++)
                key = extend_key(key, row[census->columns[i]]);
        }
        if (is_sampled(census, key))
            count_row(census, key, id, row);
    }
    return true;
}

bool census_take(const Sheet *sheet, Census *censuses, size_t count, const Runtime *runtime,
                 Error *error)
{
    for (size_t i = 0; i < count; i++)
        rebuild(&censuses[i], FIRST_CAPACITY);
    Job job = {censuses, count};
    return count == 0 || sheet_visit(sheet, count_in_each, &job, runtime, error);
}

CensusTotals census_totals(const Census *census)
{
    CensusTotals totals = {.groups = census->count, .distinct = census->count << census->halvings};
    for (size_t i = 0; i < census->capacity; i++) {
        totals.rows += census->slots[i].rows;
        totals.splits += census->slots[i].split;
    }
    return totals;
}

const Group *census_find(const Census *census, Value value)
{
    const Group *group = slot_for(census, extend_key(1, value));
    return group->key ? group : NULL;
}

bool census_lacks_key(const Census *census, uint64_t key)
{
    return is_sampled(census, key) && !slot_for(census, key)->key;
}

bool census_lacks(const Census *census, Value value)
{
    return census_lacks_key(census, extend_key(1, value));
}

size_t census_overlap(const Census *census, const Census *other)
{
    size_t count = 0;
    for (const Group *group = census->slots; group < census->slots + census->capacity; group++)
        count += group->key && slot_for(other, group->key)->key;
    return count;
}

void census_release(Census *census)
{
    free(census->slots);
}

void census_free(Census *censuses, size_t count)
{
    for (size_t i = 0; censuses && i < count; i++)
        census_release(&censuses[i]);
    free(censuses);
}
