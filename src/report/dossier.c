#include "report/dossier.h"

#include <stdlib.h>

#include "assess/importance.h"

enum { MOST_DESCRIBED = 6 };

static const double usual_level = 0.95;

const Response *dossier_response(const Dossier *dossier, size_t outcome)
{
    const Belief *belief = dossier->belief;
    return belief && belief->responses[outcome].model ? &belief->responses[outcome] : NULL;
}

/* Picking a batch leaves the belief counting on its rows, which would dent the scores there. */
static bool find_belief(Dossier *dossier, Error *error)
{
    const Study *study = dossier->study;
    dossier->belief = dossier->suggestions->belief;
    if (!dossier->belief || !dossier->together)
        return true;
    dossier->belief = dossier->own_belief =
        belief_new(&study->samples, &study->goals, &dossier->strategy->model,
                   dossier->strategy->acquisition.best, dossier->runtime, error);
    return dossier->belief != NULL;
}

/* Promising candidates, for an acquisition that looks at several together. */
static bool find_support(Dossier *dossier, uint64_t seed, Error *error)
{
    const Pool *pool = dossier->study->problem.pool;
    Scorer plain = {.acquisition = &expected_improvement,
                    .settings = &(AcquisitionSettings){0},
                    .belief = dossier->belief};
    PointSet *none = point_set_new(pool->axes, 0);
    const Scan scan = {.pool = pool,
                       .scorer = &plain,
                       .taken = none,
                       .wanted = dossier->scorer.acquisition->support,
                       .seed = seed,
                       .scatter = true};
    Ranking ranking = ranking_new(pool->axes, 0, 0);
    const bool ok = scorer_prepare(&plain, dossier->runtime, error) &&
                    scan_run(&scan, dossier->runtime, &ranking, error);
    dossier->scorer.support = dossier->support = ranking_points(&ranking);
    dossier->scorer.support_count = ranking.count;
    ranking_release(&ranking);
    scorer_release(&plain);
    point_set_free(none);
    return ok;
}

static bool prepare_scorer(Dossier *dossier, Error *error)
{
    const Strategy *strategy = dossier->strategy;
    const uint64_t seed = hash_add(hash_add(0, strategy->seed), dossier->study->samples.count);
    dossier->scorer =
        (Scorer){.acquisition = strategy_acquisition(strategy, &dossier->study->goals, error),
                 .settings = &strategy->acquisition,
                 .belief = dossier->belief,
                 .seed = hash_add(seed, 0)};
    return dossier->scorer.acquisition &&
           (!dossier->scorer.acquisition->support || find_support(dossier, seed, error)) &&
           scorer_prepare(&dossier->scorer, dossier->runtime, error);
}

static double *importance_for_labels(const Dossier *dossier)
{
    const Study *study = dossier->study;
    const Labeller *labeller = &dossier->belief->labeller;
    const size_t models = labeller->count == 2 ? 1 : labeller->count;
    double *total = allocate(study->domain.count, sizeof *total);
    for (size_t class = 0; class < labeller->count; class ++) {
        if (!labeller->models[class])
            continue;
        double *shares = importance_of(labeller->models[class], &study->domain, &study->samples,
                                       dossier->runtime);
        for (size_t i = 0; i < study->domain.count; i++)
            total[i] += shares[i] / (double)models;
        free(shares);
    }
    return total;
}

static bool study_outcome(Dossier *dossier, size_t outcome, Error *error)
{
    const Study *study = dossier->study;
    const Response *response = dossier_response(dossier, outcome);
    Chapter *chapter = &dossier->chapters[outcome];
    if (!response) {
        chapter->importance = importance_for_labels(dossier);
        return true;
    }
    chapter->importance =
        importance_of(response->model, &study->domain, &study->samples, dossier->runtime);
    const Fitted fitted = {&study->samples, outcome, response, &response->settings};
    const bool ok =
        count_settings(&response->data) < FEWEST_SETTINGS ||
        assess_fit(&fitted, 0, usual_level, dossier->runtime, &chapter->assessment, error);
    chapter->margin = calibration_margin(&chapter->assessment.calibration, usual_level);
    return ok;
}

static bool open_dials(Dossier *dossier, Error *error)
{
    const Study *study = dossier->study;
    const size_t count = study->domain.count;
    double *shares = allocate(count, sizeof *shares);
    for (size_t outcome = 0; dossier->belief && outcome < study->goals.objectives; outcome++)
        for (size_t i = 0; i < count; i++)
            shares[i] += dossier->chapters[outcome].importance[i];
    /* With no model to ask, numbers make the better picture. */
    for (size_t i = 0; !dossier->belief && i < count; i++)
        shares[i] = study->domain.features[i].scale != SCALE_CATEGORY;
    size_t *order = importance_order(shares, count);
    bool ok = true;
    for (size_t i = 0; ok && i < MIN(count, MOST_DIALS); i++)
        ok = dial_open(&dossier->dials[dossier->dial_count++], study, order[i],
                       &dossier->suggestions->rows, dossier->runtime, error);
    free(shares);
    free(order);
    return ok;
}

