/* Every row of a space, listed or counted without visiting what the linear constraints rule out. */
#ifndef BGO_SPACE_GRID_H
#define BGO_SPACE_GRID_H

#include "space/space.h"

/* A parameter with no end of values, or NOT_FOUND if the space is a grid. A continuous parameter
 * that a linear equality always settles has one value in each row. */
size_t grid_obstacle(const Space *space);

/* Goes through a grid as an odometer does, with the last parameter turning fastest. */
typedef struct {
    const Space *space;
    Value row[MOST_PARAMETERS];
    LevelRange ahead[MOST_PARAMETERS]; /* by rank, the levels that have yet to be tried */
    size_t filled;                     /* 0 at the end */
    uint64_t effort;                   /* how many more values it may try */
} Walk;

Walk walk_new(const Space *space, uint64_t effort);

/* Moves to the next row; false at the end, or when the effort is spent. */
bool walk_next(Walk *walk);

/* The number of rows, or at least `enough` if there are that many. NaN if `effort` values have been
 * tried without an answer. It is exact below 2^64. */
long double grid_count(const Space *space, long double enough, uint64_t effort);

/* About how many values a walk of the whole grid tries, from random descents (Knuth 1975). */
double grid_effort(const Space *space);

#endif
