#include "space/balance.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"

enum {
    UNIT_BITS = 10,
    UNIT = 1 << UNIT_BITS, /* a whole range, and a column's mean distance */
    WEIGHT_BITS = 6,
    MOST_WEIGHT = 16 << WEIGHT_BITS,
    SCALING_POINTS = 64,
    SWAPS_A_PAIR = 10,    /* of columns, for each row, unless that comes to over */
    SWAP_WORK = 20000000, /* distances */
    REFERENCES = 512,     /* points that stand for the dependence within the choice */
    BALANCE = 8 * UNIT,   /* how much evenness counts beside independence */
    EXCHANGES = 700
};

/* Labels, and the ends of a range, are as far apart as can be. The square stresses correlation,
 * and the rest any other dependence. */
INLINE int32_t distance(int32_t a, int32_t b, int32_t weight)
{
    const int32_t gap = MIN(abs(a - b), UNIT);
    return gap * (UNIT / 2 + gap) * weight >> (UNIT_BITS + WEIGHT_BITS);
}

Cloud cloud_new(const double *points, size_t count, size_t width)
{
    int32_t *cells = allocate((count + 1) * width, sizeof *cells);
    const Cloud cloud = {count, width, cells, cells + count * width};
    for (size_t k = 0; k < width; k++) {
        int32_t *column = cells + k * count;
        for (size_t i = 0; i < count; i++) {
            const double place = points[i * width + k];
            column[i] = isnan(place) ? UNIT / 2 : (int32_t)lround(fmod(place, 1 << 19) * UNIT);
        }
        const size_t some = MIN(count, SCALING_POINTS);
        size_t sum = 1;
        for (size_t i = 0; i < some * some; i++)
            sum += (size_t)distance(column[i / some], column[i % some], 1 << WEIGHT_BITS);
        cloud.weights[k] = (int32_t)MIN((some * some * UNIT << WEIGHT_BITS) / sum, MOST_WEIGHT);
    }
    return cloud;
}

VECTORISED static void find_distances(const Cloud *cloud, size_t point, int32_t *restrict distances)
{
    const size_t count = cloud->count;
    for (size_t k = 0; k < cloud->width; k++) {
        const int32_t *column = cloud->cells + k * count;
        for (size_t i = 0; i < count; i++)
            distances[i] =
                (k ? distances[i] : 0) + distance(column[i], column[point], cloud->weights[k]);
    }
}

void cloud_add_likeness(const Cloud *cloud, size_t point, double *sums)
{
    int32_t *distances = allocate(cloud->count, sizeof *distances);
    find_distances(cloud, point, distances);
    for (size_t i = 0; i < cloud->count; i++)
        sums[i] += decay(2.0 * distances[i] / (double)(UNIT * cloud->width));
    free(distances);
}

/* The distances between all rows, and each row's sum of them. */
typedef struct {
    size_t count;
    int32_t *distances;
    int64_t *sums;
    int32_t *changes; /* to one row's distances, by the swap that was last tried */
} Pairs;

/* What a swap would add to the dependence, which is in proportion to the sum of the squares of the
 * doubly centred distances. Fewer repeated rows come before all else. */
VECTORISED static int64_t try_swap(const Pairs *pairs, const int32_t *column, int32_t weight,
                                   size_t a, size_t b)
{
    const size_t count = pairs->count;
    const int32_t *from_a = pairs->distances + a * count;
    const int32_t *from_b = pairs->distances + b * count;
    int32_t *restrict changes = pairs->changes;
    for (size_t i = 0; i < count; i++)
        changes[i] =
            distance(column[i], column[b], weight) - distance(column[i], column[a], weight);
    changes[a] = changes[b] = 0;
    int64_t squares = 0;
    int32_t total = 0;
    int32_t repeats = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (int64_t)changes[i] * (from_a[i] - from_b[i] + changes[i]);
        total += changes[i];
        repeats += (from_a[i] == -changes[i]) + (from_b[i] == changes[i]) - !from_a[i] - !from_b[i];
    }
    if (repeats)
        return repeats > 0 ? INT64_MAX : INT64_MIN;
    return (int64_t)count * squares - total * (pairs->sums[a] - pairs->sums[b] + total);
}

static void keep_swap(const Pairs *pairs, size_t a, size_t b)
{
    const size_t count = pairs->count;
    for (size_t i = 0; i < count; i++) {
        const int32_t change = pairs->changes[i];
        pairs->distances[i * count + a] = pairs->distances[a * count + i] += change;
        pairs->distances[i * count + b] = pairs->distances[b * count + i] -= change;
        pairs->sums[a] += change;
        pairs->sums[b] -= change;
    }
}

double balance_columns(const Cloud *cloud, gsl_rng *random, double *companion)
{
    const size_t count = cloud->count;
    const size_t width = cloud->width;
    const Pairs pairs = {count, allocate(count * count, sizeof(int32_t)),
                         allocate(count, sizeof(int64_t)), allocate(count, sizeof(int32_t))};
    for (size_t a = 0; a < count; a++) {
        find_distances(cloud, a, pairs.distances + a * count);
        for (size_t b = 0; b < count; b++)
            pairs.sums[a] += pairs.distances[a * count + b];
    }
    const size_t swaps = MIN(SWAPS_A_PAIR * count * width * width, SWAP_WORK / (count + 1));
    for (size_t left = swaps; left; left--) {
        const size_t k = left % width;
        int32_t *column = cloud->cells + k * count;
        const size_t a = gsl_rng_uniform_int(random, count);
        const size_t b = gsl_rng_uniform_int(random, count);
        if (column[a] == column[b] || try_swap(&pairs, column, cloud->weights[k], a, b) > 0)
            continue;
        keep_swap(&pairs, a, b);
        const int32_t cell = column[a];
        column[a] = column[b];
        column[b] = cell;
        const double other = companion[a * width + k];
        companion[a * width + k] = companion[b * width + k];
        companion[b * width + k] = other;
    }
    double dependence = 0;
    for (size_t i = 0; i < count * count; i++)
        dependence += pow(pairs.distances[i], 2) * (double)count / 2;
    for (size_t i = 0; i < count; i++)
        dependence -= pow((double)pairs.sums[i], 2);
    free(pairs.distances);
    free(pairs.sums);
    free(pairs.changes);
    return dependence;
}

