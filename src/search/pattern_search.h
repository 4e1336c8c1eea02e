/* Local maximisation of an acquisition over a space's own rows, so that steps, labels, conditions
 * and constraints all hold at every point that is scored. */
#ifndef BGO_SEARCH_PATTERN_SEARCH_H
#define BGO_SEARCH_PATTERN_SEARCH_H

#include "search/scan.h"

typedef struct {
    const Schema *schema;
    const Scan *scan;
    const Value *pins; /* as for space_place */
} LocalProblem;

/* Replaces a row that the scan allows with the best one that is reached from it. */
void pattern_search(const LocalProblem *problem, uint64_t seed, Scratch *scratch, Value *row);

#endif
