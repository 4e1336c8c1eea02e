#include "cli/suggest.h"

#include "cli/listing.h"
#include "cli/summary.h"

static const Placement placements[] = {
    SUGGEST_PLACEMENTS, {&output_section, 0}, {&general_section, 0}};

static bool fail_as_exhausted(const SuggestOptions *options, const Study *study,
                              const Suggestions *suggestions, Error *error)
{
    if (suggestions->stopped)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left worth running: the best expected improvement is %.3g, below %g",
                    suggestions->gain, options->search.strategy.stop_below);
    if (study->problem.pool->size == 0 && !study->space &&
        study->candidate_table == study->sample_table)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left to run: %s has no row with an empty \"%s\"; add some, or give a "
                    "candidate file",
                    study->sample_table->name, study->goals.items[0].name);
    if (study->problem.pool->size == 0 && !study->space)
        return FAIL(error, STATUS_EXHAUSTED, "nothing left to run: %s has no rows",
                    study->candidate_table->name);
    return FAIL(
        error, STATUS_EXHAUSTED, "nothing left to run: every candidate is measured, running%s",
        options->search.study.where.count ? ", failed or ruled out by --where" : " or failed");
}

static bool check_counts(const Invocation *invocation, Error *error)
{
    static const char *const counts[] = {"top", "all", "batch", NULL};
    return invocation_check_exclusive(invocation, counts, error) &&
           check_same_has_batch(invocation, error);
}

static bool search_and_present(const Invocation *invocation, const Study *study, Presenter *present,
                               Error *error)
{
    const SuggestOptions *options = invocation->settings;
    const Request request = {.count = options->all     ? SIZE_MAX
                                      : options->batch ? options->batch
                                                       : options->top,
                             .together = options->batch > 0,
                             .assess = invocation->console->talkative};
    Suggestions suggestions;
    summarise_study(invocation->console, study);
    bool ok = search(&study->problem, &options->search.strategy, request, invocation->runtime,
                     &suggestions, error);
    if (ok)
        summarise_search(invocation->console, study, &suggestions, invocation->runtime);
    ok = ok && present(invocation, study, &suggestions, error) &&
         (suggestions.rows.count || fail_as_exhausted(options, study, &suggestions, error));
    suggestions_release(&suggestions);
    return ok;
}

bool suggest_and_present(const Invocation *invocation, Presenter *present, Error *error)
{
    const SearchOptions *options = invocation->settings;
    if (!search_options_check(invocation, error) || !check_counts(invocation, error))
        return false;
    const StudyInputs inputs = search_inputs(invocation);
    Study *study = study_open(&inputs, &options->study, invocation->runtime, error);
    const bool ok = study && search_options_fit(invocation, &study->goals, error) &&
                    search_and_present(invocation, study, present, error);
    study_free(study);
    return ok;
}

static bool present_as_rows(const Invocation *invocation, const Study *study,
                            const Suggestions *suggestions, Error *error)
{
    const GeneralOptions *general = invocation->settings;
    return write_suggestions(&general->output, study, suggestions, invocation->runtime, error);
}

static bool run(const Invocation *invocation, Error *error)
{
    return suggest_and_present(invocation, present_as_rows, error);
}

const Command suggest_command = {
    .name = "suggest",
    .summary = "Rank the experiments that are best to run next",
    .usage = "SAMPLES [CANDIDATES] GOAL [OPTION...]",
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
