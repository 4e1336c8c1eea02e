/* A set of points, in which those within 1e-9 on every axis are the same. */
#ifndef BGO_DATA_POINT_SET_H
#define BGO_DATA_POINT_SET_H

#include "schema/axes.h"

typedef struct PointSet PointSet;

/* With room for `capacity` points. */
PointSet *point_set_new(Axes axes, size_t capacity);
void point_set_free(PointSet *set);

/* The position at which the same point was added, or NOT_FOUND. */
size_t point_set_find(const PointSet *set, const double *point);

/* Adds a point, which is borrowed, unless the set has it; returns whether it was new. */
bool point_set_add(PointSet *set, const double *point);

size_t point_set_count(const PointSet *set);

#endif
