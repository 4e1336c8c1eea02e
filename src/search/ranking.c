#include "search/ranking.h"

#include <stdlib.h>

#include "base/memory.h"
#include "data/point_set.h"

enum { LEAST_SLACK = 16 };

Ranking ranking_new(Axes axes, size_t wanted, size_t details)
{
    return (Ranking){.axes = axes, .wanted = wanted, .details = details, .threshold = -HUGE_VAL};
}

void ranking_release(Ranking *ranking)
{
    free(ranking->entries);
    free(ranking->rows);
    *ranking = ranking_new(ranking->axes, ranking->wanted, ranking->details);
}

double ranking_round(double key)
{
    if (!isfinite(key))
        return isnan(key) ? -HUGE_VAL : key;
    if (fabs(key) < 1)
        return (key + 0x1.8p26) - 0x1.8p26;
    return double_of((bits_of(key) + (1U << 25)) >> 26 << 26);
}

static size_t row_width(const Ranking *ranking)
{
    return ranking->axes.count + ranking->details;
}

static void add_entry(Ranking *ranking, Entry entry, const double *point, const double *details)
{
    if (ranking->slots == ranking->capacity) {
        ranking->entries = reserve(ranking->entries, &ranking->capacity,
                                   ranking->slots + LEAST_SLACK, sizeof entry);
        ranking->rows =
            reallocate(ranking->rows, ranking->capacity * row_width(ranking), sizeof(double));
    }
    entry.slot = ranking->slots++;
    ranking->entries[ranking->count++] = entry;
    double *row = ranking->rows + entry.slot * row_width(ranking);
    memcpy(row, point, ranking->axes.count * sizeof *row);
    memcpy(row + ranking->axes.count, details, ranking->details * sizeof *row);
}

void ranking_append(Ranking *ranking, const Ranking *from, size_t index)
{
    add_entry(ranking, from->entries[index], ranking_point(from, index),
              ranking_details(from, index));
}

static void append_all(Ranking *ranking, const Ranking *from)
{
    for (size_t i = 0; i < from->count; i++)
        ranking_append(ranking, from, i);
}

void ranking_offer(Ranking *ranking, Entry entry, const double *point, const double *details)
{
    add_entry(ranking, entry, point, details);
    if (ranking->count < LEAST_SLACK || (ranking->count - LEAST_SLACK) / 2 < ranking->wanted)
        return;
    ranking_settle(ranking);
    Ranking packed = ranking_new(ranking->axes, ranking->wanted, ranking->details);
    packed.threshold = ranking->threshold;
    append_all(&packed, ranking);
    ranking_release(ranking);
    *ranking = packed;
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *left = a;
    const Entry *right = b;
    if (left->key != right->key)
        return left->key > right->key ? -1 : 1;
    if (left->tie != right->tie)
        return left->tie > right->tie ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

void ranking_sort(Ranking *ranking)
{
    if (ranking->count)
        qsort(ranking->entries, ranking->count, sizeof(Entry), compare_entries);
}

void ranking_merge(Ranking *ranking, Ranking *from)
{
    if (from->count > ranking->count) {
        const Ranking smaller = *ranking;
        *ranking = *from;
        *from = smaller;
    }
    size_t own = ranking->count;
    const size_t first_slot = ranking->slots;
    append_all(ranking, from);
    Entry *entries = ranking->entries;
    for (size_t other = from->count; other-- > 0;) {
        for (; own && compare_entries(&entries[own - 1], &from->entries[other]) > 0; own--)
            entries[own + other] = entries[own - 1];
        entries[own + other] = from->entries[other];
        entries[own + other].slot = first_slot + other;
    }
    ranking_release(from);
}

void ranking_trim(Ranking *ranking)
{
    if (ranking->count == 0)
        return;
    PointSet *seen = point_set_new(ranking->axes, MIN(ranking->count, ranking->wanted));
    size_t kept = 0;
    for (size_t i = 0; i < ranking->count && kept < ranking->wanted; i++) {
        __builtin_prefetch(ranking_point(ranking, MIN(i + 8, ranking->count - 1)));
        if (point_set_add(seen, ranking_point(ranking, i)))
            ranking->entries[kept++] = ranking->entries[i];
    }
    point_set_free(seen);
    ranking->count = kept;
    if (kept == ranking->wanted)
        ranking->threshold = ranking->entries[kept - 1].key;
}

void ranking_settle(Ranking *ranking)
{
    ranking_sort(ranking);
    ranking_trim(ranking);
}

double *ranking_points(const Ranking *ranking)
{
    const size_t width = ranking->axes.count;
    double *points = allocate(ranking->count * width, sizeof *points);
    for (size_t i = 0; i < ranking->count; i++)
        memcpy(points + i * width, ranking_point(ranking, i), width * sizeof *points);
    return points;
}
