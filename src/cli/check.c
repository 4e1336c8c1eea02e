#include <stdlib.h>

#include "cli/findings.h"
#include "cli/target.h"
#include "diagnose/importance.h"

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

static const Placement placements[] = {
    {&target_section, 0}, {&check_section, 0}, TARGET_PLACEMENTS};

static bool check_folds(const Target *target, size_t folds, Error *error)
{
    const size_t settings = count_settings(&target->outcome_model.data);
    return folds <= settings ||
           FAIL(error, STATUS_DATA, "%s: %zu distinct settings cannot make %zu folds; give fewer",
                target->study->sample_table->name, settings, folds);
}

static bool save(const Invocation *invocation, const Target *target, const Assessment *assessment,
                 Error *error)
{
    const CheckOptions *options = invocation->settings;
    /* Intervals rest on leaving one setting out, however the figures were found. */
    cJSON *document = options->folds
                          ? target_describe(target, invocation->runtime, error)
                          : model_describe(target->study, &target->settings, &target->fitted,
                                           &assessment->calibration, invocation->runtime, error);
    const bool ok = document && model_save(document, options->save, error);
    cJSON_Delete(document);
    return ok;
}

static bool present(const Invocation *invocation, const Target *target,
                    const Assessment *assessment, Error *error)
{
    const CheckOptions *options = invocation->settings;
    const Study *study = target->study;
    const Destination destination =
        destination_like(options->target.general.output, study->sample_table, NULL);
    Findings findings = {study, assessment, options->folds, options->target.level, NULL, NULL};
    if (options->residuals)
        return write_residuals(&destination, &findings, invocation->runtime, error);
    double *importance = importance_of(target->outcome_model.model, &study->domain, &study->samples,
                                       invocation->runtime);
    size_t *order = importance_order(importance, study->domain.count);
    findings.importance = importance;
    findings.order = order;
    console_wipe(invocation->console);
    const bool ok = write_findings(&destination, &findings, invocation->runtime, error);
    free(importance);
    free(order);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    const CheckOptions *options = invocation->settings;
    if (!target_options_check(invocation, error) ||
        !invocation_check_second_output(invocation, options->save, error))
        return false;
    Target target;
    Assessment assessment = {0};
    const bool ok = target_fit(&target, invocation, NULL, &options->target.study.columns, error) &&
                    check_folds(&target, options->folds, error) &&
                    assess_fit(&target.fitted, options->folds, options->target.level,
                               invocation->runtime, &assessment, error) &&
                    (!options->save || save(invocation, &target, &assessment, error)) &&
                    present(invocation, &target, &assessment, error);
    assessment_release(&assessment);
    target_release(&target);
    return ok;
}

const Command check_command = {
    .name = "check",
    .summary = "Say how well the model predicts results that it has not seen",
    .usage = "SAMPLES --target COL [OPTION...]",
    .examples = "  bgo check runs.csv --target yield --ignore purity,cost\n"
                "  bgo check runs.csv --target yield --ignore purity,cost --save model.json\n",
    .placements = placements,
    .placement_count = COUNT_OF(placements),
    .settings_size = sizeof(CheckOptions),
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run};
