/* What `check` and `predict` share: a model of one column, from the samples alone. */
#ifndef BGO_CLI_TARGET_H
#define BGO_CLI_TARGET_H

#include "cli/sections.h"
#include "diagnose/predictor.h"

/* The first member of both commands' settings. */
typedef struct {
    GeneralOptions general;
    ModelSettings model;
    StudySettings study;
    const char *target;
    double level;
} TargetOptions;

extern const Section target_section;

// clang-format off
#define TARGET_PLACEMENTS                              \
    {&model_section, offsetof(TargetOptions, model)},  \
    {&noise_section, offsetof(TargetOptions, study)},  \
    {&column_section, offsetof(TargetOptions, study)}, \
    {&file_section, offsetof(TargetOptions, study)},   \
    {&output_section, 0},                              \
    {&general_section, 0}
// clang-format on

/* It points into itself, so do not copy it. */
typedef struct {
    StudySettings settings;
    Study *study;
    OutcomeModel outcome_model;
    Fitted fitted;
} Target;

/* Fails on a missing --target, or on options that contradict each other. */
bool target_options_check(const Invocation *invocation, Error *error);

/* Fits the model to the first operand, which is `opened` unless that is NULL. Release it also after
 * a failure. */
bool target_fit(Target *target, const Invocation *invocation, const Table *opened,
                const ColumnSettings *columns, Error *error);
void target_release(Target *target);

/* Calibrates the intervals by leaving one setting out, and draws up the model's document. */
cJSON *target_describe(const Target *target, const Runtime *runtime, Error *error);

#endif
