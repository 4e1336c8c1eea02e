/* A file that a command writes besides its usual output. */
#ifndef BGO_CLI_SECOND_OUTPUT_H
#define BGO_CLI_SECOND_OUTPUT_H

#include "cli/command.h"

/* Fails if the path is an input, or where the usual output goes. NULL passes. */
bool check_second_output(const Invocation *invocation, const char *path, Error *error);

#endif
