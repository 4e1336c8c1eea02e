#include "run/loop.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

#include "platform/io.h"
#include "run/logbook.h"
#include "run/progress.h"
#include "run/result.h"
#include "run/resume.h"
#include "run/template.h"

/* Where a third of a space fails, five failures in a row are a one in 243 chance. */
enum { FAILURES_ALLOWED = 5, LONGEST_PAUSE_MS = 512, LINES_SHOWN = 10 };

typedef struct {
    const Plan *plan;
    const Runtime *runtime;
    Layout layout;
    Template template;
    Progress progress;
    JobPool *job_pool;
    size_t jobs, budget;
    double deadline;

    Backlog backlog;
    Trials chosen, unrecorded, recorded;
    const char *verdict; /* why the last step chose nothing */
    size_t successes, failures;
    Buffer last_failure, last_errors;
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
    return logbook_survey(&loop->layout, loop->job_pool, loop->runtime, &loop->backlog, error);
}

static bool claim(Loop *loop, Error *error)
{
    return logbook_write(&loop->layout, ENTRY_CLAIM, &loop->chosen, loop->runtime, error);
}

static bool record(Loop *loop, Error *error)
{
    return logbook_write(&loop->layout, ENTRY_RESULT, &loop->unrecorded, loop->runtime, error);
}

static bool restore(Loop *loop, Error *error)
{
    return logbook_write(&loop->layout, ENTRY_RESULT_IF_LOST, &loop->recorded, loop->runtime,
                         error);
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
    return loop->budget - MIN(loop->budget, loop->backlog.finished + loop->job_pool->count);
}

static size_t free_slots(const Loop *loop)
{
    return MIN(loop->jobs - loop->job_pool->count, budget_left(loop));
}

static double timeout_of(const Loop *loop)
{
    return loop->plan->settings.timeout > 0 ? loop->plan->settings.timeout : HUGE_VAL;
}

/* Every experiment starts from its row in the log, so what runs is what is recorded. */
static void start_waiting(Loop *loop)
{
    const Trials *waiting = &loop->backlog.waiting;
    for (size_t i = 0; i < waiting->count && free_slots(loop) && may_start(loop); i++) {
        Launch launch = {.timeout = timeout_of(loop)};
        Trial *trial = duplicate(&waiting->items[i], 1, sizeof *trial);
        Error error;
        if (template_fill(&loop->template, trial, &launch, &error) &&
            job_pool_start(loop->job_pool, &launch, trial, &error)) {
            waiting->items[i] = (Trial){0};
        } else {
            note_trouble(loop, &error);
            free(trial);
        }
        launch_release(&launch);
    }
}

/* A plate is chosen only when the one before it has finished. */
static size_t count_wanted(const Loop *loop)
{
    const size_t batch = loop->plan->settings.batch;
    return !batch ? free_slots(loop) : loop->job_pool->count ? 0 : MIN(batch, budget_left(loop));
}

