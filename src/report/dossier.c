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

static double *importance_for_labels(const Dossier *dossier)
{
    const Study *study = dossier->study;
    const Labeller *labeller = &dossier->belief->labeller;
    const size_t models = labeller_model_count(labeller);
    double *total = allocate(study->domain.count, sizeof *total);
    for (size_t class = 0; class < models; class ++) {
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
    bool ok = outset_find(&dossier->outset, &dossier->study->problem, dossier->strategy,
                          dossier->suggestions, dossier->together, dossier->runtime, error);
    dossier->belief = dossier->outset.scorer.belief;
    if (goals->seeking != SEEK_BOUNDARY)
        dossier->front = pareto_samples(&dossier->study->samples, goals, &dossier->front_count);
    else if (dossier->belief)
        name_classes(dossier);
    for (size_t outcome = 0; ok && dossier->belief && outcome < goals->count; outcome++)
        ok = study_outcome(dossier, outcome, error);
    return ok && open_dials(dossier, error);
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
    outset_release(&dossier->outset);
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
    for (size_t i = 0; i < GOAL_LEVELS; i++)
        ruler_include(&ruler, goal_level(goal, i));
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
    scorer_keys(&dossier->outset.scorer, outlook, dossier->runtime->scratch, scores);
    for (size_t i = 0; i < outlook->count; i++)
        scores[i] = scorer_score(&dossier->outset.scorer, scores[i]);
}
