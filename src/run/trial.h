/* One experiment's settings and results, free of any file's way of writing them. */
#ifndef BGO_RUN_TRIAL_H
#define BGO_RUN_TRIAL_H

#include "table/table.h"

typedef struct {
    char *text;  /* a number has a point, and no grouping or percent sign */
    Value value; /* as a table would read it */
    bool number; /* and not a label that only looks like one */
    bool percent;
} Datum;

/* As typed, unless it is a number and `respell` is set. */
Datum datum_read(Text typed, DecimalMark mark, bool respell);

/* Whether the text is a finite number that any program would read in the same way. */
bool is_plain_number(const char *text);

/* A result, for the log's column of this name. */
typedef struct {
    char *name;
    Datum datum;
} Finding;

/* Starts as {0}. */
typedef struct {
    Datum *settings; /* in the order of the layout */
    size_t setting_count;
    Finding *findings;
    size_t finding_count;
    char *failure; /* the reason, or NULL */
} Trial;

/* Takes over the datum. */
void trial_add_finding(Trial *trial, const char *name, Datum datum);

void trial_release(Trial *trial);

/* Starts as {0}. */
typedef struct {
    Trial *items;
    size_t count, capacity;
} Trials;

/* Takes over the trial. */
void trials_add(Trials *trials, Trial trial);

void trials_release(Trials *trials);

#endif
