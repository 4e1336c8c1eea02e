#include "space/draw.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "space/grid.h"
#include "space/propagation.h"

enum {
    SEARCH_RESTARTS = 8,
    SEARCH_STEPS = 4000,
    SEARCH_WORK = 20000000,
    PROOF_EFFORT = 4000000,
    PATIENCE = 2000,    /* misses that any method is allowed, and */
    MISSES_A_ROW = 100, /* those that each new row earns it */
    MOST_SHRINKS = 40
};

typedef struct {
    const Space *space;
    const DrawSettings *settings;
    Stock *stock;
    size_t added;
    uint64_t *seen; /* hashes of rows, in an open table */
    size_t mask;
    double *positions;
    Value *row;
} Drawing;

void stock_add(Stock *stock, const Value *row)
{
    const size_t size = stock->width * sizeof *row;
    stock->cells = reserve(stock->cells, &stock->capacity, stock->count + 1, size);
    memcpy(stock->cells + stock->count++ * stock->width, row, size);
}

void stock_release(Stock *stock)
{
    free(stock->cells);
    *stock = (Stock){.width = stock->width};
}

/* 0 for a row that meets the constraints, and larger the further it is from that. */
static double violation(const Space *space, double *positions, Value *row)
{
    if (space_place(space, positions, NULL, row))
        return 0;
    double sum = 0;
    for (size_t i = 0; i < space->constraints.count; i++) {
        const Constraint *constraint = &space->constraints.items[i];
        if (constraint_holds(constraint, row))
            continue;
        const double gap = fabs(constraint_gap(constraint, row));
        sum += 1e-9 + (isfinite(gap) ? log1p(gap) : 10);
    }
    return sum;
}

/* Fewer where each row is slow to fill in, so that a hopeless space is refused quickly. */
static size_t search_steps(const Space *space)
{
    size_t work = 20 * space->count;
    size_t fills = 1;
    for (size_t i = 0; i < space->constraints.count; i++) {
        const Constraint *constraint = &space->constraints.items[i];
        work += constraint->linear ? constraint->term_count * constraint->term_count : 0;
        work += constraint->test ? 5 * constraint->test->length : 0;
        fills = MAX(fills, constraint->counts ? constraint->term_count : 1);
    }
    return MIN(SEARCH_WORK / MAX(work * fills, 1), SEARCH_STEPS);
}

/* Moves a few parameters at a time, by steps of every size, and keeps what is no worse. */
static bool descend(const Space *space, gsl_rng *random, Value *row)
{
    const size_t width = space->count;
    double *best = allocate(2 * width, sizeof *best);
    double *trial = best + width;
    for (size_t i = 0; i < width; i++)
        best[i] = gsl_rng_uniform(random);
    double least = violation(space, best, row);
    for (size_t steps = search_steps(space); least > 0 && steps; steps--) {
        const double size = pow(1e-4, gsl_rng_uniform(random) * gsl_rng_uniform(random));
        memcpy(trial, best, width * sizeof *best);
        do {
            double *position = &trial[gsl_rng_uniform_int(random, width)];
            *position = clamp(*position + size * random_normal(random), 0, 1);
        } while (gsl_rng_uniform(random) < 0.5);
        const double found = violation(space, trial, row);
        if (found <= least) {
            least = found;
            memcpy(best, trial, width * sizeof *best);
        }
    }
    free(best);
    return least == 0;
}

static bool walk_to_first(const Space *space, Value *row)
{
    Walk walk = walk_new(space, PROOF_EFFORT);
    const bool found = walk_next(&walk);
    memcpy(row, walk.row, space->count * sizeof *row);
    walk_release(&walk);
    return found;
}

Value *space_find_row(const Space *space, Error *error)
{
    Value *row = allocate(space->count, sizeof *row);
    gsl_rng *random = random_new(0);
    bool found = false;
    for (size_t i = 0; !found && i < SEARCH_RESTARTS; i++)
        found = descend(space, random, row);
    gsl_rng_free(random);
    const long double count = found || grid_obstacle(space) != NOT_FOUND
                                  ? (long double)NAN
                                  : grid_count(space, 1, PROOF_EFFORT);
    if (found || (count > 0 && walk_to_first(space, row)))
        return row;
    free(row);
    const Constraints *constraints = &space->constraints;
    error_set(error, STATUS_DATA,
              count == 0 ? "%s: no setting meets" : "%s: no setting was found that meets",
              space->name);
    for (size_t i = 0; i < constraints->count && constraints->items[i].test; i++)
        if (i == 0 || strcmp(constraints->items[i].source, constraints->items[i - 1].source) != 0)
            error_append(error, "%s '%.200s'", i ? " and" : "", constraints->items[i].source);
    error_append(error, "; check the ranges and steps, or loosen a constraint");
    return NULL;
}

