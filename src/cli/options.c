#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>

#include "platform/job_pool.h"

enum { MOST_THREADS = 256, LARGEST_BATCH = 2000, MOST_FOLDS = 1000, LARGEST_SAMPLE = 1000000 };
enum { LARGEST_BUDGET = 10000, MOST_REPEATS = 10000, MOST_ALTERNATIVES = 32 };

/* A flag takes yes and no from --compare. */
static bool set_flag(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    *(bool *)field = !value || strcmp(value, "yes") == 0;
    return *(bool *)field || strcmp(value, "no") == 0 ||
           FAIL(error, STATUS_USAGE, "\"%s\" is neither yes nor no", value);
}

static bool set_text(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    *(const char **)field = value;
    return *value || FAIL(error, STATUS_USAGE, "the value is empty");
}

static bool check_range(const Option *option, double number, const char *value, Error *error)
{
    if (option->low == option->high || (number >= option->low && number <= option->high))
        return true;
    if (isinf(option->high))
        return FAIL(error, STATUS_USAGE, "%s is less than %.15g", value, option->low);
    return FAIL(error, STATUS_USAGE, "%s is not from %.15g to %.15g", value, option->low,
                option->high);
}

static bool set_number(const Option *option, const char *value, void *field, Error *error)
{
    const Spelling spelling = number_parse(text_trim(text_of(value)), MARK_UNKNOWN, field);
    if (spelling == SPELLING_NONE || spelling == SPELLING_DOUBTFUL_COMMA || strchr(value, '%'))
        return FAIL(error, STATUS_USAGE, "\"%s\" is not a plain number, such as 0.5", value);
    return check_range(option, *(double *)field, value, error);
}

static bool set_count(const Option *option, const char *value, void *field, Error *error)
{
    char *end = NULL;
    errno = 0;
    const size_t count = *(size_t *)field = strtoull(value, &end, 10);
    if (!is_digit(*value) || *end || errno)
        return FAIL(error, STATUS_USAGE, "\"%s\" is not a whole number", value);
    return check_range(option, (double)count, value, error);
}

/* The index of one of the option's choices, or NOT_FOUND and an error that names the nearest. */
static size_t choose(const Option *option, const char *value, Error *error)
{
    const char *choices[MOST_ALTERNATIVES];
    Names names = {choices, 0};
    while (names.count < MOST_ALTERNATIVES && (choices[names.count] = option->choice(names.count)))
        names.count++;
    const size_t index = names_find(names, value);
    if (index == NOT_FOUND) {
        error_set(error, STATUS_USAGE, "\"%s\" is unknown", value);
        names_suggest(names, value, error);
    }
    return index;
}

/* The field is an enum, in the order of the choices. */
static bool set_choice(const Option *option, const char *value, void *field, Error *error)
{
    const size_t index = choose(option, value, error);
    *(unsigned *)field = (unsigned)index;
    return index != NOT_FOUND;
}

static bool set_model(const Option *option, const char *value, void *field, Error *error)
{
    return (*(const ModelType **)field = model_type_at(choose(option, value, error))) != NULL;
}

static bool set_acquisition(const Option *option, const char *value, void *field, Error *error)
{
    return (*(const char **)field = acquisition_name_at(choose(option, value, error))) != NULL;
}

static bool set_goal(const Option *option, const char *value, void *field, Error *error)
{
    GoalSettings *goals = field;
    if (goals->count == MOST_OBJECTIVES)
        return FAIL(error, STATUS_USAGE, "there can be at most %d goals; turn one into a --require",
                    MOST_OBJECTIVES);
    Aim aim = AIM_MAXIMIZE;
    while (strcmp(aim_option(aim), option->name) != 0)
        aim++;
    goals->items[goals->count].aim = aim;
    return set_text(option, value, &goals->items[goals->count++].text, error);
}

static bool set_best(const Option *option, const char *value, void *field, Error *error)
{
    Best *best = field;
    best->kind = strcmp(value, "observed") == 0 ? BEST_OBSERVED : BEST_GIVEN;
    if (strcmp(value, "fitted") == 0)
        best->kind = BEST_FITTED;
    return best->kind != BEST_GIVEN || set_number(option, value, &best->value, error) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not fitted, observed or a number", value);
}

