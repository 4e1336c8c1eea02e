/* A pattern search. Each round probes both sides of every number and other labels, and then strides
 * to where parabolas through the probes peak, and onwards along the last rounds' path. */
#include "search/pattern_search.h"

#include "space/draw.h"
#include "space/propagation.h"

enum { MOST_ROUNDS = 24, LABELS_TRIED = 8, ROUNDS_A_RELABELLING = 3, STRIDES = 8, TRADES = 16 };

static const double first_radius = 0.05, last_radius = 2e-4;

/* A gain in the key that is too small to be worth another round. */
static const double negligible = 1e-5;

typedef struct {
    const LocalProblem *problem;
    const Space *space;
    gsl_rng *random;
    Scratch *scratch;

    Value *row; /* the best so far */
    double key;
    double *best;            /* its positions */
    double *here, *trail[2]; /* those at the start of this round and the two before */
    double *trial, *stride;
    double *sides; /* for each parameter, the keys of the probes below and above */

    size_t waiting; /* trials that have yet to be scored */
    Value *rows;
    double *points, *positions;
    double *reports[BLOCK];
} State;

static void score_waiting(State *state)
{
    const Scan *scan = state->problem->scan;
    const size_t width = state->space->count;
    if (state->waiting == 0)
        return;
    PosteriorList posteriors;
    double keys[BLOCK];
    model_list_predict(scan->scorer->models, state->points, state->waiting, state->scratch,
                       &posteriors);
    scorer_keys(scan->scorer, &posteriors, keys);
    for (size_t i = 0; i < state->waiting; i++) {
        const double *point = state->points + i * scan->pool->axes.count;
        if (state->reports[i])
            *state->reports[i] = keys[i];
        if (!(keys[i] > state->key) || !restriction_allows(&scan->same, point) ||
            point_set_find(scan->taken, point) != NOT_FOUND)
            continue;
        state->key = keys[i];
        memcpy(state->row, state->rows + i * width, width * sizeof(Value));
        memcpy(state->best, state->positions + i * width, width * sizeof(double));
    }
    state->waiting = 0;
}

/* Scores the trial sooner or later, and then leaves its key in `report` if that is not NULL. */
static void submit(State *state, double *report)
{
    const LocalProblem *problem = state->problem;
    const size_t width = state->space->count;
    Value *row = state->rows + state->waiting * width;
    double *positions = state->positions + state->waiting * width;
    for (size_t i = 0; i < width; i++)
        positions[i] = clamp(state->trial[i], 0, 1);
    memcpy(state->trial, state->here, width * sizeof(double));
    if (!space_place(state->space, positions, problem->pins, row))
        return;
    schema_encode(problem->schema, CANDIDATES, row,
                  state->points + state->waiting * problem->scan->pool->axes.count);
    state->reports[state->waiting++] = report;
    if (state->waiting == BLOCK)
        score_waiting(state);
}

/* The offset of a probe: the radius, or as far as the next level. */
static double reach_of(const Parameter *parameter, double position, double radius)
{
    if (parameter->levels) {
        const Value value = parameter_at(parameter, position, parameter->reach, parameter->reach);
        const size_t next = parameter_level(parameter, value) + (radius > 0 ? 1 : SIZE_MAX);
        const double gap =
            next < parameter->levels
                ? parameter_position(parameter, parameter_value(parameter, next)) - position
                : 0;
        radius = fabs(gap) > fabs(radius) || gap == 0 ? gap : radius;
    }
    return clamp(position + radius, 0, 1) - position;
}

static void probe_labels(State *state, size_t index)
{
    const size_t levels = space_parameter(state->space, index)->levels;
    for (size_t i = 0; i < MIN(levels, LABELS_TRIED); i++) {
        state->trial[index] = levels > LABELS_TRIED ? gsl_rng_uniform(state->random)
                                                    : ((double)i + 0.5) / (double)levels;
        submit(state, NULL);
    }
}

static void probe(State *state, const bool *movable, double radius, bool relabel)
{
    for (size_t i = 0; i < state->space->count; i++) {
        const Parameter *parameter = space_parameter(state->space, i);
        state->sides[2 * i] = state->sides[2 * i + 1] = NAN;
        if (movable[i] && parameter->choices && relabel)
            probe_labels(state, i);
        for (size_t side = 0; movable[i] && parameter->kind != PARAMETER_LABELS && side < 2;
             side++) {
            const double offset = reach_of(parameter, state->here[i], side ? radius : -radius);
            state->trial[i] += offset;
            if (offset != 0)
                submit(state, &state->sides[2 * i + side]);
        }
    }
}

