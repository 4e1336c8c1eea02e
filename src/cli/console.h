/* Standard error: messages, the summary and the progress bar. Users' text is made harmless here. */
#ifndef BGO_CLI_CONSOLE_H
#define BGO_CLI_CONSOLE_H

#include "search/problem.h"

/* Starts as {0}. */
typedef struct {
    bool talkative; /* on a terminal, or with -v */
    double next_draw;
    int drawn; /* the width of the bar that is showing */
    unsigned ticks;
    NameList warnings; /* those that have been given */
} Console;

Monitor console_start(Console *console, bool verbose);

/* One line, after "bgo: ". */
void console_message(Console *console, const char *format, ...) PRINTF_LIKE(2);

/* One line of the summary, if the console is talkative. */
void console_note(Console *console, const char *topic, const char *format, ...) PRINTF_LIKE(3);

void console_wipe(Console *console);

/* The rest is in summary.c. */

/* Each column's role, and the reason for it. */
void summarise_schema(Console *console, const Schema *schema);

/* The samples, and which columns are used and as what. */
void summarise_study(Console *console, const Study *study);

/* The best result, how well the model fits, and whether it is time to stop. */
void summarise_search(Console *console, const Study *study, const Suggestions *suggestions,
                      const Runtime *runtime);

#endif
