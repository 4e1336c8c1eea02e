#include "search/continuous_pool.h"

#include <gsl/gsl_sort_double.h>

#include "search/pattern_search.h"
#include "space/balance.h"
#include "space/propagation.h"

enum {
    MOST_ROWS = 5000, /* that can be asked for */
    TPE_DRAWS = 24,   /* from l(x) */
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

typedef struct {
    Pool base;
    MemoryPool sample;
    const Schema *schema;
    const Samples *samples;
    double *points;
    Stock *stock;
    Stock *winners; /* of each pass; those that have since been taken are a batch's picks */
} ContinuousPool;

/* One call of `optimise`. */
typedef struct {
    const ContinuousPool *continuous;
    const Space *space;
    Stock *stock;
    Scan scan;
    gsl_rng *random;
    Value *pins; /* NULL unless the scan has a restriction */
    Ranking best;
    size_t scored; /* the stock's rows before this have been scored */
    double effort; /* up to 1 */
    double *positions, *point;
    Value *row;
} Pass;

double *encode_stock(const Schema *schema, const Stock *stock, size_t first)
{
    const size_t width = schema->axes.count;
    double *points = allocate((stock->count - first) * width, sizeof *points);
    for (size_t i = first; i < stock->count; i++)
        schema_encode(schema, CANDIDATES, stock_row(stock, i), points + (i - first) * width);
    return points;
}

static Value decode(const Parameter *parameter, const Column *feature, double coordinate)
{
    if (feature->scale != SCALE_CATEGORY)
        return isnan(coordinate) ? value_empty() : column_number(feature, coordinate);
    for (size_t level = 0; level < parameter->levels; level++)
        if (label_code(parameter_value(parameter, level)) == coordinate)
            return parameter_value(parameter, level);
    return value_empty();
}

/* Sets each parameter's position nearest to a point, or at random where the point is inactive or
 * has a label that is no choice. */
static void move_to(const Pass *pass, const double *point)
{
    const Schema *schema = pass->continuous->schema;
    for (size_t i = 0; i < pass->space->count; i++)
        pass->positions[i] = gsl_rng_uniform(pass->random);
    FOR_EACH_FEATURE (feature, schema) {
        const size_t index = feature->in[CANDIDATES];
        const Value value =
            decode(space_parameter(pass->space, index), feature, point[feature->axis]);
        if (!is_inactive(value))
            pass->positions[index] = space_position(pass->space, index, value);
    }
}

static void offer_new_rows(Pass *pass)
{
    const size_t count = pass->stock->count - pass->scored;
    double *points = encode_stock(pass->continuous->schema, pass->stock, pass->scored);
    uint64_t *ids = allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = pass->scored++;
    const MemoryPool pool = memory_pool(pass->best.axes, points, ids, count);
    scan_into(pass->scan, &pool.base, &pass->best);
    free(points);
    free(ids);
}

/* The shared values are those of a row that an earlier scan returned. */
static void find_pins(Pass *pass)
{
    const Schema *schema = pass->continuous->schema;
    const Restriction *same = &pass->scan.same;
    for (size_t id = pass->stock->count; same->point && !pass->pins && id--;) {
        const Value *row = stock_row(pass->stock, id);
        schema_encode(schema, CANDIDATES, row, pass->point);
        if (!restriction_allows(same, pass->point))
            continue;
        pass->pins = allocate(pass->space->count, sizeof(Value));
        for (size_t i = 0; i < pass->space->count; i++)
            pass->pins[i] = value_empty();
        FOR_EACH_FEATURE (feature, schema)
            for (size_t k = 0; k < same->count; k++)
                if (feature->axis == same->axes[k])
                    pass->pins[feature->in[CANDIDATES]] = row[feature->in[CANDIDATES]];
    }
}

/* The sample, and more like it if that is not enough or does not share what must be shared. */
static void offer_everywhere(Pass *pass)
{
    scan_into(pass->scan, &pass->continuous->sample.base, &pass->best);
    if (pass->pins || 2 * pass->best.wanted > DESIGN_CHOICE)
        space_draw(pass->space,
                   &(DrawSettings){CUBE_BALANCED, MAX(pass->best.wanted, LARGE_DESIGN),
                                   gsl_rng_get(pass->random), pass->pins},
                   pass->stock);
    offer_new_rows(pass);
}

static bool add_placed(Pass *pass)
{
    const bool ok = space_place(pass->space, pass->positions, pass->pins, pass->row);
    if (ok)
        stock_add(pass->stock, pass->row);
    return ok;
}

static void offer_from_good_density(Pass *pass)
{
    const Model *model = model_list_model(pass->scan.scorer->models);
    const size_t count = MAX(TPE_DRAWS, CANDIDATES_A_ROW * pass->scan.wanted);
    for (size_t tries = 0, added = 0; added < count && tries < TRIES_A_DRAW * count; tries++) {
        model->type->draw(model, pass->random, pass->point);
        move_to(pass, pass->point);
        added += add_placed(pass);
    }
    offer_new_rows(pass);
    if (pass->best.count < pass->scan.wanted)
        offer_everywhere(pass);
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

static void offer_near_best(Pass *pass)
{
    const Incumbent *incumbent = &pass->scan.scorer->models->incumbent;
    size_t located = incumbent->count; /* pending points come after them */
    while (located && !incumbent->rows[located - 1].point)
        located--;
    const size_t count = MIN(located, BEST_SAMPLES);
    if (count == 0)
        return;
    size_t best[BEST_SAMPLES];
    double *grades = incumbent_grades(incumbent);
    gsl_sort_largest_index(best, count, grades, 1, located);
    free(grades);
    for (size_t i = 0; (double)i < pass->effort * NEARBY_DRAWS; i++) {
        const IncumbentRow *row = &incumbent->rows[best[i % 3 ? i % count : 0]];
        move_to(pass, row->point);
        perturb(pass);
        add_placed(pass);
    }
    offer_new_rows(pass);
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
static Ranking thin_out(const Pass *pass, size_t count, double spacing, Stock *places)
{
    const Ranking *best = &pass->best;
    Ranking kept = ranking_new(best->axes, count, best->details);
    for (size_t i = 0; i < best->count && kept.count < count; i++) {
        const double *place = locate(pass, stock_row(pass->stock, best->entries[i].id), spacing);
        if (spacing > 0 && !is_apart(pass->space, place, places, spacing))
            continue;
        stock_add(places, place);
        ranking_append(&kept, best, i);
    }
    places->count -= kept.count;
    return kept;
}

typedef struct {
    LocalProblem problem;
    uint64_t seed;
    Value *starts;
} Multistart;

static bool search_locally(void *job, size_t task, const Worker *worker)
{
    const Multistart *multistart = job;
    const size_t width = multistart->problem.schema->space->count;
    pattern_search(&multistart->problem, hash_add(multistart->seed, task), worker->scratch,
                   multistart->starts + task * width);
    return true;
}

/* Each start is added to the stock again, and is improved where it lies. */
static void offer_local_maxima(Pass *pass)
{
    Stock *stock = pass->stock;
    Stock places = {.width = pass->space->count + 1};
    Ranking starts = thin_out(pass, (size_t)ceil(pass->effort * STARTS), start_spacing, &places);
    stock_release(&places);
    for (size_t i = 0; i < starts.count; i++)
        stock_add(stock, memcpy(pass->row, stock_row(stock, starts.entries[i].id),
                                stock->width * sizeof(Value)));
    Multistart multistart = {{pass->continuous->schema, &pass->scan, pass->pins},
                             gsl_rng_get(pass->random),
                             stock->cells + pass->scored * stock->width};
    run_tasks(pass->scan.runtime, NULL, starts.count, search_locally, &multistart, NULL);
    ranking_release(&starts);
    offer_new_rows(pass);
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
        move_to(pass, samples_point(continuous->samples, i));
        if (space_place(pass->space, pass->positions, NULL, pass->row))
            stock_add(&places, locate(pass, pass->row,
                                      state == SAMPLE_RUNNING ? pending : unfinished_spacing));
    }
    const Stock *winners = continuous->winners;
    for (size_t i = 0; i < winners->count; i++) {
        schema_encode(continuous->schema, CANDIDATES, stock_row(winners, i), pass->point);
        if (point_set_find(pass->scan.taken, pass->point) != NOT_FOUND)
            stock_add(&places, locate(pass, stock_row(winners, i), pending));
    }
    return places;
}

/* Rows are kept as far apart as still leaves enough of them. */
static Ranking choose(Pass *pass)
{
    const size_t wanted = MIN(pass->scan.wanted, pass->best.count);
    Stock unfinished = list_unfinished(pass);
    double spacing = pass->scan.scatter ? 0 : row_spacing;
    Ranking ranking = {0};
    do {
        ranking_release(&ranking);
        ranking = thin_out(pass, pass->scan.wanted, spacing, &unfinished);
        spacing = spacing > 1e-3 ? spacing / 2 : 0;
    } while (ranking.count < wanted);
    ranking_settle(&ranking);
    stock_release(&unfinished);
    return ranking;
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

static void offer_candidates(Pass *pass)
{
    const Scorer *scorer = pass->scan.scorer;
    if (!scorer && pass->scan.wanted < LARGE_DESIGN && !pass->pins) {
        const DrawSettings design = {CUBE_BALANCED, pass->scan.wanted, gsl_rng_get(pass->random),
                                     NULL};
        space_design(pass->space, &design, pass->stock);
        offer_new_rows(pass);
    } else if (scorer && (scorer->acquisition->needs & MODEL_DENSITIES)) {
        offer_from_good_density(pass);
    } else {
        offer_everywhere(pass);
        if (scorer)
            offer_near_best(pass);
        if (scorer && !pass->scan.scatter)
            offer_local_maxima(pass);
    }
}

static Ranking optimise(const Scan *scan)
{
    const ContinuousPool *continuous = (const ContinuousPool *)scan->pool;
    const Space *space = continuous->schema->space;
    Stock *stock = continuous->stock;
    const size_t first = stock->count;
    const size_t taken = point_set_count(scan->taken);
    const size_t kept =
        scan->scatter ? scan->wanted : MAX(FEWEST_KEPT, CANDIDATES_A_ROW * scan->wanted);
    Pass pass = {.continuous = continuous,
                 .space = space,
                 .stock = stock,
                 .scan = *scan,
                 .random = random_new(hash_add(scan->seed, taken)),
                 .best = ranking_new(scan->pool->axes, kept, scan_detail_count(scan->scorer)),
                 .scored = first,
                 .effort = fmax(LARGE_MODEL / fmax((double)taken, LARGE_MODEL), 0.25),
                 .positions = allocate(space->count + 1, sizeof(double)),
                 .point = allocate(scan->pool->axes.count, sizeof(double)),
                 .row = allocate(space->count, sizeof(Value))};
    find_pins(&pass);
    offer_candidates(&pass);
    Ranking ranking = choose(&pass);
    drop_unranked(stock, first, &ranking);
    if (ranking.count)
        stock_add(continuous->winners, stock_row(stock, ranking.entries[0].id));
    ranking_release(&pass.best);
    gsl_rng_free(pass.random);
    free(pass.pins);
    free(pass.positions);
    free(pass.point);
    free(pass.row);
    return ranking;
}

void continuous_pool_free(Pool *pool)
{
    ContinuousPool *continuous = (ContinuousPool *)pool;
    if (!continuous)
        return;
    stock_release(continuous->winners);
    free(continuous->winners);
    free(continuous->points);
    free(continuous);
}

Pool *continuous_pool_new(const Schema *schema, const Samples *samples, uint64_t seed, Stock *stock)
{
    space_draw(schema->space, &(DrawSettings){CUBE_BALANCED, DESIGN_CHOICE, seed, NULL}, stock);
    double *points = encode_stock(schema, stock, 0);
    const ContinuousPool continuous = {
        .base = {.axes = schema->axes,
                 .size = MOST_ROWS,
                 .optimise = optimise,
                 .results_before_model = MIN(schema->feature_count + 2, LONGEST_DESIGN)},
        .sample = memory_pool(schema->axes, points, NULL, stock->count),
        .schema = schema,
        .samples = samples,
        .points = points,
        .stock = stock,
        .winners = duplicate(&(Stock){.width = stock->width}, 1, sizeof(Stock))};
    return duplicate(&continuous, 1, sizeof continuous);
}
