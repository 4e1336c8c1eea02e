/* The options that several commands share. */
#ifndef BGO_CLI_SECTIONS_H
#define BGO_CLI_SECTIONS_H

#include "cli/command.h"
#include "search/search.h"
#include "search/study.h"

/* In a Strategy. */
extern const Section goal_section, acquisition_section, seed_section, stop_section;

/* In a ModelSettings. */
extern const Section model_section;

/* In a StudySettings. */
extern const Section noise_section, column_section, file_section, where_section;

/* The first member of the settings of every command that searches. */
typedef struct {
    GeneralOptions general;
    Strategy strategy;
    StudySettings study;
} SearchOptions;

#define GOAL_PLACEMENTS                                  \
    {                                                    \
        &goal_section, offsetof(SearchOptions, strategy) \
    }

// clang-format off
#define SEARCH_PLACEMENTS                                      \
    {&where_section, offsetof(SearchOptions, study)},          \
    {&model_section, offsetof(SearchOptions, strategy.model)}, \
    {&noise_section, offsetof(SearchOptions, study)},          \
    {&acquisition_section, offsetof(SearchOptions, strategy)}, \
    {&seed_section, offsetof(SearchOptions, strategy)},        \
    {&column_section, offsetof(SearchOptions, study)},         \
    {&file_section, offsetof(SearchOptions, study)}
// clang-format on

/* Fails on a missing goal or on options that contradict each other, and warns of those that the
 * model or the acquisition has no use for. */
bool search_options_check(const Invocation *invocation, Error *error);

#endif
