#include "search/continuous_pool.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

#include "search/design.h"
#include "search/pattern_search.h"
#include "space/propagation.h"

enum {
    TPE_DRAWS = 24, /* from l(x) */
    NEARBY_DRAWS = 512,
    BEST_SAMPLES = 5,  /* that those lie around */
    STARTS = 8,        /* of local searches */
    FEWEST_KEPT = 256, /* candidates, to choose the starts and the rows from */
    CANDIDATES_A_ROW = 4,
    TRIES_A_DRAW = 20,
    LARGE_MODEL = 250, /* from this many samples on, there are fewer draws and local searches */
    LONGEST_DESIGN = 10
};

/* Two rows are this far apart if that holds for some parameter, as a share of its reach. */
static const double start_spacing = 0.1, row_spacing = 0.05, unfinished_spacing = 0.01;

/* What refining changes. Picks are those winners that have since been taken. */
typedef struct {
    Stock *stock;
    Stock winners;
} History;

struct ContinuousPool {
    Pool base;
    MemoryPool sample;
    const SpaceEncoder *encoder;
    const Samples *samples;
    double *points;
    History *history;
};

/* One call of `refine`. */
typedef struct {
    const ContinuousPool *continuous;
    const Space *space;
    Stock *stock;
    Scan scan;
    const Runtime *runtime;
    Error *error;
    gsl_rng *random;
    Value *pins; /* NULL unless the scan has a restriction */
    Ranking best;
    size_t scored; /* the stock's rows before this have been scored */
    double effort; /* up to 1 */
    double *positions, *point;
    Value *row;
} Pass;

static bool offer_pool(Pass *pass, const Pool *pool)
{
    Scan scan = pass->scan;
    scan.pool = pool;
    scan.wanted = pass->best.wanted;
    Ranking found;
    const bool ok = scan_run(&scan, pass->runtime, &found, pass->error);
    ranking_merge(&pass->best, &found);
    ranking_trim(&pass->best);
    return ok;
}

static bool offer_new_rows(Pass *pass)
{
    const size_t count = pass->stock->count - pass->scored;
    double *points = space_encoder_points(pass->continuous->encoder, pass->stock, pass->scored);
    uint64_t *ids = allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = pass->scored++;
    const MemoryPool pool = memory_pool(pass->best.axes, points, ids, count);
    const bool ok = offer_pool(pass, &pool.base);
    free(points);
    free(ids);
    return ok;
}

/* The shared values are those of a row that an earlier scan returned. */
static void find_pins(Pass *pass)
{
    const SpaceEncoder *encoder = pass->continuous->encoder;
    const Restriction *same = &pass->scan.same;
    for (size_t id = pass->stock->count; same->point && !pass->pins && id--;) {
        const Value *row = stock_row(pass->stock, id);
        space_encoder_encode(encoder, row, pass->point);
        if (!restriction_allows(same, pass->point))
            continue;
        pass->pins = allocate(pass->space->count, sizeof(Value));
        for (size_t i = 0; i < pass->space->count; i++)
            pass->pins[i] = value_empty();
        for (size_t i = 0; i < encoder->schema->feature_count; i++)
            for (size_t k = 0; k < same->count; k++)
                if (encoder->schema->columns[i].axis == same->axes[k])
                    pass->pins[encoder->schema->columns[i].in[CANDIDATES]] =
                        row[encoder->schema->columns[i].in[CANDIDATES]];
    }
}

/* The sample, and more like it if that is not enough or does not share what must be shared. */
static bool offer_everywhere(Pass *pass)
{
    if (!offer_pool(pass, &pass->continuous->sample.base))
        return false;
    if (pass->pins || 2 * pass->best.wanted > DESIGN_CHOICE)
        space_draw(pass->space,
                   &(DrawSettings){CUBE_BALANCED, MAX(pass->best.wanted, LARGE_DESIGN),
                                   gsl_rng_get(pass->random), pass->pins},
                   pass->stock);
    return offer_new_rows(pass);
}

