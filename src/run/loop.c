#include "run/loop.h"

#include <poll.h>
#include <stdio.h>

#include "run/trial.h"

/* Where a third of a space fails, five failures in a row are a one in 243 chance. */
enum { FAILURES_ALLOWED = 5, LONGEST_PAUSE_MS = 512, LINES_SHOWN = 10 };

typedef struct {
    const Plan *plan;
    const Runtime *runtime;
    Layout layout;
    Progress progress;
    JobPool job_pool;
    size_t jobs, budget;
    double deadline, timeout;

    Backlog backlog;
    Trials chosen, unrecorded, recorded;
    const char *verdict; /* why the last step chose nothing */
    size_t successes, failures;
    Buffer last_errors;
    Error trouble; /* the first, after which nothing more is started */
} Loop;

typedef bool Step(Loop *loop, Error *error);

static void note_trouble(Loop *loop, const Error *error)
{
    if (loop->trouble.status == STATUS_OK)
        loop->trouble = *error;
}

/* Tries for a second, since an editor may be halfway through saving a file. */
static bool persist(Loop *loop, Step *step)
{
    Error error;
    for (int pause = 1; !step(loop, &error); pause *= 2) {
        if (pause > LONGEST_PAUSE_MS || error.status != STATUS_DATA) {
            note_trouble(loop, &error);
            return false;
        }
        poll(NULL, 0, pause);
    }
    return true;
}

static bool survey(Loop *loop, Error *error)
{
    return logbook_survey(&loop->layout, &loop->job_pool, &loop->backlog, error);
}

static bool claim(Loop *loop, Error *error)
{
    return logbook_write(&loop->layout, ENTRY_CLAIM, &loop->chosen, error);
}

static bool record(Loop *loop, Error *error)
{
    return logbook_write(&loop->layout, ENTRY_RESULT, &loop->unrecorded, error);
}

static bool restore(Loop *loop, Error *error)
{
    return logbook_write(&loop->layout, ENTRY_RESULT_IF_LOST, &loop->recorded, error);
}

/* Failures come quickly, so an experiment that is still under way may yet lift this. */
static bool only_fails(const Loop *loop)
{
    return loop->failures >= FAILURES_ALLOWED && loop->successes == 0;
}

static bool may_start(const Loop *loop)
{
    return loop->trouble.status == STATUS_OK && !job_pool_signal() && !only_fails(loop);
}

static size_t budget_left(const Loop *loop)
{
    return loop->budget - MIN(loop->budget, loop->backlog.finished + loop->job_pool.count);
}

static size_t free_slots(const Loop *loop)
{
    return MIN(loop->jobs - loop->job_pool.count, budget_left(loop));
}

/* Every experiment starts from its row in the log, so what runs is what is recorded. */
static void start_waiting(Loop *loop)
{
    const Trials *waiting = &loop->backlog.waiting;
    for (size_t i = 0; i < waiting->count && free_slots(loop) && may_start(loop); i++) {
        Launch launch = {.timeout = loop->timeout};
        Trial *trial = duplicate(&waiting->items[i], 1, sizeof *trial);
        Error error;
        if (template_fill(loop->plan->command, &loop->layout, trial, &launch, &error) &&
            job_pool_start(&loop->job_pool, &launch, trial, &error)) {
            waiting->items[i] = (Trial){0};
        } else {
            note_trouble(loop, &error);
            free(trial);
        }
        name_list_release(&launch.arguments);
        name_list_release(&launch.variables);
    }
}

/* A plate is chosen only when the one before it has finished. */
static size_t count_wanted(const Loop *loop)
{
    const size_t batch = loop->plan->settings.batch;
    return !batch ? free_slots(loop) : loop->job_pool.count ? 0 : MIN(batch, budget_left(loop));
}

