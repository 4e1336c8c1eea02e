/* What the program says about itself. */
#ifndef BGO_CLI_HELP_H
#define BGO_CLI_HELP_H

#include "cli/command.h"

void help_overview(Buffer *text);
void help_command(const Command *command, Buffer *text);
void help_version(Buffer *text);

/* A Bash completion script. */
void help_completion(Buffer *text);

#endif
