#include "space/draw.h"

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
    CHOICE_A_ROW = 32,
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
    Mapping mapping;
    double log_weight;
    double here[MOST_PARAMETERS], trial[MOST_PARAMETERS];
    Value row[MOST_PARAMETERS]; /* of the last trial */
    uint64_t *seen;             /* the hashes of the rows that it has given, in an open table */
    size_t slots;
} Chain;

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

/* Moves to the trial if its log weight is above the level. */
static bool try_move(Chain *chain, double level)
{
    const size_t size = chain->space->count * sizeof(double);
    double spent[MOST_PARAMETERS];
    memcpy(spent, chain->trial, size);
    const double log_weight =
        space_map(chain->space, chain->mapping, spent, chain->pins, chain->row);
    if (!(log_weight > level))
        return false;
    memcpy(chain->here, chain->trial, size);
    chain->log_weight = log_weight;
    return true;
}

/* How far a row is from meeting the constraints. */
static double violation(const Constraints *constraints, const Value *row)
{
    double sum = 0;
    for (size_t i = 0; i < constraints->count; i++) {
        if (constraint_holds(&constraints->items[i], row))
            continue;
        const double gap = fabs(constraint_gap(&constraints->items[i], row));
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
    double best[MOST_PARAMETERS];
    double least = HUGE_VAL;
    for (size_t steps = search_steps(chain->space); !try_move(chain, -HUGE_VAL); steps--) {
        if (steps == 0)
            return false;
        const double found = violation(&chain->space->constraints, chain->row);
        memcpy(found <= least ? best : chain->trial, found <= least ? chain->trial : best,
               width * sizeof *best);
        least = fmin(least, found);
        const double size = pow(1e-4, gsl_rng_uniform(random) * gsl_rng_uniform(random));
        do {
            double *position = &chain->trial[gsl_rng_uniform_int(random, width)];
            *position = clamp(*position + size * random_normal(random), 0, 1);
        } while (gsl_rng_uniform(random) < 0.5);
    }
    return true;
}

/* Leaning puts the far corners of a large mixture out of reach, so a flat map is tried too. If no
 * row is found, the chain stays where it was. */
static bool chain_start(Chain *chain)
{
    const Mapping before = chain->mapping;
    for (size_t i = 0; i < SEARCH_RESTARTS; i++) {
        chain->mapping = i % 2 ? MAP_FLAT : MAP_LEANING;
        if (descend(chain))
            return true;
    }
    chain->mapping = before;
    return false;
}

bool space_check_feasible(const Space *space, Error *error)
{
    Chain chain = {.space = space, .random = random_new(0)};
    const bool found = chain_start(&chain);
    gsl_rng_free(chain.random);
    const long double count = found || grid_obstacle(space) != NOT_FOUND
                                  ? (long double)NAN
                                  : grid_count(space, 1, PROOF_EFFORT);
    Walk walk = walk_new(space, PROOF_EFFORT);
    if (found || (count > 0 && walk_next(&walk)))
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
    Interval box[MOST_PARAMETERS];
    for (size_t i = 0; i < width; i++)
        box[i] = gsl_rng_uniform(chain->random) * (double)width < 3
                     ? (Interval){0, 1, 0}
                     : (Interval){here[i], here[i], 0};
    for (size_t shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        for (size_t i = 0; i < width; i++) {
            chain->trial[i] =
                box[i].low + gsl_rng_uniform(chain->random) * (box[i].high - box[i].low);
            *(chain->trial[i] < here[i] ? &box[i].low : &box[i].high) = chain->trial[i];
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
    Cube cube = cube_new(CUBE_RANDOM, chain->space, 1, gsl_rng_get(chain->random));
    double record = chain->log_weight;
    for (size_t calm = 0; chain->space->constraints.count && calm < SETTLING; calm++) {
        step(chain, &cube);
        if (chain->log_weight > record + 1) {
            record = chain->log_weight;
            calm = 0;
        }
    }
    cube_release(&cube);
}

/* Whether a row is among those seen. With `note`, it is from now on. */
static bool is_seen(const Chain *chain, const Value *row, bool note)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < chain->space->count; i++)
        hash = hash_add(hash, bits_of(row[i])) | 1;
    size_t slot = hash / 2 % chain->slots;
    for (; chain->seen[slot]; slot = (slot + 1) % chain->slots)
        if (chain->seen[slot] == hash)
            return true;
    chain->seen[slot] = note ? hash : 0;
    return false;
}

/* The last rows of a grid, and those of a very sparse one, are quicker listed than hit. Reservoir
 * sampling keeps the list's order from skewing them. */
static void draw_from_list(Chain *chain, size_t end, Stock *stock)
{
    const size_t first = stock->count;
    Walk walk = walk_new(chain->space, PROOF_EFFORT);
    for (size_t found = 0; walk_next(&walk);) {
        if (is_seen(chain, walk.row, false))
            continue;
        const size_t place = first + gsl_rng_uniform_int(chain->random, ++found);
        if (stock->count < end)
            stock_add(stock, walk.row);
        else if (place < end)
            memcpy(stock->cells + place * stock->width, walk.row, stock->width * sizeof(Value));
    }
}

/* A long walk starts afresh, since small steps may not get from one feasible region to another.
 * Returns false if it had to. */
static bool draw_from_chain(Chain *chain, const DrawSettings *settings, Stock *stock)
{
    const size_t end = stock->count + settings->count;
    const size_t patience = grid_obstacle(chain->space) == NOT_FOUND ? GRID_PATIENCE : PATIENCE;
    Cube cube = cube_new(settings->method, chain->space, settings->count, settings->seed);
    bool direct = true;
    burn_in(chain);
    for (size_t repeats = 0, walked = 0; stock->count < end && repeats < patience;) {
        if (walked > MAX(settings->count / WALKS, SETTLING)) {
            if (chain_start(chain))
                burn_in(chain);
            walked = 0;
            direct = false;
        }
        walked = step(chain, &cube) ? 0 : walked + 1;
        repeats = is_seen(chain, chain->row, true) ? repeats + 1 : 0;
        if (!repeats)
            stock_add(stock, chain->row);
    }
    cube_release(&cube);
    return direct || stock->count < end;
}

/* The first start is the one that space_check_feasible found, whatever the seed. */
bool space_draw(const Space *space, const DrawSettings *settings, Stock *stock)
{
    const size_t end = stock->count + settings->count;
    Chain chain = {.space = space, .pins = settings->pins, .random = random_new(0)};
    chain.slots = 2 * settings->count;
    chain.seen = allocate(chain.slots, sizeof *chain.seen);
    const bool started = chain_start(&chain);
    gsl_rng_free(chain.random);
    chain.random = random_new(hash_add(0, settings->seed));
    const bool direct = !started || draw_from_chain(&chain, settings, stock);
    if (stock->count < end && !settings->pins && grid_obstacle(space) == NOT_FOUND)
        draw_from_list(&chain, end, stock);
    gsl_rng_free(chain.random);
    free(chain.seen);
    return direct;
}

bool space_design(const Space *space, const DrawSettings *settings, Stock *stock)
{
    const size_t width = space->count;
    bool is_box = space->constraints.count == 0;
    for (size_t i = 0; i < width; i++)
        is_box &= !space->dimensions[i].when;
    if (settings->method != CUBE_BALANCED || settings->count >= LARGE_DESIGN || is_box)
        return space_draw(space, settings, stock);
    DrawSettings many = *settings;
    many.count = MIN(MAX(CHOICE_A_ROW * settings->count, LARGE_DESIGN), DESIGN_CHOICE);
    Stock choice = {.width = width};
    const bool direct = space_draw(space, &many, &choice);
    double *points = allocate(choice.count * width, sizeof *points);
    for (size_t i = 0; i < choice.count * width; i++)
        points[i] = parameter_coordinate(space_parameter(space, i % width), choice.cells[i]);
    const Cloud cloud = cloud_new(points, choice.count, width);
    size_t picks[LARGE_DESIGN];
    double appeal[DESIGN_CHOICE];
    for (size_t i = 0; i < choice.count; i++)
        appeal[i] = 1;
    const size_t count = MIN(settings->count, choice.count);
    balance_pick(&cloud, choice.count, appeal, count, picks);
    for (size_t i = 0; i < count; i++)
        stock_add(stock, stock_row(&choice, picks[i]));
    free(cloud.cells);
    free(points);
    stock_release(&choice);
    return direct;
}
