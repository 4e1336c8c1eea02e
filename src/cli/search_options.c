/* What the shared options mean together. */
#include "cli/sections.h"

StudyInputs study_inputs(const Invocation *invocation, Purpose purpose)
{
    const Names operands = invocation->operands;
    return (StudyInputs){operands.items[0], operands.count > 1 ? operands.items[1] : NULL, purpose};
}

bool check_same_has_batch(const Invocation *invocation, Error *error)
{
    return !invocation_has(invocation, "same") || invocation_has(invocation, "batch") ||
           FAIL(error, STATUS_USAGE, "--same is about rows that are run together; add --batch N");
}

bool check_one_noise(const Invocation *invocation, Error *error)
{
    static const char *const noises[] = {"noise", "noise-column", NULL};
    return invocation_check_exclusive(invocation, noises, error);
}

bool search_options_fit(const Invocation *invocation, const Goals *goals, Error *error)
{
    const Strategy *strategy = &((const SearchOptions *)invocation->settings)->strategy;
    const unsigned model = strategy->model.type->traits;
    const Acquisition *acquisition = strategy_acquisition(strategy, goals, error);
    if (!acquisition)
        return false;
    const struct {
        const char *name;
        bool used;
    } options[] = {
        {"kernel", model & MODEL_GAUSSIAN},
        {"gamma", model & MODEL_DENSITIES},
        {"independent", model & MODEL_DENSITIES},
        {"best", (acquisition->traits & ACQUISITION_USES_BEST) || !isnan(strategy->stop_below)},
        {"xi", acquisition->traits & ACQUISITION_USES_BEST},
        {"beta", acquisition == &upper_confidence_bound},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!options[i].used && invocation_has(invocation, options[i].name))
            runtime_warn(invocation->runtime, "--%s has no effect with --model %s --acq %s",
                         options[i].name, strategy->model.type->name, acquisition->name);
    return true;
}

bool search_options_check(const Invocation *invocation, Error *error)
{
    if (((const SearchOptions *)invocation->settings)->study.goals.count == 0)
        return FAIL(error, STATUS_USAGE,
                    "name the target and its direction: --maximize COL, --minimize COL or --match "
                    "COL=VALUE");
    return check_one_noise(invocation, error);
}
