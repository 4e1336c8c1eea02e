/* What a command declares, and what it is given to run. */
#ifndef BGO_CLI_COMMAND_H
#define BGO_CLI_COMMAND_H

#include "cli/console.h"
#include "cli/options.h"

typedef struct Command Command;

typedef struct {
    const Option *option;
    const char *value;
} Given;

/* It points into itself, so do not copy it. */
typedef struct {
    const Command *command;
    OptionList known;
    Given *given;
    size_t given_count;
    Options options;
    Names operands;
    Names program;   /* what follows `--`, for `run` */
    NameList inputs; /* every file that is read */
    const char **storage;
    Console *console;
    Runtime *runtime;
    Study *study;     /* once it is opened */
    Problem *problem; /* the same, for a command that searches */
} Invocation;

struct Command {
    const char *name;
    const char *summary;
    const char *usage; /* what follows the name */
    const char *examples;
    CommandSet bit;
    size_t most_operands; /* all are files that are read; the first cannot be left out */
    bool (*run)(Invocation *invocation, Error *error);
};

extern const Command suggest_command, grid_command, run_command, check_command, predict_command,
    backtest_command, report_command;

/* NULL follows the last. */
extern const Command *const commands[];

/* The whole program: returns its exit status. */
Status cli_main(int count, char **arguments);

/* These append what the program says about itself. The completion script is for Bash. */
void help_overview(Buffer *text);
void help_command(const Command *command, Buffer *text);
void help_version(Buffer *text);
void help_completion(Buffer *text);

/* `arguments[0]` is the command's name. Release the invocation also after a failure. */
bool invocation_parse(Invocation *invocation, const Command *command, int count, char **arguments,
                      Error *error);
void invocation_release(Invocation *invocation);

bool invocation_has(const Invocation *invocation, const char *option);

/* The rest is in invocation.c. */

/* Fails on too few or too many operands, on an output that is an input or another output, on a
 * missing goal, and on options that contradict each other. */
bool invocation_check(const Invocation *invocation, Error *error);

/* Fails if a file that is to be written is one of the inputs. NULL passes. */
bool invocation_check_output(const Invocation *invocation, const char *path, Error *error);

/* Fails if the strategy does not suit the goals, and warns of options that it has no use for. */
bool invocation_check_strategy(const Invocation *invocation, const Goals *goals, Error *error);

/* The samples, and the candidates if there is a second operand. */
StudyInputs invocation_inputs(const Invocation *invocation, Purpose purpose);

/* Opens and summarises the study, and the problem too for a command that searches. */
bool invocation_open(Invocation *invocation, Purpose purpose, Error *error);

typedef bool Presenter(const Invocation *invocation, const Suggestions *suggestions, Error *error);

/* The work of `suggest`, in suggest.c. With no rows to present, it fails as exhausted afterwards.
 */
bool suggest_and_present(Invocation *invocation, Presenter *present, Error *error);

#endif
