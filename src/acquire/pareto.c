#include "acquire/pareto.h"

#include <stdlib.h>

typedef struct {
    const double *merits;
    size_t width;
} Points;

static int compare_descending(const void *a, const void *b, void *context)
{
    const Points *points = context;
    const size_t left = *(const size_t *)a;
    const size_t right = *(const size_t *)b;
    for (size_t j = 0; j < points->width; j++) {
        const int order = compare_doubles(&points->merits[right * points->width + j],
                                          &points->merits[left * points->width + j]);
        if (order)
            return order;
    }
    return (left > right) - (left < right);
}

/* In this order, no point is dominated by a later one. */
static size_t *descending_order(const double *merits, size_t count, size_t width)
{
    size_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    Points points = {merits, width};
    qsort_r(order, count, sizeof *order, compare_descending, &points);
    return order;
}

static bool dominates(const double *a, const double *b, size_t width)
{
    bool better = false;
    for (size_t j = 0; j < width; j++) {
        if (a[j] < b[j])
            return false;
        better |= a[j] > b[j];
    }
    return better;
}

/* Moves the front out of the sorted indices, and returns its size. */
static size_t peel(const double *merits, size_t width, size_t *left, size_t *left_count,
                   size_t *front)
{
    size_t size = 0;
    size_t kept = 0;
    for (size_t i = 0; i < *left_count; i++) {
        /* With two merits, a point that the newest of the front does not dominate is on it. */
        const size_t oldest = width <= 2 && size ? size - 1 : 0;
        size_t other = size;
        while (other > oldest &&
               !dominates(merits + front[other - 1] * width, merits + left[i] * width, width))
            other--;
        if (other > oldest)
            left[kept++] = left[i];
        else
            front[size++] = left[i];
    }
    *left_count = kept;
    return size;
}

/* The indices of the first front, in descending order. */
static size_t *first_front(const double *merits, size_t count, size_t width, size_t *size)
{
    size_t *left = descending_order(merits, count, width);
    size_t *front = allocate(count, sizeof *front);
    *size = peel(merits, width, left, &count, front);
    free(left);
    return front;
}

void pareto_ranks(const double *merits, size_t count, size_t width, size_t enough, size_t *ranks)
{
    size_t *left = descending_order(merits, count, width);
    size_t *front = allocate(count, sizeof *front);
    size_t left_count = count;
    size_t rank = 0;
    for (; left_count && count - left_count < enough; rank++)
        for (size_t size = peel(merits, width, left, &left_count, front); size-- > 0;)
            ranks[front[size]] = rank;
    for (size_t i = 0; i < left_count; i++)
        ranks[left[i]] = rank;
    free(left);
    free(front);
}

/* Cuts from a box the corner that a point dominates, and adds what is left as new boxes. */
static void cut_corner(Region *region, Box box, uint32_t point)
{
    double volume = 1;
    for (size_t j = 0; j < region->width; j++) {
        const double *levels = region->levels[j];
        if (levels[box.high[j]] > levels[point]) {
            Box beyond = box;
            beyond.low[j] = box.high[j] = point;
            APPEND(region->boxes, region->box_count, beyond);
        }
        volume *= levels[box.high[j]] - levels[box.low[j]];
    }
    region->hypervolume += volume;
}

/* Points come in descending order, so what lies beyond one in the first merit is never cut again,
 * and the number of boxes stays small. The first `*settled` boxes are such. */
static void exclude_point(Region *region, uint32_t point, size_t *settled)
{
    for (size_t i = *settled; i < region->box_count; i++) {
        const Box box = region->boxes[i];
        if (region->levels[0][box.low[0]] >= region->levels[0][point]) {
            region->boxes[i] = region->boxes[*settled];
            region->boxes[(*settled)++] = box;
        }
    }
    for (size_t i = region->box_count; i-- > *settled;) {
        const Box box = region->boxes[i];
        size_t j = 0;
        while (j < region->width && region->levels[j][box.low[j]] < region->levels[j][point])
            j++;
        if (j == region->width) {
            region->boxes[i] = region->boxes[--region->box_count];
            cut_corner(region, box, point);
        }
    }
}

Region region_new(const double *merits, size_t count, size_t width, const double *reference)
{
    size_t size = 0;
    size_t *front = first_front(merits, count, width, &size);
    Region region = {.width = width, .level_count = size + 2};
    Box whole = {0};
    for (size_t j = 0; j < width; j++) {
        double *levels = region.levels[j] = allocate(size + 2, sizeof *levels);
        levels[0] = reference[j];
        for (size_t i = 0; i < size; i++)
            levels[i + 1] = merits[front[i] * width + j];
        levels[size + 1] = HUGE_VAL;
        whole.high[j] = (uint32_t)size + 1;
    }
    APPEND(region.boxes, region.box_count, whole);
    size_t settled = 0;
    for (uint32_t point = 1; width && point <= size; point++)
        exclude_point(&region, point, &settled);
    free(front);
    return region;
}

void region_release(Region *region)
{
    for (size_t j = 0; j < region->width; j++)
        free(region->levels[j]);
    free(region->boxes);
    *region = (Region){0};
}

size_t *pareto_samples(const Samples *samples, const Goals *goals, size_t *count)
{
    const size_t width = goals->objectives;
    double *merits = allocate(samples->count * width, sizeof *merits);
    size_t *sources = allocate(samples->count, sizeof *sources);
    size_t sound = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (!samples->items[i].excluded &&
            goals_judge(goals, samples->items[i].results, merits + sound * width))
            sources[sound++] = i;
    size_t *front = first_front(merits, sound, width, count);
    for (size_t i = 0; i < *count; i++)
        front[i] = sources[front[i]];
    free(merits);
    free(sources);
    return front;
}
