#include "schema/group_counts.h"

/* Each task reads every row, so more of them would only wait for memory. */
enum { FIRST_CAPACITY = 16, MOST_GROUPS = 1 << 13, MOST_TASKS = 4 };

typedef struct {
    const Sheet *sheet;
    const Grouping *groupings;
    size_t count, tasks;
} Job;

static uint64_t extend_key(uint64_t key, Value value)
{
    /* Dropping the last bits makes 0.3 and 0.30000000000000004 one value. */
    const uint64_t bits = isnan(value) ? bits_of(value) : (bits_of(value) + 0x2A) >> 7;
    return hash_add(key, bits) | 1;
}

static uint64_t key_of(Places columns, const Value *row)
{
    uint64_t key = 1;
    for (size_t i = 0; i < columns.count; i++)
        key = extend_key(key, row[columns.items[i]]);
    return key;
}

static bool is_sampled(const GroupCounts *counts, uint64_t key)
{
    return key <= UINT64_MAX >> counts->halvings;
}

static Group *slot_for(const GroupCounts *counts, uint64_t key)
{
    for (size_t index = (size_t)(key >> 1);; index++) {
        Group *group = &counts->slots[index & (counts->capacity - 1)];
        if (group->key == key || !group->key)
            return group;
    }
}

const Group *group_next(const GroupCounts *counts, const Group *group)
{
    for (size_t i = group ? (size_t)(group - counts->slots) + 1 : 0; i < counts->capacity; i++)
        if (counts->slots[i].key)
            return &counts->slots[i];
    return NULL;
}

static void rebuild(GroupCounts *counts, size_t capacity)
{
    const GroupCounts old = *counts;
    counts->slots = allocate(capacity, sizeof(Group));
    counts->capacity = capacity;
    counts->count = 0;
    FOR_EACH_GROUP (group, &old) {
        if (is_sampled(counts, group->key)) {
            *slot_for(counts, group->key) = *group;
            counts->count++;
        }
    }
    free(old.slots);
}

/* Returns whether the row splits its group. */
static inline bool add(GroupCounts *counts, Group row)
{
    if (!counts->slots)
        rebuild(counts, FIRST_CAPACITY);
    Group *group = slot_for(counts, row.key);
    if (group->key) {
        group->rows++;
        return group->split |= group->witness != row.witness;
    }
    *group = row;
    counts->count++;
    while (counts->count >= MOST_GROUPS) {
        counts->halvings++;
        rebuild(counts, counts->capacity);
    }
    if (2 * counts->count > counts->capacity)
        rebuild(counts, 2 * counts->capacity);
    return false;
}

void group_counts_add(GroupCounts *counts, Value value)
{
    if (is_sampled(counts, extend_key(1, value)))
        add(counts, (Group){extend_key(1, value), NO_ROW, value, 1, 1, false});
}

static void add_rows(const Sheet *sheet, const Grouping *grouping, const Rows *rows)
{
    /* A copy, since other threads write to the counts that lie beside these. */
    GroupCounts counts = *grouping->counts;
    for (size_t i = 0; i < rows->count && !counts.abandoned; i++) {
        const Value *row = rows_at(rows, i);
        const uint64_t key = key_of(grouping->keys, row);
        if (!is_sampled(&counts, key) || !sheet_has(sheet, row))
            continue;
        const uint64_t witness = grouping->blanks_only
                                     ? value_is_blank(row[*grouping->witnesses.items])
                                     : key_of(grouping->witnesses, row);
        const Value value = grouping->keys.count ? row[*grouping->keys.items] : 0;
        const bool split = add(&counts, (Group){key, rows->ids[i], value, witness, 1, false});
        counts.abandoned =
            (split && grouping->blanks_only) || (grouping->limit && counts.count > grouping->limit);
    }
    *grouping->counts = counts;
}

static bool count_some(void *context, size_t task, const Worker *worker)
{
    const Job *job = context;
    const size_t depth = worker->scratch->depth;
    bool unfinished = true;
    for (size_t part = 0; unfinished && part < job->sheet->table->part_count; part++) {
        const Rows rows = table_rows(job->sheet->table, part, worker->scratch);
        unfinished = false;
        for (size_t i = task; i < job->count; i += job->tasks) {
            add_rows(job->sheet, &job->groupings[i], &rows);
            unfinished |= !job->groupings[i].counts->abandoned;
        }
        worker->scratch->depth = depth;
    }
    return true;
}

void group_rows(const Sheet *sheet, const Grouping *groupings, size_t count)
{
    for (size_t i = 0; sheet->held && i < count; i++)
        add_rows(sheet, &groupings[i], sheet->held);
    if (sheet->held)
        return;
    const Runtime *runtime = sheet->table->runtime;
    const size_t threads = MIN(runtime->threads, sheet->table->part_count);
    Job job = {sheet, groupings, count, MIN(count, MIN(threads, MOST_TASKS))};
    run_tasks(runtime, NULL, job.tasks, count_some, &job, NULL);
}

void group_column(const Sheet *sheet, size_t column, GroupCounts *counts)
{
    group_rows(sheet, &(Grouping){counts, {&column, 1}}, 1);
}

GroupTotals group_totals(const GroupCounts *counts)
{
    GroupTotals totals = {0};
    FOR_EACH_GROUP (group, counts) {
        totals.rows += group->rows;
        totals.splits += group->split;
    }
    return totals;
}

const Group *group_counts_find_row(const GroupCounts *counts, Places keys, const Value *row)
{
    const Group *group = counts->slots ? slot_for(counts, key_of(keys, row)) : NULL;
    return group && group->key ? group : NULL;
}

const Group *group_counts_find(const GroupCounts *counts, Value value)
{
    return group_counts_find_row(counts, (Places){&(size_t){0}, 1}, &value);
}

bool group_counts_lacks(const GroupCounts *counts, Value value)
{
    return is_sampled(counts, extend_key(1, value)) && !group_counts_find(counts, value);
}

size_t group_counts_union(const GroupCounts *fewer, const GroupCounts *more)
{
    size_t count = group_counts_distinct(more);
    FOR_EACH_GROUP (group, fewer)
        count += group_counts_lacks(more, group->value);
    return count;
}

void group_counts_release(GroupCounts *counts)
{
    free(counts->slots);
    *counts = (GroupCounts){0};
}
