#include <signal.h>
#include <stdlib.h>

#include "cli/sections.h"
#include "cli/summary.h"
#include "platform/job_pool.h"
#include "run/loop.h"
#include "run/progress.h"

typedef struct {
    SearchOptions search;
    LoopSettings loop;
} RunOptions;

/* Each step reads the same files, so a warning is passed on only the first time. */
typedef struct {
    const Invocation *invocation;
    uint64_t *heard;
    size_t count, capacity;
} Listener;

typedef struct {
    const Table *table;
    const RowId *rows;
    size_t count, reason;
} BestRows;

static bool set_duration(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    static const char units[] = "smhd";
    static const double seconds[] = {1, 60, 3600, 86400};
    double total = 0;
    const char *rest = value;
    while (is_digit(*rest) || (*rest == '.' && is_digit(rest[1]))) {
        char *end = NULL;
        const double number = strtod(rest, &end);
        const char *unit = *end ? strchr(units, *end) : rest == value ? units : NULL;
        if (!unit)
            break;
        total += number * seconds[unit - units];
        rest = end + (*end != '\0');
    }
    *(double *)field = total;
    return (!*rest && total > 0) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not a duration, such as 90s, 20m, 1h30m or 2d",
                value);
}

#define FIELD(member) .offset = offsetof(RunOptions, loop.member)

static const Option stopping_options[] = {
    {"budget", "N", "stop when the log has this many finished rows", set_count, FIELD(budget),
     .low = 1, .high = MOST_SAMPLES},
    {"stop-at", "VALUE", "stop at a result this good or, with --match, this close", set_number,
     FIELD(stop_at)},
    {"patience", "N", "stop after this many experiments with no improvement", set_count,
     FIELD(patience), .low = 1, .high = MOST_SAMPLES},
    {"time", "DURATION", "choose no more experiments after this long, as in 8h", set_duration,
     FIELD(seconds)},
};

static const Option running_options[] = {
    {"jobs", "N", "keep this many experiments going (default: 1, or the batch)", set_count,
     FIELD(jobs), .low = 1, .high = MOST_JOBS, .letter = 'j'},
    {"batch", "N", "choose this many together, and finish them before the next", set_count,
     FIELD(batch), .low = 1, .high = LARGEST_BATCH},
    {"timeout", "DURATION", "end an experiment after this long, and record it as failed",
     set_duration, FIELD(timeout)},
    {"allow-options", NULL, "let a file's label that starts with - begin an argument", set_flag,
     FIELD(allow_options)},
};

static const Section stopping_section = {"Stopping", stopping_options, COUNT_OF(stopping_options)};
static const Section running_section = {"Running", running_options, COUNT_OF(running_options)};

static const Placement placements[] = {GOAL_PLACEMENTS,
                                       {&stopping_section, 0},
                                       {&running_section, 0},
                                       {&same_section, offsetof(SearchOptions, study)},
                                       {&space_section, offsetof(SearchOptions, study.space)},
                                       {&stop_section, offsetof(SearchOptions, strategy)},
                                       SEARCH_PLACEMENTS,
                                       {&output_section, 0},
                                       {&general_section, 0}};

static bool check_options(const Invocation *invocation, Error *error)
{
    const RunOptions *options = invocation->settings;
    const LoopSettings *loop = &options->loop;
    if (invocation->program.count == 0)
        return FAIL(error, STATUS_USAGE,
                    "the command is missing; put it last, after --, as in -- ./experiment {x}");
    if (!search_options_check(invocation, error))
        return false;
    if (!loop->budget && !loop->patience && loop->seconds == 0 && isnan(loop->stop_at) &&
        isnan(options->search.strategy.stop_below))
        return FAIL(error, STATUS_USAGE,
                    "say when to stop: --budget N, --time, --patience, --stop-at or --stop-below");
    return check_same_has_batch(invocation, error);
}

static void warn_once(void *context, const char *message)
{
    Listener *listener = context;
    const uint64_t hash = hash_text(text_of(message));
    for (size_t i = 0; i < listener->count; i++)
        if (listener->heard[i] == hash)
            return;
    listener->heard =
        reserve(listener->heard, &listener->capacity, listener->count + 1, sizeof hash);
    listener->heard[listener->count++] = hash;
    runtime_warn(listener->invocation->runtime, "%s", message);
}

