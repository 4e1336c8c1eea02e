#include <stdlib.h>

#include "backtest/campaign.h"
#include "cli/sections.h"
#include "cli/summary.h"
#include "platform/output.h"
#include "report/curves.h"

enum { MOST_VARIANTS = 200, LARGEST_BUDGET = 10000, MOST_REPEATS = 10000 };

typedef struct {
    SearchOptions search;
    Protocol protocol;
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
} Variant;

typedef struct {
    Variant variants[MOST_VARIANTS + 1]; /* the last is random search */
    size_t count;
    bool curves;
    Protocol protocol;
    Buffer features;
} Comparison;

#define FIELD(member) .offset = offsetof(BacktestOptions, member)

static const Option campaign_options[] = {
    {"start", "N", "random experiments that each campaign begins with", set_count,
     FIELD(protocol.start), .fallback = "5", .low = 1, .high = LARGEST_BUDGET},
    {"budget", "N", "experiments in each campaign, with the start", set_count,
     FIELD(protocol.budget), .fallback = "50", .low = 2, .high = LARGEST_BUDGET},
    {"batch", "N", "experiments chosen at a time", set_count, FIELD(batch), .fallback = "1",
     .low = 1, .high = LARGEST_BUDGET},
    {"repeats", "N", "campaigns for each strategy", set_count, FIELD(protocol.repeats),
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

/* Replaces each variant by one for each value. `values` is cut up. */
static bool multiply_variants(Comparison *comparison, const Given *compared, char *values,
                              Error *error)
{
    const size_t old = comparison->count;
    const size_t ways = text_count(text_of(values), ',') + 1;
    if (old * ways > MOST_VARIANTS)
        return FAIL(error, STATUS_USAGE, "--compare: more than %d combinations", MOST_VARIANTS);
    comparison->count = old * ways;
    for (size_t i = comparison->count; i-- > 0;) {
        Variant copy = {.options = comparison->variants[i / ways].options};
        buffer_add(&copy.name, buffer_text(&comparison->variants[i / ways].name));
        buffer_release(&comparison->variants[i].name);
        comparison->variants[i] = copy;
    }
    for (size_t way = 0; way < ways; way++) {
        const char *value = strsep(&values, ",");
        for (Variant *variant = &comparison->variants[way];
             variant < comparison->variants + comparison->count; variant += ways) {
            buffer_format(&variant->name, "%s%s=%s", variant->name.length ? " " : "",
                          compared->option->name, value);
            if (!option_assign(compared->option, value,
                               (char *)&variant->options + compared->placement->offset, error))
                return false;
        }
    }
    return true;
}

static bool list_variants(Comparison *comparison, const BacktestOptions *options, Error *error)
{
    comparison->variants[comparison->count++].options = *options;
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
             multiply_variants(comparison, &compared, values, error);
        free(name);
    }
    Variant *baseline = &comparison->variants[comparison->count++];
    baseline->options = comparison->variants[0].options;
    buffer_add(&baseline->name, text_of("random"));
    return ok;
}

static bool check_variants(Comparison *comparison, const Goals *goals, Error *error)
{
    for (Variant *variant = comparison->variants;
         variant < comparison->variants + comparison->count; variant++) {
        Strategy *strategy = &variant->options.search.strategy;
        strategy->stop_below = NAN;
        const Acquisition *acquisition = strategy_acquisition(strategy, goals, error);
        if (!acquisition)
            return false;
        if (!variant->name.length)
            buffer_format(&variant->name, "model=%s acq=%s", strategy->model.type->name,
                          acquisition->name);
    }
    return true;
}

static bool fit_protocol(Comparison *comparison, const Invocation *invocation, const Oracle *oracle,
                         Error *error)
{
    const BacktestOptions *options = invocation->settings;
    Protocol *protocol = &comparison->protocol;
    *protocol = options->protocol;
    protocol->seed = options->search.strategy.seed;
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

static bool replay_all(Comparison *comparison, const Metrics *metrics, const Runtime *runtime,
                       Error *error)
{
    for (size_t i = 0; i < comparison->count; i++) {
        Variant *variant = &comparison->variants[i];
        const SearchOptions *options = &variant->options.search;
        const Policy policy = {&options->strategy, i + 1 == comparison->count,
                               variant->options.batch, options->study.noise};
        if (!replay(metrics, &policy, &comparison->protocol, runtime, &variant->performance, error))
            return false;
    }
    return true;
}

static void write_step(Pen *pen, const Variant *variant, size_t index)
{
    const Step *step = &variant->performance.steps[index];
    const int digits = number_digits(step->best, step->best_std > 0 ? step->best_std : HUGE_VAL);
    pen_text(pen, buffer_text(&variant->name));
    pen_count(pen, index + 1);
    pen_number(pen, step->best, digits);
    pen_number(pen, step->best_std, 3);
    pen_number(pen, step->best_low, digits);
    pen_number(pen, step->best_high, digits);
    pen_number(pen, step->top_five_found, 3);
    pen_number(pen, step->top_one_reached, 3);
}

static bool write_variant(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    (void)worker;
    const Comparison *comparison = job;
    const Variant *variant = &comparison->variants[piece];
    const Performance *performance = &variant->performance;
    const size_t budget = comparison->protocol.budget;
    for (size_t index = comparison->curves ? 0 : budget - 1; index < budget; index++) {
        write_step(pen, variant, index);
        pen_number(pen, comparison->curves ? performance->steps[index].regret : performance->regret,
                   4);
        if (!comparison->curves) {
            pen_number(pen, performance->regret_error, 2);
            pen_number(pen, performance->needed, USUAL_DIGITS);
            pen_number(pen, comparison->variants[comparison->count - 1].performance.needed,
                       USUAL_DIGITS);
        }
        pen_text(pen, buffer_text(&comparison->features));
        pen_end_row(pen);
    }
    return true;
}

static bool write_comparison(Comparison *comparison, const Invocation *invocation,
                             const Study *study, Error *error)
{
#define STEP_COLUMNS                                                                   \
    "strategy", "experiments", "best", "best_std", "best_q1", "best_q3", "top5_found", \
        "top1_reached", "regret"
    static const char *const totals[] = {STEP_COLUMNS, "regret_se", "to_top1", "random_to_top1",
                                         "features"};
    static const char *const curves[] = {STEP_COLUMNS, "features"};
    const BacktestOptions *options = invocation->settings;
    for (size_t i = 0; i < study->schema.feature_count; i++)
        buffer_format(&comparison->features, "%s%s", i ? ", " : "", study->schema.columns[i].name);
    comparison->curves = options->curves;
    const Destination destination =
        destination_like(options->search.general.output, study->sample_table, NULL);
    const Names header = options->curves ? NAMES_OF(curves) : NAMES_OF(totals);
    return write_rows(&destination, header, comparison->count, write_variant, comparison,
                      invocation->runtime, error);
}

static bool plot_comparison(const Comparison *comparison, const Metrics *metrics, const char *path,
                            Error *error)
{
    Curve curves[COUNT_OF(comparison->variants)];
    for (size_t i = 0; i < comparison->count; i++)
        curves[i] =
            (Curve){comparison->variants[i].name.bytes, comparison->variants[i].performance.steps};
    Buffer svg = {0};
    curves_draw(&svg, curves, comparison->count, &comparison->protocol, metrics);
    const bool ok = output_save(path, buffer_text(&svg), error);
    buffer_release(&svg);
    return ok;
}

static bool compare(Comparison *comparison, const Invocation *invocation, Error *error)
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
    bool ok = problem && check_variants(comparison, goals, error) &&
              metrics_make(&metrics, &oracle, goals, error) &&
              fit_protocol(comparison, invocation, &oracle, error);
    if (ok)
        comparison->protocol.same = problem->same;
    ok = ok && replay_all(comparison, &metrics, invocation->runtime, error) &&
         write_comparison(comparison, invocation, study, error) &&
         (!plot || plot_comparison(comparison, &metrics, plot, error));
    metrics_release(&metrics);
    oracle_release(&oracle);
    problem_free(problem);
    study_free(study);
    return ok;
}

static bool run(const Invocation *invocation, Error *error)
{
    Comparison *comparison = allocate(1, sizeof *comparison);
    const BacktestOptions *options = invocation->settings;
    const bool ok = search_options_check(invocation, error) &&
                    invocation_check_second_output(invocation, options->plot, error) &&
                    list_variants(comparison, invocation->settings, error) &&
                    compare(comparison, invocation, error);
    for (size_t i = 0; i < comparison->count; i++) {
        buffer_release(&comparison->variants[i].name);
        free(comparison->variants[i].performance.steps);
    }
    buffer_release(&comparison->features);
    free(comparison);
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