static bool set_gamma(const Option *option, const char *value, void *field, Error *error)
{
    double *gamma = field;
    *gamma = NAN;
    return strcmp(value, "auto") == 0 ||
           (set_number(option, value, gamma, error) &&
            ((*gamma > 0 && *gamma < 1) ||
             FAIL(error, STATUS_USAGE, "%s is not between 0 and 1", value)));
}

static bool set_level(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    double *level = field;
    const bool is_number = number_parse(text_of(value), MARK_UNKNOWN, level) != SPELLING_NONE;
    if (is_number && (*level > 1 || strchr(value, '%')))
        *level /= 100;
    return (is_number && *level >= 0.1 && *level <= 0.999999) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not a level, such as 0.9 or 90%%", value);
}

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

static const char *format_choice(size_t index)
{
    static const char *const names[] = {"csv", "tsv", "json", "table", NULL};
    return names[index];
}

/* In the order of DecimalMark. */
static const char *mark_choice(size_t index)
{
    static const char *const names[] = {"auto", "point", "comma", NULL};
    return names[index];
}

static const char *method_choice(size_t index)
{
    static const char *const names[] = {"balanced", "sobol", "lhs", "random", NULL};
    return names[index];
}

static const char *model_choice(size_t index)
{
    return model_type_at(index) ? model_type_at(index)->name : NULL;
}

#define FIELD(member) .offset = offsetof(Options, member)

