/* What a command declares, and what it is given to run. */
#ifndef BGO_CLI_COMMAND_H
#define BGO_CLI_COMMAND_H

#include "cli/console.h"
#include "cli/option.h"
#include "table/writer.h"

/* A section of options, and where its struct lies in a command's settings. */
typedef struct {
    const Section *section;
    size_t offset;
} Placement;

/* The first member of every command's settings. */
typedef struct {
    Destination output;
    size_t threads;
    bool verbose, help;
} GeneralOptions;

typedef struct {
    const Placement *placement;
    const Option *option;
    const char *value;
} Given;

typedef struct Command Command;

typedef struct {
    const Command *command;
    void *settings;
    Names operands;
    Names program; /* what follows `--`, for a command that runs one */
    Given *given;
    size_t given_count;
    const char **storage;
    Console *console;
    const Runtime *runtime;
} Invocation;

struct Command {
    const char *name;
    const char *summary;
    const char *usage; /* what follows the name */
    const char *examples;
    const Placement *placements;
    size_t placement_count;
    size_t settings_size;
    size_t fewest_operands, most_operands; /* all are files that are read */
    bool runs_program;
    bool (*run)(const Invocation *invocation, Error *error);
};

/* -o and --format; and --threads, -v and --help. Both lie at offset 0. */
extern const Section output_section, general_section;

extern const Command suggest_command, grid_command, run_command, check_command, predict_command,
    backtest_command, report_command;

/* NULL past the last. */
const Command *command_at(size_t index);

/* `arguments[0]` is the command's name. Release the invocation also after a failure. */
bool invocation_parse(Invocation *invocation, const Command *command, int count, char **arguments,
                      Error *error);
void invocation_release(Invocation *invocation);

bool invocation_has(const Invocation *invocation, const char *option);

/* Fails if more than one of these options was given. The list ends with NULL. */
bool invocation_check_exclusive(const Invocation *invocation, const char *const *options,
                                Error *error);

/* Fails on too few or too many operands, and if the usual output is one of the inputs. */
bool invocation_check_files(const Invocation *invocation, Error *error);

/* Fails if a file that is to be written is one of the inputs. NULL passes. */
bool invocation_check_output(const Invocation *invocation, const char *path, Error *error);

/* The same, and fails too if the usual output goes there. */
bool invocation_check_second_output(const Invocation *invocation, const char *path, Error *error);

/* One of the command's options, by its exact name; its `option` is NULL if there is none. */
Given command_option(const Command *command, const char *name);

/* The whole program: returns its exit status. */
Status cli_main(int count, char **arguments);

#endif
