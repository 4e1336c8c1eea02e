/* Finds the command, runs it, and prints its error. */
#include "cli/command.h"
#include "platform/output.h"
#include "platform/process.h"

const Command *const commands[] = {
    &suggest_command, &grid_command,     &run_command,    &check_command,
    &predict_command, &backtest_command, &report_command, NULL};

static const Command *find_command(const char *name, Error *error)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; commands[i]; i++) {
        names[i] = commands[i]->name;
        if (strcmp(names[i], name) == 0)
            return commands[i];
    }
    error_set(error, STATUS_USAGE, "\"%s\" is not a command", name);
    names_suggest((Names){names, COUNT_OF(names) - 1}, name, error);
    return NULL;
}

static bool invoke(const Command *command, int count, char **arguments, Console *console,
                   Buffer *help, Error *error)
{
    Invocation invocation;
    bool ok = invocation_parse(&invocation, command, count, arguments, error);
    if (ok && invocation.options.help) {
        help_command(command, help);
    } else if (ok) {
        const Monitor monitor = console_start(console, invocation.options.verbose);
        invocation.console = console;
        invocation.runtime = runtime_new(invocation.options.threads, monitor);
        ok = invocation_check(&invocation, error) && command->run(&invocation, error);
    }
    invocation_release(&invocation);
    return ok;
}

/* The command is the first argument that names one, since options may stand anywhere. */
static void move_command_first(int count, char **arguments)
{
    Error ignored;
    for (int i = 2; arguments[1][0] == '-' && i < count; i++) {
        char *name = arguments[i];
        if (find_command(name, &ignored)) {
            memmove(arguments + 2, arguments + 1, (size_t)(i - 1) * sizeof *arguments);
            arguments[1] = name;
        }
    }
}

static bool fail_without_command(const char *option, Error *error)
{
    static const char *const options[] = {"--help", "--version", "--completion"};
    const char *nearest = names_nearest(NAMES_OF(options), option);
    if (nearest)
        return FAIL(error, STATUS_USAGE, "unknown option \"%s\"; did you mean %s?", option,
                    nearest);
    return FAIL(error, STATUS_USAGE, "a command is missing; `bgo --help` lists them");
}

/* Runs a command, or else puts what was asked for in `help`. */
static bool dispatch(int count, char **arguments, Console *console, Buffer *help, Error *error)
{
    if (count < 2)
        return fail_without_command("", error);
    move_command_first(count, arguments);
    const char *word = arguments[1];
    if (count > 2 && strcmp(word, "help") == 0) {
        const Command *command = find_command(arguments[2], error);
        if (!command)
            return false;
        help_command(command, help);
    } else if (strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 ||
               strcmp(word, "-h") == 0) {
        help_overview(help);
    } else if (strcmp(word, "--version") == 0) {
        help_version(help);
    } else if (strcmp(word, "--completion") == 0) {
        help_completion(help);
    } else if (*word == '-') {
        return fail_without_command(word, error);
    } else {
        const Command *command = find_command(word, error);
        return command && invoke(command, count - 1, arguments + 1, console, help, error);
    }
    return true;
}

Status cli_main(int count, char **arguments)
{
    process_start();
    Console console = {0};
    Buffer help = {0};
    Error error = {0};
    const bool ok = dispatch(count, arguments, &console, &help, &error) &&
                    (!help.length || output_save(NULL, buffer_text(&help), &error));
    buffer_release(&help);
    name_list_release(&console.warnings);
    console_wipe(&console);
    if (ok)
        return STATUS_OK;
    if (*error.message)
        console_message(&console, "%s", error.message);
    return error.status;
}
