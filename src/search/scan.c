#include "search/scan.h"

enum { BLOCKS_OF_REST = 12 };

/* Candidates that wait to fill a block. */
typedef struct {
    double *points;
    uint64_t ids[BLOCK];
    size_t count;
    size_t blocks; /* that have come to the tier */
    size_t rest;   /* blocks to let through untried, since the tier has been of little use */
} Queue;

/* One thread's work. Each queue holds the candidates that have passed the tier of that number. */
typedef struct {
    Ranking ranking;
    Queue queues[MOST_TIERS];
} Lane;

typedef struct {
    const Scan *scan;
    Lane *lanes;
    size_t tiers;
} Job;

size_t scan_detail_count(const Scorer *scorer)
{
    return scorer ? detail_mean(scorer->models->goals->count) : 0;
}

bool restriction_allows(const Restriction *restriction, const double *point)
{
    for (size_t i = 0; restriction->point && i < restriction->count; i++)
        if (!coordinates_agree(point[restriction->axes[i]],
                               restriction->point[restriction->axes[i]]))
            return false;
    return true;
}

static uint64_t tie_of(const Scan *scan, const double *point)
{
    return hash_add(scan->seed, point_hash(scan->pool->axes, point));
}

/* Adding Gumbel noise and taking the top is sampling (Kool, van Hoof and Welling 2019). */
static double final_key(const Scan *scan, double key, const double *point)
{
    return ranking_round(scan->scatter ? key - log(-log(hash_uniform(tie_of(scan, point)))) : key);
}

static void fill_details(const ModelList *models, const PosteriorList *posteriors, size_t i,
                         double *details)
{
    details[DETAIL_FEASIBLE] = exp(posteriors->log_feasible[i]);
    if (models->goals->seeking == SEEK_BOUNDARY) {
        const size_t class = verdicts_likeliest(&posteriors->verdicts, i, NOT_FOUND);
        details[DETAIL_CLASS] = (double)class;
        details[DETAIL_PROBABILITY] = exp(posteriors->verdicts.log_chances[class][i]);
    }
    for (size_t outcome = 0; outcome < models->goals->count; outcome++) {
        const OutcomeModel *outcome_model = &models->outcome_models[outcome];
        if (!outcome_model->model)
            continue;
        details[detail_mean(outcome)] =
            transform_undo(&outcome_model->transform, posteriors->outcomes[outcome].mean[i]);
        details[detail_std(outcome)] =
            transform_spread(&outcome_model->transform, posteriors->outcomes[outcome].mean[i],
                             posteriors->outcomes[outcome].std[i]);
    }
}

static void score_block(const Scan *scan, Ranking *ranking, PoolPart block, Scratch *scratch)
{
    const Scorer *scorer = scan->scorer;
    PosteriorList posteriors;
    double keys[BLOCK] = {0};
    if (scorer) {
        model_list_predict(scorer->models, block.points, block.count, scratch, &posteriors);
        scorer_keys(scorer, &posteriors, keys);
    }
    for (size_t i = 0; i < block.count; i++) {
        const double *point = block.points + i * scan->pool->axes.count;
        const double key = final_key(scan, keys[i], point);
        if (key < ranking->threshold || point_set_find(scan->taken, point) != NOT_FOUND)
            continue;
        double details[FIXED_DETAILS + 2 * MOST_OUTCOMES] = {0};
        if (scorer)
            fill_details(scorer->models, &posteriors, i, details);
        const Entry entry = {.key = key, .tie = tie_of(scan, point), .id = block.ids[i]};
        ranking_offer(ranking, entry, point, details);
    }
}

static void sift(const Job *job, Lane *lane, size_t tier, PoolPart block, Scratch *scratch);

static void empty_queue(const Job *job, Lane *lane, size_t tier, Scratch *scratch)
{
    Queue *queue = &lane->queues[tier];
    const PoolPart block = {queue->count, queue->points, queue->ids};
    queue->count = 0;
    if (block.count && tier + 1 < job->tiers && lane->ranking.threshold > -HUGE_VAL)
        sift(job, lane, tier + 1, block, scratch);
    else if (block.count)
        score_block(job->scan, &lane->ranking, block, scratch);
}

