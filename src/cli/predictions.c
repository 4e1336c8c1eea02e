#include "cli/predictions.h"

#include "schema/added.h"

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

static const Option target_options[] = {
    {"target", "COL", "a measured column to predict, with no direction; repeatable", NULL,
     .offset = offsetof(SearchOptions, study.goals.targets)},
    {"level", "P", "the share of new measurements that an interval is to hold", set_level,
     .offset = offsetof(TargetOptions, level), .fallback = "0.95"},
};

const Section target_section = {"Target", target_options, COUNT_OF(target_options)};

bool target_options_check(const Invocation *invocation, Error *error)
{
    static const char *const idle[] = {"gamma", "independent", "kernel"};
    const SearchOptions *options = invocation->settings;
    const ModelType *type = options->strategy.model.type;
    if (!options->study.goals.count && !options->study.goals.targets.count)
        return FAIL(error, STATUS_USAGE,
                    "name the column to predict: --target COL, or a goal such as --maximize COL");
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        if (invocation_has(invocation, idle[i]) &&
            !((type->traits & MODEL_GAUSSIAN) && strcmp(idle[i], "kernel") == 0))
            runtime_warn(invocation->runtime, "--%s has no effect on what --model %s predicts",
                         idle[i], type->name);
    return check_one_noise(invocation, error);
}

void name_prediction(NameList *header, const char *target, Names sampled, Names carried)
{
    static const char *const added[] = {"mean", "std", "low", "high"};
    for (size_t i = 0; i < COUNT_OF(added); i++)
        name_list_take(header, added_name(target, added[i], sampled, carried));
}

void pen_prediction(Pen *pen, Prediction prediction)
{
    const int digits = number_digits(prediction.mean, prediction.std);
    pen_number(pen, prediction.mean, digits);
    pen_number(pen, prediction.std, USUAL_DIGITS);
    pen_number(pen, prediction.low, digits);
    pen_number(pen, prediction.high, digits);
}
