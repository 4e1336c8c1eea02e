#include "search/scan.h"

#include <stdlib.h>

/* One thread's candidates that have passed the bound and wait to fill a block. */
typedef struct {
    Ranking ranking;
    double *points;
    uint64_t ids[BLOCK];
    size_t count;
} Lane;

typedef struct {
    const Scan *scan;
    Lane *lanes;
    bool bounded;
} Job;

size_t scan_detail_count(const Scorer *scorer)
{
    return scorer ? detail_mean(scorer->belief->goals->count) : 0;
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

static void fill_details(const Belief *belief, const Outlook *outlook, size_t i, double *details)
{
    details[DETAIL_FEASIBLE] = exp(outlook->log_feasible[i]);
    if (belief->goals->seeking == SEEK_BOUNDARY) {
        const size_t class = verdicts_likeliest(&outlook->verdicts, i, NOT_FOUND);
        details[DETAIL_CLASS] = (double)class;
        details[DETAIL_PROBABILITY] = exp(outlook->verdicts.log_chances[class][i]);
    }
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++) {
        const Response *response = &belief->responses[outcome];
        if (!response->model)
            continue;
        details[detail_mean(outcome)] =
            response_restore(response, outlook->outcomes[outcome].mean[i]);
        details[detail_std(outcome)] = response_spread(response, outlook->outcomes[outcome].mean[i],
                                                       outlook->outcomes[outcome].std[i]);
    }
}

static void score_waiting(const Scan *scan, Lane *lane, Scratch *scratch)
{
    const Scorer *scorer = scan->scorer;
    Outlook outlook;
    double keys[BLOCK] = {0};
    if (scorer && lane->count) {
        belief_predict(scorer->belief, lane->points, lane->count, scratch, &outlook);
        scorer_keys(scorer, &outlook, scratch, keys);
    }
    for (size_t i = 0; i < lane->count; i++) {
        const double *point = lane->points + i * scan->pool->axes.count;
        const double key = final_key(scan, keys[i], point);
        if (key < lane->ranking.threshold || point_set_find(scan->taken, point) != NOT_FOUND)
            continue;
        double details[FIXED_DETAILS + 2 * MOST_OUTCOMES] = {0};
        if (scorer)
            fill_details(scorer->belief, &outlook, i, details);
        const Entry entry = {.key = key, .tie = tie_of(scan, point), .id = lane->ids[i]};
        ranking_offer(&lane->ranking, entry, point, details);
    }
    lane->count = 0;
}

static void scan_block(const Job *job, Lane *lane, PoolPart block, Scratch *scratch)
{
    const Scan *scan = job->scan;
    const size_t width = scan->pool->axes.count;
    const bool bounded = job->bounded && lane->ranking.threshold > -HUGE_VAL;
    double bounds[BLOCK];
    if (bounded) {
        Outlook outlook;
        belief_bound(scan->scorer->belief, block.points, block.count, scratch, &outlook);
        scorer_keys(scan->scorer, &outlook, scratch, bounds);
    }
    for (size_t i = 0; i < block.count; i++) {
        const double *point = block.points + i * width;
        if (bounded && final_key(scan, bounds[i], point) < lane->ranking.threshold)
            continue;
        if (!restriction_allows(&scan->same, point))
            continue;
        memcpy(lane->points + lane->count * width, point, width * sizeof *point);
        lane->ids[lane->count++] = block.ids[i];
        if (lane->count == BLOCK)
            score_waiting(scan, lane, scratch);
    }
}

static bool scan_part(void *context, size_t index, const Worker *worker)
{
    const Job *job = context;
    const Pool *pool = job->scan->pool;
    PoolPart part;
    if (!pool->read(pool, index, worker->scratch, &part, worker->error))
        return false;
    for (size_t start = 0; start < part.count; start += BLOCK) {
        const PoolPart block = {MIN(part.count - start, BLOCK),
                                part.points + start * pool->axes.count, part.ids + start};
        scan_block(job, &job->lanes[worker->index], block, worker->scratch);
    }
    return true;
}

static bool finish_lane(void *context, size_t index, const Worker *worker)
{
    const Job *job = context;
    score_waiting(job->scan, &job->lanes[index], worker->scratch);
    return true;
}

bool scan_run(const Scan *scan, const Runtime *runtime, Ranking *ranking, Error *error)
{
    const Pool *pool = scan->pool;
    *ranking = ranking_new(pool->axes, scan->wanted, scan_detail_count(scan->scorer));
    const size_t lanes = MIN(runtime->threads, pool->part_count);
    Job job = {scan, allocate(lanes, sizeof(Lane)),
               scan->scorer && (scan->scorer->acquisition->traits & ACQUISITION_BOUNDED) &&
                   belief_has_bound(scan->scorer->belief)};
    for (size_t i = 0; i < lanes; i++)
        job.lanes[i] = (Lane){.ranking = *ranking,
                              .points = allocate_aligned(BLOCK * pool->axes.count, sizeof(double))};
    const bool ok = run_tasks(runtime, "scoring", pool->part_count, scan_part, &job, error) &&
                    run_tasks(runtime, NULL, lanes, finish_lane, &job, error);
    for (size_t i = 0; i < lanes; i++) {
        ranking_absorb(ranking, &job.lanes[i].ranking);
        free(job.lanes[i].points);
    }
    free(job.lanes);
    ranking_settle(ranking);
    return ok;
}
