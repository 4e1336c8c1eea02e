/* The files that a command is given, none of which it may write over. */
#include "cli/command.h"
#include "platform/output.h"

/* The files that are read, one by one; NULL past the last. */
static const char *input_at(const Invocation *invocation, size_t index)
{
    if (index < invocation->operands.count)
        return invocation->operands.items[index];
    index -= invocation->operands.count;
    for (const Given *given = invocation->given;
         given < invocation->given + invocation->given_count; given++) {
        if (!given->option->names_input || index-- > 0)
            continue;
        const bool follows_name = given->value && strchr(given->option->value, '=');
        const char *equals = follows_name ? strchr(given->value, '=') : NULL;
        return equals ? equals + 1 : given->value;
    }
    return NULL;
}

bool invocation_check_output(const Invocation *invocation, const char *path, Error *error)
{
    for (size_t i = 0; path && input_at(invocation, i); i++)
        if (output_is_input(path, input_at(invocation, i)))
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

bool invocation_check_second_output(const Invocation *invocation, const char *path, Error *error)
{
    const char *first = ((const GeneralOptions *)invocation->settings)->output.path;
    if (path && (strcmp(plainly(path), first ? plainly(first) : "-") == 0 ||
                 output_is_input(path, first ? first : "/dev/stdout")))
        return FAIL(error, STATUS_USAGE, "both outputs would go to %s; give them a file each",
                    path);
    return invocation_check_output(invocation, path, error);
}

bool invocation_check_files(const Invocation *invocation, Error *error)
{
    const Command *command = invocation->command;
    const Names operands = invocation->operands;
    if (operands.count < command->fewest_operands)
        return FAIL(error, STATUS_USAGE, "a file is missing: bgo %s %s", command->name,
                    command->usage);
    if (operands.count > command->most_operands)
        return FAIL(error, STATUS_USAGE, "\"%s\" is one argument too many: bgo %s %s",
                    operands.items[command->most_operands], command->name, command->usage);
    size_t from_standard_input = 0;
    for (size_t i = 0; input_at(invocation, i); i++)
        from_standard_input += strcmp(input_at(invocation, i), "-") == 0;
    if (from_standard_input > 1)
        return FAIL(error, STATUS_USAGE, "only one file can be standard input");
    return invocation_check_output(
        invocation, ((const GeneralOptions *)invocation->settings)->output.path, error);
}
