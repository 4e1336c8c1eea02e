#include "cli/sections.h"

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

static bool set_acquisition(const Option *option, const char *value, void *field, Error *error)
{
    size_t index = 0;
    const bool ok = option_choose(option, value, &index, error);
    *(const char **)field = acquisition_name_at(index);
    return ok;
}

static bool set_best(const Option *option, const char *value, void *field, Error *error)
{
    Best *best = field;
    best->kind = strcmp(value, "fitted") == 0     ? BEST_FITTED
                 : strcmp(value, "observed") == 0 ? BEST_OBSERVED
                                                  : BEST_GIVEN;
    return best->kind != BEST_GIVEN || set_number(option, value, &best->value, error) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not fitted, observed or a number", value);
}

#define FIELD(member) .offset = offsetof(Strategy, member)

static const Option acquisition_options[] = {
    {"acq", "NAME",
     "what makes an experiment worth running (default: ei, or entropy for a boundary)",
     set_acquisition, FIELD(acquisition.name), .choice = acquisition_name_at},
    {"best", "LEVEL", "the level to improve on: fitted, observed or a number", set_best,
     FIELD(acquisition.best), .fallback = "fitted"},
    {"xi", "X", "count only improvement beyond this, in the target's units", set_number,
     FIELD(acquisition.xi), .fallback = "0"},
    {"beta", "X", "ucb is the mean plus this many standard deviations", set_number,
     FIELD(acquisition.beta), .fallback = "2", .high = HUGE_VAL},
};

static const Option seed_options[] = {
    {"seed", "N", "for all that is random", set_count, FIELD(seed), .fallback = "0"},
};

static const Option stop_options[] = {
    {"stop-below", "X", "stop when no expected improvement reaches X target units", set_number,
     FIELD(stop_below), .high = HUGE_VAL},
    {"repeat", NULL, "allow settings that have been measured", set_flag, FIELD(repeat)},
};

const Section acquisition_section = {"Scoring", acquisition_options, COUNT_OF(acquisition_options)};
const Section seed_section = {"Scoring", seed_options, COUNT_OF(seed_options)};
const Section stop_section = {"Candidates", stop_options, COUNT_OF(stop_options)};

static const char *model_choice(size_t index)
{
    return model_type_at(index) ? model_type_at(index)->name : NULL;
}

static bool set_model(const Option *option, const char *value, void *field, Error *error)
{
    size_t index = 0;
    const bool ok = option_choose(option, value, &index, error);
    *(const ModelType **)field = model_type_at(index);
    return ok;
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

#undef FIELD
#define FIELD(member) .offset = offsetof(ModelSettings, member)

static const Option model_options[] = {
    {"model", "NAME", "a Gaussian process or a tree-structured Parzen estimator", set_model,
     FIELD(type), .fallback = "gp", .choice = model_choice},
    {"kernel", "NAME", "how smooth the GP is", set_choice, FIELD(kernel), .fallback = "matern52",
     .choice = kernel_shape_name},
    {"gamma", "X", "the share of results that TPE calls good", set_gamma, FIELD(gamma),
     .fallback = "auto"},
    {"independent", NULL, "classic TPE, with a density for each column alone", set_flag,
     FIELD(independent)},
};

const Section model_section = {"Model", model_options, COUNT_OF(model_options)};

const char *mark_choice(size_t index)
{
    static const char *const names[] = {"auto", "point", "comma", NULL};
    return names[index];
}

#undef FIELD
#define FIELD(member) .offset = offsetof(StudySettings, member)

static const Option goal_options[] = {
    {"maximize", "COL", "seek the largest value of this column", set_goal, FIELD(goals)},
    {"minimize", "COL", "seek the smallest", set_goal, FIELD(goals)},
    {"match", "COL=VALUE", "seek this value; up to four goals seek their Pareto front", set_goal,
     FIELD(goals)},
    {"boundary", "COL[=VALUE]", "map where a label changes, or a number crosses the value",
     set_goal, FIELD(goals)},
    {"require", "LIMIT", "a limit on a measured column, as in 'purity >= 95'; repeatable", NULL,
     FIELD(goals.requirements)},
    {"weights", "W1,W2", "seek a weighted compromise of the goals, not their front", set_text,
     FIELD(goals.weights)},
    {"reference", "R1,R2", "the worst result of interest for each goal of a front", set_text,
     FIELD(goals.reference)},
};

static const Option same_options[] = {
    {"same", "COL", "give a batch one value of this column; repeatable", NULL, FIELD(same)},
};

static const Option noise_options[] = {
    {"noise", "SD", "a measurement's standard deviation (default: learned)", set_number,
     FIELD(noise), .high = HUGE_VAL},
    {"noise-column", "COL", "the column that holds it for each result", set_text,
     FIELD(noise_column)},
};

static const Option column_options[] = {
    {"features", "COLS", "model these columns only (separate names with commas)", NULL,
     FIELD(columns.features)},
    {"ignore", "COLS", "do not model these", NULL, FIELD(columns.ignored)},
    {"categorical", "COLS", "treat these as labels, even if they are numbers", NULL,
     FIELD(columns.categorical)},
    {"log", "COLS", "put these settings or results on a log scale", NULL, FIELD(columns.log)},
    {"linear", "COLS", "keep these on a linear scale", NULL, FIELD(columns.linear)},
    {"descriptors", "COL=FILE", "numeric properties of a column's labels; repeatable", NULL,
     FIELD(columns.descriptors), .names_input = true},
    {"range", "COL=LOW:HIGH", "what a measured column can physically be; repeatable", NULL,
     FIELD(columns.ranges)},
};

static const Option file_options[] = {
    {"decimal", "MARK", "the decimal mark, which settles 1,234 and 1.234", set_choice,
     FIELD(table.mark), .fallback = "auto", .choice = mark_choice},
    {"encoding", "NAME", "convert the files from this encoding, such as UTF-16", set_text,
     FIELD(table.encoding)},
};

static const Option where_options[] = {
    {"where", "EXPR", "keep only candidates for which this holds; repeatable", NULL, FIELD(where)},
};

const Section goal_section = {"Goal", goal_options, COUNT_OF(goal_options)};
const Section same_section = {"Candidates", same_options, COUNT_OF(same_options)};
const Section noise_section = {"Model", noise_options, COUNT_OF(noise_options)};
const Section column_section = {"Columns", column_options, COUNT_OF(column_options)};
const Section file_section = {"Files", file_options, COUNT_OF(file_options)};
const Section where_section = {"Candidates", where_options, COUNT_OF(where_options)};

static const Option space_options[] = {
    {"space", "FILE", "take candidates from the ranges in this JSON file", set_text,
     .offset = offsetof(SpaceSettings, file), .names_input = true},
    {"param", "NAME=RANGE", "a range: x=0:1, temperature=100:500:10 or solvent=DMF,THF; repeatable",
     NULL, .offset = offsetof(SpaceSettings, parameters)},
};

const Section space_section = {"Candidates", space_options, COUNT_OF(space_options)};

#undef FIELD
#define FIELD(member) .offset = offsetof(SuggestOptions, member)

static const Option count_options[] = {
    {"top", "N", "the N best, each on its own merit", set_count, FIELD(top), .fallback = "10",
     .low = 1, .high = HUGE_VAL},
    {"all", NULL, "rank every candidate", set_flag, FIELD(all)},
    {"batch", "N", "N that are best run together", set_count, FIELD(batch), .low = 1,
     .high = LARGEST_BATCH},
};

const Section count_section = {"How many", count_options, COUNT_OF(count_options)};
