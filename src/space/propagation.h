/* Filling in a row, one parameter at a time. Each keeps to the values from which the linear
 * constraints can still be met, so a mixture is hit directly and not by luck. */
#ifndef BGO_SPACE_PROPAGATION_H
#define BGO_SPACE_PROPAGATION_H

#include "space/space.h"

/* What the linear constraints leave to a parameter once all of a lower rank are filled in. */
Interval space_allowed(const Space *space, size_t index, const Value *row);

/* Whether the constraints that end on this parameter hold. */
bool space_checks_out(const Space *space, size_t index, const Value *row);

/* Narrows each parameter's reach, and fails if that shows that no row meets the constraints. */
bool space_narrow(Space *space, Error *error);

typedef enum {
    MAP_NEAREST, /* each parameter stays as near to its position as it can */
    MAP_FLAT,    /* its position is within what the linear constraints leave to it */
    MAP_LEANING  /* the same, but leaning so that even positions give about even rows */
} Mapping;

/* Turns a position from 0 to 1 for each parameter into a whole row. `pins` is NULL, or a row whose
 * cells are kept unless they are empty. While a constraint that counts is broken, the lowest of its
 * positions are changed to 0. Returns minus infinity if the row breaks a constraint, and otherwise,
 * but for MAP_NEAREST, the log of the weight that makes rows from even positions even. */
double space_map(const Space *space, Mapping mapping, double *positions, const Value *pins,
                 Value *row);

/* Returns whether the row meets the constraints. */
static inline bool space_place(const Space *space, double *positions, const Value *pins, Value *row)
{
    return isfinite(space_map(space, MAP_NEAREST, positions, pins, row));
}

double space_position(const Space *space, size_t index, Value value);

/* Sets the positions of a row's active parameters, and leaves the others. */
void space_locate(const Space *space, const Value *row, double *positions);

#endif
