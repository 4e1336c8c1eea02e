/* Compares the labels that one category has among the samples and among the candidates. Each
 * census is of that one column. */
#ifndef BGO_SPACE_LABELS_H
#define BGO_SPACE_LABELS_H

#include "space/census.h"

/* How many there are in all. */
size_t labels_count(const Census *samples, const Census *candidates);

/* Fails if a label that only samples have looks like a slip for one that candidates have. */
bool labels_check_spelling(const Table *samples, const Census *sample_labels,
                           const Table *candidates, const Census *candidate_labels, Error *error);

/* Whether two different labels differ only in case, spacing, a final full stop, encoding or
 * Unicode form, or both stand for a missing value. */
bool labels_look_alike(Text a, Text b);

#endif
