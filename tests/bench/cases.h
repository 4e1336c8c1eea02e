/* What the benchmark runs. */
#ifndef BGO_BENCH_CASES_H
#define BGO_BENCH_CASES_H

#include "inputs.h"

/* What is ten times as large in a case's second run. */
typedef enum { MORE_CANDIDATES, MORE_SAMPLES, MORE_STEPS } Growth;

typedef struct {
    const char *name;
    TableKind kind;
    Growth growth;
    size_t samples, candidates, steps;

    /* For sh, with the program in $BGO, the files in $S and $C, and the steps in $N. */
    const char *line;
} Case;

/* NULL past the last. */
const Case *case_at(size_t index);

#endif
