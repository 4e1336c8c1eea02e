/* Finds slips among a category's labels. Each count of groups is of that one column. */
#ifndef BGO_SCHEMA_LABELS_H
#define BGO_SCHEMA_LABELS_H

#include "data/samples.h"
#include "schema/declaration.h"
#include "schema/group_counts.h"

/* Among more labels than this, some that differ only in case are meant to, as SMILES strings do. */
enum { MOST_COMPARED = 500 };

#define SPELLING_ADVICE \
    "spell and encode them alike, or give --categorical to take labels as they are typed"

/* How many there are in all. */
size_t labels_count(const GroupCounts *samples, const GroupCounts *candidates);

/* Fails if a label that only samples have looks like a slip for one that candidates have. */
bool labels_check_spelling(const Table *samples, const GroupCounts *sample_labels,
                           const Table *candidates, const GroupCounts *candidate_labels,
                           Error *error);

/* Warns of each rare label that no sample has, and that looks like a slip for a common one. */
void labels_warn_of_slips(const GroupCounts *sample_labels, const Table *candidates,
                          const GroupCounts *candidate_labels, const Runtime *runtime);

/* With no candidates to compare them with, the samples' labels must not look like each other. */
bool labels_check_unlike(const Sheet *sheet, const Samples *samples, const Domain *domain,
                         const ColumnSettings *settings, const Runtime *runtime, Error *error);

/* Whether all are numbers with one unit, as in 10 mg. */
bool labels_are_amounts(const Table *table, const GroupCounts *groups);

/* Whether two different labels differ only in case, spacing, a final full stop, encoding or
 * Unicode form, or both stand for a missing value. */
bool labels_look_alike(Text a, Text b);

#endif
