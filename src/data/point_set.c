/* Points are hashed by their projection on a line, so that close points share a bucket or lie in
 * neighbouring ones, however many axes there are. */
#include "data/point_set.h"

#include <assert.h>

#include "base/memory.h"

/* A bucket is this many times as wide as the reach of the tolerance. */
enum { BUCKET_REACHES = 16 };

typedef struct {
    uint32_t bucket;   /* its hash, which saves most comparisons */
    uint32_t position; /* plus one; 0 if the slot is free */
} Slot;

struct PointSet {
    Axes axes;
    const double **points;
    Slot *slots;
    size_t count, capacity, mask;
    double direction[]; /* in buckets for each unit */
};

PointSet *point_set_new(Axes axes, size_t capacity)
{
    PointSet *set = allocate(1, sizeof *set + axes.count * sizeof(double));
    size_t slots = 4;
    while (slots < 2 * capacity)
        slots *= 2;
    *set = (PointSet){.axes = axes,
                      .points = allocate(capacity, sizeof(double *)),
                      .slots = allocate(slots, sizeof(Slot)),
                      .capacity = capacity,
                      .mask = slots - 1};
    const double bucket = BUCKET_REACHES * coordinate_tolerance * (double)axes.count;
    for (size_t axis = 0; axis < axes.count; axis++)
        set->direction[axis] = (0.5 + 0.5 * hash_uniform(hash_add(1, axis))) / bucket *
                               (axes.items[axis].categorical ? 0x1p-52 : 1);
    return set;
}

void point_set_free(PointSet *set)
{
    if (!set)
        return;
    free(set->points);
    free(set->slots);
    free(set);
}

static double project(const PointSet *set, const double *point)
{
    double sum = 0;
    for (size_t axis = 0; axis < set->axes.count; axis++)
        sum += set->direction[axis] * (isnan(point[axis]) ? -1 : point[axis]);
    return sum;
}

static uint32_t bucket_at(double projection)
{
    return (uint32_t)hash_add(0, bits_of(floor(projection) + 0.0));
}

/* The slot that holds the point, or the free one where it would go. */
static Slot *probe(const PointSet *set, uint32_t bucket, const double *point)
{
    for (size_t index = bucket;; index++) {
        Slot *slot = &set->slots[index & set->mask];
        if (!slot->position || (slot->bucket == bucket &&
                                points_agree(set->axes, set->points[slot->position - 1], point)))
            return slot;
    }
}

static size_t find_at(const PointSet *set, double projection, const double *point)
{
    const uint32_t below = bucket_at(projection - 1.0 / BUCKET_REACHES);
    const uint32_t above = bucket_at(projection + 1.0 / BUCKET_REACHES);
    size_t position = probe(set, below, point)->position;
    if (!position && above != below)
        position = probe(set, above, point)->position;
    return position ? position - 1 : NOT_FOUND;
}

size_t point_set_find(const PointSet *set, const double *point)
{
    return find_at(set, project(set, point), point);
}

bool point_set_add(PointSet *set, const double *point)
{
    const double projection = project(set, point);
    if (find_at(set, projection, point) != NOT_FOUND)
        return false;
    assert(set->count < set->capacity);
    const uint32_t bucket = bucket_at(projection);
    Slot *slot = probe(set, bucket, point);
    set->points[set->count++] = point;
    *slot = (Slot){bucket, (uint32_t)set->count};
    return true;
}

size_t point_set_count(const PointSet *set)
{
    return set->count;
}
