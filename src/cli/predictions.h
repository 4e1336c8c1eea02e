/* What `check` and `predict` share: their options, and predictions as columns. */
#ifndef BGO_CLI_PREDICTIONS_H
#define BGO_CLI_PREDICTIONS_H

#include "cli/sections.h"
#include "diagnose/predictor.h"

/* The first member of both commands' settings. */
typedef struct {
    SearchOptions search;
    double level;
} TargetOptions;

extern const Section target_section;

// clang-format off
#define TARGET_PLACEMENTS                                      \
    {&model_section, offsetof(SearchOptions, strategy.model)}, \
    {&noise_section, offsetof(SearchOptions, study)},          \
    {&column_section, offsetof(SearchOptions, study)},         \
    {&file_section, offsetof(SearchOptions, study)},           \
    {&output_section, 0},                                      \
    {&general_section, 0}
// clang-format on

/* Fails if no column is named, or on options that contradict each other. */
bool target_options_check(const Invocation *invocation, Error *error);

/* Adds the names of a prediction's columns, which differ from the samples' and the carried ones.
 * `target` is NULL for the one target of a campaign. */
void name_prediction(NameList *header, const char *target, Names sampled, Names carried);

/* NaN is empty. */
void pen_prediction(Pen *pen, Prediction prediction);

#endif
