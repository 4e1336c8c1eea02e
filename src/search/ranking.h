/* The best distinct candidates so far, in memory that depends only on how many are wanted. */
#ifndef BGO_SEARCH_RANKING_H
#define BGO_SEARCH_RANKING_H

#include "schema/axes.h"

typedef struct {
    double key;
    uint64_t tie; /* settles equal keys */
    uint64_t id;
    size_t slot;
} Entry;

/* Each entry has a row of numbers: its point, and then `details` more. */
typedef struct {
    Axes axes;
    size_t wanted, details;
    double threshold; /* no lower key can enter */
    Entry *entries;
    double *rows;
    size_t count;
    size_t slots, capacity; /* rows in use, with those of entries that have been dropped */
} Ranking;

Ranking ranking_new(Axes axes, size_t wanted, size_t details);
void ranking_release(Ranking *ranking);

static inline const double *ranking_point(const Ranking *ranking, size_t index)
{
    return ranking->rows + ranking->entries[index].slot * (ranking->axes.count + ranking->details);
}

static inline const double *ranking_details(const Ranking *ranking, size_t index)
{
    return ranking_point(ranking, index) + ranking->axes.count;
}

/* Rounds a key to 26 bits, so that keys which differ only by rounding tie. NaN ranks last. */
double ranking_round(double key);

/* Adds another ranking's entry at the end, whatever its key. */
void ranking_append(Ranking *ranking, const Ranking *from, size_t index);

/* Adds an entry, and now and then drops those that can no longer be wanted. */
void ranking_offer(Ranking *ranking, Entry entry, const double *point, const double *details);

/* Puts the best first. */
void ranking_sort(Ranking *ranking);

/* Moves all of `from` into the ranking, and releases it. Both are sorted, and so is the result. */
void ranking_merge(Ranking *ranking, Ranking *from);

/* Drops a sorted ranking's repeats, and all beyond those wanted. */
void ranking_trim(Ranking *ranking);

/* Sorts and trims. */
void ranking_settle(Ranking *ranking);

/* The entries' points, one after another, in an allocated array. */
double *ranking_points(const Ranking *ranking);

#endif
