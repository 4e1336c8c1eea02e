#include <stdlib.h>

#include "backtest/campaign.h"
#include "cli/sections.h"
#include "cli/summary.h"
#include "platform/output.h"
#include "report/curves.h"

enum { MOST_ENTRANTS = 200, LARGEST_BUDGET = 10000, MOST_REPEATS = 10000 };

typedef struct {
    SearchOptions search;
    Rules rules;
    size_t batch;
    Names compare;
    bool curves;
    const char *plot;
} BacktestOptions;

/* One row of the result: the options with one value from each --compare. */
typedef struct {
    BacktestOptions options;
    Buffer name;
    Performance performance;
} Entrant;

typedef struct {
    Entrant entrants[MOST_ENTRANTS + 1]; /* the last is random search */
    size_t count;
    Rules rules;
    Buffer features;
} Contest;

#define FIELD(member) .offset = offsetof(BacktestOptions, member)

static const Option campaign_options[] = {
    {"start", "N", "random experiments that each campaign begins with", set_count,
     FIELD(rules.start), .fallback = "5", .low = 1, .high = LARGEST_BUDGET},
    {"budget", "N", "experiments in each campaign, with the start", set_count, FIELD(rules.budget),
     .fallback = "50", .low = 2, .high = LARGEST_BUDGET},
    {"batch", "N", "experiments chosen at a time", set_count, FIELD(batch), .fallback = "1",
     .low = 1, .high = LARGEST_BUDGET},
    {"repeats", "N", "campaigns for each strategy", set_count, FIELD(rules.repeats),
     .fallback = "100", .low = 1, .high = MOST_REPEATS},
    {"compare", "OPTION=A,B", "try these values of a model or scoring option; repeatable", NULL,
     FIELD(compare)},
    {"curves", NULL, "print a row for every step, not only the last", set_flag, FIELD(curves)},
    {"plot", "FILE", "also draw the curves, as SVG", set_text, FIELD(plot)},
};

static const Section campaign_section = {"Campaigns", campaign_options, COUNT_OF(campaign_options)};

static const Placement placements[] = {
    GOAL_PLACEMENTS,   {&campaign_section, 0}, {&same_section, offsetof(SearchOptions, study)},
    SEARCH_PLACEMENTS, {&output_section, 0},   {&general_section, 0},
};

static bool find_compared(const char *name, Given *found, Error *error)
{
    const char *names[32] = {"batch", "noise"};
    Names comparable = {names, 2};
    for (size_t i = 0; i < model_section.count; i++)
        names[comparable.count++] = model_section.options[i].name;
    for (size_t i = 0; i < acquisition_section.count; i++)
        names[comparable.count++] = acquisition_section.options[i].name;
    *found = command_option(&backtest_command, name);
    if (names_find(comparable, name) != NOT_FOUND)
        return true;
    error_set(error, STATUS_USAGE, "--compare: \"%s\" is not a model or scoring option", name);
    names_suggest(comparable, name, error);
    return false;
}

/* Replaces each entrant by one for each value. `values` is cut up. */
static bool multiply_entrants(Contest *contest, const Given *compared, char *values, Error *error)
{
    const size_t old = contest->count;
    const size_t ways = text_count(text_of(values), ',') + 1;
    if (old * ways > MOST_ENTRANTS)
        return FAIL(error, STATUS_USAGE, "--compare: more than %d combinations", MOST_ENTRANTS);
    contest->count = old * ways;
    for (size_t i = contest->count; i-- > 0;) {
        Entrant copy = {.options = contest->entrants[i / ways].options};
        buffer_add(&copy.name, buffer_text(&contest->entrants[i / ways].name));
        buffer_release(&contest->entrants[i].name);
        contest->entrants[i] = copy;
    }
    for (size_t way = 0; way < ways; way++) {
        const char *value = strsep(&values, ",");
        for (Entrant *entrant = &contest->entrants[way];
             entrant < contest->entrants + contest->count; entrant += ways) {
            buffer_format(&entrant->name, "%s%s=%s", entrant->name.length ? " " : "",
                          compared->option->name, value);
            if (!option_assign(compared->option, value,
                               (char *)&entrant->options + compared->placement->offset, error))
                return false;
        }
    }
    return true;
}

