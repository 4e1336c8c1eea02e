#include "cli/command.h"
#include "report/listing.h"

enum { ROWS_PER_PIECE = 512, ROWS_AHEAD = 4, MANY_ROWS = 2000 };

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

/* In rank order, each row is far in memory from the last. */
static void prefetch(const Listing *listing, size_t row)
{
    if (row >= listing->rows->count || listing->study->space)
        return;
    table_prefetch(listing->study->candidate_table, listing->rows->entries[row].id);
    __builtin_prefetch(ranking_details(listing->rows, row) + FIXED_DETAILS);
}

static bool write_piece(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    const Listing *listing = job;
    const Ranking *rows = listing->rows;
    Record cells = {0};
    bool ok = true;
    for (size_t row = piece * ROWS_PER_PIECE;
         ok && row < MIN((piece + 1) * ROWS_PER_PIECE, rows->count); row++) {
        prefetch(listing, row + ROWS_AHEAD);
        ok = study_read_cells(listing->study, rows->entries[row].id, &cells, worker->error);
        pen_count(pen, row + 1);
        for (size_t column = 0; column < listing->study->candidate_names.count; column++)
            if (listing->study->space)
                pen_plain(pen, record_cell(&cells, column));
            else
                pen_cell(pen, listing->study->candidate_table, column, record_cell(&cells, column));
        for (size_t added = 0; added < listing->added_count; added++) {
            const AddedCell cell = listing_cell(listing, row, added);
            if (cell.label)
                pen_text(pen, text_of(cell.label));
            else
                pen_numeral(pen, text_of(cell.numeral.text));
        }
        pen_end_row(pen);
    }
    record_release(&cells);
    return ok;
}

static bool present_as_rows(const Invocation *invocation, const Suggestions *suggestions,
                            Error *error)
{
    const Study *study = invocation->study;
    const Table *table = study->candidate_table;
    const Destination destination =
        destination_like(invocation->options.output, table, &study->sample_table->dialect);
    Listing listing = listing_new(study, suggestions);
    const size_t count = suggestions->rows.count;
    const bool many = count > MAX(MANY_ROWS, table->row_count / 20);
    const bool ok =
        (study->space || ((!many || source_hold(table->source, error)) &&
                          source_check_unchanged(table->source, error))) &&
        write_rows(destination, names_of(&listing.header), divide_up(count, ROWS_PER_PIECE),
                   write_piece, &listing, invocation->runtime, error);
    listing_release(&listing);
    return ok;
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
