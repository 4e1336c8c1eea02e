/* Finds the command, runs it, and prints its error. */
#include <stdlib.h>

#include "cli/help.h"
#include "platform/output.h"
#include "platform/process.h"

static const Command *const commands[] = {&suggest_command, &grid_command,    &run_command,
                                          &check_command,   &predict_command, &backtest_command,
                                          &report_command};

const Command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

static const Command *find_command(const char *name, Error *error)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        names[i] = commands[i]->name;
        if (strcmp(names[i], name) == 0)
            return commands[i];
    }
    error_set(error, STATUS_USAGE, "\"%s\" is not a command", name);
    names_suggest((Names){names, COUNT_OF(names)}, name, error);
    return NULL;
}

static bool print(Buffer *text, Error *error)
{
    const bool ok = output_save(NULL, buffer_text(text), error);
    buffer_release(text);
    return ok;
}

static bool invoke(const Command *command, int count, char **arguments, Console *console,
                   Error *error)
{
    Invocation invocation;
    bool ok = invocation_parse(&invocation, command, count, arguments, error);
    const GeneralOptions *general = invocation.settings;
    if (ok && general->help) {
        Buffer text = {0};
        help_command(command, &text);
        ok = print(&text, error);
    } else if (ok) {
        console->talkative |= general->verbose;
        Runtime *runtime = runtime_new(general->threads, console_monitor(console));
        invocation.console = console;
        invocation.runtime = runtime;
        ok = command->run(&invocation, error);
        runtime_free(runtime);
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

static bool dispatch(int count, char **arguments, Console *console, Error *error)
{
    static const struct {
        const char *word;
        void (*write)(Buffer *text);
    } requests[] = {{"--help", help_overview},
                    {"-h", help_overview},
                    {"help", help_overview},
                    {"--version", help_version},
                    {"--completion", help_completion}};
    if (count < 2)
        return fail_without_command("", error);
    move_command_first(count, arguments);
    Buffer text = {0};
    if (count > 2 && strcmp(arguments[1], "help") == 0) {
        const Command *command = find_command(arguments[2], error);
        if (command)
            help_command(command, &text);
        return command && print(&text, error);
    }
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (strcmp(arguments[1], requests[i].word) == 0) {
            requests[i].write(&text);
            return print(&text, error);
        }
    }
    if (arguments[1][0] == '-')
        return fail_without_command(arguments[1], error);
    const Command *command = find_command(arguments[1], error);
    return command && invoke(command, count - 1, arguments + 1, console, error);
}

Status cli_main(int count, char **arguments)
{
    process_start();
    Console console = console_new(false);
    Error error = {0};
    const bool ok = dispatch(count, arguments, &console, &error);
    console_wipe(&console);
    if (ok)
        return STATUS_OK;
    if (*error.message)
        console_message(&console, "%s", error.message);
    return error.status;
}
