/* Turns a command's arguments into its settings. */
#include "cli/command.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

enum { OPERAND = 1, FIRST_LONG_CODE = 256, MOST_THREADS = 256 };

/* The command's options in the form that getopt_long wants. */
typedef struct {
    Given *known;
    const char **names;
    struct option *longs;
    Buffer letters;
    size_t count;
} Vocabulary;

static const char *format_choice(size_t index)
{
    static const char *const names[] = {"csv", "tsv", "json", "table", NULL};
    return names[index];
}

#define FIELD(member) .offset = offsetof(GeneralOptions, member)

static const Option output_options[] = {
    {"output", "FILE", "write here, replacing the file only on success", set_text,
     FIELD(output.path), .letter = 'o'},
    {"format", "NAME", "csv by default, or table on a terminal", set_choice, FIELD(output.format),
     .choice = format_choice},
};

static const Option general_options[] = {
    {"threads", "N", "use this many cores (default: all)", set_count, FIELD(threads), .low = 1,
     .high = MOST_THREADS},
    {"verbose", NULL, "print the summary and progress off a terminal too", set_flag, FIELD(verbose),
     .letter = 'v'},
    {"help", NULL, "print this help", set_flag, FIELD(help), .letter = 'h'},
};

const Section output_section = {"Output", output_options, COUNT_OF(output_options)};
const Section general_section = {"General", general_options, COUNT_OF(general_options)};

static Vocabulary vocabulary_of(const Command *command)
{
    size_t count = 0;
    for (size_t i = 0; i < command->placement_count; i++)
        count += command->placements[i].section->count;
    Vocabulary words = {.known = allocate(count, sizeof(Given)),
                        .names = allocate(count, sizeof(char *)),
                        .longs = allocate(count + 1, sizeof(struct option))};
    buffer_add(&words.letters, text_of("-:"));
    for (size_t i = 0; i < command->placement_count; i++) {
        const Section *section = command->placements[i].section;
        for (const Option *option = section->options; option < section->options + section->count;
             option++) {
            const int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)words.count;
            words.known[words.count] = (Given){&command->placements[i], option, NULL};
            words.names[words.count] = option->name;
            words.longs[words.count++] = (struct option){
                option->name, option->value ? required_argument : no_argument, NULL, code};
            if (option->letter)
                buffer_format(&words.letters, "%c%s", option->letter, option->value ? ":" : "");
        }
    }
    return words;
}

static void vocabulary_release(Vocabulary *words)
{
    free(words->known);
    free(words->names);
    free(words->longs);
    buffer_release(&words->letters);
}

Given command_option(const Command *command, const char *name)
{
    Vocabulary words = vocabulary_of(command);
    const size_t index = names_find((Names){words.names, words.count}, name);
    const Given found = index == NOT_FOUND ? (Given){0} : words.known[index];
    vocabulary_release(&words);
    return found;
}

static const Given *known_by_code(const Vocabulary *words, int code)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->longs[i].val == code)
            return &words->known[i];
    return NULL;
}

static bool reject(const Vocabulary *words, int code, const char *argument, Error *error)
{
    const Given *known = known_by_code(words, optopt);
    if (known && code == ':')
        return FAIL(error, STATUS_USAGE, "--%s needs a value: %s", known->option->name,
                    known->option->value);
    if (known)
        return FAIL(error, STATUS_USAGE, "--%s takes no value", known->option->name);
    const char *start = argument + strspn(argument, "-");
    char *name = text_copy((Text){start, strcspn(start, "=")});
    const char *nearest = names_nearest((Names){words->names, words->count}, name);
    error_set(error, STATUS_USAGE, "unknown option \"%s\"", argument);
    if (nearest)
        error_append(error, "; did you mean --%s?", nearest);
    free(name);
    return false;
}

static bool collect(Invocation *invocation, const Vocabulary *words, int count, char **arguments,
                    Error *error)
{
    const char **operands = invocation->storage;
    size_t operand_count = 0;
    optind = 0;
    for (;;) {
        const int position = MAX(optind, 1);
        const int code = getopt_long(count, arguments, words->letters.bytes, words->longs, NULL);
        const Given *known = known_by_code(words, code);
        if (code == -1)
            break;
        if (code == OPERAND)
            operands[operand_count++] = optarg;
        else if (known)
            invocation->given[invocation->given_count++] =
                (Given){known->placement, known->option, optarg};
        else
            return reject(words, code, arguments[position], error);
    }
    invocation->operands = (Names){operands, operand_count};
    invocation->program = (Names){operands + operand_count, 0};
    Names *rest = invocation->command->runs_program ? &invocation->program : &invocation->operands;
    for (; optind < count; rest->count++)
        operands[operand_count++] = arguments[optind++];
    return true;
}

static void *section_settings(const Invocation *invocation, const Given *given)
{
    return (char *)invocation->settings + given->placement->offset;
}

/* Gives an option its default or, if it is a list, all its values. Returns how many those are. */
static size_t start_option(const Invocation *invocation, const Given *known, const char **room)
{
    const Option *option = known->option;
    void *field = (char *)section_settings(invocation, known) + option->offset;
    size_t count = 0;
    Error never;
    if (!option->set) {
        for (size_t i = 0; i < invocation->given_count; i++)
            if (invocation->given[i].option == option)
                room[count++] = invocation->given[i].value;
        *(Names *)field = (Names){room, count};
    } else if (option->fallback) {
        option->set(option, option->fallback, field, &never);
    } else if (option->set == set_number) {
        *(double *)field = NAN;
    }
    return count;
}

static bool assign_all(const Invocation *invocation, const Vocabulary *words, Error *error)
{
    /* One NULL is left after the program's arguments. */
    const char **room =
        invocation->storage + invocation->operands.count + invocation->program.count + 1;
    for (size_t i = 0; i < words->count; i++)
        room += start_option(invocation, &words->known[i], room);
    for (const Given *given = invocation->given;
         given < invocation->given + invocation->given_count; given++)
        if (given->option->set &&
            !option_assign(given->option, given->value, section_settings(invocation, given), error))
            return false;
    GeneralOptions *general = invocation->settings;
    if (general->output.path && strcmp(general->output.path, "-") == 0)
        general->output.path = NULL;
    if (!invocation_has(invocation, "format") && !general->output.path && isatty(STDOUT_FILENO))
        general->output.format = FORMAT_TABLE;
    return true;
}

bool invocation_parse(Invocation *invocation, const Command *command, int count, char **arguments,
                      Error *error)
{
    size_t bytes = 1; /* an argument such as -vh holds several options */
    for (int i = 0; i < count; i++)
        bytes += strlen(arguments[i]) + 1;
    *invocation = (Invocation){.command = command,
                               .settings = allocate(1, command->settings_size),
                               .given = allocate(bytes, sizeof(Given)),
                               .storage = allocate((size_t)count + 1, sizeof(char *))};
    Vocabulary words = vocabulary_of(command);
    const bool ok =
        collect(invocation, &words, count, arguments, error) &&
        assign_all(invocation, &words, error) &&
        (invocation_has(invocation, "help") || invocation_check_files(invocation, error));
    vocabulary_release(&words);
    return ok;
}

void invocation_release(Invocation *invocation)
{
    free(invocation->settings);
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

bool invocation_check_exclusive(const Invocation *invocation, const char *const *options,
                                Error *error)
{
    for (const char *first = NULL; *options; options++) {
        if (!invocation_has(invocation, *options))
            continue;
        if (first)
            return FAIL(error, STATUS_USAGE, "give --%s or --%s, not both", first, *options);
        first = *options;
    }
    return true;
}
