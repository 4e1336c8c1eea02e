/* A pattern search. Each round probes both sides of every number and other labels, and then strides
 * to where parabolas through the probes peak, and onwards along the last rounds' path. */
#include "search/pattern_search.h"

#include "space/propagation.h"

enum { MOST_ROUNDS = 24, LABELS_TRIED = 8, ROUNDS_A_RELABELLING = 3, STRIDES = 8, TRADES = 16 };

static const double first_radius = 0.05, last_radius = 2e-4;

/* A gain in the key that is too small to be worth another round. */
static const double negligible = 1e-5;

typedef struct {
    const Slope *slope;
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
} Climber;

static void score_waiting(Climber *climber)
{
    const Scan *scan = climber->slope->scan;
    const size_t width = climber->space->count;
    if (climber->waiting == 0)
        return;
    PosteriorList posteriors;
    double keys[BLOCK];
    model_list_predict(scan->scorer->models, climber->points, climber->waiting, climber->scratch,
                       &posteriors);
    scorer_keys(scan->scorer, &posteriors, climber->scratch, keys);
    for (size_t i = 0; i < climber->waiting; i++) {
        const double *point = climber->points + i * scan->pool->axes.count;
        if (climber->reports[i])
            *climber->reports[i] = keys[i];
        if (!(keys[i] > climber->key) || !restriction_allows(&scan->same, point) ||
            point_set_find(scan->taken, point) != NOT_FOUND)
            continue;
        climber->key = keys[i];
        memcpy(climber->row, climber->rows + i * width, width * sizeof(Value));
        memcpy(climber->best, climber->positions + i * width, width * sizeof(double));
    }
    climber->waiting = 0;
}

static double clamp_position(double position)
{
    return clamp(position, 0, 1);
}

/* Scores the trial sooner or later, and then leaves its key in `report` if that is not NULL. */
static void submit(Climber *climber, double *report)
{
    const Slope *slope = climber->slope;
    const size_t width = climber->space->count;
    Value *row = climber->rows + climber->waiting * width;
    double *positions = climber->positions + climber->waiting * width;
    for (size_t i = 0; i < width; i++)
        positions[i] = clamp_position(climber->trial[i]);
    memcpy(climber->trial, climber->here, width * sizeof(double));
    if (!space_place(climber->space, positions, slope->pins, row))
        return;
    space_encoder_encode(slope->encoder, row,
                         climber->points + climber->waiting * slope->scan->pool->axes.count);
    climber->reports[climber->waiting++] = report;
    if (climber->waiting == BLOCK)
        score_waiting(climber);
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
    return clamp_position(position + radius) - position;
}

static void probe_labels(Climber *climber, size_t index)
{
    const size_t levels = space_parameter(climber->space, index)->levels;
    for (size_t i = 0; i < MIN(levels, LABELS_TRIED); i++) {
        climber->trial[index] = levels > LABELS_TRIED ? gsl_rng_uniform(climber->random)
                                                      : ((double)i + 0.5) / (double)levels;
        submit(climber, NULL);
    }
}

static void probe(Climber *climber, const bool *movable, double radius, bool relabel)
{
    for (size_t i = 0; i < climber->space->count; i++) {
        const Parameter *parameter = space_parameter(climber->space, i);
        climber->sides[2 * i] = climber->sides[2 * i + 1] = NAN;
        if (movable[i] && parameter->choices && relabel)
            probe_labels(climber, i);
        for (size_t side = 0; movable[i] && parameter->kind != PARAMETER_LABELS && side < 2;
             side++) {
            const double offset = reach_of(parameter, climber->here[i], side ? radius : -radius);
            climber->trial[i] += offset;
            if (offset != 0)
                submit(climber, &climber->sides[2 * i + side]);
        }
    }
}

/* Along a constraint, one parameter can gain only what another gives up. */
static void trade(Climber *climber, double radius)
{
    const Space *space = climber->space;
    for (size_t i = 0; i < TRADES; i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const size_t index = gsl_rng_uniform_int(climber->random, space->count);
            const double size = i % 2 ? 2 * random_normal(climber->random) : sign;
            if (space_parameter(space, index)->kind != PARAMETER_LABELS)
                climber->trial[index] +=
                    reach_of(space_parameter(space, index), climber->here[index], size * radius);
        }
        submit(climber, NULL);
    }
}

