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

/* An allocated row that meets the constraints; NULL if there is none, or none can be found. */
Value *space_find_row(const Space *space, Error *error);

typedef struct {
    CubeMethod method;
    size_t count;
    uint64_t seed;
    const Value *known; /* a row that meets the constraints, and has any pinned cells */
    const Value *pins;  /* as for space_place */
} DrawSettings;

/* Adds distinct rows: `count` of them, unless no more can be found. Returns false if so few of the
 * method's points met the constraints that a random walk from the known row had to take over. */
bool space_draw(const Space *space, const DrawSettings *settings, Stock *stock);

#endif
