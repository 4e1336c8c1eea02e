/* What a command's operands and options mean together. */
#include "cli/command.h"
#include "platform/output.h"

bool invocation_check_output(const Invocation *invocation, const char *path, Error *error)
{
    for (size_t i = 0; path && i < invocation->inputs.count; i++)
        if (output_is_input(path, invocation->inputs.items[i]))
            return FAIL(error, STATUS_USAGE, "%s is one of the inputs; write to another file",
                        path);
    return true;
}

static const char *plainly(const char *path)
{
    while (text_starts_with(text_of(path), "./"))
        path += 2;
    return path;
}

static bool check_second_output(const Invocation *invocation, const char *path, Error *error)
{
    const char *first = invocation->options.output.path;
    if (path && (strcmp(plainly(path), first ? plainly(first) : "-") == 0 ||
                 output_is_input(path, first ? first : "/dev/stdout")))
        return FAIL(error, STATUS_USAGE, "both outputs would go to %s; give them a file each",
                    path);
    return invocation_check_output(invocation, path, error);
}

static bool check_files(const Invocation *invocation, Error *error)
{
    const Command *command = invocation->command;
    const Names operands = invocation->operands;
    if (operands.count == 0 && command->most_operands)
        return FAIL(error, STATUS_USAGE, "a file is missing: bgo %s %s", command->name,
                    command->usage);
    if (operands.count > command->most_operands)
        return FAIL(error, STATUS_USAGE, "\"%s\" is one argument too many: bgo %s %s",
                    operands.items[command->most_operands], command->name, command->usage);
    size_t from_standard_input = 0;
    for (size_t i = 0; i < invocation->inputs.count; i++)
        from_standard_input += strcmp(invocation->inputs.items[i], "-") == 0;
    if (from_standard_input > 1)
        return FAIL(error, STATUS_USAGE, "only one file can be standard input");
    return invocation_check_output(invocation, invocation->options.output.path, error) &&
           check_second_output(invocation, invocation->options.save, error) &&
           check_second_output(invocation, invocation->options.plot, error);
}

bool invocation_check(const Invocation *invocation, Error *error)
{
    static const char *const rivals[][2] = {{"noise", "noise-column"},
                                            {"top", "all"},
                                            {"top", "batch"},
                                            {"all", "batch"},
                                            {"count", "sample"}};
    const Options *options = &invocation->options;
    const CommandSet command = invocation->command->bit;
    if (!check_files(invocation, error))
        return false;
    if (command == FOR_RUN && invocation->program.count == 0)
        return FAIL(error, STATUS_USAGE,
                    "the command is missing; put it last, after --, as in -- ./experiment {x}");
    if ((command & SEARCHING) && !options->study.goals.count)
        return FAIL(error, STATUS_USAGE,
                    "name the target and its direction: --maximize COL, --minimize COL or --match "
                    "COL=VALUE");
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (invocation_has(invocation, rivals[i][0]) && invocation_has(invocation, rivals[i][1]))
            return FAIL(error, STATUS_USAGE, "give --%s or --%s, not both", rivals[i][0],
                        rivals[i][1]);
    return !options->study.same.count || options->batch || options->loop.batch ||
           FAIL(error, STATUS_USAGE, "--same is about rows that are run together; add --batch N");
}

bool invocation_check_strategy(const Invocation *invocation, const Goals *goals, Error *error)
{
    const Strategy *strategy = &invocation->options.strategy;
    const ModelType *model = strategy->model.type;
    const bool searching = invocation->command->bit & SEARCHING;
    const Acquisition *acquisition =
        searching ? strategy_acquisition(strategy, goals, error) : NULL;
    if (searching && !acquisition)
        return false;
    const bool uses_best = searching && (acquisition->traits & ACQUISITION_USES_BEST);
    const struct {
        const char *name;
        bool used;
    } options[] = {
        {"kernel", model->traits & MODEL_GAUSSIAN},
        {"gamma", searching && (model->traits & MODEL_DENSITIES)},
        {"independent", searching && (model->traits & MODEL_DENSITIES)},
        {"best", uses_best || !isnan(strategy->stop_below)},
        {"xi", uses_best},
        {"beta", acquisition == &upper_confidence_bound},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i].used || !invocation_has(invocation, options[i].name))
            continue;
        if (searching)
            runtime_warn(invocation->runtime, "--%s has no effect with --model %s --acq %s",
                         options[i].name, model->name, acquisition->name);
        else
            runtime_warn(invocation->runtime, "--%s has no effect on what --model %s predicts",
                         options[i].name, model->name);
    }
    return true;
}

StudyInputs invocation_inputs(const Invocation *invocation, Purpose purpose)
{
    const Names operands = invocation->operands;
    return (StudyInputs){operands.items[0], operands.count > 1 ? operands.items[1] : NULL, purpose};
}

bool invocation_open(Invocation *invocation, Purpose purpose, Error *error)
{
    const Options *options = &invocation->options;
    const CommandSet command = invocation->command->bit;
    const StudyInputs inputs = invocation_inputs(invocation, purpose);
    if (!options->study.goals.count && !options->study.goals.targets.count)
        return FAIL(error, STATUS_USAGE,
                    "name the column to predict: --target COL, or a goal such as --maximize COL");
    Study *study = invocation->study =
        study_open(&inputs, &options->study, invocation->runtime, error);
    if (!study)
        return false;
    if ((command & SEARCHING) && !(invocation->problem = problem_open(
                                       study, options->study.same, options->strategy.seed, error)))
        return false;
    /* A backtest has many strategies, and an option may be for any of them. */
    if (command != FOR_BACKTEST && !invocation_check_strategy(invocation, &study->goals, error))
        return false;
    summarise_study(invocation->console, study);
    return true;
}
