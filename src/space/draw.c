#include "space/draw.h"

#include <stdlib.h>

#include "base/memory.h"
#include "space/balance.h"
#include "space/grid.h"
#include "space/propagation.h"

enum {
    SEARCH_RESTARTS = 12,
    SEARCH_STEPS = 4000,
    SEARCH_WORK = 20000000,
    PROOF_EFFORT = 4000000,
    TRIES = 32, /* of the method's points for a row, before the walk takes a step */
    MOST_SHRINKS = 40,
    WALKS = 16,    /* from different starts, if all of the method's points miss */
    SETTLING = 32, /* steps without a new highest weight, after which the start is forgotten */
    GRID_PATIENCE = 200, /* repeats in a row, after which the rest of a grid is listed, or */
    PATIENCE = 5000      /* any other space is taken to have no more rows */
};

/* A Markov chain in the unit cube, whose density is the weight that space_map gives. */
typedef struct {
    const Space *space;
    const Value *pins;
    gsl_rng *random;
    double *here, *trial, *spent; /* positions; space_map may change the last */
    double log_weight;
    Interval *box;
    Value *row; /* of the last trial */
    Mapping mapping;
} Chain;

/* Hashes of rows, in an open table. */
typedef struct {
    uint64_t *slots;
    size_t mask, count;
} Seen;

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

static Chain chain_new(const Space *space, const Value *pins, uint64_t seed)
{
    double *positions = allocate(3 * space->count, sizeof *positions);
    return (Chain){space,
                   pins,
                   random_new(seed),
                   positions,
                   positions + space->count,
                   positions + 2 * space->count,
                   -HUGE_VAL,
                   allocate(space->count, sizeof(Interval)),
                   allocate(space->count, sizeof(Value)),
                   MAP_LEANING};
}

static void chain_release(Chain *chain)
{
    gsl_rng_free(chain->random);
    free(chain->here);
    free(chain->box);
    free(chain->row);
}

/* Moves to the trial if its log weight is above the level. */
static bool try_move(Chain *chain, double level)
{
    const size_t size = chain->space->count * sizeof(double);
    memcpy(chain->spent, chain->trial, size);
    const double log_weight =
        space_map(chain->space, chain->mapping, chain->spent, chain->pins, chain->row);
    if (!(log_weight > level))
        return false;
    memcpy(chain->here, chain->trial, size);
    chain->log_weight = log_weight;
    return true;
}

