#include "search/continuous_pool.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

#include "search/design.h"
#include "search/pattern_search.h"
#include "space/propagation.h"

enum {
    TPE_DRAWS = 24,     /* from l(x) */
    NEARBY_DRAWS = 512, /* around the best samples, of which there are */
    BEST_SAMPLES = 5,
    STARTS = 8,  /* of climbs, chosen among the best */
    FIELD = 256, /* candidates */
    CANDIDATES_A_ROW = 4,
    TRIES_A_DRAW = 20,
    LARGE_MODEL = 250, /* from this many samples on, there are fewer draws and climbs */
    LONGEST_DESIGN = 10
};

/* Two rows are this far apart if that holds for some parameter, as a share of its reach. */
static const double start_spacing = 0.1, row_spacing = 0.05, unfinished_spacing = 0.01;

/* What refining changes. Picks are those winners that have since been taken. */
typedef struct {
    Stock *stock;
    Stock winners;
} Finds;

struct ContinuousPool {
    Pool base;
    MemoryPool sample;
    const SpaceEncoder *encoder;
    const Samples *samples;
    double *points;
    Finds *finds;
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
    Value *pins; /* NULL pins unless the scan has a restriction */
    Ranking field;
    size_t scored; /* the stock's rows before this have been offered to the field */
    double effort; /* up to 1 */
    double *positions, *point;
    Value *row;
} Dig;

static bool offer_pool(Dig *dig, const Pool *pool)
{
    Scan scan = dig->scan;
    scan.pool = pool;
    scan.wanted = dig->field.wanted;
    Ranking found;
    const bool ok = scan_run(&scan, dig->runtime, &found, dig->error);
    ranking_merge(&dig->field, &found);
    ranking_trim(&dig->field);
    return ok;
}

static bool offer_new_rows(Dig *dig)
{
    const size_t count = dig->stock->count - dig->scored;
    double *points = space_encoder_points(dig->continuous->encoder, dig->stock, dig->scored);
    uint64_t *ids = allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = dig->scored++;
    const MemoryPool pool = memory_pool(dig->field.axes, points, ids, count);
    const bool ok = offer_pool(dig, &pool.base);
    free(points);
    free(ids);
    return ok;
}

/* The shared values are those of a row that an earlier scan returned. */
static void find_pins(Dig *dig)
{
    const SpaceEncoder *encoder = dig->continuous->encoder;
    const Restriction *same = &dig->scan.same;
    for (size_t id = dig->stock->count; same->point && !dig->pins && id--;) {
        const Value *row = stock_row(dig->stock, id);
        space_encoder_encode(encoder, row, dig->point);
        if (!restriction_allows(same, dig->point))
            continue;
        dig->pins = allocate(dig->space->count, sizeof(Value));
        for (size_t i = 0; i < dig->space->count; i++)
            dig->pins[i] = value_empty();
        for (size_t i = 0; i < encoder->schema->feature_count; i++)
            for (size_t k = 0; k < same->count; k++)
                if (encoder->schema->columns[i].axis == same->axes[k])
                    dig->pins[encoder->schema->columns[i].in[CANDIDATES]] =
                        row[encoder->schema->columns[i].in[CANDIDATES]];
    }
}

/* The sample, and more like it if that is not enough or does not share what must be shared. */
static bool offer_everywhere(Dig *dig)
{
    if (!offer_pool(dig, &dig->continuous->sample.base))
        return false;
    if (dig->pins || 2 * dig->field.wanted > DESIGN_CHOICE)
        space_draw(dig->space,
                   &(DrawSettings){CUBE_BALANCED, MAX(dig->field.wanted, LARGE_DESIGN),
                                   gsl_rng_get(dig->random), dig->pins},
                   dig->stock);
    return offer_new_rows(dig);
}

static bool add_placed(Dig *dig)
{
    const bool ok = space_place(dig->space, dig->positions, dig->pins, dig->row);
    if (ok)
        stock_add(dig->stock, dig->row);
    return ok;
}