/* A new log could not be told from the output until now. */
static bool vet(void *context, const Study *study, Error *error)
{
    const Invocation *invocation = ((const Listener *)context)->invocation;
    const GeneralOptions *general = invocation->settings;
    if (!invocation_check_output(invocation, general->output.path, error) ||
        !search_options_fit(invocation, &study->goals, error))
        return false;
    summarise_study(invocation->console, study);
    return true;
}

static void note(void *context, const char *topic, const char *text)
{
    console_note(((const Listener *)context)->invocation->console, topic, "%s", text);
}

static void alert(void *context, const char *prefix, const char *text)
{
    console_message(((const Listener *)context)->invocation->console, "%s%s", prefix, text);
}

static bool write_best_rows(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    (void)piece;
    const BestRows *best = job;
    Record record = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < best->count; i++) {
        ok = table_record(best->table, best->rows[i], &record, worker->error);
        for (size_t column = 0; column < best->table->width; column++)
            if (column != best->reason)
                (best->table->readings[column] == READ_TUPLES ? pen_plain : pen_text)(
                    pen, record_cell(&record, column));
        pen_end_row(pen);
    }
    record_release(&record);
    return ok;
}

static bool write_best(Destination destination, BestRows *best, const Runtime *runtime,
                       Error *error)
{
    const Table *table = best->table;
    const char **header = allocate(table->width, sizeof *header);
    size_t width = 0;
    for (size_t column = 0; column < table->width; column++)
        if (column != best->reason)
            header[width++] = table->names[column];
    destination = destination_like(destination, table, NULL);
    const bool ok =
        write_rows(&destination, (Names){header, width}, 1, write_best_rows, best, runtime, error);
    free(header);
    return ok;
}

static bool present(const SearchOptions *options, const Study *study, const Runtime *runtime,
                    Error *error)
{
    const Table *table = study->sample_table;
    const Samples *samples = &study->samples;
    BestRows best = {.table = table, .reason = names_find(table->columns, REASON_COLUMN)};
    RowId *rows = progress_best_rows(study, &options->strategy, runtime, &best.count, error);
    best.rows = rows;
    const bool any_finished = samples_count_in(samples, SAMPLE_RUNNING) < samples->count;
    const bool ok =
        rows &&
        (best.count || !any_finished ||
         FAIL(error, STATUS_DATA, "%s: there is no best row, since none has %s", table->name,
              samples_count_in(samples, SAMPLE_MEASURED) ? "every result and meets every condition"
                                                         : "a result")) &&
        write_best(options->general.output, &best, runtime, error) &&
        (best.count || FAIL(error, STATUS_EXHAUSTED, "nothing to run, and no results yet"));
    free(rows);
    return ok;
}

static bool run_and_present(const Invocation *invocation, RunFiles *files, Listener *listener,
                            const Runtime *runtime, Error *error)
{
    const RunOptions *options = invocation->settings;
    const Plan plan = {.files = files,
                       .strategy = &options->search.strategy,
                       .settings = options->loop,
                       .command = invocation->program,
                       .audience = {vet, note, alert, listener}};
    Study *study = loop_run(&plan, error) ? run_files_study(files, error) : NULL;
    const bool ok = study && present(&options->search, study, runtime, error);
    study_free(study);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    if (!check_options(invocation, error))
        return false;
    const SearchOptions *options = invocation->settings;
    Listener listener = {.invocation = invocation};
    Runtime runtime = *invocation->runtime;
    runtime.monitor = (Monitor){.warn = warn_once, .context = &listener};
    RunFiles files;
    const bool ok = run_files_open(&files, study_inputs(invocation, STUDY_TO_SUGGEST),
                                   &options->study, &runtime, error) &&
                    run_and_present(invocation, &files, &listener, &runtime, error);
    run_files_close(&files);
    free(listener.heard);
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
    .placements = placements,
    .placement_count = COUNT_OF(placements),
    .settings_size = sizeof(RunOptions),
    .fewest_operands = 1,
    .most_operands = 2,
    .runs_program = true,
    .run = run};