/* How far the last trial is from meeting the constraints. */
static double violation(const Chain *chain)
{
    const Space *space = chain->space;
    const Value *row = chain->row;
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
static bool descend(Chain *chain)
{
    const size_t width = chain->space->count;
    gsl_rng *random = chain->random;
    for (size_t i = 0; i < width; i++)
        chain->trial[i] = gsl_rng_uniform(random);
    double least = HUGE_VAL;
    for (size_t steps = search_steps(chain->space); !try_move(chain, -HUGE_VAL); steps--) {
        if (steps == 0)
            return false;
        const double found = violation(chain);
        memcpy(found <= least ? chain->here : chain->trial,
               found <= least ? chain->trial : chain->here, width * sizeof(double));
        least = fmin(least, found);
        const double size = pow(1e-4, gsl_rng_uniform(random) * gsl_rng_uniform(random));
        do {
            double *position = &chain->trial[gsl_rng_uniform_int(random, width)];
            *position = clamp(*position + size * random_normal(random), 0, 1);
        } while (gsl_rng_uniform(random) < 0.5);
    }
    return true;
}

/* Leaning puts the far corners of a large mixture out of reach, so a flat map is tried too. */
static bool chain_start(Chain *chain)
{
    bool found = false;
    for (size_t i = 0; !found && i < SEARCH_RESTARTS; i++) {
        chain->mapping = i % 2 ? MAP_FLAT : MAP_LEANING;
        found = descend(chain);
    }
    return found;
}

static bool walk_finds_row(const Space *space)
{
    Walk walk = walk_new(space, PROOF_EFFORT);
    const bool found = walk_next(&walk);
    walk_release(&walk);
    return found;
}

bool space_check_feasible(const Space *space, Error *error)
{
    Chain chain = chain_new(space, NULL, 0);
    const bool found = chain_start(&chain);
    chain_release(&chain);
    const long double count = found || grid_obstacle(space) != NOT_FOUND
                                  ? (long double)NAN
                                  : grid_count(space, 1, PROOF_EFFORT);
    if (found || (count > 0 && walk_finds_row(space)))
        return true;
    const Constraints *constraints = &space->constraints;
    error_set(error, STATUS_DATA,
              count == 0 ? "%s: no setting meets" : "%s: no setting was found that meets",
              space->name);
    for (size_t i = 0; i < constraints->count && constraints->items[i].test; i++)
        if (i == 0 || strcmp(constraints->items[i].source, constraints->items[i - 1].source) != 0)
            error_append(error, "%s '%.200s'", i ? " and" : "", constraints->items[i].source);
    error_append(error, "; check the ranges and steps, or loosen a constraint");
    return false;
}

/* Moves a few of the positions, within a box that shrinks towards where they were. */
static void step_nearby(Chain *chain, double level)
{
    const size_t width = chain->space->count;
    const double *here = chain->here;
    for (size_t i = 0; i < width; i++)
        chain->box[i] = gsl_rng_uniform(chain->random) * (double)width < 3
                            ? (Interval){0, 1, 0}
                            : (Interval){here[i], here[i], 0};
    for (size_t shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        for (size_t i = 0; i < width; i++) {
            Interval *side = &chain->box[i];
            chain->trial[i] = side->low + gsl_rng_uniform(chain->random) * (side->high - side->low);
            *(chain->trial[i] < here[i] ? &side->low : &side->high) = chain->trial[i];
        }
        if (try_move(chain, level))
            return;
    }
    memcpy(chain->trial, here, width * sizeof *here);
    try_move(chain, -HUGE_VAL);
}

/* Slice sampling (Neal 2003). Where all weights are equal, it takes each of the cube's points that
 * meets the constraints. Leaves the new row in the chain, and returns whether it is such a point.
 */
static bool step(Chain *chain, Cube *cube)
{
    const double level = chain->log_weight + log(gsl_rng_uniform_pos(chain->random));
    for (size_t i = 0; i < TRIES; i++) {
        cube_next(cube, chain->trial);
        if (try_move(chain, level))
            return true;
    }
    for (size_t i = 0; i <= chain->space->count / 3; i++)
        step_nearby(chain, level);
    return false;
}

static void burn_in(Chain *chain)
{
    Cube *cube = cube_new(CUBE_RANDOM, chain->space, 1, gsl_rng_get(chain->random));
    double record = chain->log_weight;
    for (size_t calm = 0; chain->space->constraints.count && calm < SETTLING; calm++) {
        step(chain, cube);
        if (chain->log_weight > record + 1) {
            record = chain->log_weight;
            calm = 0;
        }
    }
    cube_free(cube);
}

/* The slot that holds the row's hash, or the free one where it belongs. */
static uint64_t *slot_of(const Seen *seen, const Value *row, size_t width, uint64_t *hash)
{
    *hash = 0;
    for (size_t i = 0; i < width; i++)
        *hash = hash_add(*hash, bits_of(row[i]));
    size_t slot = *hash & seen->mask;
    for (*hash |= 1; seen->slots[slot] && seen->slots[slot] != *hash;)
        slot = (slot + 1) & seen->mask;
    return &seen->slots[slot];
}

/* The feasible rows may lie in several regions that small steps cannot get between. */
static void restart(Chain *chain)
{
    Chain other = chain_new(chain->space, chain->pins, gsl_rng_get(chain->random));
    const bool found = chain_start(&other);
    chain_release(found ? chain : &other);
    if (found) {
        *chain = other;
        burn_in(chain);
    }
}

static bool add_if_new(Stock *stock, Seen *seen, const Value *row)
{
    uint64_t hash = 0;
    uint64_t *slot = slot_of(seen, row, stock->width, &hash);
    if (*slot)
        return false;
    *slot = hash;
    seen->count++;
    stock_add(stock, row);
    return true;
}

/* The last rows of a grid, and those of a very sparse one, are quicker listed than hit. Reservoir
 * sampling keeps the list's order from skewing them. */
static void draw_from_list(const Space *space, const DrawSettings *settings, const Seen *seen,
                           Stock *stock)
{
    const size_t first = stock->count;
    const size_t wanted = settings->count - seen->count;
    Walk walk = walk_new(space, PROOF_EFFORT);
    for (size_t found = 0; walk_next(&walk);) {
        uint64_t hash = 0;
        if (*slot_of(seen, walk.row, stock->width, &hash))
            continue;
        const size_t place = hash_add(hash, settings->seed) % ++found;
        if (found <= wanted)
            stock_add(stock, walk.row);
        else if (place < wanted)
            memcpy(stock->cells + (first + place) * stock->width, walk.row,
                   stock->width * sizeof(Value));
    }
    walk_release(&walk);
}

/* The first start is the one that space_check_feasible found, whatever the seed. */
static bool draw_from_chain(const Space *space, const DrawSettings *settings, Seen *seen,
                            Stock *stock)
{
    Chain chain = chain_new(space, settings->pins, 0);
    bool direct = true;
    if (chain_start(&chain)) {
        gsl_rng_free(chain.random);
        chain.random = random_new(hash_add(0, settings->seed));
        burn_in(&chain);
        const size_t patience = grid_obstacle(space) == NOT_FOUND ? GRID_PATIENCE : PATIENCE;
        Cube *cube = cube_new(settings->method, space, settings->count, settings->seed);
        for (size_t repeats = 0, walked = 0; seen->count < settings->count && repeats < patience;) {
            if (walked > MAX(settings->count / WALKS, SETTLING)) {
                restart(&chain);
                walked = 0;
                direct = false;
            }
            walked = step(&chain, cube) ? 0 : walked + 1;
            repeats = add_if_new(stock, seen, chain.row) ? 0 : repeats + 1;
        }
        cube_free(cube);
    }
    chain_release(&chain);
    return direct;
}

bool space_draw(const Space *space, const DrawSettings *settings, Stock *stock)
{
    size_t slots = 2;
    while (slots < 2 * settings->count)
        slots *= 2;
    Seen seen = {allocate(slots, sizeof(uint64_t)), slots - 1, 0};
    const bool direct = draw_from_chain(space, settings, &seen, stock);
    if (seen.count < settings->count && !settings->pins && grid_obstacle(space) == NOT_FOUND)
        draw_from_list(space, settings, &seen, stock);
    free(seen.slots);
    return direct || seen.count < settings->count;
}

static bool is_box(const Space *space)
{
    for (size_t i = 0; i < space->count; i++)
        if (space->dimensions[i].when)
            return false;
    return space->constraints.count == 0;
}

bool space_design(const Space *space, const DrawSettings *settings, Stock *stock)
{
    if (settings->method != CUBE_BALANCED || settings->count >= LARGE_DESIGN || is_box(space))
        return space_draw(space, settings, stock);
    const size_t width = space->count;
    DrawSettings many = *settings;
    many.count = DESIGN_CHOICE;
    Stock choice = {.width = width};
    const bool direct = space_draw(space, &many, &choice);
    double *points = allocate(choice.count * width, sizeof *points);
    for (size_t i = 0; i < choice.count * width; i++)
        points[i] = parameter_coordinate(space_parameter(space, i % width), choice.cells[i]);
    Cloud cloud = cloud_new(points, choice.count, width);
    size_t picks[LARGE_DESIGN];
    double appeal[DESIGN_CHOICE];
    for (size_t i = 0; i < choice.count; i++)
        appeal[i] = 1;
    const size_t count = MIN(settings->count, choice.count);
    balance_pick(&cloud, choice.count, appeal, count, picks);
    for (size_t i = 0; i < count; i++)
        stock_add(stock, stock_row(&choice, picks[i]));
    cloud_release(&cloud);
    free(points);
    stock_release(&choice);
    return direct;
}
