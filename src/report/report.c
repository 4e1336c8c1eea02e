#include "report/report.h"

enum { MOST_DESCRIBED = 6 };

static const double usual_level = 0.95;

const OutcomeModel *report_outcome_model(const Report *report, size_t outcome)
{
    const ModelList *models = report->models;
    return models && models->outcome_models[outcome].model ? &models->outcome_models[outcome]
                                                           : NULL;
}

static bool assess_outcome(Report *report, size_t outcome, Error *error)
{
    const Study *study = report->study;
    const OutcomeModel *model = report_outcome_model(report, outcome);
    /* A label has a model for each class, and their shares are averaged. */
    const OneVsRest *classes = &report->models->one_vs_rest;
    const size_t count = model ? 1 : classes->model_count;
    report->importance[outcome] = allocate(study->schema.feature_count, sizeof(double));
    for (size_t k = 0; k < count; k++) {
        double *shares = importance_of(model ? model->model : classes->models[k], &study->schema,
                                       &study->samples, report->runtime);
        for (size_t i = 0; i < study->schema.feature_count; i++)
            report->importance[outcome][i] += shares[i] / (double)count;
        free(shares);
    }
    report->assessments[outcome].margin = calibration_margin(&(Calibration){0}, usual_level);
    return !model || count_settings(&model->data) < FEWEST_SETTINGS ||
           assess_fit(model, 0, usual_level, report->runtime, &report->assessments[outcome], error);
}

static void open_axes(Report *report)
{
    const Study *study = report->study;
    const size_t count = study->schema.feature_count;
    double *shares = allocate(count, sizeof *shares);
    for (size_t outcome = 0; report->models && outcome < study->goals.objectives; outcome++)
        for (size_t i = 0; i < count; i++)
            shares[i] += report->importance[outcome][i];
    /* With no model to ask, numbers make the better picture. */
    for (size_t i = 0; !report->models && i < count; i++)
        shares[i] = study->schema.columns[i].scale != SCALE_CATEGORY;
    size_t *order = importance_order(shares, count);
    report->axis_count = MIN(count, MOST_FEATURE_AXES);
    for (size_t i = 0; i < report->axis_count; i++)
        feature_axis_open(&report->axes[i], study, order[i], &report->suggestions->rows,
                          report->cells, report_listed(report));
    free(shares);
    free(order);
}

bool report_make(Report *report, Error *error)
{
    const Goals *goals = &report->study->goals;
    bool ok = first_pick_find(&report->first_pick, report->problem, report->strategy,
                              report->suggestions, report->together, report->runtime, error);
    report->models = report->first_pick.scorer.models;
    if (goals->seeking != SEEK_BOUNDARY)
        report->front = pareto_samples(&report->study->samples, goals, &report->front_count);
    report->listing = listing_new(report->study, report->suggestions);
    ok = ok && source_check_unchanged(report->study->candidate_table->source, error);
    for (size_t i = 0; ok && i < report_listed(report); i++)
        ok = study_read_cells(report->study, report->suggestions->rows.entries[i].id,
                              &report->cells[i], error);
    for (size_t outcome = 0; ok && report->models && outcome < goals->count; outcome++)
        ok = assess_outcome(report, outcome, error);
    if (!ok)
        return false;
    open_axes(report);
    page_write(report);
    return true;
}

void report_release(Report *report)
{
    for (size_t outcome = 0; outcome < MOST_OUTCOMES; outcome++) {
        assessment_release(&report->assessments[outcome]);
        free(report->importance[outcome]);
    }
    for (size_t i = 0; i < report->axis_count; i++)
        feature_axis_release(&report->axes[i]);
    for (size_t i = 0; i < MOST_LISTED; i++)
        record_release(&report->cells[i]);
    listing_release(&report->listing);
    first_pick_release(&report->first_pick);
    free(report->front);
    for (size_t i = 0; i < report->names.count; i++)
        chart_release(&report->charts[i]);
    free(report->charts);
    name_list_release(&report->names);
    buffer_release(&report->page);
}

PlotAxis report_result_axis(const Report *report, size_t outcome)
{
    const Goal *goal = &report->study->goals.items[outcome];
    const Samples *samples = &report->study->samples;
    const OutcomeModel *model = report_outcome_model(report, outcome);
    PlotAxis axis = plot_axis_new(goal->name);
    for (size_t row = 0; model && row < model->data.count; row++)
        plot_axis_include(&axis, transform_undo(&model->transform, model->data.values[row]));
    for (size_t i = 0; !model && i < samples->count; i++)
        plot_axis_include(&axis, samples->items[i].results[outcome]);
    for (size_t i = 0; i < GOAL_LEVELS; i++)
        plot_axis_include(&axis, goal_level(goal, i));
    return axis;
}

static void describe_base_point(const Report *report, const FeatureAxis *first,
                                const FeatureAxis *second, const double *point, Buffer *caption)
{
    size_t described = 0;
    for (const FeatureAxis *axis = report->axes;
         axis < report->axes + report->axis_count && described < MOST_DESCRIBED; axis++) {
        if (axis == first || axis == second)
            continue;
        buffer_format(caption, described++ ? ", " : ": ");
        feature_axis_describe(axis, point, caption);
    }
    const bool more = described + 1 + (first != second) < report->study->schema.feature_count;
    buffer_format(caption, more ? " and so on." : ".");
}

const double *report_base_point(const Report *report, const FeatureAxis *first,
                                const FeatureAxis *second, Buffer *caption)
{
    const Samples *samples = &report->study->samples;
    const size_t listed = report_listed(report);
    for (size_t i = 0; i < listed + report->front_count + samples->count; i++) {
        const size_t rest = i < listed ? 0 : i - listed;
        const size_t sample =
            rest < report->front_count ? report->front[rest] : rest - report->front_count;
        const double *point = i < listed ? ranking_point(&report->suggestions->rows, i)
                                         : samples_point(samples, sample);
        if (isnan(point[first->feature->axis]) || isnan(point[second->feature->axis]))
            continue;
        if (report->study->schema.feature_count == 1U + (first != second))
            return point;
        if (i < listed)
            buffer_format(caption, " The other features are as in suggestion %zu", i + 1);
        else
            buffer_format(caption, " The other features are as in line %zu",
                          table_line(report->study->sample_table, samples->items[sample].row));
        describe_base_point(report, first, second, point, caption);
        return point;
    }
    return NULL;
}

void report_scores(const Report *report, const PosteriorList *posteriors, double *scores)
{
    scorer_keys(&report->first_pick.scorer, posteriors, scores);
    for (size_t i = 0; i < posteriors->count; i++)
        scores[i] = scorer_score(&report->first_pick.scorer, scores[i]);
}