static bool search_for_trials(Loop *loop, Study *study, Error *error)
{
    const Request request = {.count = count_wanted(loop), .together = true};
    const Strategy *strategy = loop->plan->strategy;
    Problem *problem = problem_open(study, loop->plan->files->settings.same, strategy->seed, error);
    Suggestions suggestions = {0};
    bool ok = problem && search(problem, strategy, request, loop->runtime, &suggestions, error);
    for (size_t row = 0; ok && row < suggestions.rows.count; row++)
        ok = layout_read_candidate(&loop->layout, study, suggestions.rows.entries[row].id,
                                   trials_add(&loop->chosen, (Trial){0}), error);
    if (loop->chosen.count == 0)
        loop->verdict = !suggestions.stopped ? "no candidate is left"
                        : suggestions.models->running
                            ? "wait for the log's running rows, and then run again; beside them, "
                              "no expected improvement reaches --stop-below"
                            : "no expected improvement reaches --stop-below";
    suggestions_release(&suggestions);
    problem_free(problem);
    return ok;
}

static bool choose(Loop *loop, Error *error)
{
    trials_release(&loop->chosen);
    Study *study = run_files_study(loop->plan->files, error);
    loop->verdict = study ? progress_verdict(&loop->progress, &loop->plan->settings, study) : NULL;
    const bool ok = study && (loop->verdict || search_for_trials(loop, study, error));
    study_free(study);
    return ok;
}

static void fill_slots(Loop *loop)
{
    const size_t known = loop->backlog.finished;
    if (!persist(loop, survey))
        return;
    if (loop->backlog.finished < known) {
        runtime_warn(loop->runtime,
                     "%s has lost results; was an old copy saved over it? Those of this run are "
                     "put back",
                     loop->layout.path);
        if (!persist(loop, restore) || !persist(loop, survey))
            return;
    }
    start_waiting(loop);
    loop->verdict = budget_left(loop) == 0            ? "the log has reached --budget"
                    : seconds_now() >= loop->deadline ? "--time is up"
                                                      : NULL;
    if (loop->verdict || count_wanted(loop) == 0 || !may_start(loop) || !persist(loop, choose) ||
        loop->chosen.count == 0 || job_pool_signal() || !persist(loop, claim))
        return;
    if (persist(loop, survey))
        start_waiting(loop);
}

/* Whether the trial has a result, or a failure of its own. If not, its row stays marked, for the
 * next run. */
static bool take_in(Loop *loop, Trial *trial, const JobReport *report)
{
    if (report->ending == ENDING_RECALLED || report->ending == ENDING_UNSTARTED) {
        Error error;
        error_set(&error, STATUS_DATA, "%s",
                  report->ending == ENDING_UNSTARTED
                      ? report->errors
                      : "an experiment was ended from outside; run again to resume");
        note_trouble(loop, &error);
        return false;
    }
    result_read(&loop->layout, report, loop->timeout, trial);
    /* A shutdown signals every process, and a command may fail before its supervisor hears. */
    if (trial->failure && job_pool_signal())
        return false;
    loop->last_errors.length = 0;
    buffer_add(&loop->last_errors, text_of(report->errors));
    ++*(trial->failure ? &loop->failures : &loop->successes);
    return true;
}

static void announce(Loop *loop, const Trial *trial)
{
    char topic[2 * NUMBER_SIZE];
    snprintf(topic, sizeof topic, loop->plan->settings.budget ? "%zu/%zu" : "%zu",
             ++loop->backlog.finished, loop->budget);
    char *text = trial_describe(trial, &loop->layout);
    loop->plan->audience.note(loop->plan->audience.context, topic, text);
    free(text);
}

static void collect(Loop *loop)
{
    JobReport report;
    Trial *trial = NULL;
    for (bool wait = true; (trial = job_pool_collect(&loop->job_pool, wait, &report));
         wait = false) {
        if (take_in(loop, trial, &report))
            trials_add(&loop->unrecorded, *trial);
        else
            trial_release(trial);
        free(trial);
    }
    if (loop->unrecorded.count == 0 || !persist(loop, record))
        return;
    for (size_t i = 0; i < loop->unrecorded.count; i++)
        announce(loop, trials_add(&loop->recorded, loop->unrecorded.items[i]));
    loop->unrecorded.count = 0;
}