static void name_classes(Dossier *dossier)
{
    const Goal *goal = &dossier->study->goals.items[0];
    dossier->class_count = study_class_names(dossier->study, dossier->belief, dossier->class_names);
    for (size_t i = 0; goal->aim == AIM_CONTOUR && i < dossier->class_count; i++)
        buffer_format(&dossier->class_names[i], " %.10g", goal->value);
}

bool dossier_gather(Dossier *dossier, Error *error)
{
    const Goals *goals = &dossier->study->goals;
    bool ok = find_belief(dossier, error);
    if (goals->seeking != SEEK_BOUNDARY)
        dossier->front = pareto_samples(&dossier->study->samples, goals, &dossier->front_count);
    else if (dossier->belief)
        name_classes(dossier);
    for (size_t outcome = 0; ok && dossier->belief && outcome < goals->count; outcome++)
        ok = study_outcome(dossier, outcome, error);
    const bool scored = dossier->belief && dossier->suggestions->rows.count;
    return ok && (!scored || prepare_scorer(dossier, error)) && open_dials(dossier, error);
}

void dossier_release(Dossier *dossier)
{
    for (size_t outcome = 0; outcome < MOST_OUTCOMES; outcome++) {
        assessment_release(&dossier->chapters[outcome].assessment);
        free(dossier->chapters[outcome].importance);
    }
    for (size_t i = 0; i < dossier->dial_count; i++)
        dial_release(&dossier->dials[i]);
    for (size_t i = 0; i < dossier->class_count; i++)
        buffer_release(&dossier->class_names[i]);
    scorer_release(&dossier->scorer);
    belief_free(dossier->own_belief);
    free(dossier->support);
    free(dossier->front);
}

Ruler dossier_ruler(const Dossier *dossier, size_t outcome)
{
    const Goal *goal = &dossier->study->goals.items[outcome];
    const Samples *samples = &dossier->study->samples;
    const Response *response = dossier_response(dossier, outcome);
    Ruler ruler = ruler_new(goal->name);
    for (size_t row = 0; response && row < response->data.count; row++)
        ruler_include(&ruler, response_restore(response, response->data.values[row]));
    for (size_t i = 0; !response && i < samples->count; i++)
        ruler_include(&ruler, samples->items[i].results[outcome]);
    ruler_include(&ruler, goal->low);
    ruler_include(&ruler, goal->high);
    if (goal->aim == AIM_MATCH || goal->aim == AIM_CONTOUR)
        ruler_include(&ruler, goal->value);
    return ruler;
}

static void describe_anchor(const Dossier *dossier, const Dial *first, const Dial *second,
                            const double *point, Buffer *caption)
{
    size_t described = 0;
    for (const Dial *dial = dossier->dials;
         dial < dossier->dials + dossier->dial_count && described < MOST_DESCRIBED; dial++) {
        if (dial == first || dial == second)
            continue;
        buffer_format(caption, described++ ? ", " : ": ");
        dial_describe(dial, point, caption);
    }
    const bool more = described + 1 + (first != second) < dossier->study->domain.count;
    buffer_format(caption, more ? " and so on." : ".");
}

const double *dossier_anchor(const Dossier *dossier, const Dial *first, const Dial *second,
                             Buffer *caption)
{
    const Samples *samples = &dossier->study->samples;
    const size_t listed = dossier_listed(dossier);
    for (size_t i = 0; i < listed + dossier->front_count + samples->count; i++) {
        const size_t rest = i < listed ? 0 : i - listed;
        const size_t sample =
            rest < dossier->front_count ? dossier->front[rest] : rest - dossier->front_count;
        const double *point = i < listed ? ranking_point(&dossier->suggestions->rows, i)
                                         : samples_point(samples, sample);
        if (isnan(point[first->feature->axis]) || isnan(point[second->feature->axis]))
            continue;
        if (dossier->study->domain.count == 1U + (first != second))
            return point;
        if (i < listed)
            buffer_format(caption, " The other features are as in suggestion %zu", i + 1);
        else
            buffer_format(caption, " The other features are as in line %zu",
                          table_line(dossier->study->sample_table, samples->items[sample].row));
        describe_anchor(dossier, first, second, point, caption);
        return point;
    }
    return NULL;
}

void dossier_scores(const Dossier *dossier, const Outlook *outlook, double *scores)
{
    scorer_keys(&dossier->scorer, outlook, dossier->runtime->scratch, scores);
    for (size_t i = 0; i < outlook->count; i++)
        scores[i] = scorer_score(&dossier->scorer, scores[i]);
}