static bool offer_from_good_density(Dig *dig)
{
    const Model *model = model_list_model(dig->scan.scorer->models);
    const size_t count = MAX(TPE_DRAWS, CANDIDATES_A_ROW * dig->scan.wanted);
    for (size_t tries = 0, added = 0; added < count && tries < TRIES_A_DRAW * count; tries++) {
        model->type->draw(model, dig->random, dig->point);
        space_encoder_locate(dig->continuous->encoder, dig->point, dig->random, dig->positions);
        added += add_placed(dig);
    }
    return offer_new_rows(dig) && (dig->field.count >= dig->scan.wanted || offer_everywhere(dig));
}

/* Moves some of the parameters, on a scale from a hundredth to a third of their reach. */
static void jostle(Dig *dig)
{
    const size_t width = dig->space->count;
    const double scale = 0.01 * pow(30, gsl_rng_uniform(dig->random));
    for (size_t i = 0; i < width; i++) {
        double *position = &dig->positions[i];
        const double luck = gsl_rng_uniform(dig->random);
        if (space_parameter(dig->space, i)->kind == PARAMETER_LABELS)
            *position = luck * (double)MAX(width, 4) < 1 ? gsl_rng_uniform(dig->random) : *position;
        else if (luck * (double)width < 10)
            *position = clamp(*position + scale * random_normal(dig->random), 0, 1);
    }
}

static bool offer_near_best(Dig *dig)
{
    const Incumbent *incumbent = &dig->scan.scorer->models->incumbent;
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
    for (size_t i = 0; (double)i < dig->effort * NEARBY_DRAWS; i++) {
        const IncumbentRow *row = &incumbent->rows[best[i % 3 ? i % count : 0]];
        space_encoder_locate(dig->continuous->encoder, row->point, dig->random, dig->positions);
        jostle(dig);
        add_placed(dig);
    }
    return offer_new_rows(dig);
}