/* From the rises in the key at two offsets, either of which may be NaN, to the best offset. */
static double peak_of(double below, double rise_below, double above, double rise_above)
{
    const double slope_below = rise_below / below;
    const double slope_above = rise_above / above;
    const double input_warp = (slope_above - slope_below) / (above - below);
    if (input_warp < 0)
        return clamp((above - slope_above / input_warp) / 2, 4 * below, 4 * above);
    if (rise_above > 0 && !(rise_below > rise_above))
        return 2 * above;
    return rise_below > 0 ? 2 * below : 0;
}

static void stride_out(Climber *climber, double radius, double key)
{
    static const struct {
        double stride, onward;
    } mixes[STRIDES] = {{0.25, 0}, {0.5, 0}, {1, 0}, {2, 0}, {0.5, 0.3}, {1, 0.3}, {1, 1}, {1, 3}};
    const size_t width = climber->space->count;
    for (size_t i = 0; i < width; i++) {
        const Parameter *parameter = space_parameter(climber->space, i);
        climber->stride[i] = 0;
        if (parameter->kind == PARAMETER_LABELS)
            climber->trail[1][i] = climber->here[i];
        else
            climber->stride[i] = peak_of(
                reach_of(parameter, climber->here[i], -radius), climber->sides[2 * i] - key,
                reach_of(parameter, climber->here[i], radius), climber->sides[2 * i + 1] - key);
    }
    for (size_t mix = 0; mix < STRIDES; mix++) {
        for (size_t i = 0; i < width; i++)
            climber->trial[i] += mixes[mix].stride * climber->stride[i] +
                                 mixes[mix].onward * (climber->here[i] - climber->trail[1][i]);
        submit(climber, NULL);
    }
}

/* Returns the furthest that any parameter moved. */
static double run_round(Climber *climber, bool *movable, double radius, bool relabel)
{
    const Space *space = climber->space;
    const Value *pins = climber->slope->pins;
    const size_t size = space->count * sizeof(double);
    const double key = climber->key;
    memcpy(climber->trail[1], climber->trail[0], size);
    memcpy(climber->trail[0], climber->here, size);
    memcpy(climber->here, climber->best, size);
    memcpy(climber->trial, climber->best, size);
    for (size_t i = 0; i < space->count; i++)
        movable[i] = !is_inactive(climber->row[i]) && (!pins || is_inactive(pins[i]));
    probe(climber, movable, radius, relabel);
    score_waiting(climber);
    stride_out(climber, radius, key);
    if (space->constraints.count)
        trade(climber, radius);
    score_waiting(climber);
    space_locate(space, climber->row, climber->best);
    double moved = 0;
    for (size_t i = 0; i < space->count; i++)
        moved = fmax(moved, fabs(climber->best[i] - climber->here[i]));
    return moved;
}

static double *take(Scratch *scratch, size_t count)
{
    return scratch_take(scratch, count, sizeof(double));
}

void pattern_search(const Slope *slope, uint64_t seed, Scratch *scratch, Value *row)
{
    const Space *space = slope->encoder->space;
    const size_t width = space->count;
    const size_t depth = scratch->depth;
    double *arrays = take(scratch, 8 * width);
    bool *movable = scratch_take(scratch, width, sizeof *movable);
    Climber climber = {.slope = slope,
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
                       .points = take(scratch, BLOCK * slope->scan->pool->axes.count)};
    for (size_t i = 0; i < width; i++)
        arrays[i] = gsl_rng_uniform(climber.random);
    space_locate(space, row, climber.best);
    for (double *copy = climber.here; copy <= climber.trial; copy += width)
        memcpy(copy, climber.best, width * sizeof *copy);
    submit(&climber, NULL);
    score_waiting(&climber);

    double radius = first_radius;
    for (size_t round = 0; round < MOST_ROUNDS && radius >= last_radius; round++) {
        const double key = climber.key;
        const double moved =
            run_round(&climber, movable, radius, round % ROUNDS_A_RELABELLING == 0);
        radius = climber.key - key > negligible ? fmin(fmax(moved / 2, radius / 3), first_radius)
                                                : radius / 8;
    }
    gsl_rng_free(climber.random);
    scratch->depth = depth;
}