static bool is_done(const Drawing *drawing)
{
    return drawing->added == drawing->settings->count;
}

static bool add_if_new(Drawing *drawing, const Value *row)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < drawing->space->count; i++)
        hash = hash_add(hash, bits_of(row[i]));
    size_t slot = hash & drawing->mask;
    for (hash |= 1; drawing->seen[slot]; slot = (slot + 1) & drawing->mask)
        if (drawing->seen[slot] == hash)
            return false;
    drawing->seen[slot] = hash;
    stock_add(drawing->stock, row);
    drawing->added++;
    return true;
}

/* Returns whether it was mostly repeats, and not the constraints, that stood in the way. */
static bool draw_from_cube(Drawing *drawing)
{
    const DrawSettings *settings = drawing->settings;
    Cube *cube = cube_new(settings->method, drawing->space->count, settings->count, settings->seed);
    size_t refused = 0;
    size_t repeats = 0;
    while (!is_done(drawing) && refused + 4 * repeats < PATIENCE + MISSES_A_ROW * drawing->added) {
        cube_next(cube, drawing->positions);
        if (!space_spread(drawing->space, drawing->positions, settings->pins, drawing->row))
            refused++;
        else
            repeats += !add_if_new(drawing, drawing->row);
    }
    cube_free(cube);
    return is_done(drawing) || refused < 4 * repeats;
}

/* Slice sampling (Neal 2003) of some of the parameters: their box shrinks towards `here` until a
 * point drawn in it meets the constraints. */
static bool wander(Drawing *drawing, gsl_rng *random, double *here, Interval *box)
{
    const size_t width = drawing->space->count;
    for (size_t i = 0; i < width; i++)
        box[i] = gsl_rng_uniform(random) * (double)width < 3 ? (Interval){0, 1, 0}
                                                             : (Interval){here[i], here[i], 0};
    for (size_t shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        double *trial = drawing->positions;
        for (size_t i = 0; i < width; i++) {
            trial[i] = box[i].low + gsl_rng_uniform(random) * (box[i].high - box[i].low);
            *(trial[i] < here[i] ? &box[i].low : &box[i].high) = trial[i];
        }
        if (space_place(drawing->space, trial, drawing->settings->pins, drawing->row)) {
            memcpy(here, trial, width * sizeof *here);
            return true;
        }
    }
    return false;
}

static void draw_by_wandering(Drawing *drawing)
{
    const size_t width = drawing->space->count;
    gsl_rng *random = random_new(drawing->settings->seed);
    double *here = allocate(width, sizeof *here);
    Interval *box = allocate(width, sizeof *box);
    space_locate(drawing->space, drawing->settings->known, here);
    for (size_t misses = 0; !is_done(drawing) && misses < MISSES_A_ROW;) {
        bool moved = false;
        for (size_t i = 0; i < width / 3 + 1; i++)
            moved = wander(drawing, random, here, box);
        misses = moved && add_if_new(drawing, drawing->row) ? 0 : misses + 1;
    }
    if (!is_done(drawing))
        add_if_new(drawing, drawing->settings->known);
    free(here);
    free(box);
    gsl_rng_free(random);
}

/* The last few rows of a grid are quicker listed than hit. */
static void draw_the_rest(Drawing *drawing)
{
    Walk walk = walk_new(drawing->space, PROOF_EFFORT);
    while (!is_done(drawing) && walk_next(&walk))
        add_if_new(drawing, walk.row);
    walk_release(&walk);
}

bool space_draw(const Space *space, const DrawSettings *settings, Stock *stock)
{
    size_t slots = 2;
    while (slots < 2 * settings->count)
        slots *= 2;
    Drawing drawing = {.space = space,
                       .settings = settings,
                       .stock = stock,
                       .seen = allocate(slots, sizeof(uint64_t)),
                       .mask = slots - 1,
                       .positions = allocate(space->count, sizeof(double)),
                       .row = allocate(space->count, sizeof(Value))};
    const bool even = draw_from_cube(&drawing);
    if (!even)
        draw_by_wandering(&drawing);
    if (!is_done(&drawing) && !settings->pins && grid_obstacle(space) == NOT_FOUND)
        draw_the_rest(&drawing);
    free(drawing.seen);
    free(drawing.positions);
    free(drawing.row);
    return even;
}
