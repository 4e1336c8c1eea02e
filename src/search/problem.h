/* A study as a problem for the search: its candidates as a pool. */
#ifndef BGO_SEARCH_PROBLEM_H
#define BGO_SEARCH_PROBLEM_H

#include "data/study.h"
#include "search/search.h"

/* Borrows the study, whose stock it fills. `seed` is for drawing candidates from a space. */
Problem *problem_open(Study *study, Names same, uint64_t seed, Error *error);
void problem_free(Problem *problem);

/* How many candidates there are, and how many of them the samples have in each state. */
typedef struct {
    size_t candidates, states[SAMPLE_FAILED + 1];
} Coverage;

Coverage problem_coverage(const Problem *problem, Scratch *scratch);

#endif
