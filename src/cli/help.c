/* What the program says about itself. */
#include <cblas.h>

#include "cli/command.h"

enum { HELP_COLUMN = 26, LINE_WIDTH = 80 };

void help_overview(Buffer *text)
{
    buffer_add(text, text_of("bgo tells you which experiment to run next.\n\n"
                             "  bgo suggest runs.csv candidates.csv --maximize yield\n"
                             "  bgo suggest plan.csv --maximize yield --batch 8 -o plate.csv\n\n"
                             "Commands:\n"));
    for (size_t i = 0; commands[i]; i++)
        buffer_format(text, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    buffer_add(text, text_of("\n`bgo COMMAND --help` lists a command's options, `man bgo` has the "
                             "manual, and\n`bgo --version` prints the version.\n"));
}

static void add_wrapped(Buffer *text, size_t column, const char *words)
{
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (column + 1 + length > LINE_WIDTH) {
            buffer_add_byte(text, '\n');
            column = 0;
        }
        const size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        buffer_format(text, "%*s%.*s", (int)gap, "", (int)length, words);
        column += gap + length;
        words += length + (words[length] == ' ');
    }
    buffer_add_byte(text, '\n');
}

static void add_choices(Buffer *text, const Option *option, const char *separator)
{
    for (size_t i = 0; option->choice(i); i++)
        buffer_format(text, "%s%s", i ? separator : "", option->choice(i));
}

static void describe_option(Buffer *text, const Option *option)
{
    const size_t start = text->length;
    buffer_add(text, text_of("  "));
    if (option->letter)
        buffer_format(text, "-%c, ", option->letter);
    buffer_format(text, "--%s %s", option->name, option->value ? option->value : "");
    Buffer words = {0};
    if (option->choice) {
        add_choices(&words, option, ", ");
        buffer_add(&words, text_of(": "));
    }
    buffer_add(&words, text_of(option->help));
    if (option->fallback)
        buffer_format(&words, " (default: %s)", option->fallback);
    add_wrapped(text, text->length - start, words.bytes);
    buffer_release(&words);
}

void help_command(const Command *command, Buffer *text)
{
    buffer_format(text, "Examples:\n%s\nUsage: bgo %s %s\n%s.\n", command->examples, command->name,
                  command->usage, command->summary);
    const OptionList options = options_of(command->bit);
    for (size_t i = 0; i < options.count; i++) {
        if (i == 0 || strcmp(options.items[i].section, options.items[i - 1].section) != 0)
            buffer_format(text, "\n%s:\n", options.items[i].section);
        describe_option(text, &options.items[i]);
    }
    buffer_format(text, "\n`man bgo-%s` has the details.\n", command->name);
}

void help_version(Buffer *text)
{
    buffer_format(text, "bgo %s\n%s; kernel %s\nLicence: GPL-3.0-or-later\n", BGO_VERSION,
                  openblas_get_config(), openblas_get_corename());
}

static void complete_command(Buffer *text, const Command *command)
{
    const OptionList options = options_of(command->bit);
    for (const Option *option = options.items; option < options.items + options.count; option++) {
        if (!option->choice)
            continue;
        buffer_format(text, "    \"%s --%s \"*) words='", command->name, option->name);
        add_choices(text, option, " ");
        buffer_add(text, text_of("' ;;\n"));
    }
    buffer_format(text, "    \"%s \"*\" -\"*) words='", command->name);
    for (size_t i = 0; i < options.count; i++)
        buffer_format(text, "%s--%s", i ? " " : "", options.names[i]);
    buffer_add(text, text_of("' ;;\n"));
}

void help_completion(Buffer *text)
{
    buffer_add(text, text_of("_bgo() {\n    local words=\n"
                             "    case \"${COMP_WORDS[1]} $3 $2\" in\n"));
    for (size_t i = 0; commands[i]; i++)
        complete_command(text, commands[i]);
    buffer_add(text, text_of("    esac\n    [ \"$COMP_CWORD\" = 1 ] && words='--help --version"));
    for (size_t i = 0; commands[i]; i++)
        buffer_format(text, " %s", commands[i]->name);
    buffer_add(text, text_of("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
                             "complete -o default -F _bgo bgo\n"));
}