static bool add_placed(Pass *pass)
{
    const bool ok = space_place(pass->space, pass->positions, pass->pins, pass->row);
    if (ok)
        stock_add(pass->stock, pass->row);
    return ok;
}

static bool offer_from_good_density(Pass *pass)
{
    const Model *model = model_list_model(pass->scan.scorer->models);
    const size_t count = MAX(TPE_DRAWS, CANDIDATES_A_ROW * pass->scan.wanted);
    for (size_t tries = 0, added = 0; added < count && tries < TRIES_A_DRAW * count; tries++) {
        model->type->draw(model, pass->random, pass->point);
        space_encoder_locate(pass->continuous->encoder, pass->point, pass->random, pass->positions);
        added += add_placed(pass);
    }
    return offer_new_rows(pass) &&
           (pass->best.count >= pass->scan.wanted || offer_everywhere(pass));
}

/* Moves some of the parameters, on a scale from a hundredth to a third of their reach. */
static void perturb(Pass *pass)
{
    const size_t width = pass->space->count;
    const double scale = 0.01 * pow(30, gsl_rng_uniform(pass->random));
    for (size_t i = 0; i < width; i++) {
        double *position = &pass->positions[i];
        const double luck = gsl_rng_uniform(pass->random);
        if (space_parameter(pass->space, i)->kind == PARAMETER_LABELS)
            *position =
                luck * (double)MAX(width, 4) < 1 ? gsl_rng_uniform(pass->random) : *position;
        else if (luck * (double)width < 10)
            *position = clamp(*position + scale * random_normal(pass->random), 0, 1);
    }
}

static bool offer_near_best(Pass *pass)
{
    const Incumbent *incumbent = &pass->scan.scorer->models->incumbent;
    size_t located = incumbent->count; /* pending points come after them */
    while (located && !incumbent->rows[located - 1].point)
        located--;
    const size_t count = MIN(located, BEST_SAMPLES);
    if (count == 0)
        return true;
    size_t best[BEST_SAMPLES];
    double *grades = incumbent_grades(incumbent);
    gsl_sort_largest_index(best, count, grades, 1, located);
    free(grades);
    for (size_t i = 0; (double)i < pass->effort * NEARBY_DRAWS; i++) {
        const IncumbentRow *row = &incumbent->rows[best[i % 3 ? i % count : 0]];
        space_encoder_locate(pass->continuous->encoder, row->point, pass->random, pass->positions);
        perturb(pass);
        add_placed(pass);
    }
    return offer_new_rows(pass);
}

/* `places` holds what locate gives. No spacing counts for more than `most`. */
static bool is_apart(const Space *space, const double *positions, const Stock *places, double most)
{
    for (size_t k = 0; k < places->count; k++) {
        const double *other = stock_row(places, k);
        const double spacing = fmin(other[space->count], most);
        size_t i = 0;
        while (i < space->count &&
               fabs(positions[i] - other[i]) <=
                   (space_parameter(space, i)->choices ? 0 : spacing * (1 - 1e-9)))
            i++;
        if (i == space->count)
            return false;
    }
    return true;
}

/* Each parameter's position, or -1 if it is inactive, and then how far others are to stay. */
static const double *locate(const Pass *pass, const Value *row, double spacing)
{
    for (size_t i = 0; i < pass->space->count; i++)
        pass->positions[i] = -1;
    space_locate(pass->space, row, pass->positions);
    pass->positions[pass->space->count] = spacing;
    return pass->positions;
}

/* Keeps the best entries that are apart from each other and from the places. */
static void thin_out(const Pass *pass, size_t count, double spacing, Stock *places, Ranking *kept)
{
    const Ranking *best = &pass->best;
    *kept = ranking_new(best->axes, count, best->details);
    for (size_t i = 0; i < best->count && kept->count < count; i++) {
        const double *place = locate(pass, stock_row(pass->stock, best->entries[i].id), spacing);
        if (spacing > 0 && !is_apart(pass->space, place, places, spacing))
            continue;
        stock_add(places, place);
        ranking_append(kept, best, i);
    }
    places->count -= kept->count;
}

