/* Turns a command's arguments into its options. */
#include "cli/command.h"

#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

static int code_of(const OptionList *options, size_t index)
{
    const char letter = options->items[index].letter;
    return letter ? letter : FIRST_LONG_CODE + (int)index;
}

static const Option *option_by_code(const OptionList *options, int code)
{
    for (size_t i = 0; i < options->count; i++)
        if (code_of(options, i) == code)
            return &options->items[i];
    return NULL;
}

static bool reject(const OptionList *options, int code, const char *argument, Error *error)
{
    const Option *known = option_by_code(options, optopt);
    if (known && code == ':')
        return FAIL(error, STATUS_USAGE, "--%s needs a value: %s", known->name, known->value);
    if (known)
        return FAIL(error, STATUS_USAGE, "--%s takes no value", known->name);
    const char *start = argument + strspn(argument, "-");
    char *name = text_copy((Text){start, strcspn(start, "=")});
    const char *nearest = names_nearest((Names){options->names, options->count}, name);
    error_set(error, STATUS_USAGE, "unknown option \"%s\"", argument);
    if (nearest)
        error_append(error, "; did you mean --%s?", nearest);
    free(name);
    return false;
}

static bool collect(Invocation *invocation, int count, char **arguments, Error *error)
{
    const OptionList *known = &invocation->known;
    struct option longs[MOST_OPTIONS + 1] = {0};
    char letters[2 * MOST_OPTIONS] = "-:";
    for (size_t i = 0; i < known->count; i++) {
        const Option *option = &known->items[i];
        longs[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, code_of(known, i)};
        if (option->letter)
            sprintf(letters + strlen(letters), option->value ? "%c:" : "%c", option->letter);
    }
    const char **operands = invocation->storage;
    size_t operand_count = 0;
    optind = 0;
    for (int code, position = 1; (code = getopt_long(count, arguments, letters, longs, NULL)) != -1;
         position = optind) {
        const Option *option = option_by_code(known, code);
        if (code == OPERAND)
            operands[operand_count++] = optarg;
        else if (option)
            invocation->given[invocation->given_count++] = (Given){option, optarg};
        else
            return reject(known, code, arguments[position], error);
    }
    invocation->operands = (Names){operands, operand_count};
    invocation->program = (Names){operands + operand_count, 0};
    Names *rest =
        invocation->command == &run_command ? &invocation->program : &invocation->operands;
    for (; optind < count; rest->count++)
        operands[operand_count++] = arguments[optind++];
    return true;
}

/* Gives each option its default or, if it is a list, all its values. */
static void start_options(Invocation *invocation)
{
    /* One NULL is left after the program's arguments. */
    const char **room =
        invocation->storage + invocation->operands.count + invocation->program.count + 1;
    for (size_t i = 0; i < invocation->known.count; i++) {
        const Option *option = &invocation->known.items[i];
        const char **first = room;
        for (size_t j = 0; !option->set && j < invocation->given_count; j++)
            if (invocation->given[j].option == option)
                *room++ = invocation->given[j].value;
        if (room > first)
            *(Names *)((char *)&invocation->options + option->offset) =
                (Names){first, (size_t)(room - first)};
        option_reset(option, &invocation->options);
    }
}

bool invocation_parse(Invocation *invocation, const Command *command, int count, char **arguments,
                      Error *error)
{
    size_t bytes = 1; /* an argument such as -vh holds several options */
    for (int i = 0; i < count; i++)
        bytes += strlen(arguments[i]) + 1;
    *invocation = (Invocation){.command = command,
                               .known = options_of(command->bit),
                               .given = allocate(bytes, sizeof(Given)),
                               .storage = allocate((size_t)count + 1, sizeof(char *))};
    if (!collect(invocation, count, arguments, error))
        return false;
    start_options(invocation);
    for (size_t i = 0; i < invocation->operands.count; i++)
        name_list_add(&invocation->inputs, text_of(invocation->operands.items[i]));
    for (size_t i = 0; i < invocation->given_count; i++) {
        const Given given = invocation->given[i];
        if (given.option->names_input) {
            const char *equals = strchr(given.option->value, '=') ? strchr(given.value, '=') : NULL;
            name_list_add(&invocation->inputs, text_of(equals ? equals + 1 : given.value));
        }
        if (given.option->set &&
            !option_assign(given.option, given.value, &invocation->options, error))
            return false;
    }
    Destination *output = &invocation->options.output;
    if (output->path && strcmp(output->path, "-") == 0)
        output->path = NULL;
    if (!invocation_has(invocation, "format") && !output->path && isatty(STDOUT_FILENO))
        output->format = FORMAT_TABLE;
    return true;
}

void invocation_release(Invocation *invocation)
{
    problem_free(invocation->problem);
    study_free(invocation->study);
    runtime_free(invocation->runtime);
    name_list_release(&invocation->inputs);
    free(invocation->given);
    free(invocation->storage);
}

bool invocation_has(const Invocation *invocation, const char *option)
{
    for (size_t i = 0; i < invocation->given_count; i++)
        if (strcmp(invocation->given[i].option->name, option) == 0)
            return true;
    return false;
}
