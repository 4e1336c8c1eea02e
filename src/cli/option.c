#include "cli/option.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

enum { MOST_CHOICES = 32 };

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

bool option_choose(const Option *option, const char *value, size_t *index, Error *error)
{
    const char *choices[MOST_CHOICES];
    Names names = {choices, 0};
    while (names.count < MOST_CHOICES && (choices[names.count] = option->choice(names.count)))
        names.count++;
    *index = names_find(names, value);
    if (*index != NOT_FOUND)
        return true;
    error_set(error, STATUS_USAGE, "\"%s\" is unknown", value);
    names_suggest(names, value, error);
    return false;
}

bool set_choice(const Option *option, const char *value, void *field, Error *error)
{
    size_t index = 0;
    const bool ok = option_choose(option, value, &index, error);
    *(unsigned *)field = (unsigned)index;
    return ok;
}

bool option_assign(const Option *option, const char *value, void *settings, Error *error)
{
    if (option->set(option, value, (char *)settings + option->offset, error))
        return true;
    error_prefix(error, "--%s: ", option->name);
    return false;
}