/* Along a constraint, one parameter can gain only what another gives up. */
static void trade(State *state, double radius)
{
    const Space *space = state->space;
    for (size_t i = 0; i < TRADES; i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const size_t index = gsl_rng_uniform_int(state->random, space->count);
            const double size = i % 2 ? 2 * random_normal(state->random) : sign;
            if (space_parameter(space, index)->kind != PARAMETER_LABELS)
                state->trial[index] +=
                    reach_of(space_parameter(space, index), state->here[index], size * radius);
        }
        submit(state, NULL);
    }
}

/* From the rises in the key at two offsets, either of which may be NaN, to the best offset. */
static double peak_of(double below, double rise_below, double above, double rise_above)
{
    const double slope_below = rise_below / below;
    const double slope_above = rise_above / above;
    const double curvature = (slope_above - slope_below) / (above - below);
    if (curvature < 0)
        return clamp((above - slope_above / curvature) / 2, 4 * below, 4 * above);
    if (rise_above > 0 && !(rise_below > rise_above))
        return 2 * above;
    return rise_below > 0 ? 2 * below : 0;
}

static void stride_out(State *state, double radius, double key)
{
    static const struct {
        double stride, onward;
    } mixes[STRIDES] = {{0.25, 0}, {0.5, 0}, {1, 0}, {2, 0}, {0.5, 0.3}, {1, 0.3}, {1, 1}, {1, 3}};
    const size_t width = state->space->count;
    for (size_t i = 0; i < width; i++) {
        const Parameter *parameter = space_parameter(state->space, i);
        state->stride[i] = 0;
        if (parameter->kind == PARAMETER_LABELS)
            state->trail[1][i] = state->here[i];
        else
            state->stride[i] =
                peak_of(reach_of(parameter, state->here[i], -radius), state->sides[2 * i] - key,
                        reach_of(parameter, state->here[i], radius), state->sides[2 * i + 1] - key);
    }
    for (size_t mix = 0; mix < STRIDES; mix++) {
        for (size_t i = 0; i < width; i++)
            state->trial[i] += mixes[mix].stride * state->stride[i] +
                               mixes[mix].onward * (state->here[i] - state->trail[1][i]);
        submit(state, NULL);
    }
}

/* Returns the furthest that any parameter moved. */
static double run_round(State *state, bool *movable, double radius, bool relabel)
{
    const Space *space = state->space;
    const Value *pins = state->problem->pins;
    const size_t size = space->count * sizeof(double);
    const double key = state->key;
    memcpy(state->trail[1], state->trail[0], size);
    memcpy(state->trail[0], state->here, size);
    memcpy(state->here, state->best, size);
    memcpy(state->trial, state->best, size);
    for (size_t i = 0; i < space->count; i++)
        movable[i] = !is_inactive(state->row[i]) && (!pins || is_inactive(pins[i]));
    probe(state, movable, radius, relabel);
    score_waiting(state);
    stride_out(state, radius, key);
    if (space->constraints.count)
        trade(state, radius);
    score_waiting(state);
    space_locate(space, state->row, state->best);
    double moved = 0;
    for (size_t i = 0; i < space->count; i++)
        moved = fmax(moved, fabs(state->best[i] - state->here[i]));
    return moved;
}

static double *take(Scratch *scratch, size_t count)
{
    return scratch_take(scratch, count, sizeof(double));
}

void pattern_search(const LocalProblem *problem, uint64_t seed, Scratch *scratch, Value *row)
{
    const Space *space = problem->schema->space;
    const size_t width = space->count;
    const size_t depth = scratch->depth;
    double *arrays = take(scratch, 8 * width);
    bool *movable = scratch_take(scratch, width, sizeof *movable);
    State state = {.problem = problem,
                   .space = space,
                   .random = random_new(seed),
                   .scratch = scratch,
                   .row = row,
                   .key = -HUGE_VAL,
                   .best = arrays,
                   .here = arrays + width,
                   .trail = {arrays + 2 * width, arrays + 3 * width},
                   .trial = arrays + 4 * width,
                   .stride = arrays + 5 * width,
                   .sides = arrays + 6 * width,
                   .rows = take(scratch, BLOCK * width),
                   .positions = take(scratch, BLOCK * width),
                   .points = take(scratch, BLOCK * problem->scan->pool->axes.count)};
    for (size_t i = 0; i < width; i++)
        arrays[i] = gsl_rng_uniform(state.random);
    space_locate(space, row, state.best);
    for (double *copy = state.here; copy <= state.trial; copy += width)
        memcpy(copy, state.best, width * sizeof *copy);
    submit(&state, NULL);
    score_waiting(&state);

    double radius = first_radius;
    for (size_t round = 0; round < MOST_ROUNDS && radius >= last_radius; round++) {
        const double key = state.key;
        const double moved = run_round(&state, movable, radius, round % ROUNDS_A_RELABELLING == 0);
        radius = state.key - key > negligible ? fmin(fmax(moved / 2, radius / 3), first_radius)
                                              : radius / 8;
    }
    gsl_rng_free(state.random);
    scratch->depth = depth;
}