static bool enter_all(Contest *contest, const BacktestOptions *options, Error *error)
{
    contest->entrants[contest->count++].options = *options;
    bool ok = true;
    for (size_t i = 0; ok && i < options->compare.count; i++) {
        const char *typed = options->compare.items[i];
        char *name = text_copy(text_of(typed + strspn(typed, "-")));
        char *values = name;
        strsep(&values, "=");
        Given compared;
        ok = (values ||
              FAIL(error, STATUS_USAGE, "--compare needs OPTION=A,B, as in model=gp,tpe")) &&
             find_compared(name, &compared, error) &&
             multiply_entrants(contest, &compared, values, error);
        free(name);
    }
    Entrant *baseline = &contest->entrants[contest->count++];
    baseline->options = contest->entrants[0].options;
    buffer_add(&baseline->name, text_of("random"));
    return ok;
}

static bool check_entrants(Contest *contest, const Goals *goals, Error *error)
{
    for (Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
         entrant++) {
        Strategy *strategy = &entrant->options.search.strategy;
        strategy->stop_below = NAN;
        const Acquisition *acquisition = strategy_acquisition(strategy, goals, error);
        if (!acquisition)
            return false;
        if (!entrant->name.length)
            buffer_format(&entrant->name, "model=%s acq=%s", strategy->model.type->name,
                          acquisition->name);
    }
    return true;
}

static bool fit_rules(Contest *contest, const Invocation *invocation, const Oracle *oracle,
                      Error *error)
{
    const BacktestOptions *options = invocation->settings;
    Rules *rules = &contest->rules;
    *rules = options->rules;
    rules->seed = options->search.strategy.seed;
    if (rules->budget <= rules->start)
        return FAIL(error, STATUS_USAGE, "--budget %zu leaves nothing after --start %zu",
                    rules->budget, rules->start);
    if (rules->budget > oracle->count && invocation_has(invocation, "budget"))
        runtime_warn(invocation->runtime, "the budget is cut to the table's %zu distinct settings",
                     oracle->count);
    rules->budget = MIN(rules->budget, oracle->count);
    return rules->budget > rules->start ||
           FAIL(error, STATUS_DATA, "%zu distinct settings leave nothing after --start %zu",
                oracle->count, rules->start);
}

static bool replay_all(Contest *contest, const Metrics *metrics, const Runtime *runtime,
                       Error *error)
{
    for (size_t i = 0; i < contest->count; i++) {
        Entrant *entrant = &contest->entrants[i];
        const SearchOptions *options = &entrant->options.search;
        const Contender contender = {&options->strategy, i + 1 == contest->count,
                                     entrant->options.batch, options->study.noise};
        if (!replay(metrics, &contender, &contest->rules, runtime, &entrant->performance, error))
            return false;
    }
    return true;
}

static void write_step(Pen *pen, const Entrant *entrant, size_t index)
{
    const Step *step = &entrant->performance.steps[index];
    const int digits = number_digits(step->best, step->best_std > 0 ? step->best_std : HUGE_VAL);
    pen_text(pen, buffer_text(&entrant->name));
    pen_count(pen, index + 1);
    pen_number(pen, step->best, digits);
    pen_number(pen, step->best_std, 3);
    pen_number(pen, step->best_low, digits);
    pen_number(pen, step->best_high, digits);
    pen_number(pen, step->top_five_found, 3);
    pen_number(pen, step->top_one_reached, 3);
}

static bool write_total(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    (void)worker;
    const Contest *contest = job;
    const Entrant *entrant = &contest->entrants[piece];
    write_step(pen, entrant, contest->rules.budget - 1);
    pen_number(pen, entrant->performance.regret, 4);
    pen_number(pen, entrant->performance.regret_error, 2);
    pen_number(pen, entrant->performance.needed, USUAL_DIGITS);
    pen_number(pen, contest->entrants[contest->count - 1].performance.needed, USUAL_DIGITS);
    pen_text(pen, buffer_text(&contest->features));
    pen_end_row(pen);
    return true;
}