typedef struct {
    LocalProblem problem;
    uint64_t seed;
    Stock starts;
} Multistart;

static bool search_locally(void *job, size_t task, const Worker *worker)
{
    const Multistart *multistart = job;
    pattern_search(&multistart->problem, hash_add(multistart->seed, task), worker->scratch,
                   multistart->starts.cells + task * multistart->starts.width);
    return true;
}

static bool offer_local_maxima(Pass *pass)
{
    Multistart multistart = {{pass->continuous->encoder, &pass->scan, pass->pins},
                             gsl_rng_get(pass->random),
                             {.width = pass->space->count}};
    Ranking starts;
    Stock places = {.width = pass->space->count + 1};
    thin_out(pass, (size_t)ceil(pass->effort * STARTS), start_spacing, &places, &starts);
    stock_release(&places);
    for (size_t i = 0; i < starts.count; i++)
        stock_add(&multistart.starts, stock_row(pass->stock, starts.entries[i].id));
    run_tasks(pass->runtime, NULL, starts.count, search_locally, &multistart, NULL);
    for (size_t i = 0; i < starts.count; i++)
        stock_add(pass->stock, stock_row(&multistart.starts, i));
    ranking_release(&starts);
    stock_release(&multistart.starts);
    return offer_new_rows(pass);
}

/* The places of samples that are running or have failed, and of a batch's earlier picks. Along a
 * limit the scores form a ridge so narrow that pending rows would crowd on it. */
static Stock list_unfinished(Pass *pass)
{
    const ContinuousPool *continuous = pass->continuous;
    const Scorer *scorer = pass->scan.scorer;
    const double pending =
        scorer && goals_are_limited(scorer->models->goals) ? row_spacing : unfinished_spacing;
    Stock places = {.width = pass->space->count + 1};
    for (size_t i = 0; i < continuous->samples->count; i++) {
        const SampleState state = continuous->samples->items[i].state;
        if (state == SAMPLE_MEASURED)
            continue;
        space_encoder_locate(continuous->encoder, samples_point(continuous->samples, i),
                             pass->random, pass->positions);
        if (space_place(pass->space, pass->positions, NULL, pass->row))
            stock_add(&places, locate(pass, pass->row,
                                      state == SAMPLE_RUNNING ? pending : unfinished_spacing));
    }
    const Stock *winners = &continuous->history->winners;
    for (size_t i = 0; i < winners->count; i++) {
        space_encoder_encode(continuous->encoder, stock_row(winners, i), pass->point);
        if (point_set_find(pass->scan.taken, pass->point) != NOT_FOUND)
            stock_add(&places, locate(pass, stock_row(winners, i), pending));
    }
    return places;
}

/* Rows are kept as far apart as still leaves enough of them. */
static void choose(Pass *pass, Ranking *ranking)
{
    const size_t wanted = MIN(pass->scan.wanted, pass->best.count);
    Stock unfinished = list_unfinished(pass);
    double spacing = pass->scan.scatter ? 0 : row_spacing;
    do {
        ranking_release(ranking);
        thin_out(pass, pass->scan.wanted, spacing, &unfinished, ranking);
        spacing = spacing > 1e-3 ? spacing / 2 : 0;
    } while (ranking->count < wanted);
    ranking_settle(ranking);
    stock_release(&unfinished);
}

/* Of the stock's rows from `first` on, only those in the ranking are still needed. */
static void drop_unranked(Stock *stock, size_t first, Ranking *ranking)
{
    Stock kept = {.width = stock->width};
    for (Entry *entry = ranking->entries; entry && entry < ranking->entries + ranking->count;
         entry++) {
        if (entry->id < first)
            continue;
        stock_add(&kept, stock_row(stock, entry->id));
        entry->id = first + kept.count - 1;
    }
    stock->count = first;
    for (size_t i = 0; i < kept.count; i++)
        stock_add(stock, stock_row(&kept, i));
    stock_release(&kept);
}

