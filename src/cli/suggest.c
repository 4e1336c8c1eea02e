#include "cli/suggest.h"

#include "cli/listing.h"
#include "cli/summary.h"

static const Placement placements[] = {
    SUGGEST_PLACEMENTS, {&output_section, 0}, {&general_section, 0}};

static bool fail_as_exhausted(const SuggestOptions *options, const Study *study,
                              const Problem *problem, const Suggestions *suggestions, Error *error)
{
    if (suggestions->stopped && suggestions->models->running)
        return FAIL(error, STATUS_EXHAUSTED,
                    "wait for the running experiments, and then ask again: beside them, the best "
                    "expected improvement is %.3g, below %g",
                    suggestions->gain, options->search.strategy.stop_below);
    if (suggestions->stopped)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left worth running: the best expected improvement is %.3g, below %g",
                    suggestions->gain, options->search.strategy.stop_below);
    const Table *table = study->candidate_table;
    if (problem->pool->size == 0 && !study->space && table == study->sample_table)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left to run: %s has no row with an empty \"%s\"; add some, or give a "
                    "candidate file",
                    table->name, study->goals.items[0].name);
    if (problem->pool->size == 0 && !study->space)
        return FAIL(error, STATUS_EXHAUSTED, "nothing left to run: %s has no rows", table->name);
    const Coverage coverage = problem_coverage(problem, table->runtime->scratch);
    if (coverage.candidates == 0)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left to run: --where rules out all %zu candidates",
                    problem->pool->size);
    error_set(error, STATUS_EXHAUSTED,
              "nothing left to run: of the %zu candidates%s, %zu are measured, %zu are running and "
              "%zu have failed",
              coverage.candidates, options->search.study.where.count ? " that --where allows" : "",
              coverage.states[SAMPLE_MEASURED], coverage.states[SAMPLE_RUNNING],
              coverage.states[SAMPLE_FAILED]);
    if (coverage.states[SAMPLE_RUNNING] && study->sample_sheet.choice == ROWS_ALL &&
        study->sample_sheet.stats[study->goals.items[0].column].first_blank != NO_ROW)
        error_append(error,
                     ". Beside a list of candidates, a row of %s with no result counts as "
                     "running; if those rows are your candidates, give that file alone",
                     study->sample_table->name);
    return false;
}

static bool check_counts(const Invocation *invocation, Error *error)
{
    static const char *const counts[] = {"top", "all", "batch", NULL};
    return invocation_check_exclusive(invocation, counts, error) &&
           check_same_has_batch(invocation, error);
}

static bool search_and_present(const Invocation *invocation, const Study *study,
                               const Problem *problem, Presenter *present, Error *error)
{
    const SuggestOptions *options = invocation->settings;
    const Request request = {.count = options->all     ? SIZE_MAX
                                      : options->batch ? options->batch
                                                       : options->top,
                             .together = options->batch > 0,
                             .assess = invocation->console->talkative};
    Suggestions suggestions;
    summarise_study(invocation->console, study);
    bool ok = search(problem, &options->search.strategy, request, invocation->runtime, &suggestions,
                     error);
    if (ok)
        summarise_search(invocation->console, study, &suggestions, invocation->runtime);
    ok =
        ok && present(invocation, study, problem, &suggestions, error) &&
        (suggestions.rows.count || fail_as_exhausted(options, study, problem, &suggestions, error));
    suggestions_release(&suggestions);
    return ok;
}

bool suggest_and_present(const Invocation *invocation, Presenter *present, Error *error)
{
    const SearchOptions *options = invocation->settings;
    if (!search_options_check(invocation, error) || !check_counts(invocation, error))
        return false;
    const StudyInputs inputs = study_inputs(invocation, STUDY_TO_SUGGEST);
    Study *study = study_open(&inputs, &options->study, invocation->runtime, error);
    Problem *problem =
        study ? problem_open(study, options->study.same, options->strategy.seed, error) : NULL;
    const bool ok = problem && search_options_fit(invocation, &study->goals, error) &&
                    search_and_present(invocation, study, problem, present, error);
    problem_free(problem);
    study_free(study);
    return ok;
}

static bool present_as_rows(const Invocation *invocation, const Study *study,
                            const Problem *problem, const Suggestions *suggestions, Error *error)
{
    (void)problem;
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
