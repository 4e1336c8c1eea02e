
#include "cli/command.h"
#include "cli/listing.h"

static bool fail_as_exhausted(const Invocation *invocation, const Suggestions *suggestions,
                              Error *error)
{
    const Options *options = &invocation->options;
    const Study *study = invocation->study;
    const Problem *problem = invocation->problem;
    if (suggestions->stopped && suggestions->models->running)
        return FAIL(error, STATUS_EXHAUSTED,
                    "wait for the running experiments, and then ask again: beside them, the best "
                    "expected improvement is %.3g, below %g",
                    suggestions->gain, options->strategy.stop_below);
    if (suggestions->stopped)
        return FAIL(error, STATUS_EXHAUSTED,
                    "nothing left worth running: the best expected improvement is %.3g, below %g",
                    suggestions->gain, options->strategy.stop_below);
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
              coverage.candidates, options->study.where.count ? " that --where allows" : "",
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

bool suggest_and_present(Invocation *invocation, Presenter *present, Error *error)
{
    if (!invocation_open(invocation, STUDY_TO_SUGGEST, error))
        return false;
    const Options *options = &invocation->options;
    const size_t count = options->batch ? options->batch : options->top;
    const Request request = {.count = options->all ? SIZE_MAX : count,
                             .together = options->batch > 0,
                             .assess = invocation->console->talkative};
    Suggestions suggestions;
    bool ok = search(invocation->problem, &options->strategy, request, invocation->runtime,
                     &suggestions, error);
    if (ok)
        summarise_search(invocation->console, invocation->study, &suggestions, invocation->runtime);
    ok = ok && present(invocation, &suggestions, error) &&
         (suggestions.rows.count || fail_as_exhausted(invocation, &suggestions, error));
    suggestions_release(&suggestions);
    return ok;
}

static bool present_as_rows(const Invocation *invocation, const Suggestions *suggestions,
                            Error *error)
{
    return write_suggestions(&invocation->options.output, invocation->study, suggestions,
                             invocation->runtime, error);
}

static bool run(Invocation *invocation, Error *error)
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
    .bit = FOR_SUGGEST,
    .most_operands = 2,
    .run = run};