static bool fail_as_failing(Loop *loop, Error *error)
{
    const Audience *audience = &loop->plan->audience;
    size_t lines = count_line_breaks(buffer_text(&loop->last_errors));
    for (char *rest = loop->last_errors.bytes; rest && *rest; lines -= lines > 0) {
        const char *line = strsep(&rest, "\n");
        if (lines <= LINES_SHOWN)
            audience->alert(audience->context, "", line);
    }
    return FAIL(error, STATUS_DATA,
                "every experiment failed (%zu of them), the last with: %s; if the command is at "
                "fault, delete the failed rows from %s before you run again",
                loop->failures, loop->recorded.items[loop->recorded.count - 1].failure,
                loop->layout.path);
}

static bool conclude(Loop *loop, Error *error)
{
    const Audience *audience = &loop->plan->audience;
    for (size_t i = 0; i < loop->unrecorded.count; i++) {
        char *text = trial_describe(&loop->unrecorded.items[i], &loop->layout);
        audience->alert(audience->context, "not recorded: ", text);
        free(text);
    }
    if (job_pool_signal())
        return FAIL(error, STATUS_DATA, "interrupted; the same command resumes");
    if (loop->trouble.status != STATUS_OK) {
        *error = loop->trouble;
        return false;
    }
    if (only_fails(loop) ||
        (loop->failures && !loop->successes && loop->failures == loop->backlog.finished))
        return fail_as_failing(loop, error);
    if (!loop->verdict)
        return FAIL(error, STATUS_DATA, "%s: the rows that were just added have gone; run again",
                    loop->layout.path);
    audience->note(audience->context, "stopped", loop->verdict);
    return true;
}

/* A run that left rows running may have been stopped just to rule some of them out. */
static void rule_out_leftovers(Loop *loop, const Study *study)
{
    const Trials *waiting = &loop->backlog.waiting;
    for (size_t i = 0; i < waiting->count; i++) {
        if (layout_allows(&loop->layout, study, &waiting->items[i]))
            continue;
        char *text =
            trial_describe(trials_add(&loop->backlog.ruled_out, waiting->items[i]), &loop->layout);
        waiting->items[i] = (Trial){0};
        runtime_warn(loop->runtime,
                     "%s: a row that was left running is no longer a candidate; delete it: %s",
                     loop->layout.path, text);
        free(text);
    }
}

static bool prepare(Loop *loop, Error *error)
{
    const Plan *plan = loop->plan;
    Study *study = run_files_study(plan->files, error);
    if (!study)
        return false;
    loop->layout = layout_new(plan->files, study);
    const bool ok = job_pool_prepare(error) &&
                    progress_suits(&plan->settings, &study->goals, error) &&
                    template_check(plan, &loop->layout, study, error) &&
                    plan->audience.vet(plan->audience.context, study, error) && survey(loop, error);
    if (ok) {
        rule_out_leftovers(loop, study);
        layout_warn_of_unrecorded(&loop->layout, study);
    }
    study_free(study);
    return ok;
}

bool loop_run(const Plan *plan, Error *error)
{
    const LoopSettings *settings = &plan->settings;
    Loop loop = {.plan = plan,
                 .runtime = plan->files->runtime,
                 .jobs = settings->jobs ? settings->jobs : MIN(MAX(settings->batch, 1), MOST_JOBS),
                 .budget = settings->budget ? settings->budget : SIZE_MAX,
                 .deadline = settings->seconds > 0 ? seconds_now() + settings->seconds : HUGE_VAL,
                 .timeout = settings->timeout > 0 ? settings->timeout : HUGE_VAL};
    bool ok = prepare(&loop, error);
    while (ok) {
        if (may_start(&loop))
            fill_slots(&loop);
        if (loop.job_pool.count == 0)
            break;
        collect(&loop);
    }
    ok = ok && conclude(&loop, error);
    trials_release(&loop.backlog.waiting);
    trials_release(&loop.backlog.ruled_out);
    trials_release(&loop.chosen);
    trials_release(&loop.unrecorded);
    trials_release(&loop.recorded);
    buffer_release(&loop.last_errors);
    layout_release(&loop.layout);
    return ok;
}