/* Queues the candidates that one tier's bounds cannot rule out. */
static void sift(const Job *job, Lane *lane, size_t tier, PoolPart block, Scratch *scratch)
{
    const Scan *scan = job->scan;
    const size_t width = scan->pool->axes.count;
    Queue *queue = &lane->queues[tier];
    const bool bounded =
        tier < job->tiers && lane->ranking.threshold > -HUGE_VAL && queue->rest == 0;
    double bounds[BLOCK];
    if (bounded) {
        PosteriorList posteriors;
        model_list_bound(scan->scorer->models, tier, block.points, block.count, scratch,
                         &posteriors);
        scorer_keys(scan->scorer, &posteriors, bounds);
    }
    size_t passed = 0;
    for (size_t i = 0; i < block.count; i++) {
        const double *point = block.points + i * width;
        if ((bounded && final_key(scan, bounds[i], point) < lane->ranking.threshold) ||
            !restriction_allows(&scan->same, point))
            continue;
        memcpy(queue->points + queue->count * width, point, width * sizeof *point);
        queue->ids[queue->count++] = block.ids[i];
        passed++;
        if (queue->count == BLOCK)
            empty_queue(job, lane, tier, scratch);
    }
    if (bounded && passed > BLOCK * 7 / 8)
        queue->rest = MIN(queue->blocks / 8, BLOCKS_OF_REST);
    else if (queue->rest)
        queue->rest--;
    queue->blocks++;
}

static bool scan_part(void *context, size_t index, const Worker *worker)
{
    const Job *job = context;
    const Pool *pool = job->scan->pool;
    const PoolPart part = pool->read(pool, index, worker->scratch);
    for (size_t start = 0; start < part.count; start += BLOCK) {
        const PoolPart block = {MIN(part.count - start, BLOCK),
                                part.points + start * pool->axes.count, part.ids + start};
        sift(job, &job->lanes[worker->index], 0, block, worker->scratch);
    }
    return true;
}

static bool finish_lane(void *context, size_t index, const Worker *worker)
{
    const Job *job = context;
    for (size_t tier = 0; tier < MOST_TIERS; tier++)
        empty_queue(job, &job->lanes[index], tier, worker->scratch);
    ranking_sort(&job->lanes[index].ranking);
    return true;
}

Ranking scan_best(Scan scan, size_t count)
{
    const Pool *pool = scan.pool;
    scan.wanted = count;
    if (pool->optimise)
        return pool->optimise(&scan);
    Ranking ranking = ranking_new(pool->axes, scan.wanted, scan_detail_count(scan.scorer));
    const size_t lanes = MIN(scan.runtime->threads, pool->part_count);
    const Scorer *scorer = scan.scorer;
    const bool bounded = scorer && (scorer->acquisition->traits & ACQUISITION_BOUNDED);
    Job job = {&scan, allocate(lanes, sizeof(Lane)),
               bounded ? model_list_tiers(scorer->models) : 0};
    const size_t block_cells = BLOCK * pool->axes.count;
    double *points = allocate_aligned(lanes * MOST_TIERS * block_cells, sizeof *points);
    for (size_t i = 0; i < lanes; i++) {
        job.lanes[i].ranking = ranking;
        for (size_t tier = 0; tier < MOST_TIERS; tier++)
            job.lanes[i].queues[tier].points = points + (i * MOST_TIERS + tier) * block_cells;
    }
    run_tasks(scan.runtime, "scoring", pool->part_count, scan_part, &job, NULL);
    run_tasks(scan.runtime, NULL, lanes, finish_lane, &job, NULL);
    for (size_t i = 0; i < lanes; i++)
        ranking_merge(&ranking, &job.lanes[i].ranking);
    free(points);
    free(job.lanes);
    ranking_trim(&ranking);
    return ranking;
}

void scan_into(Scan scan, const Pool *pool, Ranking *ranking)
{
    scan.pool = pool;
    Ranking found = scan_best(scan, ranking->wanted);
    ranking_merge(ranking, &found);
    ranking_trim(ranking);
}
