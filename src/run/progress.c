/* A campaign's best rows, and the rules that stop it by its results. */
#include <stdlib.h>

#include "run/loop.h"

bool progress_suits(const LoopSettings *rules, const Goals *goals, Error *error)
{
    const bool stops_at = !isnan(rules->stop_at);
    if (goals->seeking == SEEK_BOUNDARY && (stops_at || rules->patience))
        return FAIL(error, STATUS_USAGE,
                    "--%s needs a best result, and --boundary seeks no optimum; use --budget",
                    stops_at ? "stop-at" : "patience");
    if (stops_at && goals->objectives > 1)
        return FAIL(error, STATUS_USAGE,
                    "--stop-at is in one target's units; for several goals, see --patience");
    if (goals->seeking == SEEK_MATCH && rules->stop_at < 0)
        return FAIL(error, STATUS_USAGE, "with --match, --stop-at is a distance, of 0 or more");
    return true;
}

static uint64_t hash_merits(const Goals *goals, const Sample *sample)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < goals->objectives; i++)
        hash = hash_add(hash, bits_of(goal_merit(&goals->items[i], sample->results[i])));
    return hash;
}

/* The Pareto front, with only the earliest of rows that tie. */
static size_t *distinct_front(const Study *study, size_t *count)
{
    const Sample *samples = study->samples.items;
    size_t tied = 0;
    size_t *front = pareto_samples(&study->samples, &study->goals, &tied);
    *count = 0;
    for (size_t i = 0; i < tied; i++) {
        const Sample *sample = &samples[front[i]];
        const Sample *last = *count ? &samples[front[*count - 1]] : NULL;
        if (!last || hash_merits(&study->goals, last) != hash_merits(&study->goals, sample))
            front[(*count)++] = front[i];
        else if (sample->row < last->row)
            front[*count - 1] = front[i];
    }
    return front;
}

static size_t count_finished(const Samples *samples, RowId last)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += samples->items[i].state != SAMPLE_RUNNING && samples->items[i].row <= last;
    return count;
}

/* How many rows have finished since the front last changed. */
static size_t count_since_improved(Progress *progress, const Study *study, const size_t *front,
                                   size_t count)
{
    uint64_t hash = 0;
    RowId latest = 0;
    for (size_t i = 0; i < count; i++) {
        const Sample *sample = &study->samples.items[front[i]];
        hash = hash_add(hash, hash_merits(&study->goals, sample));
        latest = MAX(latest, sample->row);
    }
    /* A resumed run goes by the order of the rows, which one sheet does not keep. */
    const bool resumed = !progress->has_looked && study->sample_sheet.choice == ROWS_ALL;
    if (!progress->has_looked || hash != progress->front)
        progress->improved_at = count_finished(&study->samples, resumed ? latest : NO_ROW);
    progress->has_looked = true;
    progress->front = hash;
    const size_t finished = count_finished(&study->samples, NO_ROW);
    return finished - MIN(finished, progress->improved_at);
}

static bool reaches(const Goal *goal, double result, double stop_at)
{
    if (goal->aim != AIM_MATCH)
        return goal_merit(goal, result) >= goal_merit(goal, stop_at);
    const double rounding = 4e-16 * fmax(fabs(result), fabs(goal->value));
    return fabs(result - goal->value) <= stop_at + rounding;
}

const char *progress_verdict(Progress *progress, const LoopSettings *rules, const Study *study)
{
    if (isnan(rules->stop_at) && !rules->patience)
        return NULL;
    size_t count = 0;
    size_t *front = distinct_front(study, &count);
    const char *verdict = NULL;
    if (count_since_improved(progress, study, front, count) >= rules->patience && rules->patience &&
        count)
        verdict = "nothing has improved within --patience";
    if (count &&
        reaches(&study->goals.items[0], study->samples.items[front[0]].results[0], rules->stop_at))
        verdict = "a result has reached --stop-at";
    free(front);
    return verdict;
}

static double compromise_of(const Incumbent *incumbent, size_t sample)
{
    const IncumbentRow *row = incumbent->rows;
    while (row->sample != sample)
        row++;
    return incumbent_merit(incumbent, row->merits);
}

/* Leaves the row of the front that the search's own scale puts first. */
static bool keep_compromise(const Study *study, const Strategy *strategy, const Runtime *runtime,
                            size_t *front, size_t *count, Error *error)
{
    ModelList *models = model_list_new(&study->samples, &study->goals, &strategy->model,
                                       (Best){.kind = BEST_OBSERVED}, runtime, error);
    if (!models)
        return false;
    for (size_t i = 1; i < *count; i++)
        if (compromise_of(&models->incumbent, front[i]) >
            compromise_of(&models->incumbent, front[0]))
            front[0] = front[i];
    *count = 1;
    model_list_free(models);
    return true;
}

static RowId *measured_rows(const Samples *samples, size_t *count)
{
    RowId *rows = allocate(samples->count, sizeof *rows);
    *count = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (samples->items[i].state == SAMPLE_MEASURED && !samples->items[i].excluded)
            rows[(*count)++] = samples->items[i].row;
    qsort(rows, *count, sizeof *rows, compare_row_ids);
    return rows;
}

RowId *progress_best_rows(const Study *study, const Strategy *strategy, const Runtime *runtime,
                          size_t *count, Error *error)
{
    const Goals *goals = &study->goals;
    if (goals->seeking == SEEK_BOUNDARY)
        return measured_rows(&study->samples, count);
    size_t *front = distinct_front(study, count);
    const bool weigh = goals->seeking == SEEK_COMPROMISE && *count > 1 &&
                       model_list_is_possible(&study->samples, goals);
    RowId *rows = NULL;
    if (!weigh || keep_compromise(study, strategy, runtime, front, count, error)) {
        rows = allocate(*count, sizeof *rows);
        for (size_t i = 0; i < *count; i++)
            rows[i] = study->samples.items[front[i]].row;
    }
    free(front);
    return rows;
}
