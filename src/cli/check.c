#include "cli/findings.h"

static bool assess(const Invocation *invocation, Predictor *predictor, size_t outcome,
                   Findings *findings, Error *error)
{
    const Study *study = invocation->study;
    const Options *options = &invocation->options;
    const OutcomeModel *fitted = &predictor->models[outcome];
    const size_t settings = count_settings(&fitted->data);
    *findings = (Findings){study, options, &study->goals.items[outcome]};
    if (options->folds > settings)
        return FAIL(error, STATUS_DATA,
                    "%s: %zu distinct settings cannot make %zu folds; give fewer",
                    study->sample_table->name, settings, options->folds);
    if (!assess_fit(fitted, options->folds, options->level, invocation->runtime,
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
    assessment_verdict(&findings->assessment, findings->goal->name, &findings->verdict);
    findings->importance =
        importance_of(fitted->model, &study->schema, &study->samples, invocation->runtime);
    findings->order = importance_order(findings->importance, study->schema.feature_count);
    return true;
}

static bool run(Invocation *invocation, Error *error)
{
    if (!invocation_open(invocation, STUDY_TO_CHECK, error))
        return false;
    const Study *study = invocation->study;
    const Options *options = &invocation->options;
    const Runtime *runtime = invocation->runtime;
    const size_t count = study->goals.count;
    Predictor predictor = {0};
    Findings findings[MOST_OUTCOMES] = {0};
    bool ok = predictor_fit(&predictor, study, &options->strategy.model, runtime, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = assess(invocation, &predictor, i, &findings[i], error);
    ok = ok && (!options->save || (predictor_calibrate(&predictor, runtime, error) &&
                                   predictor_save(&predictor, study, options->save, error)));
    const Destination destination = destination_like(options->output, study->sample_table, NULL);
    console_wipe(invocation->console);
    ok = ok &&
         (options->residuals ? write_residuals : write_findings)(&destination, findings, error);
    for (size_t i = 0; i < count; i++) {
        assessment_release(&findings[i].assessment);
        buffer_release(&findings[i].verdict);
        free(findings[i].importance);
        free(findings[i].order);
    }
    predictor_release(&predictor);
    return ok;
}

const Command check_command = {
    .name = "check",
    .summary = "Say how well the model predicts results that it has not seen",
    .usage = "SAMPLES [CANDIDATES] {GOAL | --target COL} [OPTION...]",
    .examples = "  bgo check runs.csv candidates.csv --maximize yield\n"
                "  bgo check runs.csv --target yield --ignore purity,cost --save model.json\n",
    .bit = FOR_CHECK,
    .most_operands = 2,
    .run = run};
