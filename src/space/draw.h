/* Rows spread over a space, however little of it the constraints allow. */
#ifndef BGO_SPACE_DRAW_H
#define BGO_SPACE_DRAW_H

#include "space/cube.h"
#include "space/space.h"

/* Rows of a space, one after another. Starts as {.width = the number of parameters}. */
typedef struct {
    size_t width, count, capacity;
    Value *cells;
} Stock;

static inline const Value *stock_row(const Stock *stock, size_t index)
{
    return stock->cells + index * stock->width;
}

void stock_add(Stock *stock, const Value *row);
void stock_release(Stock *stock);

/* Fails if no row meets the constraints, or none can be found. */
bool space_check_feasible(const Space *space, Error *error);

typedef struct {
    CubeMethod method;
    size_t count;
    uint64_t seed;
    const Value *pins; /* as for space_place */
} DrawSettings;

/* Adds distinct rows that are even over what the constraints allow: `count` of them, unless no more
 * can be found. Returns false if they come from a random walk, which may have missed a separate
 * region. */
bool space_draw(const Space *space, const DrawSettings *settings, Stock *stock);

/* The same, but constraints do not unbalance a small design by CUBE_BALANCED, since its rows are
 * then picked among many. */
bool space_design(const Space *space, const DrawSettings *settings, Stock *stock);

#endif
