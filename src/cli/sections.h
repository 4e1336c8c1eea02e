/* The options that several commands share. */
#ifndef BGO_CLI_SECTIONS_H
#define BGO_CLI_SECTIONS_H

#include "cli/command.h"
#include "search/problem.h"
#include "search/search.h"

enum { LARGEST_BATCH = 2000 };

/* In a Strategy. */
extern const Section acquisition_section, seed_section, stop_section;

/* In a ModelSettings. */
extern const Section model_section;

/* In a SpaceSettings. */
extern const Section space_section;

/* In a StudySettings. */
extern const Section goal_section, same_section, noise_section, column_section, file_section,
    where_section;

/* The first member of the settings of every command that searches. */
typedef struct {
    GeneralOptions general;
    Strategy strategy;
    StudySettings study;
} SearchOptions;

// clang-format off
#define GOAL_PLACEMENTS {&goal_section, offsetof(SearchOptions, study)}

#define SEARCH_PLACEMENTS                                      \
    {&where_section, offsetof(SearchOptions, study)},          \
    {&model_section, offsetof(SearchOptions, strategy.model)}, \
    {&noise_section, offsetof(SearchOptions, study)},          \
    {&acquisition_section, offsetof(SearchOptions, strategy)}, \
    {&seed_section, offsetof(SearchOptions, strategy)},        \
    {&column_section, offsetof(SearchOptions, study)},         \
    {&file_section, offsetof(SearchOptions, study)}
// clang-format on

/* The first member of the settings of `suggest` and of commands that take its arguments. */
typedef struct {
    SearchOptions search;
    size_t top, batch;
    bool all;
} SuggestOptions;

extern const Section count_section;

// clang-format off
#define SUGGEST_PLACEMENTS                                  \
    GOAL_PLACEMENTS,                                        \
    {&count_section, 0},                                    \
    {&same_section, offsetof(SearchOptions, study)},        \
    {&space_section, offsetof(SearchOptions, study.space)}, \
    {&stop_section, offsetof(SearchOptions, strategy)},     \
    SEARCH_PLACEMENTS
// clang-format on

/* The choices of --decimal, in the order of DecimalMark. */
const char *mark_choice(size_t index);

/* The samples, and the candidates if there is a second operand. */
StudyInputs study_inputs(const Invocation *invocation, Purpose purpose);

bool check_same_has_batch(const Invocation *invocation, Error *error);
bool check_one_noise(const Invocation *invocation, Error *error);

/* Fails on a missing goal, or on options that contradict each other. */
bool search_options_check(const Invocation *invocation, Error *error);

/* Fails if the strategy does not suit the goals, and warns of options that it has no use for. */
bool search_options_fit(const Invocation *invocation, const Goals *goals, Error *error);

#endif
