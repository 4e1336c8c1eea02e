/* This process's signals and limits, and the programs that it can start. */
#ifndef BGO_PLATFORM_PROCESS_H
#define BGO_PLATFORM_PROCESS_H

#include <stddef.h>

#include "base/error.h"

/* Call it first. A closed pipe and a limit on file size then become errors from write. */
void process_start(void);

/* Handles the first SIGHUP, SIGINT or SIGTERM. One that is ignored, as under nohup, stays so, and
 * another handler gives way only with `replace`. */
void process_catch_endings(void (*handler)(int), bool replace);

/* Fails if execvp would not find the program. */
bool process_check_program(const char *name, Error *error);

/* The rest are in address_space.c. */

/* Returns how many of these threads there is room for. Under a limit their buffers are mapped now,
 * so that only the program's own allocations can fail later. Exits if not even one fits. */
size_t address_space_admit(size_t threads);

/* Gives the program, and the commands that it runs, the user's environment again. */
void address_space_restore_environment(void);

bool address_space_is_limited(void);

#endif