/* In the order of --help. A row with no name heads a section, and says which commands have it. */
static const Option table[] = {
    {.section = "Target", .commands = PREDICTING},
    {"target", "COL", "a measured column to predict, with no direction; repeatable", NULL,
     FIELD(study.goals.targets)},
    {"level", "P", "the share of new measurements that an interval is to hold", set_level,
     FIELD(level), .fallback = "0.95"},

    {.section = "Target", .commands = FOR_PREDICT},
    {"load", "FILE", "use a model from bgo check --save, in place of the samples", set_text,
     FIELD(load), .names_input = true},

    {.section = "Goal", .commands = MODELLING},
    {"maximize", "COL", "seek the largest value of this column", set_goal, FIELD(study.goals)},
    {"minimize", "COL", "seek the smallest", set_goal, FIELD(study.goals)},
    {"match", "COL=VALUE", "seek this value; up to four goals seek their Pareto front", set_goal,
     FIELD(study.goals)},
    {"boundary", "COL[=VALUE]", "map where a label changes, or a number crosses the value",
     set_goal, FIELD(study.goals)},
    {"require", "LIMIT", "a limit on a measured column, as in 'purity >= 95'; repeatable", NULL,
     FIELD(study.goals.requirements)},
    {"weights", "W1,W2", "seek a weighted compromise of the goals, not their front", set_text,
     FIELD(study.goals.weights)},
    {"reference", "R1,R2", "the worst result of interest for each goal of a front", set_text,
     FIELD(study.goals.reference)},

    {.section = "How many", .commands = SUGGESTING},
    {"top", "N", "the N best, each on its own merit", set_count, FIELD(top), .fallback = "10",
     .low = 1, .high = HUGE_VAL},
    {"all", NULL, "rank every candidate", set_flag, FIELD(all)},
    {"batch", "N", "N that are best run together", set_count, FIELD(batch), .low = 1,
     .high = LARGEST_BATCH},

    {.section = "Stopping", .commands = FOR_RUN},
    {"budget", "N", "stop when the log has this many finished rows", set_count, FIELD(loop.budget),
     .low = 1, .high = MOST_SAMPLES},
    {"stop-at", "VALUE", "stop at a result this good or, with --match, this close", set_number,
     FIELD(loop.stop_at)},
    {"patience", "N", "stop after this many experiments with no improvement", set_count,
     FIELD(loop.patience), .low = 1, .high = MOST_SAMPLES},
    {"time", "DURATION", "choose no more experiments after this long, as in 8h", set_duration,
     FIELD(loop.seconds)},

    {.section = "Running", .commands = FOR_RUN},
    {"jobs", "N", "keep this many experiments going (default: 1, or the batch)", set_count,
     FIELD(loop.jobs), .low = 1, .high = MOST_JOBS, .letter = 'j'},
    {"batch", "N", "choose this many together, and finish them before the next", set_count,
     FIELD(loop.batch), .low = 1, .high = LARGEST_BATCH},
    {"timeout", "DURATION", "end an experiment after this long, and record it as failed",
     set_duration, FIELD(loop.timeout)},
    {"allow-options", NULL, "let a file's label that starts with - begin an argument", set_flag,
     FIELD(loop.allow_options)},

    {.section = "Campaigns", .commands = FOR_BACKTEST},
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

    {.section = "Checking", .commands = FOR_CHECK},
    {"folds", "K", "leave out one of K parts at a time, not one setting", set_count, FIELD(folds),
     .low = 2, .high = MOST_FOLDS},
    {"residuals", NULL, "print each result beside its prediction, not the figures", set_flag,
     FIELD(residuals)},
    {"save", "FILE", "store the model for bgo predict --load", set_text, FIELD(save)},

    {.section = "Candidates", .commands = SEARCHING},
    {"same", "COL", "give a batch one value of this column; repeatable", NULL, FIELD(study.same)},

    {.section = "Candidates", .commands = SUGGESTING | FOR_RUN | FOR_CHECK | FOR_GRID},
    {"space", "FILE", "take candidates from the ranges in this JSON file", set_text,
     FIELD(study.space.file), .names_input = true},
    {"param", "NAME=RANGE", "a range: x=0:1, temperature=100:500:10 or solvent=DMF,THF; repeatable",
     NULL, FIELD(study.space.parameters)},

    {.section = "Candidates", .commands = SUGGESTING | FOR_RUN},
    {"stop-below", "X", "stop when no expected improvement reaches X target units", set_number,
     FIELD(strategy.stop_below), .high = HUGE_VAL},
    {"repeat", NULL, "allow settings that have been measured", set_flag, FIELD(strategy.repeat)},

    {.section = "Candidates", .commands = SEARCHING | FOR_CHECK},
    {"where", "EXPR", "keep only candidates for which this holds; repeatable", NULL,
     FIELD(study.where)},

    {.section = "Rows", .commands = FOR_GRID},
    {"where", "EXPR", "keep only rows for which this holds; repeatable", NULL, FIELD(study.where)},
    {"count", NULL, "print only the number of rows", set_flag, FIELD(count)},
    {"sample", "N", "write N rows that fill the space, not all of them", set_count, FIELD(sample),
     .low = 1, .high = LARGEST_SAMPLE},
    {"method", "NAME", "how to sample", set_choice, FIELD(method), .choice = method_choice,
     .fallback = "balanced"},
    {"seed", "N", "for the sample", set_count, FIELD(strategy.seed), .fallback = "0"},
    {"decimal", "MARK", "with comma, write 0,5 and separate cells with semicolons", set_choice,
     FIELD(output.mark), .choice = mark_choice},

    {.section = "Model", .commands = MODELLING},
    {"model", "NAME", "a Gaussian process or a tree-structured Parzen estimator", set_model,
     FIELD(strategy.model.type), .fallback = "gp", .choice = model_choice},
    {"kernel", "NAME", "how smooth the GP is", set_choice, FIELD(strategy.model.kernel),
     .fallback = "matern52", .choice = kernel_shape_name},
    {"gamma", "X", "the share of results that TPE calls good", set_gamma,
     FIELD(strategy.model.gamma), .fallback = "auto"},
    {"independent", NULL, "classic TPE, with a density for each column alone", set_flag,
     FIELD(strategy.model.independent)},
    {"noise", "SD", "a measurement's standard deviation (default: learned)", set_number,
     FIELD(study.noise), .high = HUGE_VAL},
    {"noise-column", "COL", "the column that holds it for each result", set_text,
     FIELD(study.noise_column)},

    {.section = "Scoring", .commands = SEARCHING},
    {"acq", "NAME",
     "what makes an experiment worth running (default: ei, or entropy for a boundary)",
     set_acquisition, FIELD(strategy.acquisition.name), .choice = acquisition_name_at},
    {"best", "LEVEL", "the level to improve on: fitted, observed or a number", set_best,
     FIELD(strategy.acquisition.best), .fallback = "fitted"},
    {"xi", "X", "count only improvement beyond this, in the target's units", set_number,
     FIELD(strategy.acquisition.xi), .fallback = "0"},
    {"beta", "X", "ucb is the mean plus this many standard deviations", set_number,
     FIELD(strategy.acquisition.beta), .fallback = "2", .high = HUGE_VAL},
    {"seed", "N", "for all that is random", set_count, FIELD(strategy.seed), .fallback = "0"},

    {.section = "Columns", .commands = MODELLING},
    {"features", "COLS", "model these columns only (separate names with commas)", NULL,
     FIELD(study.columns.features)},
    {"ignore", "COLS", "do not model these", NULL, FIELD(study.columns.ignored)},
    {"categorical", "COLS", "treat these as labels, even if they are numbers", NULL,
     FIELD(study.columns.categorical)},
    {"log", "COLS", "put these settings or results on a log scale", NULL, FIELD(study.columns.log)},
    {"linear", "COLS", "keep these on a linear scale", NULL, FIELD(study.columns.linear)},
    {"descriptors", "COL=FILE", "numeric properties of a column's labels; repeatable", NULL,
     FIELD(study.columns.descriptors), .names_input = true},
    {"range", "COL=LOW:HIGH", "what a measured column can physically be; repeatable", NULL,
     FIELD(study.columns.ranges)},

    {.section = "Files", .commands = MODELLING},
    {"decimal", "MARK", "the decimal mark, which settles 1,234 and 1.234", set_choice,
     FIELD(study.table.mark), .fallback = "auto", .choice = mark_choice},
    {"encoding", "NAME", "convert the files from this encoding, such as UTF-16", set_text,
     FIELD(study.table.encoding)},

    {.section = "Output", .commands = EVERY_COMMAND & ~FOR_REPORT},
    {"output", "FILE", "write here, replacing the file only on success", set_text,
     FIELD(output.path), .letter = 'o'},
    {"format", "NAME", "csv by default, or table on a terminal", set_choice, FIELD(output.format),
     .choice = format_choice},

    {.section = "Output", .commands = FOR_REPORT},
    {"output", "FILE", "write the page here, replacing the file only on success", set_text,
     FIELD(output.path), .letter = 'o'},
    {"plots", "DIR", "also write each figure there, as an SVG file", set_text, FIELD(plots)},

    {.section = "General", .commands = EVERY_COMMAND},
    {"threads", "N", "use this many cores (default: all)", set_count, FIELD(threads), .low = 1,
     .high = MOST_THREADS},
    {"verbose", NULL, "print the summary and progress off a terminal too", set_flag, FIELD(verbose),
     .letter = 'v'},
    {"help", NULL, "print this help", set_flag, FIELD(help), .letter = 'h'},
};

_Static_assert(COUNT_OF(table) <= MOST_OPTIONS, "an OptionList has room for every option");

OptionList options_of(CommandSet command)
{
    OptionList list = {0};
    const Option *heading = table;
    for (const Option *row = table; row < table + COUNT_OF(table); row++) {
        if (!row->name) {
            heading = row;
        } else if (heading->commands & command) {
            list.names[list.count] = row->name;
            list.items[list.count] = *row;
            list.items[list.count++].section = heading->section;
        }
    }
    return list;
}

void option_reset(const Option *option, Options *options)
{
    void *field = (char *)options + option->offset;
    if (option->fallback)
        option->set(option, option->fallback, field, NULL);
    else if (option->set == set_number)
        *(double *)field = NAN;
}

bool option_assign(const Option *option, const char *value, Options *options, Error *error)
{
    return option->set(option, value, (char *)options + option->offset, error) ||
           FAIL_WITHIN(error, "--%s: ", option->name);
}
