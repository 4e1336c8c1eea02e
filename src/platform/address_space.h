/* Keeps OpenBLAS within `ulimit -v` and `ulimit -d`. It maps a large buffer for each core as it
 * loads and for each thread that calls it, and if a limit forbids one, it tries for ever. */
#ifndef BGO_PLATFORM_ADDRESS_SPACE_H
#define BGO_PLATFORM_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stddef.h>

/* Returns how many of these threads there is room for. Under a limit their buffers are mapped now,
 * so that only the program's own allocations can fail later. Exits if not even one fits. */
size_t address_space_admit(size_t threads);

/* Gives the program, and the commands that it runs, the user's environment again. Call it first. */
void address_space_restore_environment(void);

bool address_space_is_limited(void);

#endif
