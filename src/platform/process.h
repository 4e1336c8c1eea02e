/* This process's signals, and the programs that it can start. */
#ifndef BGO_PLATFORM_PROCESS_H
#define BGO_PLATFORM_PROCESS_H

#include "base/error.h"

/* Call it first. A closed pipe and a limit on file size then become errors from write. */
void process_start(void);

/* Handles the first SIGHUP, SIGINT or SIGTERM. One that is ignored, as under nohup, stays so, and
 * another handler gives way only with `replace`. */
void process_catch_endings(void (*handler)(int), bool replace);

/* Fails if execvp would not find the program. */
bool process_check_program(const char *name, Error *error);

#endif
