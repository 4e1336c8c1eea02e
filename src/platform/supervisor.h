/* The process that looks after one experiment. Being apart from bgo, it drains output and keeps
 * time while a model is being fitted, and ends the experiment even if bgo is killed outright. */
#ifndef BGO_PLATFORM_SUPERVISOR_H
#define BGO_PLATFORM_SUPERVISOR_H

#include "base/text.h"

enum { LONGEST_RESULT = 1 << 16, COMPLAINT_KEPT = 1 << 11 };

/* Both arrays end with NULL. */
typedef struct {
    char **arguments;
    char **variables; /* each NAME=VALUE, added to the environment */
    double timeout;   /* in seconds; infinite for none */
} Launch;

typedef enum {
    ENDING_RECALLED,  /* by a signal to bgo, which says nothing about the experiment */
    ENDING_UNSTARTED, /* the code is an errno */
    ENDING_EXITED,    /* the code is the exit status */
    ENDING_KILLED,    /* the code is the signal */
    ENDING_TIMED_OUT
} Ending;

typedef struct {
    Ending ending;
    int code;
    bool line_unfit;                 /* too long, or not text */
    char line[LONGEST_RESULT + 1];   /* the last of standard output that is not blank */
    char errors[COMPLAINT_KEPT + 1]; /* the end of standard error */
} SupervisorReport;

/* Call it in a new process. It ends the experiment early once `lifeline` can be read or is closed,
 * and writes one SupervisorReport. */
_Noreturn void supervisor_main(const Launch *launch, int lifeline, int report_to);

/* The last line that is not blank, trimmed. A carriage return ends a line too. */
Text last_line(Text text);

#endif
