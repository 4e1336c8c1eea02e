#include "cli/target.h"

#include <stdlib.h>

#include "cli/summary.h"
#include "schema/labels.h"

static bool set_level(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    double *level = field;
    const bool is_number = number_parse(text_of(value), MARK_UNKNOWN, level) != SPELLING_NONE;
    if (is_number && (*level > 1 || strchr(value, '%')))
        *level /= 100;
    return (is_number && *level >= 0.1 && *level <= 0.999999) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not a level, such as 0.9 or 90%%", value);
}

static const Option target_options[] = {
    {"target", "COL", "the measured column to predict", set_text,
     .offset = offsetof(TargetOptions, target)},
    {"level", "P", "the share of new measurements that an interval is to hold", set_level,
     .offset = offsetof(TargetOptions, level), .fallback = "0.95"},
};

const Section target_section = {"Target", target_options, COUNT_OF(target_options)};

bool target_options_check(const Invocation *invocation, Error *error)
{
    static const char *const idle[] = {"gamma", "independent", "kernel"};
    const TargetOptions *options = invocation->settings;
    const bool gaussian = options->model.type->traits & MODEL_GAUSSIAN;
    if (!options->target)
        return FAIL(error, STATUS_USAGE, "name the column to predict: --target COL");
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        if (invocation_has(invocation, idle[i]) && !(gaussian && strcmp(idle[i], "kernel") == 0))
            runtime_warn(invocation->runtime, "--%s has no effect on what --model %s predicts",
                         idle[i], options->model.type->name);
    return check_one_noise(invocation, error);
}

static bool check_enough(const Study *study, size_t count, Error *error)
{
    return count >= FEWEST_SETTINGS ||
           FAIL(error, STATUS_DATA,
                "%s: a model needs results for \"%s\" at %d different settings, and has %zu; bgo "
                "suggest gives a first design",
                study->sample_table->name, study->goals.items[0].name, FEWEST_SETTINGS, count);
}

bool target_fit(Target *target, const Invocation *invocation, const Table *opened,
                const ColumnSettings *columns, Error *error)
{
    const TargetOptions *options = invocation->settings;
    *target = (Target){.settings = options->study};
    target->settings.columns = *columns;
    target->settings.columns.for_any_candidate = true;
    target->settings.goals = (GoalSettings){.items = {{AIM_NONE, options->target}}, .count = 1};
    const StudyInputs inputs = {
        .samples = invocation->operands.items[0], .sample_table = opened, .samples_only = true};
    const Study *study = target->study =
        study_open(&inputs, &target->settings, invocation->runtime, error);
    if (!study)
        return false;
    summarise_study(invocation->console, study);
    target->fitted = (Fitted){&study->samples, 0, &target->outcome_model};
    const size_t results = samples_count_results(&study->samples, 0);
    return check_enough(study, results, error) &&
           labels_check_unlike(&study->sample_sheet, &study->samples, &study->domain, columns,
                               invocation->runtime, error) &&
           outcome_model_fit(&target->outcome_model, &study->samples, &study->goals, 0,
                             &options->model, invocation->runtime, error) &&
           check_enough(study, count_settings(&target->outcome_model.data), error);
}

void target_release(Target *target)
{
    outcome_model_release(&target->outcome_model);
    study_free(target->study);
}

cJSON *target_describe(const Target *target, const Runtime *runtime, Error *error)
{
    Validation validation;
    cJSON *document = NULL;
    if (validate(&target->fitted, 0, runtime, &validation, error)) {
        const Calibration calibration = calibrate(&target->fitted, &validation);
        if (calibration.count == 0)
            runtime_warn(runtime, "every \"%s\" is the same, so the intervals are a guess",
                         target->study->goals.items[0].name);
        document = model_describe(target->study, &target->settings, &target->fitted, &calibration,
                                  runtime, error);
        free(calibration.scores);
    }
    validation_release(&validation);
    return document;
}
