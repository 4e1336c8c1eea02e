#include <stdlib.h>

#include "cli/findings.h"
#include "cli/predictions.h"
#include "cli/summary.h"

enum { MOST_FOLDS = 1000 };

typedef struct {
    TargetOptions target;
    size_t folds;
    bool residuals;
    const char *save;
} CheckOptions;

#define FIELD(member) .offset = offsetof(CheckOptions, member)

static const Option check_options[] = {
    {"folds", "K", "leave out one of K parts at a time, not one setting", set_count, FIELD(folds),
     .low = 2, .high = MOST_FOLDS},
    {"residuals", NULL, "print each result beside its prediction, not the figures", set_flag,
     FIELD(residuals)},
    {"save", "FILE", "store the model for bgo predict --load", set_text, FIELD(save)},
};

static const Section check_section = {"Checking", check_options, COUNT_OF(check_options)};

static const Placement placements[] = {{&target_section, 0},
                                       GOAL_PLACEMENTS,
                                       {&check_section, 0},
                                       {&space_section, offsetof(SearchOptions, study.space)},
                                       {&where_section, offsetof(SearchOptions, study)},
                                       TARGET_PLACEMENTS};

static bool assess(const Invocation *invocation, const Study *study, Predictor *predictor,
                   size_t outcome, Findings *findings, Error *error)
{
    const CheckOptions *options = invocation->settings;
    const OutcomeModel *fitted = &predictor->models[outcome];
    const size_t settings = count_settings(&fitted->data);
    *findings = (Findings){study, options->folds, options->target.level};
    if (options->folds > settings)
        return FAIL(error, STATUS_DATA,
                    "%s: %zu distinct settings cannot make %zu folds; give fewer",
                    study->sample_table->name, settings, options->folds);
    if (!assess_fit(fitted, options->folds, options->target.level, invocation->runtime,
                    &findings->assessment, error))
        return false;
    /* Saved intervals rest on leaving one setting out, however the figures were found. */
    const Calibration *found = &findings->assessment.calibration;
    if (!options->folds) {
        predictor->calibrations[outcome] = *found;
        predictor->calibrations[outcome].scores =
            duplicate(found->scores, found->count, sizeof(double));
    }
    if (options->residuals)
        return true;
    findings->importance =
        importance_of(fitted->model, &study->schema, &study->samples, invocation->runtime);
    findings->order = importance_order(findings->importance, study->schema.feature_count);
    return true;
}

static bool check_study(const Invocation *invocation, const Study *study, Error *error)
{
    const CheckOptions *options = invocation->settings;
    const Runtime *runtime = invocation->runtime;
    const size_t count = study->goals.count;
    Predictor predictor = {0};
    Findings findings[MOST_OUTCOMES] = {0};
    summarise_study(invocation->console, study);
    bool ok =
        predictor_fit(&predictor, study, &options->target.search.strategy.model, runtime, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = assess(invocation, study, &predictor, i, &findings[i], error);
    ok = ok && (!options->save || (predictor_calibrate(&predictor, runtime, error) &&
                                   predictor_save(&predictor, study, options->save, error)));
    const Destination destination =
        destination_like(options->target.search.general.output, study->sample_table, NULL);
    console_wipe(invocation->console);
    ok = ok && (options->residuals ? write_residuals : write_findings)(&destination, findings,
                                                                       count, runtime, error);
    for (size_t i = 0; i < count; i++) {
        assessment_release(&findings[i].assessment);
        free(findings[i].importance);
        free(findings[i].order);
    }
    predictor_release(&predictor);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    const CheckOptions *options = invocation->settings;
    if (!target_options_check(invocation, error) ||
        !invocation_check_second_output(invocation, options->save, error))
        return false;
    const StudyInputs inputs = study_inputs(invocation, STUDY_TO_CHECK);
    Study *study = study_open(&inputs, &options->target.search.study, invocation->runtime, error);
    const bool ok = study && check_study(invocation, study, error);
    study_free(study);
    return ok;
}

const Command check_command = {
    .name = "check",
    .summary = "Say how well the model predicts results that it has not seen",
    .usage = "SAMPLES [CANDIDATES] {GOAL | --target COL} [OPTION...]",
    .examples = "  bgo check runs.csv candidates.csv --maximize yield\n"
                "  bgo check runs.csv --target yield --ignore purity,cost --save model.json\n",
    .placements = placements,
    .placement_count = COUNT_OF(placements),
    .settings_size = sizeof(CheckOptions),
    .fewest_operands = 1,
    .most_operands = 2,
    .run = run};