static bool offer_candidates(Pass *pass)
{
    const Scorer *scorer = pass->scan.scorer;
    if (!scorer && pass->scan.wanted < LARGE_DESIGN && !pass->pins) {
        const DrawSettings design = {CUBE_BALANCED, pass->scan.wanted, gsl_rng_get(pass->random),
                                     NULL};
        space_design(pass->space, &design, pass->stock);
        return offer_new_rows(pass);
    }
    if (scorer && (scorer->acquisition->needs & MODEL_DENSITIES))
        return offer_from_good_density(pass);
    return offer_everywhere(pass) &&
           (!scorer || (offer_near_best(pass) && (pass->scan.scatter || offer_local_maxima(pass))));
}

static bool refine(const Scan *scan, const Runtime *runtime, Ranking *ranking, Error *error)
{
    const ContinuousPool *continuous = (const ContinuousPool *)scan->pool;
    const Space *space = continuous->encoder->space;
    Stock *stock = continuous->history->stock;
    if (scan->wanted > MOST_CONTINUOUS_ROWS)
        return FAIL(error, STATUS_USAGE,
                    "this space is too large to rank whole; ask for --top %d or fewer, or list "
                    "candidates with `bgo grid`",
                    MOST_CONTINUOUS_ROWS);
    const size_t first = stock->count;
    const size_t taken = point_set_count(scan->taken);
    const size_t kept =
        scan->scatter ? scan->wanted : MAX(FEWEST_KEPT, CANDIDATES_A_ROW * scan->wanted);
    Pass pass = {.continuous = continuous,
                 .space = space,
                 .stock = stock,
                 .scan = *scan,
                 .runtime = runtime,
                 .error = error,
                 .random = random_new(hash_add(scan->seed, taken)),
                 .best = ranking_new(ranking->axes, kept, ranking->details),
                 .scored = first,
                 .effort = fmax(LARGE_MODEL / fmax((double)taken, LARGE_MODEL), 0.25),
                 .positions = allocate(space->count + 1, sizeof(double)),
                 .point = allocate(ranking->axes.count, sizeof(double)),
                 .row = allocate(space->count, sizeof(Value))};
    find_pins(&pass);
    const bool ok = offer_candidates(&pass);
    choose(&pass, ranking);
    drop_unranked(stock, first, ranking);
    if (ranking->count)
        stock_add(&continuous->history->winners, stock_row(stock, ranking->entries[0].id));
    ranking_release(&pass.best);
    gsl_rng_free(pass.random);
    free(pass.pins);
    free(pass.positions);
    free(pass.point);
    free(pass.row);
    return ok;
}

/* Refining starts from the sample itself, so the scan before it has nothing to read. */
ContinuousPool *continuous_pool_new(const SpaceEncoder *encoder, const Samples *samples,
                                    uint64_t seed, Stock *stock)
{
    const Axes axes = encoder->schema->axes;
    space_draw(encoder->space, &(DrawSettings){CUBE_BALANCED, DESIGN_CHOICE, seed, NULL}, stock);
    ContinuousPool *continuous = allocate(1, sizeof *continuous);
    double *points = space_encoder_points(encoder, stock, 0);
    *continuous = (ContinuousPool){
        .base = {.axes = axes,
                 .size = MOST_CONTINUOUS_ROWS + 1,
                 .refine = refine,
                 .results_before_model = MIN(encoder->schema->feature_count + 2, LONGEST_DESIGN)},
        .sample = memory_pool(axes, points, NULL, stock->count),
        .encoder = encoder,
        .samples = samples,
        .points = points,
        .history = allocate(1, sizeof(History))};
    *continuous->history = (History){stock, {.width = stock->width}};
    return continuous;
}

void continuous_pool_free(ContinuousPool *continuous)
{
    if (!continuous)
        return;
    stock_release(&continuous->history->winners);
    free(continuous->history);
    free(continuous->points);
    free(continuous);
}

const Pool *continuous_pool_pool(const ContinuousPool *continuous)
{
    return &continuous->base;
}
