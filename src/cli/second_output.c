#include "cli/second_output.h"

#include "base/output.h"

static const char *plainly(const char *path)
{
    while (text_starts_with(text_of(path), "./"))
        path += 2;
    return path;
}

bool check_second_output(const Invocation *invocation, const char *path, Error *error)
{
    const char *first = ((const GeneralOptions *)invocation->settings)->output.path;
    if (path && (strcmp(plainly(path), first ? plainly(first) : "-") == 0 ||
                 output_is_input(path, first ? first : "/dev/stdout")))
        return FAIL(error, STATUS_USAGE, "both outputs would go to %s; give them a file each",
                    path);
    return invocation_check_output(invocation, path, error);
}