static bool search_for_trials(Loop *loop, Study *study, Error *error)
{
    const Request request = {.count = count_wanted(loop), .together = true};
    const Strategy *strategy = loop->plan->strategy;
    Problem *problem = problem_open(study, loop->layout.study->same, strategy->seed, error);
    Suggestions suggestions = {0};
    bool ok = problem && search(problem, strategy, request, loop->runtime, &suggestions, error);
    for (size_t row = 0; ok && row < suggestions.rows.count; row++) {
        Trial trial;
        ok = layout_read_candidate(&loop->layout, study, &suggestions.rows, row, &trial, error);
        trials_add(&loop->chosen, trial);
    }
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
    Study *study = run_files_study(loop->plan->files, loop->runtime, error);
    loop->verdict = study ? progress_verdict(&loop->progress, study) : NULL;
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

/* A row that did not end by its own doing stays marked, for the next run. */
static bool check_ending(const Loop *loop, const Trial *trial, const SupervisorReport *report,
                         Error *error)
{
    if (report->ending == ENDING_RECALLED)
        return FAIL(error, STATUS_DATA,
                    "an experiment was ended from outside; run again to resume");
    if (report->ending != ENDING_UNSTARTED)
        return true;
    Launch launch;
    template_fill(&loop->template, trial, &launch, error);
    error_set(error, STATUS_DATA, "cannot run %s: %s%s", launch.arguments[0],
              explain_errno(report->code),
              report->code == ENOENT ? " (for a script, check its #! line too)" : "");
    launch_release(&launch);
    return false;
}

static void take_in(Loop *loop, Trial *trial, const SupervisorReport *report)
{
    Error error;
    if (!check_ending(loop, trial, report, &error)) {
        note_trouble(loop, &error);
        trial_release(trial);
        return;
    }
    result_read(&loop->layout, report, timeout_of(loop), trial);
    /* A shutdown signals every process, and a command may fail of that before its supervisor hears.
     */
    if (trial->failure && job_pool_signal()) {
        trial_release(trial);
        return;
    }
    if (trial->failure) {
        loop->last_failure.length = loop->last_errors.length = 0;
        buffer_add(&loop->last_failure, text_of(trial->failure));
        buffer_add(&loop->last_errors, text_of(report->errors));
    }
    ++*(trial->failure ? &loop->failures : &loop->successes);
    trials_add(&loop->unrecorded, *trial);
}

static void describe(const Loop *loop, const Trial *trial, Buffer *text)
{
    layout_describe_settings(&loop->layout, trial, text);
    buffer_add(text, text_of(" -> "));
    layout_describe_results(&loop->layout, trial, text);
}

static void announce(Loop *loop, const Trial *trial)
{
    const Audience *audience = &loop->plan->audience;
    Buffer topic = {0};
    Buffer text = {0};
    buffer_format(&topic, "%zu", ++loop->backlog.finished);
    if (loop->plan->settings.budget)
        buffer_format(&topic, "/%zu", loop->budget);
    describe(loop, trial, &text);
    audience->note(audience->context, topic.bytes, text.bytes);
    buffer_release(&topic);
    buffer_release(&text);
}

static void collect(Loop *loop)
{
    SupervisorReport *report = allocate(1, sizeof *report);
    Trial *trial = NULL;
    for (bool wait = true; (trial = job_pool_collect(loop->job_pool, wait, report)); wait = false) {
        take_in(loop, trial, report);
        free(trial);
    }
    free(report);
    if (loop->unrecorded.count == 0 || !persist(loop, record))
        return;
    for (size_t i = 0; i < loop->unrecorded.count; i++) {
        announce(loop, &loop->unrecorded.items[i]);
        trials_add(&loop->recorded, loop->unrecorded.items[i]);
    }
    loop->unrecorded.count = 0;
}

static void alert_unrecorded(const Loop *loop)
{
    const Audience *audience = &loop->plan->audience;
    for (size_t i = 0; i < loop->unrecorded.count; i++) {
        Buffer text = {0};
        buffer_add(&text, text_of("not recorded: "));
        describe(loop, &loop->unrecorded.items[i], &text);
        audience->alert(audience->context, text.bytes);
        buffer_release(&text);
    }
}

static bool fail_as_failing(Loop *loop, Error *error)
{
    const Audience *audience = &loop->plan->audience;
    size_t lines = count_line_breaks(buffer_text(&loop->last_errors));
    for (char *rest = loop->last_errors.bytes; rest && *rest; lines -= lines > 0) {
        const char *line = strsep(&rest, "\n");
        if (lines <= LINES_SHOWN)
            audience->alert(audience->context, line);
    }
    return FAIL(error, STATUS_DATA,
                "every experiment failed (%zu of them), the last with: %s; if the command is at "
                "fault, delete the failed rows from %s before you run again",
                loop->failures, loop->last_failure.bytes, loop->layout.path);
}

static bool conclude(Loop *loop, Error *error)
{
    const Audience *audience = &loop->plan->audience;
    alert_unrecorded(loop);
    if (job_pool_signal())
        return FAIL(error, STATUS_DATA, "interrupted; the same command resumes");
    if (loop->trouble.status != STATUS_OK) {
        *error = loop->trouble;
        return false;
    }
    if (only_fails(loop) || (loop->failures && loop->failures == loop->backlog.finished))
        return fail_as_failing(loop, error);
    if (!loop->verdict)
        return FAIL(error, STATUS_DATA, "%s: the rows that were just added have gone; run again",
                    loop->layout.path);
    audience->note(audience->context, "stopped", loop->verdict);
    return true;
}

static bool sift_leftovers(Loop *loop, const Study *study, Error *error)
{
    Backlog *backlog = &loop->backlog;
    if (!survey(loop, error))
        return false;
    resume_sift(&backlog->waiting, &backlog->ruled_out, &loop->layout, loop->plan->files->space,
                study);
    for (size_t i = 0; i < backlog->ruled_out.count; i++) {
        Buffer text = {0};
        layout_describe_settings(&loop->layout, &backlog->ruled_out.items[i], &text);
        runtime_warn(loop->runtime,
                     "%s: a row that was left running is no longer a candidate; delete it: %s",
                     loop->layout.path, buffer_text(&text).bytes);
        buffer_release(&text);
    }
    return true;
}

static bool prepare(Loop *loop, Error *error)
{
    const Plan *plan = loop->plan;
    Study *study = run_files_study(plan->files, loop->runtime, error);
    if (!study)
        return false;
    loop->layout = layout_new(plan->files, study);
    loop->job_pool = job_pool_new(MIN(loop->jobs, loop->budget), error);
    const bool ok = loop->job_pool && progress_suits(&loop->progress, &study->goals, error) &&
                    template_init(&loop->template, plan->command, plan->settings.allow_options,
                                  &loop->layout, study, loop->runtime, error) &&
                    plan->audience.vet(plan->audience.context, study, error) &&
                    sift_leftovers(loop, study, error);
    if (ok)
        layout_warn_of_unrecorded(&loop->layout, study, loop->runtime);
    study_free(study);
    return ok;
}

bool loop_run(const Plan *plan, const Runtime *runtime, Error *error)
{
    const LoopSettings *settings = &plan->settings;
    Loop loop = {.plan = plan,
                 .runtime = runtime,
                 .progress = {.stop_at = settings->stop_at, .patience = settings->patience},
                 .jobs = settings->jobs ? settings->jobs : MIN(MAX(settings->batch, 1), MOST_JOBS),
                 .budget = settings->budget ? settings->budget : SIZE_MAX,
                 .deadline = settings->seconds > 0 ? seconds_now() + settings->seconds : HUGE_VAL};
    bool ok = prepare(&loop, error);
    while (ok) {
        if (may_start(&loop))
            fill_slots(&loop);
        if (loop.job_pool->count == 0)
            break;
        collect(&loop);
    }
    ok = ok && conclude(&loop, error);
    job_pool_free(loop.job_pool);
    trials_release(&loop.backlog.waiting);
    trials_release(&loop.backlog.ruled_out);
    trials_release(&loop.chosen);
    trials_release(&loop.unrecorded);
    trials_release(&loop.recorded);
    buffer_release(&loop.last_failure);
    buffer_release(&loop.last_errors);
    template_release(&loop.template);
    layout_release(&loop.layout);
    return ok;
}