/* Kernel herding (Chen, Welling and Smola 2010): each pick is where the choice is densest and the
 * design so far is sparsest. */
typedef struct {
    const Cloud *cloud;
    size_t choice;
    int32_t *distances;
    double *centring; /* each point's mean distance to the choice, less half the mean of those */
    double *density;  /* its mean kernel with the choice */
    double *crowding; /* what taking it would add to the discrepancy */
    bool *taken;
} Herd;

VECTORISED static void add_kernels(const Herd *herd, size_t point, double balance, double weight)
{
    double *restrict crowding = herd->crowding;
    find_distances(herd->cloud, point, herd->distances);
    for (size_t i = 0; i < herd->choice; i++) {
        const double centred = herd->centring[i] + herd->centring[point] - herd->distances[i];
        crowding[i] += weight * (centred * (centred + balance) - herd->density[i]);
    }
}

/* A point's square with itself counts by half. In full it would draw a small design to the centre,
 * and left out it would drive it into the corners. */
VECTORISED static void find_density(const Herd *herd, const double *appeal)
{
    double *restrict centring = herd->centring;
    double total = 0;
    for (size_t point = 0; point < herd->choice; point++) {
        find_distances(herd->cloud, point, herd->distances);
        for (size_t i = 0; i < herd->cloud->count; i++)
            centring[i] += appeal[point] * herd->distances[i];
        total += appeal[point];
    }
    double mean = 0;
    for (size_t i = 0; i < herd->choice; i++)
        mean += appeal[i] * centring[i] / total;
    for (size_t i = 0; i < herd->cloud->count; i++)
        centring[i] = (centring[i] - mean / 2) / total;
    total = 0;
    for (size_t i = 0; i < MIN(herd->choice, REFERENCES); i++) {
        add_kernels(herd, i, 0, appeal[i]);
        total += appeal[i];
    }
    for (size_t i = 0; i < herd->choice; i++) {
        herd->density[i] = herd->crowding[i] / total;
        herd->crowding[i] = centring[i] * (centring[i] + BALANCE) - herd->density[i] / 2;
    }
}

static size_t emptiest(const Herd *herd)
{
    size_t best = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < herd->choice; i++) {
        if (herd->crowding[i] < least - 1 && !herd->taken[i]) {
            least = herd->crowding[i];
            best = i;
        }
    }
    return best;
}

/* This and the next return what they add to the discrepancy. */
static double take(const Herd *herd, size_t point)
{
    const double cost = herd->crowding[point];
    add_kernels(herd, point, BALANCE, 1);
    herd->taken[point] = true;
    return cost;
}

static double drop(const Herd *herd, size_t point)
{
    add_kernels(herd, point, BALANCE, -1);
    herd->taken[point] = false;
    return -herd->crowding[point];
}

/* Picks one row again, or two, since that can lead out of a local minimum. The best design on the
 * way is then put in the order in which herding would have taken its rows. */
static void exchange(const Herd *herd, size_t *picks, size_t count)
{
    gsl_rng *random = random_new(0);
    size_t *best = duplicate(picks, count, sizeof *best);
    double excess = 0;
    for (size_t step = 0; step < MIN(EXCHANGES, count * count * count); step++) {
        const size_t first = gsl_rng_uniform_int(random, count);
        const size_t slots[] = {first, step % 2 ? gsl_rng_uniform_int(random, count) : first};
        const size_t changed = slots[0] == slots[1] ? 1 : 2;
        for (size_t i = 0; i < changed; i++)
            excess += drop(herd, picks[slots[i]]);
        for (size_t i = 0; i < changed; i++)
            excess += take(herd, picks[slots[i]] = emptiest(herd));
        if (excess < -1) {
            excess = 0;
            memcpy(best, picks, count * sizeof *best);
        }
    }
    for (size_t i = 0; i < count; i++)
        drop(herd, picks[i]);
    memset(herd->taken, true, herd->choice);
    for (size_t i = 0; i < count; i++)
        herd->taken[best[i]] = false;
    for (size_t i = 0; i < count; i++)
        take(herd, picks[i] = emptiest(herd));
    free(best);
    gsl_rng_free(random);
}

void balance_pick(const Cloud *cloud, size_t choice, const double *appeal, size_t wanted,
                  size_t *picks)
{
    const size_t count = cloud->count;
    double *sums = allocate(3 * count, sizeof *sums);
    const Herd herd = {cloud,        choice,           allocate(count, sizeof(int32_t)), sums,
                       sums + count, sums + 2 * count, allocate(count, sizeof(bool))};
    find_density(&herd, appeal);
    for (size_t i = choice; i < count; i++)
        take(&herd, i);
    for (size_t i = 0; i < wanted; i++)
        take(&herd, picks[i] = i == 0 && count == choice ? 0 : emptiest(&herd));
    if (wanted > 1 && wanted < LARGE_DESIGN)
        exchange(&herd, picks, wanted);
    free(herd.distances);
    free(herd.taken);
    free(sums);
}