static bool write_curve(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    (void)worker;
    const Contest *contest = job;
    const Entrant *entrant = &contest->entrants[piece];
    for (size_t index = 0; index < contest->rules.budget; index++) {
        write_step(pen, entrant, index);
        pen_number(pen, entrant->performance.steps[index].regret, 4);
        pen_text(pen, buffer_text(&contest->features));
        pen_end_row(pen);
    }
    return true;
}

static bool write_contest(Contest *contest, const Invocation *invocation, const Study *study,
                          Error *error)
{
#define STEP_COLUMNS                                                                   \
    "strategy", "experiments", "best", "best_std", "best_q1", "best_q3", "top5_found", \
        "top1_reached", "regret"
    static const char *const totals[] = {STEP_COLUMNS, "regret_se", "to_top1", "random_to_top1",
                                         "features"};
    static const char *const curves[] = {STEP_COLUMNS, "features"};
    const BacktestOptions *options = invocation->settings;
    for (size_t i = 0; i < study->schema.feature_count; i++)
        buffer_format(&contest->features, "%s%s", i ? ", " : "", study->schema.columns[i].name);
    const Destination destination =
        destination_like(options->search.general.output, study->sample_table, NULL);
    const Names header = options->curves ? NAMES_OF(curves) : NAMES_OF(totals);
    return write_rows(&destination, header, contest->count,
                      options->curves ? write_curve : write_total, contest, invocation->runtime,
                      error);
}

static bool plot_contest(const Contest *contest, const Metrics *metrics, const char *path,
                         Error *error)
{
    Curve curves[COUNT_OF(contest->entrants)];
    for (size_t i = 0; i < contest->count; i++)
        curves[i] =
            (Curve){contest->entrants[i].name.bytes, contest->entrants[i].performance.steps};
    Buffer svg = {0};
    curves_draw(&svg, curves, contest->count, &contest->rules, metrics);
    const bool ok = output_save(path, buffer_text(&svg), error);
    buffer_release(&svg);
    return ok;
}

static bool hold_contest(Contest *contest, const Invocation *invocation, Error *error)
{
    const SearchOptions *options = invocation->settings;
    const char *plot = ((const BacktestOptions *)invocation->settings)->plot;
    const StudyInputs inputs = study_inputs(invocation, STUDY_TO_REPLAY);
    Study *study = study_open(&inputs, &options->study, invocation->runtime, error);
    if (!study)
        return false;
    summarise_study(invocation->console, study);
    const Goals *goals = &study->goals;
    Oracle oracle = oracle_new(&study->samples, goals->count, goals->items[0].aim == AIM_LABELS);
    Metrics metrics = {0};
    Problem *problem = problem_open(study, options->study.same, 0, error);
    bool ok = problem && check_entrants(contest, goals, error) &&
              metrics_make(&metrics, &oracle, goals, error) &&
              fit_rules(contest, invocation, &oracle, error);
    if (ok)
        contest->rules.same = problem->same;
    ok = ok && replay_all(contest, &metrics, invocation->runtime, error) &&
         write_contest(contest, invocation, study, error) &&
         (!plot || plot_contest(contest, &metrics, plot, error));
    metrics_release(&metrics);
    oracle_release(&oracle);
    problem_free(problem);
    study_free(study);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    Contest *contest = allocate(1, sizeof *contest);
    const BacktestOptions *options = invocation->settings;
    const bool ok = search_options_check(invocation, error) &&
                    invocation_check_second_output(invocation, options->plot, error) &&
                    enter_all(contest, invocation->settings, error) &&
                    hold_contest(contest, invocation, error);
    for (size_t i = 0; i < contest->count; i++) {
        buffer_release(&contest->entrants[i].name);
        free(contest->entrants[i].performance.steps);
    }
    buffer_release(&contest->features);
    free(contest);
    return ok;
}

const Command backtest_command = {
    .name = "backtest",
    .summary = "Replay campaigns on a fully measured table, beside random search",
    .usage = "DATA GOAL [OPTION...]",
    .examples =
        "  bgo backtest all-results.csv --maximize yield\n"
        "  bgo backtest all-results.csv --maximize yield --compare model=gp,tpe --batch 5\n",
    .placements = placements,
    .placement_count = COUNT_OF(placements),
    .settings_size = sizeof(BacktestOptions),
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run};
