#include "cli/listing.h"
#include "cli/sections.h"
#include "cli/summary.h"

enum { LARGEST_BATCH = 2000 };

typedef struct {
    SearchOptions search;
    size_t top, batch;
    bool all;
} SuggestOptions;

#define FIELD(member) .offset = offsetof(SuggestOptions, member)

static const Option count_options[] = {
    {"top", "N", "the N best, each on its own merit", set_count, FIELD(top), .fallback = "10",
     .low = 1, .high = HUGE_VAL},
    {"all", NULL, "rank every candidate", set_flag, FIELD(all)},
    {"batch", "N", "N that are best run together", set_count, FIELD(batch), .low = 1,
     .high = LARGEST_BATCH},
};

static const Section count_section = {"How many", count_options, COUNT_OF(count_options)};

static const Placement placements[] = {
    GOAL_PLACEMENTS,   {&count_section, 0},  {&stop_section, offsetof(SearchOptions, strategy)},
    SEARCH_PLACEMENTS, {&output_section, 0}, {&general_section, 0},
};

static bool fail_as_exhausted(const SuggestOptions *options, const Study *study,
                              const Suggestions *suggestions, Error *error)
{
    if (suggestions->stopped)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left worth running: the best expected improvement is %.3g, below %g",
                    suggestions->gain, options->search.strategy.stop_below);
    if (study->pool->size == 0 && study->candidate_table == study->sample_table)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left to run: %s has no row with an empty \"%s\"; add some, or give a "
                    "candidate file",
                    study->sample_table->name, study_outcome_name(study, 0));
    if (study->pool->size == 0)
        return FAIL(error, STATUS_EXHAUSTED, "nothing left to run: %s has no rows",
                    study->candidate_table->name);
    return FAIL(
        error, STATUS_EXHAUSTED, "nothing left to run: every candidate is measured, running%s",
        options->search.study.where.count ? ", failed or ruled out by --where" : " or failed");
}

static bool suggest_from(const Invocation *invocation, const Study *study, Error *error)
{
    const SuggestOptions *options = invocation->settings;
    const Strategy *strategy = &options->search.strategy;
    const Request request = {.count = options->all     ? SIZE_MAX
                                      : options->batch ? options->batch
                                                       : options->top,
                             .together = options->batch > 0,
                             .assess = invocation->console->talkative};
    Suggestions suggestions;
    summarise_study(invocation->console, study);
    bool ok = search(&study->samples, study->pool, strategy, request, invocation->runtime,
                     &suggestions, error);
    if (ok)
        summarise_search(invocation->console, study, &suggestions, invocation->runtime);
    ok = ok &&
         write_suggestions(&options->search.general.output, study, &strategy->goals,
                           &suggestions.rows, invocation->runtime, error) &&
         (suggestions.rows.count || fail_as_exhausted(options, study, &suggestions, error));
    suggestions_release(&suggestions);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    static const char *const counts[] = {"top", "all", "batch", NULL};
    const SuggestOptions *options = invocation->settings;
    if (!search_options_check(invocation, error) ||
        !invocation_check_exclusive(invocation, counts, error))
        return false;
    const Names operands = invocation->operands;
    const StudyFiles files = {operands.items[0], operands.count > 1 ? operands.items[1] : NULL,
                              operands.count > 1 ? CANDIDATES_IN_FILE : CANDIDATES_IN_SHEET};
    Study *study = study_open(&files, &options->search.strategy.goals, &options->search.study,
                              invocation->runtime, error);
    const bool ok = study && suggest_from(invocation, study, error);
    study_free(study);
    return ok;
}

const Command suggest_command = {
    .name = "suggest",
    .summary = "Rank the experiments that are best to run next",
    .usage = "SAMPLES [CANDIDATES] --maximize COL | --minimize COL [OPTION...]",
    .examples =
        "  bgo suggest runs.csv candidates.csv --maximize yield\n"
        "  bgo suggest plan.csv --maximize yield --batch 8 -o plate.csv\n"
        "  bgo suggest runs.csv candidates.csv --maximize yield --where 'temperature <= 90'\n",
    .placements = placements,
    .placement_count = COUNT_OF(placements),
    .settings_size = sizeof(SuggestOptions),
    .fewest_operands = 1,
    .most_operands = 2,
    .run = run};
