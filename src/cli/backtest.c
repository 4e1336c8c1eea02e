#include "cli/command.h"
#include "platform/output.h"
#include "report/report.h"

static const Option *find_compared(const OptionList *known, const char *name, Error *error)
{
    static const char *const comparable[] = {"batch",       "noise", "model", "kernel", "gamma",
                                             "independent", "acq",   "best",  "xi",     "beta"};
    if (names_find(NAMES_OF(comparable), name) != NOT_FOUND)
        return &known->items[names_find((Names){known->names, known->count}, name)];
    error_set(error, STATUS_USAGE, "--compare: \"%s\" is not a model or scoring option", name);
    names_suggest(NAMES_OF(comparable), name, error);
    return NULL;
}

/* Adds a policy for each way to take one value from every --compare, beginning at the `next`. */
static bool add_policies(Backtest *backtest, const OptionList *known, Options options, size_t next,
                         Buffer *name, Error *error)
{
    if (next == options.compare.count) {
        Policy *policy = &backtest->policies[backtest->count++];
        *policy = (Policy){
            .strategy = options.strategy, .batch = options.batch, .noise = options.study.noise};
        policy->strategy.stop_below = NAN;
        buffer_add(&policy->name, buffer_text(name));
        return backtest->count < MOST_POLICIES ||
               FAIL(error, STATUS_USAGE, "--compare: more than %d combinations", MOST_POLICIES - 1);
    }
    const char *typed = options.compare.items[next];
    if (!strchr(typed, '='))
        return FAIL(error, STATUS_USAGE, "--compare needs OPTION=A,B, as in model=gp,tpe");
    char *copy = text_copy(text_of(typed + strspn(typed, "-")));
    char *values = copy;
    const Option *option = find_compared(known, strsep(&values, "="), error);
    bool ok = option != NULL;
    for (const size_t stem = name->length; ok && values; name->length = stem) {
        const char *value = strsep(&values, ",");
        buffer_format(name, "%s%s=%s", stem ? " " : "", option->name, value);
        ok = option_assign(option, value, &options, error) &&
             add_policies(backtest, known, options, next + 1, name, error);
    }
    free(copy);
    return ok;
}

/* Names a policy that no --compare has named, and adds random search. */
static bool finish_policies(Backtest *backtest, const Goals *goals, Error *error)
{
    for (size_t i = 0; i < backtest->count; i++) {
        Policy *policy = &backtest->policies[i];
        const Acquisition *acquisition = strategy_acquisition(&policy->strategy, goals, error);
        if (!acquisition)
            return false;
        if (!policy->name.length)
            buffer_format(&policy->name, "model=%s acq=%s", policy->strategy.model.type->name,
                          acquisition->name);
    }
    Policy *baseline = &backtest->policies[backtest->count++];
    *baseline = (Policy){.strategy = backtest->policies[0].strategy, .random = true};
    buffer_add(&baseline->name, text_of("random"));
    return true;
}

static bool fit_protocol(Backtest *backtest, const Invocation *invocation, Error *error)
{
    const Options *options = &invocation->options;
    Protocol *protocol = &backtest->protocol;
    const Oracle *oracle = &backtest->metrics.oracle;
    *protocol = options->protocol;
    protocol->seed = options->strategy.seed;
    protocol->same = invocation->problem->same;
    if (protocol->budget <= protocol->start)
        return FAIL(error, STATUS_USAGE, "--budget %zu leaves nothing after --start %zu",
                    protocol->budget, protocol->start);
    if (protocol->budget > oracle->count && invocation_has(invocation, "budget"))
        runtime_warn(invocation->runtime, "the budget is cut to the table's %zu distinct settings",
                     oracle->count);
    protocol->budget = MIN(protocol->budget, oracle->count);
    return protocol->budget > protocol->start ||
           FAIL(error, STATUS_DATA, "%zu distinct settings leave nothing after --start %zu",
                oracle->count, protocol->start);
}

static void write_policy(Pen *pen, const Backtest *backtest, const Policy *policy, bool curves,
                         Text features)
{
    const size_t budget = backtest->protocol.budget;
    for (size_t step = curves ? 0 : budget - 1; step < budget; step++) {
        const double std = policy->curves[CURVE_STD][step];
        const int fine = number_digits(policy->curves[CURVE_BEST][step], std > 0 ? std : HUGE_VAL);
        const int digits[CURVE_REGRET] = {fine, 3, fine, fine, 3, 3};
        pen_text(pen, buffer_text(&policy->name));
        pen_count(pen, step + 1);
        for (Curve curve = 0; curve < CURVE_REGRET; curve++)
            pen_number(pen, policy->curves[curve][step], digits[curve]);
        pen_number(pen, curves ? policy->curves[CURVE_REGRET][step] : policy->regret, 4);
        if (!curves) {
            pen_number(pen, policy->regret_error, 2);
            pen_number(pen, policy->needed, USUAL_DIGITS);
            pen_number(pen, backtest->policies[backtest->count - 1].needed, USUAL_DIGITS);
        }
        pen_text(pen, features);
        pen_end_row(pen);
    }
}

static bool write_comparison(const Invocation *invocation, const Backtest *backtest, Error *error)
{
#define STEP_COLUMNS                                                                   \
    "strategy", "experiments", "best", "best_std", "best_q1", "best_q3", "top5_found", \
        "top1_reached", "regret"
    static const char *const totals[] = {STEP_COLUMNS, "regret_se", "to_top1", "random_to_top1",
                                         "features"};
    static const char *const curves[] = {STEP_COLUMNS, "features"};
    const Options *options = &invocation->options;
    const Study *study = invocation->study;
    Buffer features = {0};
    FOR_EACH_FEATURE (feature, &study->schema)
        buffer_format(&features, "%s%s", feature > study->schema.columns ? ", " : "",
                      feature->name);
    Chart chart = {0};
    if (options->plot)
        draw_curves(&chart, backtest);
    Pen *pen =
        pen_open(destination_like(options->output, study->sample_table, NULL),
                 options->curves ? NAMES_OF(curves) : NAMES_OF(totals), invocation->runtime, error);
    for (size_t i = 0; i < backtest->count; i++)
        write_policy(pen, backtest, &backtest->policies[i], options->curves,
                     buffer_text(&features));
    const bool ok = pen_close(pen) &&
                    (!options->plot || output_save(options->plot, buffer_text(&chart.svg), error));
    buffer_release(&features);
    chart_release(&chart);
    return ok;
}

static bool run(Invocation *invocation, Error *error)
{
    Backtest backtest = {0};
    Buffer name = {0};
    const bool ok =
        add_policies(&backtest, &invocation->known, invocation->options, 0, &name, error) &&
        invocation_open(invocation, STUDY_TO_REPLAY, error) &&
        finish_policies(&backtest, &invocation->study->goals, error) &&
        metrics_make(&backtest.metrics, &invocation->study->samples, &invocation->study->goals,
                     error) &&
        fit_protocol(&backtest, invocation, error) &&
        backtest_replay(&backtest, invocation->runtime, error) &&
        write_comparison(invocation, &backtest, error);
    buffer_release(&name);
    backtest_release(&backtest);
    return ok;
}

const Command backtest_command = {
    .name = "backtest",
    .summary = "Replay campaigns on a fully measured table, beside random search",
    .usage = "DATA GOAL [OPTION...]",
    .examples =
        "  bgo backtest all-results.csv --maximize yield\n"
        "  bgo backtest all-results.csv --maximize yield --compare model=gp,tpe --batch 5\n",
    .bit = FOR_BACKTEST,
    .most_operands = 1,
    .run = run};