/* `others` holds positions, with -1 for an inactive parameter. */
static bool is_apart(const Space *space, const double *positions, const Stock *others,
                     double spacing)
{
    for (size_t k = 0; k < others->count; k++) {
        const double *other = stock_row(others, k);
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

static const double *locate(const Dig *dig, const Value *row)
{
    for (size_t i = 0; i < dig->space->count; i++)
        dig->positions[i] = -1;
    space_locate(dig->space, row, dig->positions);
    return dig->positions;
}

/* Adds the field's best entries that are apart from each other and from the unfinished rows. */
static void thin_out(const Dig *dig, size_t count, double spacing, const Stock *unfinished,
                     Ranking *kept)
{
    const Ranking *field = &dig->field;
    Stock places = {.width = dig->space->count};
    *kept = ranking_new(field->axes, count, field->details);
    for (size_t i = 0; i < field->count && kept->count < count; i++) {
        const double *positions = locate(dig, stock_row(dig->stock, field->entries[i].id));
        if (spacing > 0 &&
            !(is_apart(dig->space, positions, &places, spacing) &&
              is_apart(dig->space, positions, unfinished, fmin(spacing, unfinished_spacing))))
            continue;
        stock_add(&places, positions);
        ranking_append(kept, field, i);
    }
    stock_release(&places);
}

typedef struct {
    Slope slope;
    uint64_t seed;
    Stock starts;
} Climbs;

static bool climb_one(void *job, size_t task, const Worker *worker)
{
    const Climbs *climbs = job;
    pattern_search(&climbs->slope, hash_add(climbs->seed, task), worker->scratch,
                   climbs->starts.cells + task * climbs->starts.width);
    return true;
}

static bool offer_summits(Dig *dig)
{
    Climbs climbs = {{dig->continuous->encoder, &dig->scan, dig->pins},
                     gsl_rng_get(dig->random),
                     {.width = dig->space->count}};
    Ranking starts;
    thin_out(dig, (size_t)ceil(dig->effort * STARTS), start_spacing, &climbs.starts, &starts);
    for (size_t i = 0; i < starts.count; i++)
        stock_add(&climbs.starts, stock_row(dig->stock, starts.entries[i].id));
    run_tasks(dig->runtime, NULL, starts.count, climb_one, &climbs, NULL);
    for (size_t i = 0; i < starts.count; i++)
        stock_add(dig->stock, stock_row(&climbs.starts, i));
    ranking_release(&starts);
    stock_release(&climbs.starts);
    return offer_new_rows(dig);
}

/* The positions of samples that are running or have failed, and of a batch's earlier picks. */
static Stock list_unfinished(Dig *dig)
{
    const ContinuousPool *continuous = dig->continuous;
    Stock places = {.width = dig->space->count};
    for (size_t i = 0; i < continuous->samples->count; i++) {
        if (continuous->samples->items[i].state == SAMPLE_MEASURED)
            continue;
        space_encoder_locate(continuous->encoder, samples_point(continuous->samples, i),
                             dig->random, dig->positions);
        if (space_place(dig->space, dig->positions, NULL, dig->row))
            stock_add(&places, locate(dig, dig->row));
    }
    const Stock *winners = &continuous->finds->winners;
    for (size_t i = 0; i < winners->count; i++) {
        space_encoder_encode(continuous->encoder, stock_row(winners, i), dig->point);
        if (point_set_find(dig->scan.taken, dig->point) != NOT_FOUND)
            stock_add(&places, locate(dig, stock_row(winners, i)));
    }
    return places;
}

/* Rows are kept as far apart as still leaves enough of them. */
static void choose(Dig *dig, Ranking *ranking)
{
    const size_t wanted = MIN(dig->scan.wanted, dig->field.count);
    Stock unfinished = list_unfinished(dig);
    double spacing = dig->scan.scatter ? 0 : row_spacing;
    do {
        ranking_release(ranking);
        thin_out(dig, dig->scan.wanted, spacing, &unfinished, ranking);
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

static bool fill_field(Dig *dig)
{
    const Scorer *scorer = dig->scan.scorer;
    if (!scorer && dig->scan.wanted < LARGE_DESIGN && !dig->pins) {
        const DrawSettings design = {CUBE_BALANCED, dig->scan.wanted, gsl_rng_get(dig->random),
                                     NULL};
        space_design(dig->space, &design, dig->stock);
        return offer_new_rows(dig);
    }
    if (scorer && (scorer->acquisition->needs & MODEL_DENSITIES))
        return offer_from_good_density(dig);
    return offer_everywhere(dig) &&
           (!scorer || (offer_near_best(dig) && (dig->scan.scatter || offer_summits(dig))));
}

static bool refine(const Scan *scan, const Runtime *runtime, Ranking *ranking, Error *error)
{
    const ContinuousPool *continuous = (const ContinuousPool *)scan->pool;
    const Space *space = continuous->encoder->space;
    Stock *stock = continuous->finds->stock;
    if (scan->wanted > MOST_CONTINUOUS_ROWS)
        return FAIL(error, STATUS_USAGE,
                    "this space is too large to rank whole; ask for --top %d or fewer, or list "
                    "candidates with `bgo grid`",
                    MOST_CONTINUOUS_ROWS);
    const size_t first = stock->count;
    const size_t taken = point_set_count(scan->taken);
    const size_t field = scan->scatter ? scan->wanted : MAX(FIELD, CANDIDATES_A_ROW * scan->wanted);
    Dig dig = {.continuous = continuous,
               .space = space,
               .stock = stock,
               .scan = *scan,
               .runtime = runtime,
               .error = error,
               .random = random_new(hash_add(scan->seed, taken)),
               .field = ranking_new(ranking->axes, field, ranking->details),
               .scored = first,
               .effort = fmax(LARGE_MODEL / fmax((double)taken, LARGE_MODEL), 0.25),
               .positions = allocate(space->count, sizeof(double)),
               .point = allocate(ranking->axes.count, sizeof(double)),
               .row = allocate(space->count, sizeof(Value))};
    find_pins(&dig);
    const bool ok = fill_field(&dig);
    choose(&dig, ranking);
    drop_unranked(stock, first, ranking);
    if (ranking->count)
        stock_add(&continuous->finds->winners, stock_row(stock, ranking->entries[0].id));
    ranking_release(&dig.field);
    gsl_rng_free(dig.random);
    free(dig.pins);
    free(dig.positions);
    free(dig.point);
    free(dig.row);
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
        .finds = allocate(1, sizeof(Finds))};
    *continuous->finds = (Finds){stock, {.width = stock->width}};
    return continuous;
}

void continuous_pool_free(ContinuousPool *continuous)
{
    if (!continuous)
        return;
    stock_release(&continuous->finds->winners);
    free(continuous->finds);
    free(continuous->points);
    free(continuous);
}

const Pool *continuous_pool_pool(const ContinuousPool *continuous)
{
    return &continuous->base;
}
