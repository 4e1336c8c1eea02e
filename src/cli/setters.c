/* Reads the value of an option into its field. */
#include <errno.h>
#include <stdlib.h>

#include "cli/options.h"

enum { MOST_ALTERNATIVES = 32 };

bool set_flag(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    *(bool *)field = !value || strcmp(value, "yes") == 0;
    return *(bool *)field || strcmp(value, "no") == 0 ||
           FAIL(error, STATUS_USAGE, "\"%s\" is neither yes nor no", value);
}

bool set_text(const Option *option, const char *value, void *field, Error *error)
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

bool set_number(const Option *option, const char *value, void *field, Error *error)
{
    const Spelling spelling = number_parse(text_trim(text_of(value)), MARK_UNKNOWN, field);
    if (spelling == SPELLING_NONE || spelling == SPELLING_DOUBTFUL_COMMA || strchr(value, '%'))
        return FAIL(error, STATUS_USAGE, "\"%s\" is not a plain number, such as 0.5", value);
    return check_range(option, *(double *)field, value, error);
}

bool set_count(const Option *option, const char *value, void *field, Error *error)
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

bool set_choice(const Option *option, const char *value, void *field, Error *error)
{
    const size_t index = choose(option, value, error);
    *(unsigned *)field = (unsigned)index;
    return index != NOT_FOUND;
}

bool set_model(const Option *option, const char *value, void *field, Error *error)
{
    return (*(const ModelType **)field = model_type_at(choose(option, value, error))) != NULL;
}

bool set_acquisition(const Option *option, const char *value, void *field, Error *error)
{
    return (*(const char **)field = acquisition_name_at(choose(option, value, error))) != NULL;
}

bool set_goal(const Option *option, const char *value, void *field, Error *error)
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

bool set_best(const Option *option, const char *value, void *field, Error *error)
{
    Best *best = field;
    best->kind = strcmp(value, "observed") == 0 ? BEST_OBSERVED : BEST_GIVEN;
    if (strcmp(value, "fitted") == 0)
        best->kind = BEST_FITTED;
    return best->kind != BEST_GIVEN || set_number(option, value, &best->value, error) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not fitted, observed or a number", value);
}

bool set_gamma(const Option *option, const char *value, void *field, Error *error)
{
    double *gamma = field;
    *gamma = NAN;
    return strcmp(value, "auto") == 0 ||
           (set_number(option, value, gamma, error) &&
            ((*gamma > 0 && *gamma < 1) ||
             FAIL(error, STATUS_USAGE, "%s is not between 0 and 1", value)));
}

bool set_level(const Option *option, const char *value, void *field, Error *error)
{
    (void)option;
    double *level = field;
    const bool is_number = number_parse(text_of(value), MARK_UNKNOWN, level) != SPELLING_NONE;
    if (is_number && (*level > 1 || strchr(value, '%')))
        *level /= 100;
    return (is_number && *level >= 0.1 && *level <= 0.999999) ||
           FAIL(error, STATUS_USAGE, "\"%s\" is not a level, such as 0.9 or 90%%", value);
}

bool set_duration(const Option *option, const char *value, void *field, Error *error)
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

bool option_assign(const Option *option, const char *value, Options *options, Error *error)
{
    if (option->set(option, value, (char *)options + option->offset, error))
        return true;
    error_prefix(error, "--%s: ", option->name);
    return false;
}
