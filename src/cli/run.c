#include <signal.h>

#include "cli/command.h"
#include "platform/job_pool.h"

/* A new log could not be told from the output until now. */
static bool vet(void *context, const Study *study, Error *error)
{
    const Invocation *invocation = context;
    if (!invocation_check_output(invocation, invocation->options.output.path, error) ||
        !invocation_check_strategy(invocation, &study->goals, error))
        return false;
    summarise_study(invocation->console, study);
    return true;
}

static void note(void *context, const char *topic, const char *text)
{
    console_note(((const Invocation *)context)->console, topic, "%s", text);
}

static void alert(void *context, const char *prefix, const char *text)
{
    console_message(((const Invocation *)context)->console, "%s%s", prefix, text);
}

static bool write_best_rows(Destination output, const Table *table, const RowId *rows, size_t count,
                            Error *error)
{
    const size_t reason = names_find(table->columns, REASON_COLUMN);
    NameList header = {0};
    for (size_t column = 0; column < table->width; column++)
        if (column != reason)
            name_list_add(&header, text_of(table->names[column]));
    Pen *pen =
        pen_open(destination_like(output, table, NULL), names_of(&header), table->runtime, error);
    name_list_release(&header);
    for (size_t i = 0; i < count; i++) {
        pen_row(pen, table, rows[i], reason);
        pen_end_row(pen);
    }
    return pen_close(pen);
}

static bool present(const Options *options, const Study *study, Error *error)
{
    const Table *table = study->sample_table;
    const Samples *samples = &study->samples;
    size_t count = 0;
    RowId *rows = progress_best_rows(study, &options->strategy, table->runtime, &count, error);
    const bool any_finished = samples_count_in(samples, SAMPLE_RUNNING) < samples->count;
    const bool ok =
        rows &&
        (count || !any_finished ||
         FAIL(error, STATUS_DATA, "%s: there is no best row, since none has %s", table->name,
              samples_count_in(samples, SAMPLE_MEASURED) ? "every result and meets every condition"
                                                         : "a result")) &&
        write_best_rows(options->output, table, rows, count, error) &&
        (count || FAIL(error, STATUS_EXHAUSTED, "nothing to run, and no results yet"));
    free(rows);
    return ok;
}

static bool run(Invocation *invocation, Error *error)
{
    const Options *options = &invocation->options;
    const LoopSettings *loop = &options->loop;
    if (!loop->budget && !loop->patience && loop->seconds == 0 && isnan(loop->stop_at) &&
        isnan(options->strategy.stop_below))
        return FAIL(error, STATUS_USAGE,
                    "say when to stop: --budget N, --time, --patience, --stop-at or --stop-below");
    Runtime *runtime = invocation->runtime;
    runtime->monitor.progress = NULL;
    RunFiles files;
    const Plan plan = {
        &files, &options->strategy, *loop, invocation->program, {vet, note, alert, invocation}};
    const bool ok = run_files_open(&files, invocation_inputs(invocation, STUDY_TO_SUGGEST),
                                   &options->study, runtime, error) &&
                    loop_run(&plan, error) &&
                    (invocation->study = run_files_study(&files, error)) != NULL &&
                    present(options, invocation->study, error);
    run_files_close(&files);
    /* Dying of the signal tells a shell loop or make to stop too. */
    if (job_pool_signal()) {
        if (!ok)
            console_message(invocation->console, "%s", error->message);
        raise(job_pool_signal());
    }
    return ok;
}

const Command run_command = {
    .name = "run",
    .summary = "Run a program on the best next experiment, record its result, and repeat",
    .usage = "LOG [CANDIDATES] GOAL --budget N [OPTION...] -- COMMAND...",
    .examples = "  bgo run log.csv candidates.csv --maximize yield --budget 30 -- sh reaction.sh\n"
                "  bgo run log.csv --space space.json --minimize loss --budget 100 -j 4 \\\n"
                "      -- ./train {rate} {depth}\n",
    .bit = FOR_RUN,
    .most_operands = 2,
    .run = run};
